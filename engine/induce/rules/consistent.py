"""Adds exceptions to a rule list until it fits every example that a list can fit."""

import numpy as np

from induce import bits
from induce.model.attributes import UNKNOWN
from induce.model.hypotheses import Is
from induce.model.rows import Rows
from induce.rules.candidates import Candidates, CandidateSet
from induce.rules.conditions import Cut
from induce.rules.lists import Editor, Rules, check_size


def completed(editor: Editor, rules: Rules) -> Rules:
    """Put a rule for each misclassified example just before the rule that fails it.

    A new rule can spoil only examples that agree with its own and have fewer missing values, so
    those with the most go first. Under `max`, a rule has to do more good than harm.
    """
    pool, rules = editor.pool, list(rules)
    fired = np.zeros(pool.size, np.int32)
    for place, rows in enumerate(editor.reaching(rules)):
        fired[bits.unpack(rows, pool.size)] = place
    right, visible = editor.right(rules)[0], _visible(pool)
    aims = _attainable(editor, visible, right)
    check_size((aims & ~right).bit_count(), pool.size)
    missing = np.zeros(pool.size, np.intp)
    for attribute, column in zip(pool.problem.attributes, visible.columns, strict=True):
        missing += attribute.unknown(column)
    limited = any(most is not None and most < len(visible.columns) for most in editor.most)
    for level in np.unique(missing)[::-1]:
        waiting = aims & bits.pack(missing == level)
        while wrong := waiting & ~right:
            seed = bits.lowest(wrong)
            waiting ^= 1 << seed
            label, place = int(pool.problem.labels[seed]), int(fired[seed])
            reaching = bits.pack(fired >= place)
            wanted, unwanted = editor.affected(label, reaching, right)
            term = _exception(pool, seed, wanted & aims, unwanted & aims, editor.most[label])
            rule = editor.rule(term, label)
            if not limited or rule.saves(wanted, unwanted) > 0:
                rules.insert(place, rule)
                caught = rule.rows & reaching
                right ^= (right ^ editor.classes[label]) & caught
                fired += fired >= place
                fired[bits.unpack(caught, pool.size)] = place
    return rules


def _visible(pool: Candidates) -> Rows:
    """Return the examples without the values that no condition tells from a missing one."""
    columns = []
    for attribute, column in zip(
        pool.problem.attributes, pool.problem.examples.columns, strict=True
    ):
        if not attribute.given and not pool.negated(attribute):
            column = np.where(column == attribute.codes["true"], column, UNKNOWN)
        elif attribute.cardinality == 1:
            column = np.full_like(column, UNKNOWN)
        columns.append(column)
    return Rows(tuple(columns))


def _attainable(editor: Editor, visible: Rows, right: int) -> int:
    """Return the examples whose label is the commonest among those with the same values."""
    problem = editor.pool.problem
    first, kinds = visible.distinct()
    is_right = bits.unpack(right, len(kinds))
    best, winners = np.zeros(len(first)), np.zeros(len(first), np.intp)
    for label in editor.labels:
        mine = problem.labels == label
        # A tie goes to the label that is predicted already.
        votes = np.bincount(kinds[mine], 1 + is_right[mine] / (len(kinds) + 1), len(first))
        winners[votes > best] = label
        best = np.maximum(best, votes)
    return bits.pack(winners[kinds] == problem.labels)


def _exception(
    pool: Candidates, seed: int, wanted: int, unwanted: int, most: int | None
) -> CandidateSet:
    """Grow a term that admits `seed` and as few of `unwanted` as it can."""
    term: CandidateSet = ()
    usable = pool.counts([1 << seed])[0] > 0
    while unwanted:
        good, bad = pool.counts([wanted, unwanted])
        count = unwanted.bit_count()
        options = np.flatnonzero(usable & (bad < count) & pool.within(term, most))
        if len(options):
            good, bad = good[options], bad[options]
            gains = good * np.log(good / (good + bad) * (1 + count / wanted.bit_count()))
            chosen: int | None = int(options[gains.argmax()])
        else:
            chosen = _separator(pool, seed, unwanted, term, most)
        if chosen is None:
            break
        term = (*term, chosen)
        wanted, unwanted = wanted & pool.rows[chosen], unwanted & pool.rows[chosen]
    return term


def _separator(
    pool: Candidates, seed: int, unwanted: int, term: CandidateSet, most: int | None
) -> int | None:
    """Make a condition, finer than the pool's, that admits `seed` and not all of `unwanted`."""
    problem, used = pool.problem, {pool.position[candidate] for candidate in term}
    rivals = bits.unpack(unwanted, pool.size)
    free = most is None or len(used) < most
    for position in range(len(problem.attributes)) if free else sorted(used):
        attribute, column = problem.attributes[position], problem.examples.columns[position]
        cell, cells = column.item(seed), column[rivals]
        domain, value = pool.domains[position], attribute.decode(cell)
        if value is None or (cells == cell).all():
            continue
        if domain.partly_tried and value in attribute.codes:
            candidate = pool.add(position, Is(str(value)))
        elif not domain.thresholded:
            continue
        elif (cells < cell).any():
            candidate = pool.add(position, Cut(float(cells[cells < cell].max()), above=True))
        else:
            candidate = pool.add(position, Cut(cell, above=False))
        if unwanted & ~pool.rows[candidate] and pool.rows[candidate] >> seed & 1:
            return candidate
    return None
