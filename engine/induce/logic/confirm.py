"""Prolog has the last word: it checks what the fast paths propose, before that is shown.

A disagreement is a fault in induce, so it raises `InternalError` and never becomes an answer.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from math import isqrt

import numpy as np

from induce import bits
from induce.errors import InternalError
from induce.logic import bridge, notation
from induce.logic.coverage import MAY, MUST, Coverage, covers_each
from induce.logic.order import Order
from induce.model.hypotheses import Hypothesis, Opaque
from induce.model.instances import identities
from induce.model.problem import Problem
from induce.model.rows import Indices, Rows

_CELLS = 3_000  # examples times hypotheses times their attributes, past which a sample is taken
_SENT = 600  # examples times attributes in that sample, since each cell crosses as text
_MOST = 400  # examples in that sample
_FEWEST = 2
_EXTRA_NEGATIVES = 16  # beyond one for each positive, so that many small classes cost little


def confirm(problem: Problem, hypotheses: Sequence[Hypothesis], errors: int | None = None) -> None:
    """Check that `covers/3` and the bit sets agree on what hypotheses cover among the examples.

    If `errors` is given, also check that none of the hypotheses misclassifies more.
    """
    hypotheses = [h for h in hypotheses if not isinstance(h, Opaque)]
    if not hypotheses or not len(problem.labels):
        return
    names = _names(hypotheses)
    size = min(_CELLS // _cost(problem, hypotheses), _SENT // (1 + len(names)))
    rows = problem.examples.take(_sample(problem, size))
    coverage = Coverage(problem, rows)
    pairs = zip(problem.layout, rows.columns, strict=True)
    incomplete = any(a.name in names and a.unknown(column).any() for a, column in pairs)
    for missing in (MAY, MUST)[: 1 + incomplete]:
        answers = covers_each(problem, hypotheses, rows, missing)
        for hypothesis, flags in zip(hypotheses, answers, strict=True):
            if bits.pack(flags) != coverage.covered(hypothesis, missing):
                raise InternalError(f"`covers/3` disagrees on what `{hypothesis}` covers")
    if errors is not None:
        coverage, positive = Coverage(problem, problem.examples), bits.pack(problem.positive)
        for hypothesis in hypotheses:
            if coverage.misclassified(hypothesis, positive).bit_count() > errors:
                raise InternalError(f"`{hypothesis}` does not fit the examples")


def confirm_order(
    problem: Problem, specific: Sequence[Hypothesis], general: Sequence[Hypothesis]
) -> None:
    """Check with `more_general/3` that each of `specific` lies below some of `general`.

    `general` has to be all of G, unless S has one member: that one lies below each.
    """
    members = [*specific, *general]
    if not (specific and general) or any(isinstance(h, Opaque) for h in members):
        return
    names = _names(members)
    spoken = [a for a in problem.attributes if a.name in names]
    domains = [notation.domain_text(a) for a in spoken]
    most = 1 + isqrt(_CELLS // (1 + len(spoken)))
    narrow = [notation.hypothesis_term(spoken, h) for h in specific[:most]]
    for some in [[h] for h in general[:most]] if len(specific) == 1 else [general]:
        wide = [notation.hypothesis_term(spoken, h) for h in some]
        if bridge.call("batches", "below_each", domains, narrow, wide) != "true":
            raise InternalError("`more_general/3` does not put S below G")


def confirm_total(problem: Problem, hypothesis: Hypothesis, total: bool) -> None:
    """Check with `must_cover/3` whether a hypothesis is `total`: it covers every instance."""
    blank = Rows.of(problem.layout, [[attribute.missing for attribute in problem.layout]])
    if covers_each(problem, [hypothesis], blank, MUST).all() != total:
        raise InternalError(f"`must_cover/3` disagrees on whether `{hypothesis}` covers everything")


def confirm_instances(problem: Problem) -> None:
    """Check what a learner that only remembers relies on: an example covers just its equals."""
    width, count = len(problem.attributes), problem.language.count
    few = [at for at, a in enumerate(problem.attributes) if a.given and a.cardinality <= _MOST]
    if not (few := few[:_MOST]):
        return
    rows = problem.examples.take(slice(max(_FEWEST, min(_MOST, _CELLS // len(few) // count**3))))
    objects = [[rows.columns[part * width + at] for at in few] for part in range(count)]
    # Each row comes again with its objects in the opposite order.
    rows = Rows(tuple(chain(*objects))) + Rows(tuple(chain(*objects[::-1])))
    attributes = tuple(problem.attributes[at] for at in few)
    problem = replace(problem, attributes=attributes, examples=rows, queries=rows)
    kinds = identities(problem, rows)
    rows, kinds = rows.take(kinds >= 0), kinds[kinds >= 0]
    if not len(rows):
        return
    order, cells = Order(problem), iter(rows.cells(0))
    terms = [
        order.conjunction(order.tightest({at: [next(cells)] for at in range(len(few))}))
        for _ in range(count)
    ]
    point = problem.language.assemble(terms * problem.language.terms)
    if (covers_each(problem, [point], rows, MAY)[0] != (kinds == kinds[0])).any():
        raise InternalError(f"`covers/3` denies that `{point}` covers just one instance")


def _names(hypotheses: Sequence[Hypothesis]) -> set[str]:
    return {name for hypothesis in hypotheses for term in hypothesis.terms for name in term}


def _cost(problem: Problem, hypotheses: Sequence[Hypothesis]) -> int:
    terms = sum(len(hypothesis.terms) for hypothesis in hypotheses)
    return 1 + len(_names(hypotheses)) * problem.language.count * terms


def _sample(problem: Problem, size: int) -> Indices:
    """Return all the examples or, of many, about `size` of them: evenly spaced, half positive."""
    balanced = 2 * (int(problem.positive.sum()) + _EXTRA_NEGATIVES)
    size, count = min(_MOST, balanced, max(_FEWEST, size)), len(problem.labels)
    if count <= size:
        return np.arange(count)
    sides = (np.flatnonzero(flags) for flags in (problem.positive, ~problem.positive))
    return np.concatenate([rows[:: 1 + 2 * len(rows) // size] for rows in sides])
