"""The best conjunctions in words."""

from induce.documents.blocks import Document, Paragraph
from induce.documents.hypothesis import tied
from induce.rules.best_fit_result import BestFit


def describe(result: BestFit, limit: int) -> Document:
    problem, count = result.problem, len(result.hypotheses)
    yield from tied(result, limit, result.all_ties, "The first")
    if problem.weights is not None and not result.consistent:
        wrong, total = problem.weights[result.parts[0].wrong - 1].sum(), problem.weights.sum()
        yield Paragraph(f"By weight, which is what counts, that is {wrong:,.10g} of {total:,.10g}.")
    if count > 1:
        yield Paragraph("The examples do not choose between them. The first one predicts.")
    if result.gap:
        fewer = f"{result.gap:,} {'fewer' if problem.weights is None else 'less'}"
        yield Paragraph(f"The search reached its limit; the best may have up to {fewer}.")
    elif not result.exact:
        yield Paragraph("The search reached its limit; a shorter one may do as well.")
    elif not result.all_ties:
        yield Paragraph("None is better. The search for others as good reached its limit.")
    yield Paragraph(f"Its answers are predictions, {result.assumption}.", role="faint")
