"""The causes of failing runs, and the runs that would settle them."""
