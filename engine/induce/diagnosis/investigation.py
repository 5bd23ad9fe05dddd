"""A diagnosis in progress: it asks for runs, and is told their outcomes."""

from itertools import islice
from typing import Any

import numpy as np

from induce import limits
from induce.diagnosis.evidence import Evidence
from induce.diagnosis.kinds import kinds_among
from induce.diagnosis.planner import RERUN, Planner
from induce.diagnosis.result import Cause, Diagnosis, Run, Strength
from induce.diagnosis.settings import Conditions, Levels, conjunction
from induce.diagnosis.strength import COUNTED, reached
from induce.errors import InduceError, LimitError
from induce.logic.confirm import confirm
from induce.model.hypotheses import Conjunction
from induce.model.instances import instance_json
from induce.model.problem import Problem
from induce.model.rows import Rows

__all__ = ["Investigation", "Outcome", "Run"]

Outcome = bool | str | None  # a failure, a pass, a failure of some kind, or a skip

_RIVALS = 20  # of one cause, that are listed


class Investigation:
    """`candidates` are the only possible runs, if given. `skipped` were found to be invalid."""

    def __init__(
        self,
        problem: Problem,
        strength: int = 3,
        candidates: Rows | None = None,
        skipped: Rows | None = None,
    ) -> None:
        self.strength = whole("strength", strength)
        if strength > limits.STRENGTH:
            raise LimitError(f"`strength` is at most {limits.STRENGTH}, not {strength}")
        self._evidence = Evidence(problem, candidates, skipped)
        choices = self._evidence.familiar(), self._evidence.possible
        self._planners = [Planner(self._evidence, p, strength) for p in choices if p is not None]
        self._pending: dict[int, tuple[Run, Levels]] = {}
        self._confirmed: set[Conjunction] = set()
        self.ran = 0

    def ask(self, count: int = 1) -> list[Run]:
        """Return up to `count` runs that complement each other and those that are pending.

        With none pending, an empty list means that the diagnosis is finished.
        """
        runs = self._proposed(count)
        self._pending |= {id(run): (run, levels) for run, levels in runs}
        return [run for run, _ in runs]

    def tell(self, run: Run, outcome: Outcome) -> None:
        """Record how a run from `ask` ended: True or a kind of failure, False, or None to skip."""
        if not isinstance(outcome, bool | np.bool_ | str | None) or outcome == "":
            raise InduceError(
                f"`{outcome!r}` is not the outcome of a run",
                help="return True or a string for a failure, False for a pass, or None to skip",
            )
        _, levels = self._pending.pop(id(run))
        message = outcome if isinstance(outcome, str) else ""
        failed = None if outcome is None else bool(outcome)
        self._evidence.add(levels, failed, message, rethink=run.purpose == RERUN)
        self.ran += 1

    @property
    def causes(self) -> list[Conjunction]:
        """The causes that have been narrowed down so far. A later run may still change one."""
        evidence = self._evidence
        found = [
            conjunction(term)
            for term in evidence.causes
            if evidence.table.own(term, evidence.causes).bit_count() > 1
            and self._planners[-1].narrowed(term)
        ]
        confirm(evidence.problem, [cause for cause in found if cause not in self._confirmed])
        self._confirmed.update(found)
        return found

    def diagnosis(self, next: int = 0) -> Diagnosis:
        """Return what the runs so far show, with the `next` runs to try."""
        evidence = self._evidence
        evidence.rethink()
        questions = [run for run, _ in self._proposed(whole("next", next))]
        causes = sorted(map(self._cause, evidence.causes), key=lambda c: (-c.failures, c.runs))
        outside = [*evidence.causes, *evidence.invalid]
        strength, untried = reached(evidence.table, evidence.possible, outside, self.strength)
        likely = self._planners[0].possible  # the example that is shown had best be a valid one
        first = [*islice((t for t in untried[:COUNTED] if likely.exists(t, outside)), 1)]
        some = tuple(map(conjunction, dict.fromkeys(first + untried[:COUNTED])))
        every = strength >= sum(s.attribute.given for s in evidence.settings.varying)
        more, flaky = len(untried) > COUNTED, bool(evidence.table.outvoted)
        result = Diagnosis(
            evidence.problem,
            causes,
            Strength(strength, self.strength, some, more, evidence.listed, every, flaky),
            [*map(conjunction, evidence.invalid)],
            questions,
            self.ran,
        )
        result.confirm()
        return result

    def _proposed(self, count: int) -> list[tuple[Run, Levels]]:
        found: list[tuple[Run, Levels]] = []
        while len(found) < count:
            pending = [levels for _, levels in (*self._pending.values(), *found)]
            plans = (planner.next(pending) for planner in self._planners)
            if (plan := next(filter(None, plans), None)) is None:
                break
            row = self._evidence.settings.rows(plan.levels[None])
            instance = instance_json(self._evidence.problem, row, 0)
            found.append((Run(row, instance, plan.purpose), plan.levels))
        return found

    def _cause(self, term: Conditions) -> Cause:
        evidence = self._evidence
        table, space = evidence.table, evidence.explanations(term)
        runs, messages = table.covered(term), evidence.problem.messages
        rivals = space.rivals(evidence.possible, evidence.invalid, _RIVALS)
        kinds = {} if messages is None else kinds_among(space.failures, table, messages)
        usual = (
            k for k, some in kinds.items() if 2 * some.bit_count() > space.failures.bit_count()
        )
        return Cause(
            conjunction(term),
            runs.bit_count(),
            (runs & table.failed).bit_count(),
            tuple(conjunction(rival.term) for rival in rivals),
            "".join(usual),
        )


def whole(option: str, value: Any) -> int:
    """Return an option's value, which has to be a count."""
    if not isinstance(value, int) or isinstance(value, bool) or value < 0:
        raise InduceError(f"`{option}` takes a whole number, 0 or more, not `{value}`")
    return value
