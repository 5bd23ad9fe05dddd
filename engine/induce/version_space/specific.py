"""The most specific conjunction that covers the positive examples."""

import numpy as np

from induce.domains import Specific
from induce.logic.order import Order
from induce.model.rows import Indices

_FIRST_POSITIVES = 200  # that usually show an attribute to be free


def most_specific(order: Order) -> Specific:
    """Return S by attribute, leaving out those that are unknown in every positive example."""
    problem = order.problem
    positives = np.flatnonzero(problem.positive)

    def tightest(positions: list[int], rows: Indices) -> Specific:
        columns = problem.examples.columns
        cells = {at: problem.attributes[at].spanning(columns[at][rows]) for at in positions}
        return order.tightest({at: some for at, some in cells.items() if some})

    found = {**tightest(list(range(len(problem.attributes))), positives[:_FIRST_POSITIVES])}
    if len(positives) > _FIRST_POSITIVES:
        narrow = [at for at in range(len(problem.attributes)) if found.get(at, True) is not None]
        found |= tightest(narrow, positives)
    return found
