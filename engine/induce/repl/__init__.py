"""The Python end of the Prolog library `induce`."""
