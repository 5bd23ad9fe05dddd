"""Do two members disagree anywhere? One SAT question, with the instance left open."""

from collections.abc import Callable

import numpy as np

from induce.errors import LimitError
from induce.logic import judge
from induce.model.hypotheses import Hypothesis
from induce.model.rows import Rows
from induce.spaces.encoding import Encoding, Filling
from induce.spaces.oracle import Oracle

_TRIES = 2_000


def disagreement(oracle: Oracle, acceptable: Callable[[Rows], bool] | None) -> Rows | None:
    """Return an instance in doubt, or None if there is none.

    With `acceptable`, only values that can be asked about are used, and it has the last word.
    """
    layout = oracle.problem.layout

    def search(encoding: Encoding) -> Rows | None:
        solver, grids = encoding.solver, encoding.grids * oracle.problem.language.count
        solver.solve()
        member = oracle.checked(encoding)
        filling = {column: encoding.choice(column) for column in range(len(layout))}
        blank = [attribute.encode(None) for attribute in layout]
        inside, outside = _fixed(encoding, member, filling)
        ways = [
            solver.every([inside, encoding.excludes(blank, filling)]),
            solver.every([outside, encoding.includes(blank, filling)]),
        ]
        asked = solver.some(ways)
        if acceptable:
            for column, grid in enumerate(grids):
                solver.add([-asked, *(filling[column][point] for point in grid.askable)])
        for _ in range(_TRIES):
            if not solver.solve([asked]):
                return None
            oracle.checked(encoding)
            points = [[*map(solver.holds, filling[column])].index(True) for column in filling]
            row = Rows.of(layout, [[g.cells[p] for g, p in zip(grids, points, strict=True)]])
            if acceptable is None or acceptable(row):
                return row
            solver.add([-asked, *(-filling[column][p] for column, p in enumerate(points))])
        raise LimitError("no instance in doubt that the background allows could be found in time")

    return oracle.ask(search)


def _fixed(encoding: Encoding, member: Hypothesis, filling: Filling) -> tuple[int, int]:
    """Return literals that say: a given hypothesis covers the filling, and: it does not."""
    solver, problem = encoding.solver, encoding.problem

    def rejected(term: int, part: int) -> list[int] | None:
        if term >= len(member.terms):
            return None
        literals = []
        for attribute, constraint in member.terms[term].conditions:
            at = problem.positions[attribute.name]
            cells = np.array(encoding.grids[at].cells, attribute.dtype)
            out = np.flatnonzero(~judge.admitted(attribute, constraint, cells, judge.MUST))
            literals += [filling[part * encoding.width + at][point] for point in out]
        return literals

    def meets(term: int, part: int) -> int:
        out = rejected(term, part)
        return solver.some([]) if out is None else solver.every(-literal for literal in out)

    def misses(term: int, part: int) -> int:
        out = rejected(term, part)
        return solver.every([]) if out is None else solver.some(out)

    return (
        judge.translate(encoding.formula, meets, solver.every, solver.some),
        judge.translate(encoding.formula, misses, solver.some, solver.every),
    )
