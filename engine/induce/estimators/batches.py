"""For `partial_fit`: all the batches as one table, so that no column's kind depends on a batch."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import replace

import numpy as np

from induce.model.attributes import Attribute, Column
from induce.model.kinds import Integer, Nominal, Real
from induce.model.problem import Problem
from induce.read.tables.cells import Cells, Numbers, Table, Words
from induce.read.tables.problems import matched

_SPELLED = 1_000  # with more distinct numbers, their spelling no longer bears on a column's kind


def left_out(table: Table, problem: Problem) -> dict[str, Cells]:
    """Copy the columns that are no attributes so far, such as an empty one."""
    pairs = zip(table.names, table.columns, strict=True)
    return {name: deepcopy(cells) for name, cells in pairs if name not in problem.positions}


def joined(old: Problem, unused: Mapping[str, Cells], batch: Table) -> Table:
    """Return a problem's examples, with its `unused` columns, followed by the rows of a batch."""
    earlier = dict(unused) | {
        attribute.name: _cells(attribute, column)
        for attribute, column in zip(old.attributes, old.examples.columns, strict=True)
    }
    names = old.origin.columns
    pairs = [*zip(names, matched(batch, [*map(Nominal, names)], ()), strict=True)]
    declared = {i: batch.declared[at] for i, (_, at) in enumerate(pairs) if at in batch.declared}
    declared |= {names.index(a.name): a for a in old.attributes if a.bounded}
    columns = [_end_to_end(earlier[name], batch.columns[at]) for name, at in pairs]
    return replace(batch, header=names, columns=columns, declared=declared)


def _cells(attribute: Attribute, column: Column) -> Cells:
    """Return an attribute's column as it was before it was read."""
    plain = type(attribute) in (Integer, Real)
    if plain and attribute.spelling is None:
        return Numbers(column)
    if type(attribute) is Nominal and attribute.open and column.min(initial=0) >= 0:
        return Words([*attribute.values], column).take(slice(None))
    distinct, codes = np.unique(column, return_inverse=True)
    if plain and len(distinct) > _SPELLED:
        return Numbers(column)
    return Words([attribute.spell(attribute.decode(cell)) for cell in distinct.tolist()], codes)


def _end_to_end(first: Cells, second: Cells) -> Cells:
    if type(first) is Numbers and type(second) is Numbers:
        return Numbers(np.concatenate([first.values, second.values]))
    return Words.joined([first.words(), second.words()])
