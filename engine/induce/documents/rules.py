"""A rule list in words."""

from induce.documents.blocks import BLANK, Document, Heading, Paragraph, Span, Table, Text, message
from induce.documents.words import label_role
from induce.model.hypotheses import quoted
from induce.rules.result import Rule, RuleList
from induce.words import plural


def describe(result: RuleList, limit: int) -> Document:
    """The rules are the model, so `limit` leaves none out."""
    problem = result.problem
    yield from rule_table(result)
    yield BLANK
    total = len(problem.labels)
    yield Paragraph(
        f"{plural(result.errors, 'error')} on {plural(total, 'example')}"
        f" ({result.errors / total:.1%}), with a penalty of {result.penalty:g} for each condition."
    )
    languages = (problem.language, *problem.class_languages.values())
    if problem.tolerate or any(language.optional_terms for language in languages):
        yield message(
            "`terms` and `tolerate` do not bind a list of rules; `--penalty` sets its size."
        )
    yield Paragraph(
        "The answers are predictions: expect more errors on new instances.", role="faint"
    )


def rule_table(result: RuleList) -> Document:
    problem = result.problem

    def cells(number: str, rule: Rule, when: str) -> list[Text]:
        name = Span(quoted(str(rule.label)), label_role(problem, result.labels.index(rule.label)))
        counts = f"{rule.covered:,}", f"{rule.errors:,}"
        return [Span(number, "faint"), name, *counts, Span(when, "rule")]

    rows = [cells(str(i), rule, str(rule.conjunction)) for i, rule in enumerate(result.rules, 1)]
    rows.append(cells("", result.otherwise, "no rule matches" if rows else "anything"))
    size = f"{plural(len(result.rules), 'rule')} with {plural(result.conditions, 'condition')}"
    yield Heading(f"{size}; the first that matches predicts")
    yield Table(rows, ("", "predict", "covered", "errors", "if"), right=(2, 3))
