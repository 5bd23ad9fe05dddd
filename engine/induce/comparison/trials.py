"""One learner on one fold, and the scores of many such trials together."""

from collections.abc import Callable, Sequence
from statistics import fmean
from time import perf_counter
from typing import NamedTuple

import numpy as np

from induce.comparison.protocol import LearnerAdapter
from induce.errors import InduceError
from induce.learners.validation import Split, wilson
from induce.model.answers import POSITIVE
from induce.model.problem import Problem

_warm: set[str] = set()  # the learners whose libraries this process has loaded


class Trial(NamedTuple):
    """Counts of test examples. `examples` is None where the whole training fold was used."""

    learner: str
    examples: int | None
    repeat: int
    fold: int
    failure: str | None = None
    tested: int = 0
    right: int = 0
    decided: int = 0
    decided_right: int = 0
    positives: int = 0
    claimed: int = 0  # predicted positive
    claimed_right: int = 0
    collapsed: bool = False
    size: int | None = None
    train_seconds: float = 0.0
    test_seconds: float = 0.0


class Score(NamedTuple):
    """A learner's measures over the trials that ran. One that would divide by zero is None."""

    learner: str
    examples: int  # in training
    accuracy: float | None
    accuracy_low: float | None
    accuracy_high: float | None
    decided: float | None
    decided_accuracy: float | None
    precision: float | None
    recall: float | None
    collapse_rate: float | None
    size: float | None
    train_seconds: float | None
    test_seconds: float | None
    trials: int
    failed: int
    failure: str | None  # the first


def run_trials(
    problem: Problem,
    name: str,
    adapter: LearnerAdapter,
    split: Split,
    sizes: Sequence[int],
    seed: int,
) -> list[Trial]:
    """Train on the whole training fold, and on its first examples for each of `sizes`."""
    held_out = problem.take(split.test)

    def run(size: int | None, held_out: Problem = held_out) -> Trial:
        trial = Trial(name, size, split.repeat, split.fold)
        try:
            return _measured(trial, adapter, problem.take(split.train[:size]), held_out, seed)
        except InduceError as error:
            return trial._replace(failure=error.message)
        except ValueError as error:  # how scikit-learn refuses
            return trial._replace(failure=str(error).partition("\n")[0])

    if name not in _warm:
        run(10, problem.take(split.test[:10]))
        _warm.add(name)
    return [run(size) for size in (None, *sizes)]


def _measured(
    trial: Trial, adapter: LearnerAdapter, training: Problem, held_out: Problem, seed: int
) -> Trial:
    start = perf_counter()
    trained = adapter.train(training, seed)
    middle = perf_counter()
    labels, decided = trained.test(held_out)
    end = perf_counter()
    right, claimed = labels == held_out.labels, (labels == POSITIVE) & (not training.multiclass)
    flags = {
        "right": right,
        "decided": decided,
        "decided_right": decided & right,
        "positives": held_out.positive & (not training.multiclass),
        "claimed": claimed,
        "claimed_right": claimed & right,
    }
    return trial._replace(
        tested=len(right),
        collapsed=trained.collapsed,
        size=trained.size(),
        train_seconds=middle - start,
        test_seconds=end - middle,
        **{name: int(np.count_nonzero(flag)) for name, flag in flags.items()},  # type: ignore[arg-type]
    )


def score(trials: Sequence[Trial], examples: int) -> Score:
    """Pool the trials of one learner. A repeat tests no new example, so it adds no confidence."""
    ran = [trial for trial in trials if trial.failure is None]

    def share(part: str, whole: str) -> float | None:
        total = sum(getattr(trial, whole) for trial in ran)
        return sum(getattr(trial, part) for trial in ran) / total if total else None

    def mean(measure: Callable[[Trial], float | None]) -> float | None:
        known = [value for value in map(measure, ran) if value is not None]
        return fmean(known) if known else None

    accuracy = share("right", "tested")
    distinct = sum(trial.tested for trial in ran) / max(trial.repeat for trial in trials)
    low, high = (None, None) if accuracy is None else wilson(accuracy, distinct)
    return Score(
        trials[0].learner,
        examples,
        accuracy,
        low,
        high,
        share("decided", "tested"),
        share("decided_right", "decided"),
        share("claimed_right", "claimed"),
        share("claimed_right", "positives"),
        mean(lambda trial: trial.collapsed),
        mean(lambda trial: trial.size),
        mean(lambda trial: trial.train_seconds),
        mean(lambda trial: trial.test_seconds),
        len(trials),
        len(trials) - len(ran),
        next((trial.failure for trial in trials if trial.failure is not None), None),
    )
