"""Which instances to label next: those that split the version space most evenly."""

from typing import NamedTuple

import numpy as np

from induce.bits import Flags
from induce.domains.base import Floats
from induce.errors import InduceError
from induce.learners.result import Result, on_rows
from induce.logic.coverage import MUST, Coverage
from induce.model.answers import DOUBT, Answer, Answers, Votes
from induce.model.hypotheses import Json
from induce.model.instances import identities, instance_json
from induce.model.problem import Problem
from induce.model.rows import Indices, Rows
from induce.version_space.candidates import askable, drawn, evenness, explore, rounding
from induce.version_space.space import Space, allowed, permitted

_FINALISTS = 16  # whose votes are worked out again, exactly if that is within reach
_POOL = 1_000  # from which a batch is put together


class Question(NamedTuple):
    row: Rows
    answer: Answer
    label: str = ""  # with several classes, the one whose members it splits


class Questions(NamedTuple):
    problem: Problem
    questions: list[Question]

    def as_json(self) -> list[Json]:
        return [
            {"instance": instance_json(self.problem, row, 0)}
            | {key: value for key, value in answer.as_json().items() if key != "verdict"}
            | ({"class": label} if label else {})
            for row, answer, label in self.questions
        ]


def spaces_of(result: Result) -> dict[str, Space | None]:
    """Return a result's version spaces, and refuse a result that has none."""
    if not (spaces := result.version_spaces()):
        raise InduceError("only a version space has questions to ask, and this language has none")
    return spaces


def propose(
    result: Result, count: int = 1, candidates: Rows | None = None, skipped: Rows | None = None
) -> Questions:
    """Return up to `count` instances in doubt: any, or some of `candidates`, but none `skipped`."""
    problem, found = result.problem, []
    if candidates is not None:
        candidates = candidates.take(is_question(problem, candidates))
        candidates = permitted(problem, candidates)
        candidates = candidates.take(np.sort(candidates.distinct()[0]))
    avoided = problem.examples.take([]) if skipped is None else skipped
    for name, space in spaces_of(result).items():
        if space and not space.converged():
            rows = _best(space, count, candidates, avoided)
            answers = Answers(
                np.full(len(rows), DOUBT), space.votes(rows) if len(rows) else Votes.none(0)
            )
            found += [(i, Question(rows.take([i]), answers[i], name)) for i in range(len(rows))]
    found.sort(key=lambda pair: (pair[0], abs((pair[1].answer.vote or 0) - 0.5)))
    distinct = {repr(question.row.cells(0)): question for _, question in reversed(found)}
    chosen = [
        question for _, question in found if distinct[repr(question.row.cells(0))] is question
    ]
    return Questions(problem, chosen[:count])


def is_question(problem: Problem, rows: Rows) -> Flags:
    """Flag the rows that can be asked about: no value is unknown, or new to the problem."""
    flags = np.ones(len(rows), np.bool_)
    for attribute, column in zip(
        problem.given * problem.language.count, rows.columns, strict=False
    ):
        flags &= ~attribute.unknown(column) & ~attribute.unseen(column)
    return flags


def _best(space: Space, count: int, candidates: Rows | None, avoided: Rows) -> Rows:
    problem = space.problem
    if candidates is None:
        rows, shares = explore(space, lambda rows: _without(problem, rows, avoided))
    else:
        rows = _without(problem, candidates, avoided)
        rows = rows.take(space.verdicts(rows) == DOUBT)
        shares = space.ranking_votes(rows) if len(rows) else np.zeros(0)
    ranking = np.argsort(-evenness(shares), kind="stable")
    if candidates is None:  # members that disagree are the proof of doubt
        ranking = ranking[evenness(shares[ranking]) > 0]
    if problem.language.count > 1:  # the same objects in another order
        ranking = ranking[np.sort(np.unique(identities(problem, rows.take(ranking)), True)[1])]
    rows = rows.take(ranking[: max(_POOL, count)])
    if len(rows):
        first = int(evenness(space.votes(rows.take(slice(_FINALISTS))).share).argmax())
        rows = rows.take(_complementary(space, rows, first, count))
    if candidates is not None or len(rows) >= count:
        return rows
    rounded = rounding(space)

    def acceptable(row: Rows) -> bool:
        moved = _without(problem, allowed(problem, [rounded(row)]), avoided + rows)
        same = len(moved) and moved.cells(0) == row.cells(0)
        return bool(same or (len(moved) and space.verdicts(moved)[0] == DOUBT))

    while len(rows) < count and (row := space.doubtful(acceptable)) is not None:
        rows += allowed(problem, [rounded(row)])
    return rows


def _without(problem: Problem, rows: Rows, avoided: Rows) -> Rows:
    if not len(avoided):
        return rows
    kinds = identities(problem, avoided + rows)
    return rows.take(~np.isin(kinds[len(avoided) :], kinds[: len(avoided)]))


def _complementary(space: Space, rows: Rows, first: int, count: int) -> list[int]:
    """Choose rows greedily: each best tells apart the members that agree on the earlier ones."""
    members = space.committee() if count > 1 else []
    coverage = Coverage(space.problem, rows)
    covers = np.array([coverage.flags(h, MUST) for h in members], np.float64).reshape(-1, len(rows))
    chosen, groups = [first], np.zeros(len(members), np.intp)
    while len(chosen) < min(count, len(rows)):
        groups = np.unique(2 * groups + covers[:, chosen[-1]], return_inverse=True)[1]
        gains = _pairs_split(groups, covers)
        gains[chosen] = -1
        chosen.append(int(gains.argmax()))
    return chosen


def _pairs_split(groups: Indices, covers: Floats) -> Floats:
    sizes = np.bincount(groups)
    inside = np.zeros((len(sizes), covers.shape[1]))
    np.add.at(inside, groups, covers)
    pairs: Floats = (inside * (sizes[:, None] - inside)).sum(axis=0)
    return pairs


def trial(result: Result) -> Question | None:
    """Return the new instance that is least like the examples that share its verdict.

    If it turns out otherwise, the concept is not in the language.
    """
    problem, space = result.problem, result.version_spaces().get("")
    if not (space and all(choices := askable(space))):
        return None
    random = np.random.default_rng(0)
    rows = _without(problem, allowed(problem, drawn(choices, 300, random)), problem.examples)
    answers = on_rows(result).answers(rows, votes=False)
    known = problem.take(np.arange(min(len(problem.labels), 2_000)))
    differences = np.zeros((len(rows), len(known.labels)))
    for column, examples in zip(rows.columns, known.examples.columns, strict=True):
        differences += column[:, None] != examples
    alike = answers.labels[:, None] == known.labels
    novelty = differences.min(axis=1, where=alike, initial=len(choices)) * (answers.labels != DOUBT)
    if not novelty.any():
        return None
    return Question(rows.take([int(novelty.argmax())]), answers[int(novelty.argmax())])
