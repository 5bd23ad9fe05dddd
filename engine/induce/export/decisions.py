"""Each kind of result as decisions that give exactly its answers, or else a refusal."""

import shlex
from itertools import chain, permutations

import numpy as np

from induce import limits
from induce.errors import InduceError, LimitError
from induce.export.form import Among, Covers, Decisions, Every, Fails, Grid, Some, Test
from induce.learners.chosen import SingleHypothesis
from induce.learners.classes import OneAgainstRest
from induce.learners.result import Result
from induce.learners.rote import Rote
from induce.learners.version_space import VersionSpace, assumption, version_space
from induce.logic.coverage import MAY, MUST
from induce.model.answers import DOUBT, NEGATIVE, POSITIVE
from induce.model.attributes import Attribute
from induce.model.hypotheses import (
    NOTHING,
    Condition,
    Conjunction,
    Disjunction,
    Hypothesis,
    Is,
    Range,
)
from induce.model.instances import identities, with_reals
from induce.model.problem import Problem
from induce.model.rows import Rows
from induce.rules.result import RuleList
from induce.version_space.hirsh import Hirsh

_ONE_HYPOTHESIS = "`--learner rules` gives a classifier that can always be exported"


def decisions(result: Result) -> Decisions:
    match result:
        case VersionSpace():
            return _space_with_fractions(result)
        case SingleHypothesis(hypotheses=some):
            return _between([*some], [*some]) if some else Decisions([], DOUBT)
        case RuleList():
            cases = [(Covers(rule.conjunction, MUST), rule.label) for rule in result.rules]
            return Decisions(cases, result.default)
        case Rote():
            return _remembered(result)
        case OneAgainstRest():
            spaces = any(isinstance(one, VersionSpace) for one in result.results.values())
            return _classes(result)._replace(fractions=not spaces)
    raise InduceError(f"a {type(result).__name__} cannot be exported")


def caveat(result: Result) -> str:
    """Say what an export's answers rest on. This holds no text of the user's."""
    if not result.entailed or result.problem.multiclass:
        return "The answers are predictions: they do not follow from the examples."
    if isinstance(result, VersionSpace) and result.collapse:
        return "No hypothesis fits the examples, so every verdict is doubt."
    return f"The verdicts hold {assumption(result.problem)}."


def _between(specific: list[Hypothesis], general: list[Hypothesis]) -> Decisions:
    positive = Every([Covers(member, MUST) for member in specific])
    negative = Every([Fails(Covers(member, MAY)) for member in general])
    return Decisions([(positive, POSITIVE), (negative, NEGATIVE)], DOUBT)


def _space_with_fractions(result: VersionSpace) -> Decisions:
    """A fraction is answered by the space over reals. For one conjunction, so is a whole number."""
    reals = with_reals(result.problem)
    if result.collapse or reals.attributes == result.problem.attributes:
        return _space(result)
    if isinstance(result.space, Hirsh):
        return _space(version_space(reals))
    return _space(result)._replace(fractions=reals.language.family == "unbiased")


def _space(result: VersionSpace) -> Decisions:
    problem, space = result.problem, result.space
    if result.collapse:
        return Decisions([], DOUBT)
    if isinstance(space, Hirsh) and (clauses := space.clauses(limits.EXPORT_MEMBERS)) is not None:
        negative = Some([Fails(Covers(c, MAY)) for c in clauses])
        return Decisions([(Covers(space.specific, MUST), POSITIVE), (negative, NEGATIVE)], DOUBT)
    if problem.language.family == "unbiased":
        if (identities(problem, problem.examples) >= 0).all():
            return _unbiased(result)
    elif problem.language.family != "custom":
        specific = result.boundary("specific", limits.EXPORT_MEMBERS)
        if specific.complete:
            general = result.boundary("general", limits.EXPORT_MEMBERS)
            if general.complete:
                return _between(specific.members, general.members)
    grid = _grid(problem, "S and G cannot be written as conditions", gaps=False)
    verdicts = result.answers(grid.rows(), votes=False).labels
    labels = (POSITIVE, NEGATIVE)
    return Decisions([(Fails(grid.test(verdicts != label)), label) for label in labels], DOUBT)


def _unbiased(result: VersionSpace) -> Decisions:
    """Only examples have a verdict, and instances all of whose completions are such examples."""
    attributes, cases = result.problem.attributes, []
    for label, rows in _answered(result).items():
        points = (zip(attributes, rows.cells(row), strict=True) for row in range(len(rows)))
        terms = (Conjunction(tuple(_exactly(*pair) for pair in point)) for point in points)
        cases.append((Covers(Disjunction(tuple(terms)), MUST), label))
    return Decisions(cases, DOUBT)


