"""A quick estimate of a learner's accuracy on new rows, from rows that it was not shown."""

from typing import NamedTuple

import numpy as np

from induce.documents.blocks import Document, Paragraph, Span
from induce.documents.words import percent
from induce.learners.validation import splits, wilson
from induce.model.hypotheses import quoted
from induce.model.problem import Problem
from induce.registry import learn

_FOLDS = 5
_FEWEST = 10  # examples, below which there is no estimate
_TESTED = 1_000  # held-out rows, after which no further fold is run
_WIDENING = 4  # tested rows that count as one independent test
_MOST = 20_000  # rows that a fold learns from


class Estimate(NamedTuple):
    right: int
    tested: int
    trained: int  # the rows that each fold learned from

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, widened: the folds share rows, and their rules are not the ones
        that are shown. benchmarks/intervals.py measures how often it holds the true accuracy."""
        return wilson(self.right / self.tested, self.tested / _WIDENING)


def estimate(problem: Problem, learner: str) -> Estimate | None:
    """Cross-validate, with only as many folds as it takes to test enough rows."""
    count = len(problem.labels)
    if count < _FEWEST:
        return None
    if count > (sample := _MOST * _FOLDS // (_FOLDS - 1)):
        problem = problem.take(np.random.default_rng(0).choice(count, sample, replace=False))
    right = tested = 0
    for _, _, train, test in splits(problem, _FOLDS, repeats=1, seed=0):
        labels = learn(problem.take(train), learner).predict(problem.take(test))
        right, tested = right + int((labels == problem.labels[test]).sum()), tested + len(test)
        if tested >= _TESTED:
            break
    return Estimate(right, tested, len(train))


def describe_estimate(problem: Problem, found: Estimate | None) -> Document:
    if found is None:
        yield Paragraph("There are too few rows to estimate their accuracy on new ones.")
        return
    share, counts = found.right / found.tested, np.bincount(problem.labels)
    low, high = found.interval
    commonest = quoted(problem.classes[counts.argmax()])
    yield Paragraph(
        Span(f"Estimated accuracy on new rows: {_percent(share)}", "title"),
        f" (95% interval {_percent(low)} to {_percent(high)}, by cross-validation);"
        f" always answering {commonest} gets {_percent(counts.max() / counts.sum())}.",
    )


def _percent(share: float) -> str:
    return f"{share:.0%}" if share < 0.99 else percent(share)
