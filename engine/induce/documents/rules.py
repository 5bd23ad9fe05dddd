"""A rule list in words."""

from induce.documents.blocks import BLANK, Document, Heading, Paragraph, Span, Table, Text, message
from induce.documents.words import label_role
from induce.model.hypotheses import quoted
from induce.rules.result import RuleList
from induce.words import listed, plural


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
    if problem.weights is not None:
        wrong, weight = sum(errors for _, errors in _by_weight(result)), problem.weights.sum()
        yield Paragraph(
            f"By weight that is {wrong:,.10g} of {weight:,.10g} ({wrong / weight:.1%})."
        )
    yield from _unpredicted(result)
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
    weighted, rows = problem.weights is not None, list[list[Text]]()
    for i, (rule, weights) in enumerate(
        zip((*result.rules, result.otherwise), _by_weight(result), strict=True)
    ):
        number, when = str(i + 1), str(rule.conjunction)
        if rule is result.otherwise:
            number, when = "", "no rule matches" if i else "anything"
        name = Span(quoted(str(rule.label)), label_role(problem, int(result.positions[i])))
        counts = [f"{count:,.10g}" for count in (rule.covered, rule.errors, *weights * weighted)]
        text = Span(when, "rule", part="" if number else "otherwise")
        rows.append([Span(number, "faint"), name, *counts, text])
    size = f"{plural(len(result.rules), 'rule')} with {plural(result.conditions, 'condition')}"
    figures = ("covered", "errors", *("weight", "wrong") * weighted)
    none = "No rule was found that is worth its conditions, so the commonest label is predicted"
    yield Heading(f"{size}; the first that matches predicts" if result.rules else none)
    yield Table(rows, ("", "predict", *figures, "if"), right=tuple(range(2, 2 + len(figures))))
    if result.rare:
        yield from _rare(result)
    elif result.class_weights:
        pairs = zip(problem.classes, result.class_weights, strict=True)
        each = listed([f"{weight:,.3g} for {quoted(name)}" for name, weight in pairs], 10)
        yield Paragraph(f"The search weighed each error by the example's class: {each}.")


def _by_weight(result: RuleList) -> list[tuple[float, float]]:
    """Return the weight that each rule covers, and the weight that it gets wrong."""
    pairs = zip(result.weights.tolist(), result.positions, strict=True)
    return [(sum(row), sum(row[:at] + row[at + 1 :])) for row, at in pairs]


def _rare(result: RuleList) -> Document:
    """Say that the rules are there to find a rare class, and what they cost."""
    weights, default = result.weights, result.default
    others = [i for i in range(weights.shape[1]) if i != default]
    names = listed([quoted(result.problem.classes[i]) for i in others], 5)
    found = sum(weights[i, at] for i, at in enumerate(result.positions[:-1]))
    rare, flagged = weights[:, others].sum(), weights[:-1].sum()
    yield Paragraph(
        f"No rule was found that lowers the errors, so each of the few examples of {names} counted"
        f" {max(result.class_weights):,.0f} times. The rules find {found:,.10g} of those"
        f" {rare:,.10g}, and are right {found / flagged:.0%} of the time that they match."
        f" Always predicting {quoted(result.problem.classes[default])} gets {rare:,.10g} wrong and"
        " finds none: `--class-weight none`."
    )


def _unpredicted(result: RuleList) -> Document:
    """Name the classes that have examples and no rule."""
    absent = {*result.counts.sum(axis=0).nonzero()[0].tolist()} - {*result.positions.tolist()}
    if absent and not result.class_weights:
        names = listed([quoted(result.problem.classes[i]) for i in sorted(absent)], 5)
        yield Paragraph(
            f"No rule predicts {names}. With `--class-weight balanced`, every class counts alike."
        )
