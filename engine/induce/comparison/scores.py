"""The trials of a comparison, summed up by learner."""

from collections.abc import Sequence

from induce.comparison.trials import Score, Trial, score
from induce.model.problem import Problem
from induce.words import plural


class Scores:
    """`scores` has a `Score` for each learner by title, `curves` a list, and `trials` each fold."""

    def __init__(
        self, problem: Problem, folds: int, repeats: int, seed: int, trials: Sequence[Trial]
    ) -> None:
        self.problem, self.trials = problem, list(trials)
        self.folds, self.repeats, self.seed = folds, repeats, seed
        groups: dict[tuple[str, int | None], list[Trial]] = {}
        for trial in trials:
            groups.setdefault((trial.learner, trial.examples), []).append(trial)
        whole = round(len(problem.labels) * (folds - 1) / folds)
        self.scores: dict[str, Score] = {}
        self.curves: dict[str, list[Score]] = {}
        for (name, size), group in groups.items():
            if size is None:
                self.scores[name] = score(group, whole)
            else:
                self.curves.setdefault(name, []).append(score(group, size))

    @property
    def method(self) -> str:
        """Say how the examples were split."""
        repeated = f", {self.repeats} times over" * (self.repeats > 1)
        count = plural(len(self.problem.labels), "example")
        return f"{self.folds}-fold cross-validation of {count}{repeated}, seed {self.seed}"

    @property
    def title(self) -> str:
        return f"{self.problem.name}: {self.method}"
