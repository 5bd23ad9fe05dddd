"""A table that no concept fits: the reason in brief, and short rules in its place."""

from itertools import islice
from typing import TYPE_CHECKING, cast

from induce.documents.blocks import BLANK, Document, Paragraph
from induce.documents.collapse import conflict_table, repairs
from induce.documents.report import described
from induce.learners.result import SHOWN, Result
from induce.model.hypotheses import quoted
from induce.registry import learn

if TYPE_CHECKING:
    from induce.rules.result import RuleList

_PREDICTIONS = "So here are short rules instead. Their answers are predictions, and may be wrong."


def rules_instead(result: Result) -> "RuleList | None":
    """Learn rules if a table has been learned exactly, and that has come to nothing."""
    problem = result.problem
    exact = result.entailed and problem.origin.table is not None and problem.language.flat
    if not (exact and (result.collapsed or result.needing_unseen)):
        return None
    return cast("RuleList", learn(problem, "rules"))


def briefly(result: Result) -> Document:
    """Say that no concept fits, and show the rows that are to blame."""
    from induce.documents import classes, space

    problem, collapse = result.problem, result.collapse
    if collapse is None:
        yield from space.needing_unseen(result, SHOWN)
        return
    yield from islice(classes.without_concept(result) if result.results else described(result), 1)
    yield from conflict_table(problem, collapse)
    if not problem.multiclass:
        yield from repairs(collapse)


def describe_rules(rules: "RuleList") -> Document:
    from induce.documents.rules import rule_table

    if rules.rules:
        yield from (Paragraph(_PREDICTIONS), BLANK, *rule_table(rules))
    else:
        label = quoted(str(rules.otherwise.label))
        yield Paragraph(
            f"Nor were short rules found that are better than always answering {label}."
        )
