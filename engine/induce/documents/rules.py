"""The text report of a rule list."""

from collections.abc import Iterator

from induce.documents.style import Style, plural
from induce.model.answers import VERDICTS
from induce.model.hypotheses import quoted
from induce.rules.result import Rule, RuleList


def lines(result: RuleList, style: Style, limit: int) -> Iterator[str]:
    """Write one line for each rule. The rules are the model, so `limit` leaves none out."""
    problem = result.problem

    def cells(number: str, rule: Rule, when: str) -> list[str | tuple[str, str]]:
        role = "title" if problem.multiclass else VERDICTS[rule.label]
        covered, errors = f"{rule.covered:,}", f"{rule.errors:,}"
        name = quoted(problem.classes[rule.label])
        return [(number, "faint"), (name, role), covered.rjust(7), errors.rjust(6), (when, "rule")]

    heading = ("", "predict", "covered", "errors", "if")
    rows = [cells(str(i), rule, str(rule.conjunction)) for i, rule in enumerate(result.rules, 1)]
    rows.append(cells("", result.otherwise, "no rule matches" if rows else "anything"))
    size = f"{plural(len(result.rules), 'rule')} with {plural(result.conditions, 'condition')}"
    yield style(f"{size}; the first that matches predicts", "title")
    yield from style.table([[(text, "faint") for text in heading], *rows])
    yield ""
    total = len(problem.labels)
    yield (
        f"{plural(result.errors, 'error')} on {plural(total, 'example')}"
        f" ({result.errors / total:.1%}), with a penalty of {result.penalty:g} for each condition."
    )
    languages = (problem.language, *problem.class_languages.values())
    if problem.tolerate or any(language.optional_terms for language in languages):
        yield "`terms` and `tolerate` do not bind a list of rules; `--penalty` sets its size."
    yield style("The answers are predictions: expect more errors on new instances.", "faint")
