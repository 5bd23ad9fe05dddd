"""What the experiments share: small worlds of yes-or-no attributes, and a way to print."""

from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np

import induce
from induce.model.rows import Rows


def every_instance(width):
    """Return all the rows of `width` zeros and ones."""
    return np.array(list(product((0, 1), repeat=width)), np.int8)


def world(width):
    """Return a problem with the attributes x0, x1, ... and no examples."""
    attributes = "".join(f"x{i}: 0, 1\n" for i in range(width))
    return induce.parse(f"concept world\nattributes {{\n{attributes}}}")


def rows(instances):
    return Rows(tuple(instances.T))


def taught(problem, instances, labels):
    """Return the problem with these examples."""
    return replace(
        problem, examples=rows(instances), labels=np.asarray(labels, np.int8), lines=None
    )


def text(value):
    return f"{float(value):.3f}" if isinstance(value, float | Fraction) else str(value)


def show(records):
    """Print mappings with the same keys as a table."""
    lines = [list(records[0])]
    lines += [list(map(text, record.values())) for record in records]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())
