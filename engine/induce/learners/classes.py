"""Several classes, each learned against the rest."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property

import numpy as np

from induce import limits
from induce.errors import InduceError, LimitError
from induce.learners import decision_builders as build
from induce.learners.decision_list import Always, Covers, DecisionList
from induce.learners.result import Part, RowResult
from induce.logic.coverage import MUST
from induce.model.answers import DOUBT, NEGATIVE, POSITIVE, Answers, Votes
from induce.model.explanations import Explanation, Step
from induce.model.hypotheses import Json
from induce.model.problem import Problem
from induce.model.rows import Rows
from induce.progress import tracked
from induce.version_space.space import Listing, Space
from induce.words import listed


def one_against_rest(
    problem: Problem, learn: Callable[[Problem], RowResult], threshold: float = 0.0
) -> "OneAgainstRest":
    """Learn each class as a concept of its own."""
    if isinstance(threshold, str) or not 0 <= threshold <= 1:
        raise InduceError(f"the threshold is a share from 0 to 1, not {threshold}")
    if len(problem.classes) > limits.CLASSES:
        raise LimitError(
            f"there are {len(problem.classes):,} classes, and the limit is {limits.CLASSES:,}",
            help="check `--label`, or learn one class with `--positive`",
        )
    names = tracked("classes", problem.classes)
    results = {name: learn(problem.against_rest(at)) for at, name in enumerate(names)}
    return OneAgainstRest(problem, results, threshold)


class OneAgainstRest(RowResult):
    """The class with the highest vote wins. A tie, no vote at all, or a vote below `threshold`
    is doubt. `results` holds what was learned for each class, by name.

    Where some class has no vote, as when it has collapsed, another wins only if it is sure.
    """

    view = "classes"
    itemised = False

    def __init__(
        self, problem: Problem, results: Mapping[str, RowResult], threshold: float = 0.0
    ) -> None:
        super().__init__(problem)
        self.results, self.threshold = results, threshold
        self.entailed = all(result.entailed for result in results.values())
        self.collapse = next(filter(None, (result.collapse for result in results.values())), None)

    @property
    def collapsed(self) -> bool:
        return any(result.collapsed for result in self.results.values())

    @property
    def needing_unseen(self) -> list[int]:
        return sorted({row for result in self.results.values() for row in result.needing_unseen})

    @property
    def assumption(self) -> str:
        first, *others = {result.assumption for result in self.results.values()}
        return "" if others else first

    @cached_property
    def errors(self) -> int:
        """The total empirical error: examples, summed over the classes, that a class gets wrong
        or, having collapsed, cannot claim."""
        problem, total = self.problem, 0
        for label, result in enumerate(tracked("classes", self.results.values())):
            verdicts, own = result.predict(problem), problem.labels == label
            lost = (verdicts == NEGATIVE) | result.collapsed
            total += int((own & lost).sum() + (~own & (verdicts == POSITIVE)).sum())
        return total

    def version_spaces(self) -> dict[str, Space | None]:
        each = self.results.items()
        return {name: space for name, one in each for space in one.version_spaces().values()}

    def confirm(self) -> None:
        """Have Prolog check each class, and just one of those that have no hypothesis."""
        each = self.results.values()
        plain = [result for result in each if result.collapsed or result.memorises]
        for result in tracked("classes", [*plain[:1], *(r for r in each if r not in plain)]):
            result.confirm()

    def deciding(self) -> Listing:
        each = [result.deciding() for result in tracked("classes", self.results.values())]
        return Listing([h for some, _ in each for h in some], all(whole for _, whole in each))

    def decisions(self) -> DecisionList:
        each = [*self.results.values()]
        if each[0].memorises:
            return build.exact_examples(self)
        if self.collapsed:
            lists = [result.decisions() for result in each]
            sure = [(t, at) for at, x in enumerate(lists) for t, to in x.cases if to == POSITIVE]
            return build.sole_claim(sure)._replace(fractions=all(x.fractions for x in lists))
        sole = [h for result in each if (h := result.sole()) is not None]
        if len(sole) == len(each):  # every vote is 0 or 1
            found = build.sole_claim(
                [(Always(Covers(h, MUST)), at) for at, h in enumerate(sole) if h.terms]
            )
        else:
            found = build.table_of_classes(self)
        return found._replace(fractions=not self.entailed)

    def _parts(self) -> Iterator[Part]:
        for label, result in enumerate(tracked("classes", self.results.values())):
            yield from (part._replace(label=label) for part in result.parts)

    def headline(self) -> str:
        return "; ".join(f"{name}: {result.headline()}" for name, result in self.results.items())

    def summary(self, limit: int = limits.LISTED) -> dict[str, Json]:
        each = tracked("classes", self.results.items())
        classes = {name: result.summary(limit) for name, result in each}
        return {"classes": classes, "errors": self.errors}

    def _answers(self, rows: Rows, votes: bool) -> Answers:
        votes &= not self.collapsed
        each = [result.answers(rows, votes) for result in tracked("classes", self.results.values())]
        claims = np.column_stack([answers.labels == POSITIVE for answers in each])
        share, low, high = map(np.column_stack, zip(*(a.votes for a in each), strict=True))
        # A class that is sure outranks one whose vote merely rounds to 1.
        score = np.nan_to_num(share) + claims
        best, every = score.argmax(axis=1), np.arange(len(rows))
        top = Votes(share[every, best], low[every, best], high[every, best])
        clear = (score >= score[every, best][:, None] - 1e-12).sum(axis=1) == 1
        unsure = np.isnan(share).any(axis=1) & ~claims.any(axis=1)  # one without a vote may lead
        top.put(unsure, Votes.none(int(unsure.sum())))
        decided = clear & (top.share > 0) & (top.share >= self.threshold)
        return Answers(np.where(decided, best, DOUBT), top, self.problem.classes, share, claims)

    def _explain(self, row: Rows) -> Explanation:
        answer = self._answers(row, True)[0]
        steps = [
            Step(f"{name} against the rest", result._explain(row).steps)
            for name, result in tracked("classes", self.results.items())
        ]
        head, why = "doubt: no class has a clear lead", "it has the highest vote"
        if lost := [name for name, result in self.results.items() if result.collapsed]:
            unfitted = f"no hypothesis fits {listed(lost)}"
            head = f"doubt: no one class is sure of it, and {unfitted}"
            why = f"it alone is sure of it, but {unfitted}"
        if answer.prediction is not None:
            head = f"{answer.prediction}: {why}"
        return Explanation(answer, (Step(head, (*steps,)),))
