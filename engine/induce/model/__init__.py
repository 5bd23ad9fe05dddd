"""The problem model: attributes, rows, hypotheses and problems. It imports no other layer."""
