"""Rules on single values of attributes that have too many values to offer them all."""

import numpy as np

from induce import bits, limits
from induce.model.hypotheses import Is
from induce.rules.conditions import tables
from induce.rules.lists import Editor, Rules


def with_lookups(editor: Editor, rules: Rules) -> Rules:
    """Put a rule `attribute = value` first for each value at which that pays.

    Rules on one attribute share no example, so one count of the examples proposes them all.
    """
    pool = editor.pool
    for position, attribute in enumerate(pool.problem.attributes):
        if not pool.domains[position].partly_tried:
            continue
        room = min(limits.RULES_LOOKUPS, limits.RULES_BY_EXAMPLES // pool.size) - len(rules)
        chosen = _paying(editor, position, editor.right(rules)[0])[: max(0, room)]
        tables(attribute, [value for value, _ in chosen])  # one question to Prolog for them all
        added = [editor.rule((pool.add(position, value),), label) for value, label in chosen]
        rules = [*added, *rules]
        editor.budget.spend((50 + len(added)) * pool.size)
    return rules


def _paying(editor: Editor, position: int, right: int) -> list[tuple[Is, int]]:
    """List the values, each with a class, that would save more than the penalty: the best first."""
    problem = editor.pool.problem
    names, classes = problem.attributes[position].values, problem.classes
    column = problem.examples.columns[position].astype(np.intp) + 1
    pairs, counts = np.unique(column * len(classes) + problem.labels, return_counts=True)
    codes, labels = np.divmod(pairs, len(classes))
    saved = counts - np.bincount(column, bits.unpack(right, len(column)))[codes]
    pays = (saved > editor.penalty) & (codes > 0) & (codes <= len(names))
    found = zip(saved[pays].tolist(), codes[pays].tolist(), labels[pays].tolist(), strict=True)
    best: dict[Is, int] = {}
    for _, name, _, label in sorted((-n, names[code - 1], classes[c], c) for n, code, c in found):
        if editor.most[label] != 0:
            best.setdefault(Is(name), label)
    return list(best.items())
