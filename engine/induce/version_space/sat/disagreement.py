"""Do two members disagree anywhere? One SAT question, with the instance left open."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from induce.domains.base import Variables
from induce.errors import LimitError
from induce.logic.coverage import MUST, admitted, translate
from induce.model.attributes import Value
from induce.model.hypotheses import Hypothesis
from induce.model.rows import Rows
from induce.version_space.sat.encoding import Completion, Encoding
from induce.version_space.sat.guided import GuidedSolver

_TRIES = 2_000


def disagreement(guided: GuidedSolver, acceptable: Callable[[Rows], bool] | None) -> Rows | None:
    """Return an instance in doubt, or None if there is none.

    With `acceptable`, only values that can be asked about are used, and it has the last word.
    """
    layout = guided.problem.layout

    def search(encoding: Encoding) -> Rows | None:
        solver, variables = encoding.solver, encoding.variables * guided.problem.language.count
        solver.solve()
        member = guided.checked(encoding)
        completion = {column: encoding.choice(column) for column in range(len(layout))}
        blank = [attribute.encode(None) for attribute in layout]
        inside, outside = _fixed(encoding, member, completion)
        ways = [
            solver.every([inside, encoding.excludes(blank, completion)]),
            solver.every([outside, encoding.includes(blank, completion)]),
        ]
        asked = solver.some(ways)
        if acceptable:
            for column, each in enumerate(variables):
                solver.add([-asked, *(completion[column][point] for point in each.askable())])
            for combination in guided.problem.forbidden:
                solver.add([-asked, *_avoiding(encoding, combination, completion)])
        for _ in range(_TRIES):
            if not solver.solve([asked]):
                return None
            guided.checked(encoding)
            points = [[*map(solver.holds, completion[column])].index(True) for column in completion]
            row = Rows.of(layout, [[g.cells[p] for g, p in zip(variables, points, strict=True)]])
            if acceptable is None or acceptable(row):
                return row
            solver.add([-asked, *(-completion[column][p] for column, p in enumerate(points))])
        raise LimitError("no instance in doubt that the background allows could be found in time")

    return guided.ask(search)


def specific_member(guided: GuidedSolver) -> Hypothesis:
    """Return a member of S: move to members that cover less, until there is none."""
    layout = guided.problem.layout
    blank = [attribute.missing for attribute in layout]

    def descend(encoding: Encoding) -> Hypothesis:
        solver, variables = encoding.solver, encoding.variables * guided.problem.language.count
        narrow = [-wide for term in encoding.constraints for each in term for wide in each.wide]
        completion = {column: encoding.choice(column) for column in range(len(layout))}
        left_out = encoding.excludes(blank, completion)
        needs: list[int] = []  # that a smaller member covers none of some instances outside
        solver.solve()
        encoding.push(narrow, needs)
        member = guided.checked(encoding, tight=True)
        inside, outside = _fixed(encoding, member, completion)
        while solver.solve([inside, left_out, *needs]):
            encoding.push(narrow, [inside, left_out, *needs])
            other = guided.checked(encoding, tight=True)
            its = _fixed(encoding, other, completion)
            if solver.solve([its[0], outside]):
                cells = _instance(encoding, completion, variables)
                needs.append(encoding.excludes(cells))
            else:
                member, (inside, outside) = other, its
        return member

    return guided.ask(descend)


def _instance(
    encoding: Encoding, completion: Completion, variables: list[Variables]
) -> list[float]:
    """Read the instance that the solver's last model picks."""
    points = ([*map(encoding.solver.holds, picks)].index(True) for picks in completion.values())
    return [each.cells[point] for each, point in zip(variables, points, strict=True)]


def _avoiding(
    encoding: Encoding, combination: Mapping[str, Sequence[Value]], completion: Completion
) -> Iterator[int]:
    """Yield literals of which one holds just when the completion is not such a combination."""
    for name, values in combination.items():
        at = encoding.problem.positions[name]
        cells = {*map(encoding.problem.attributes[at].encode, values)}
        pairs = zip(encoding.variables[at].cells, completion[at], strict=True)
        yield from (literal for cell, literal in pairs if cell not in cells)


def _fixed(encoding: Encoding, member: Hypothesis, completion: Completion) -> tuple[int, int]:
    """Return literals that say: a given hypothesis covers the completion, and: it does not."""
    solver, problem = encoding.solver, encoding.problem

    def rejected(term: int, part: int) -> list[int] | None:
        if term >= len(member.terms):
            return None
        literals = []
        for attribute, constraint in member.terms[term].conditions:
            at = problem.positions[attribute.name]
            cells = np.array(encoding.variables[at].cells, attribute.dtype)
            out = np.flatnonzero(~admitted(attribute, constraint, cells, MUST))
            literals += [completion[part * encoding.width + at][point] for point in out]
        return literals

    def meets(term: int, part: int) -> int:
        out = rejected(term, part)
        return solver.some([]) if out is None else solver.every(-literal for literal in out)

    def misses(term: int, part: int) -> int:
        out = rejected(term, part)
        return solver.every([]) if out is None else solver.some(out)

    return (
        translate(encoding.formula, meets, solver.every, solver.some),
        translate(encoding.formula, misses, solver.some, solver.every),
    )
