"""`language clauses`: Horn clauses over the background's relations."""
