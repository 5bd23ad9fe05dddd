"""Induction as deduction: what in the examples and the bias forces a verdict, or leaves it open."""

from collections.abc import Iterable

from induce.learners.result import verdict_name
from induce.logic.conditions import derivation
from induce.logic.coverage import MAY, MUST, Coverage
from induce.model.answers import NEGATIVE, POSITIVE, Answer
from induce.model.explanations import Explanation, Step
from induce.model.hypotheses import Conjunction, Hypothesis, condition_text, quoted
from induce.model.instances import instance_text
from induce.model.problem import Problem
from induce.model.rows import Rows
from induce.version_space.conflicts import Collapse, minimal_conflict
from induce.version_space.default import open_space
from induce.version_space.space import Space

_SHOWN = 5  # members of S


def prove(space: Space, row: Rows, answer: Answer) -> Explanation:
    """Explain a version space's answer for one row."""
    problem = space.problem
    if not space.consistent():
        conflict = Collapse(problem).conflict
        text = "doubt: the space has collapsed, so nothing follows. No hypothesis fits:"
        return Explanation(answer, (Step(text, _examples(problem, conflict)),), _numbers(conflict))
    if answer.verdict == "doubt":
        return _undecided(problem, row, answer)
    # A verdict is a refutation: with the other label, nothing would fit.
    positive = answer.verdict == "positive"
    denied = _supposing(problem, row, NEGATIVE if positive else POSITIVE)
    supposed = range(len(problem.labels), len(denied.labels))
    forcing = minimal_conflict(denied, open_space(denied).suspects(), supposed)
    name = verdict_name(problem, answer.verdict)
    claim = "covers it" if positive else "leaves it out"
    forced = Step(f"every hypothesis that fits these {claim}:", _examples(problem, forcing))
    if not positive:
        head = Step(f"{name}: no hypothesis that fits the examples covers it", (forced,))
        return Explanation(answer, (head,), _numbers(forcing))
    specific = (
        [] if problem.language.method == "instances" else space.boundary("specific", _SHOWN)[0]
    )
    steps = [Step(f"S covers it: {member}", reasons(problem, member, row)) for member in specific]
    head = Step(f"{name}: every hypothesis that fits the examples covers it", (*steps, forced))
    return Explanation(answer, (head,), _numbers(forcing), tuple(specific))


def _undecided(problem: Problem, row: Rows, answer: Answer) -> Explanation:
    head = "doubt: the hypotheses that fit the examples disagree"
    if problem.language.method == "instances":
        why = Step("without a bias, a set of instances fits as well with it as without it")
        return Explanation(answer, (Step(head, (why,)),))
    covering, excluding = (
        open_space(_supposing(problem, row, label)).shortest(1).members[0]
        for label in (POSITIVE, NEGATIVE)
    )
    steps: tuple[Step, ...] = (
        Step(f"for: {covering}", reasons(problem, covering, row)),
        Step(f"against: {excluding}", reasons(problem, excluding, row)),
    )
    if covering == excluding:
        head = "doubt: it depends on the unknown values"
        steps = (Step(f"this fits the examples: {covering}", steps[0].because),)
    return Explanation(answer, (Step(head, steps),), (), (covering,), (excluding,))


def reasons(problem: Problem, hypothesis: Hypothesis, row: Rows) -> tuple[Step, ...]:
    """Say how each condition of a hypothesis fares on one row."""
    if problem.language.nested:
        return ()
    coverage = Coverage(problem, row)
    covering = [term for term in hypothesis.terms if coverage.covered(term, MUST)]
    steps = []
    for term in covering[:1] or hypothesis.terms:
        for attribute, constraint in term.conditions:
            alone = Conjunction(((attribute, constraint),))
            holds, may = coverage.covered(alone, MUST), coverage.covered(alone, MAY)
            text = condition_text(attribute, constraint)
            if holds and not covering:
                continue
            outcome = "holds" if holds else "may hold" if may else "fails"
            if not attribute.given:
                proof = derivation(problem, attribute.name, row) if holds else ()
                steps.append(Step(f"{text} {outcome}", proof))
                continue
            value = attribute.decode(row.cells(0)[problem.positions[attribute.name]])
            spelled = "unknown" if value is None else quoted(attribute.spell(value))
            plain = text == f"{quoted(attribute.name)} = {spelled}"
            steps.append(Step(f"{text} {outcome}" + f": it is {spelled}" * (not plain)))
    return tuple(dict.fromkeys(steps))


def _supposing(problem: Problem, row: Rows, label: int) -> Problem:
    """Add a row as an example, more often than wrong labels are tolerated."""
    return problem.plus(row.take([0] * (problem.tolerate + 1)), label)


def _examples(problem: Problem, rows: Iterable[int]) -> tuple[Step, ...]:
    return tuple(
        Step(
            f"example {row + 1}, {problem.classes[problem.labels[row]]}: "
            + instance_text(problem, problem.examples, row)
        )
        for row in rows
    )


def _numbers(rows: Iterable[int]) -> tuple[int, ...]:
    return tuple(row + 1 for row in rows)
