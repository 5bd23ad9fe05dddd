"""Tables, in and out. `induce.read.table` and `induce.read.frames` are the ways in.

A file becomes a `Table` of cells (`delimited` or `formats`, with `records` and `header`); its
columns become attributes (`columns`, `numbers`, `labels`); and `problems` puts those together.
"""
