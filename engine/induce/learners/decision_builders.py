"""The ways in which results turn their answers into a decision list, or refuse to."""

import shlex
from collections.abc import Callable, Iterable
from itertools import chain, permutations

import numpy as np

from induce import limits
from induce.domains import domains_of
from induce.errors import LimitError
from induce.learners.decision_list import (
    Among,
    Covers,
    DecisionList,
    Every,
    Fails,
    Product,
    Some,
    Test,
)
from induce.learners.result import Result, RowResult
from induce.logic.coverage import MAY, MUST
from induce.logic.order import End, Order
from induce.model.answers import DOUBT, NEGATIVE, POSITIVE
from induce.model.hypotheses import Conjunction, Disjunction, Hypothesis
from induce.model.instances import identities
from induce.model.problem import Problem
from induce.model.rows import Rows
from induce.version_space.hirsh import Hirsh
from induce.version_space.space import Listing, Space

_ONE_HYPOTHESIS = "`--learner rules` gives a classifier that can always be exported"


def between(specific: Iterable[Hypothesis], general: Iterable[Hypothesis]) -> DecisionList:
    """Positive if all of S covers a row, negative if none of G does (Mitchell 1997, 2.6.3)."""
    positive = Every([Covers(member, MUST) for member in specific])
    negative = Every([Fails(Covers(member, MAY)) for member in general])
    return DecisionList([(positive, POSITIVE), (negative, NEGATIVE)], DOUBT).jointly()


def of_space(
    result: RowResult, space: Space, members: Callable[[End, int], Listing]
) -> DecisionList:
    """Write a version space by S and the negatives, by S and G, or else as a table."""
    problem, most = result.problem, limits.EXPORT_MEMBERS
    if isinstance(space, Hirsh) and (clauses := space.clauses(most)) is not None:
        positive = Covers(space.specific, MUST)
        negative = Some([Fails(Covers(clause, MAY)) for clause in clauses])
        return DecisionList([(positive, POSITIVE), (negative, NEGATIVE)], DOUBT).jointly()
    if problem.language.method == "instances":
        if (identities(problem, problem.examples) >= 0).all():
            return _completed_examples(result)
    elif problem.language.of_conjunctions:
        specific = members("specific", most)
        if specific.complete and (general := members("general", most)).complete:
            return between(specific.members, general.members)
    return _table_of_verdicts(result)


def _table_of_verdicts(result: RowResult) -> DecisionList:
    """List the verdict of every possible instance."""
    product = _product(result.problem, "S and G cannot be written as conditions", missing=False)
    verdicts = result.answers(product.rows(), votes=False).labels
    labels = (POSITIVE, NEGATIVE)
    cases = [(Fails(product.test(verdicts != label)), label) for label in labels]
    return DecisionList(cases, DOUBT).jointly()


def table_of_classes(result: RowResult) -> DecisionList:
    """List the class that wins the vote on every possible row, missing values included."""
    product = _product(result.problem, "votes decide between the classes", missing=True)
    answers = result.answers(product.rows())
    if answers.votes.estimated:
        raise LimitError("estimated votes cannot be exported", help=_ONE_HYPOTHESIS)
    labels = range(len(result.problem.classes))
    return DecisionList([(product.test(answers.labels == label), label) for label in labels], DOUBT)


def sole_claim(claims: list[tuple[Test, int]]) -> DecisionList:
    """Give a row to a class if its test holds and no other class's does."""
    return DecisionList([(_two_of([test for test, _ in claims]), DOUBT), *claims], DOUBT)


def _completed_examples(result: RowResult) -> DecisionList:
    """Only examples have a verdict, and instances all of whose completions are such examples."""
    domains, cases = domains_of(Order(result.problem)), []
    for label, rows in _answered(result).items():
        points = (zip(domains, rows.cells(row), strict=True) for row in range(len(rows)))
        terms = (
            Conjunction(tuple((d.attribute, d.exactly(x)) for d, x in point)) for point in points
        )
        cases.append((Covers(Disjunction(tuple(terms)), MUST), label))
    return DecisionList(cases, DOUBT)


def exact_examples(result: RowResult) -> DecisionList:
    """Only a row that is an example, with its objects in any order, has an answer."""
    width, cases = len(result.problem.attributes), []
    for label, rows in _answered(result).items():
        tests: list[Test] = []
        for cells in map(rows.cells, range(len(rows))):
            objects = [tuple(cells[at : at + width]) for at in range(0, len(cells), width)]
            for order in dict.fromkeys(permutations(objects)):
                tests.append(Every([Among(i, (cell,)) for i, cell in enumerate(chain(*order))]))
        cases.append((Some(tests), label))
    return DecisionList(cases, DOUBT)


def _answered(result: RowResult) -> dict[int, Rows]:
    """Return the distinct examples, without missing values, that get each label."""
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


def _two_of(tests: list[Test]) -> Test:
    """Say that at least two tests hold, without naming every pair."""
    if len(tests) < 2:
        return Some([])
    halves = tests[: len(tests) // 2], tests[len(tests) // 2 :]
    within = [_two_of(half) for half in halves if len(half) > 1]
    return Some([Every([*map(Some, halves)]), *within])


def _product(problem: Problem, reason: str, missing: bool) -> Product:
    product = Product(dict(enumerate(problem.layout)), missing)
    if product.obstacle:
        raise LimitError(
            "no exact classifier can be exported",
            note=f"{reason}, and a table of answers is out of reach: {product.obstacle}",
            help=_ways_out(problem),
        )
    return product


def _ways_out(problem: Problem) -> str:
    ways = []
    endless = [a.name for a in problem.attributes if not a.cells]
    if endless and problem.origin.path and problem.origin.path == problem.origin.examples_path:
        flags = " ".join(f"--nominal {shlex.quote(name)}" for name in endless[:3])
        more = " and so on" * (len(endless) > 3)
        ways.append(f"`{flags}`{more} reads the numbers as words, which a table can list")
    else:
        ways += sorted({a.way_to_list for a in problem.attributes if not a.cells} - {""})
    if problem.language.of_conjunctions:
        ways.append("`--learner simplest` exports the shortest explanation")
    return "; ".join([*ways, _ONE_HYPOTHESIS])


def caveat(result: Result) -> str:
    """Say what an export's answers rest on. This holds no text of the user's."""
    if result.collapsed and result.results:
        return "No hypothesis fits some class, so a row is in doubt unless another is sure of it."
    if result.collapsed:
        return "No hypothesis fits the examples, so every verdict is doubt."
    if not result.entailed or result.problem.multiclass:
        return "The answers are predictions: they do not follow from the examples."
    return f"The verdicts hold {result.assumption}."