def _exactly(attribute: Attribute, cell: float) -> Condition:
    return attribute, Range(cell, cell) if attribute.numeric else Is(attribute.values[int(cell)])


def _remembered(result: Result) -> Decisions:
    width, cases = len(result.problem.attributes), []
    for label, rows in _answered(result).items():
        tests: list[Test] = []
        for cells in map(rows.cells, range(len(rows))):
            objects = [tuple(cells[at : at + width]) for at in range(0, len(cells), width)]
            for order in dict.fromkeys(permutations(objects)):
                tests.append(Every([Among(i, (cell,)) for i, cell in enumerate(chain(*order))]))
        cases.append((Some(tests), label))
    return Decisions(cases, DOUBT)


def _answered(result: Result) -> dict[int, Rows]:
    """Return the distinct examples without gaps that get each label."""
    problem = result.problem
    rows = problem.examples.take(identities(problem, problem.examples) >= 0)
    rows = rows.take(rows.distinct()[0])
    if len(rows) > limits.EXPORT_MEMBERS:
        raise LimitError(
            f"the export would list more than {limits.EXPORT_MEMBERS:,} examples",
            help=_ONE_HYPOTHESIS,
        )
    labels = result.answers(rows).labels
    return {x: rows.take(labels == x) for x in np.unique(labels).tolist() if x != DOUBT}


def _classes(result: OneAgainstRest) -> Decisions:
    each = [*result.results.values()]
    if isinstance(each[0], Rote):
        return _remembered(result)
    only = [hypothesis for one in each if (hypothesis := _only(one)) is not None]
    if len(only) == len(each):  # every vote is 0 or 1, so a class wins if it alone covers
        claims: list[tuple[Test, int]] = [
            (Covers(h, MUST), label) for label, h in enumerate(only) if h.terms
        ]
        return Decisions([(_two_of([test for test, _ in claims]), DOUBT), *claims], DOUBT)
    grid = _grid(result.problem, "votes decide between the classes", gaps=True)
    answers = result.answers(grid.rows())
    if answers.votes.estimated:
        raise LimitError("estimated votes cannot be exported", help=_ONE_HYPOTHESIS)
    labels = range(len(each))
    return Decisions([(grid.test(answers.labels == label), label) for label in labels], DOUBT)


def _two_of(tests: list[Test]) -> Test:
    """Say that at least two tests hold, without naming every pair."""
    if len(tests) < 2:
        return Some([])
    halves = tests[: len(tests) // 2], tests[len(tests) // 2 :]
    within = [_two_of(half) for half in halves if len(half) > 1]
    return Some([Every([*map(Some, halves)]), *within])


def _only(result: Result) -> Hypothesis | None:
    """Return the one hypothesis that votes for a class, if there are not several."""
    if isinstance(result, SingleHypothesis) and len(result.hypotheses) <= 1:
        return result.hypotheses[0] if result.hypotheses else NOTHING
    if isinstance(result, VersionSpace):
        if result.collapse:
            return NOTHING
        opaque = not result.problem.language.of_conjunctions
        if result.status == "converged" and not opaque:
            return result.space.member()
    return None


def _grid(problem: Problem, reason: str, gaps: bool) -> Grid:
    grid = Grid(dict(enumerate(problem.layout)), gaps)
    if grid.obstacle:
        raise LimitError(
            "no exact classifier can be exported",
            note=f"{reason}, and a table of answers is out of reach: {grid.obstacle}",
            help=_ways_out(problem),
        )
    return grid


def _ways_out(problem: Problem) -> str:
    ways = []
    endless = [a.name for a in problem.attributes if not a.cells]
    if endless and problem.origin.path and problem.origin.path == problem.origin.examples_path:
        flags = " ".join(f"--nominal {shlex.quote(name)}" for name in endless[:3])
        more = " and so on" * (len(endless) > 3)
        ways.append(f"`{flags}`{more} reads the numbers as words, which a table can list")
    elif any(a.kind == "integer" and not a.cells for a in problem.attributes):
        ways.append("an integer with a declared range, or read as words, can be listed")
    if problem.language.of_conjunctions:
        ways.append("`--learner simplest` exports the shortest explanation")
    return "; ".join([*ways, _ONE_HYPOTHESIS])
