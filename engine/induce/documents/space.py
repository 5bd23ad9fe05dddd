"""A version space in words."""

from collections.abc import Iterator

from induce import bits
from induce.documents.blocks import BLANK, Document, Heading, Lines, Paragraph, Span
from induce.documents.collapse import diagnosis, example_table
from induce.documents.hypothesis import conditional_fit
from induce.documents.words import magnitude
from induce.learners.result import Result
from induce.learners.version_space import VersionSpace
from induce.logic.coverage import MAY, Coverage
from induce.model.hypotheses import Disjunction
from induce.model.problem import Problem
from induce.version_space.space import Listing

_UNSEEN = "These examples fit only if their empty cells hold a value seen nowhere"
_TELLING = 3  # positives for each term, from which a term with only one stands out


def describe(result: VersionSpace, limit: int) -> Document:
    problem = result.problem
    if result.collapse:
        yield from (
            Paragraph(Span("No concept fits", "negative"), f", {result.assumption}."),
            BLANK,
        )
        yield from diagnosis(problem, result.collapse)
        return
    language, size = problem.language, size_text(result)
    if result.needing_unseen:
        yield from (*needing_unseen(result, limit), BLANK)
        size = f"With such a value, {size[0].lower()}{size[1:]}"
    yield Paragraph(Span(size, "title"), f", {result.assumption}.")
    yield from (Paragraph(note, role="faint") for note in notes(result))
    if result.status == "converged":
        yield from _listed("The concept", result.boundary("general", limit))
        if not result.needing_unseen and (concept := result.sole()) is not None:
            yield from conditional_fit(problem, concept)
    elif language.optional_terms:
        members, proven = result.explanations
        title = "The shortest explanations" + " found (there may be shorter)" * (not proven)
        yield from _listed(title, Listing(members[:limit], True))
    else:
        yield from _listed("S, the most specific", result.boundary("specific", limit))
        yield from _listed("G, the most general", result.boundary("general", limit))
    if wrong := result.misclassified:
        yield from (BLANK, Heading("Whichever concept it is, these labels are wrong"))
        yield example_table(problem, [number - 1 for number in wrong[:limit]])
        yield from [Lines([f"and {len(wrong) - limit:,} more"])] * (len(wrong) > limit)
    elif language.optional_terms and language.terms > 1 and (lone := _lone_positives(result)):
        yield from (BLANK, Heading("Worth checking again: each alone needs a whole term"))
        yield example_table(problem, lone)


def needing_unseen(result: Result, limit: int) -> Document:
    """Show the examples that fit only if a missing value is one that no example has."""
    rows = [number - 1 for number in result.needing_unseen]
    yield Paragraph(Span("No concept fits with the values that were seen", "negative"), ".")
    yield from (Heading(_UNSEEN), example_table(result.problem, rows[:limit]))
    yield from [Lines([f"and {len(rows) - limit:,} more"], "faint")] * (len(rows) > limit)


def _lone_positives(result: VersionSpace) -> list[int]:
    """Return the examples that have a term of the shortest explanation to themselves."""
    problem, terms = result.problem, result.explanations.members[0].terms
    coverage, positive = Coverage(problem, problem.examples), bits.pack(problem.positive)
    if len(terms) < 2 or positive.bit_count() < _TELLING * len(terms):
        return []
    rests = (Disjunction((*terms[:i], *terms[i + 1 :])) for i in range(len(terms)))
    needs = (positive & ~coverage.covered(rest, MAY) for rest in rests)
    return sorted({bits.lowest(rows) for rows in needs if rows.bit_count() == 1})


def size_text(result: VersionSpace) -> str:
    """Say how many concepts fit a space that has not collapsed."""
    if result.unchecked:
        return "One concept may fit" if result.status == "converged" else "Some concepts may fit"
    if result.status == "converged":
        return "One concept fits"
    size, log2, _, interval = result.count
    noun = "descriptions" if result.problem.condition_places else "concepts"
    if log2 is None:
        return f"Several {noun} fit"
    if interval:
        low, high = map(magnitude, interval)
        return f"About {magnitude(log2)} {noun} fit (estimated: {low} to {high})"
    return (
        f"{size:,} {noun} fit" if size and size < 10**60 else f"About {magnitude(log2)} {noun} fit"
    )


def notes(result: VersionSpace) -> Iterator[str]:
    """Say what the size and the votes are measured over, where that is not plain."""
    problem = result.problem
    if result.status == "converged" or not problem.language.of_conjunctions:
        return
    if result.voters == "boundaries":
        yield "Only the members of S and G vote."
    elif not problem.language.countable:
        yield "A vote is the share of the formulas that fit."
    elif reals := _ranges(problem, dense=True):
        yield f"A vote is a share of volume, within {reals}."
    elif integers := _ranges(problem, dense=False):
        yield f"Counted within {integers}, and one more value beyond each end."


def _ranges(problem: Problem, dense: bool) -> str:
    named: dict[str, list[str]] = {}
    for at, a in enumerate(problem.attributes):
        if a.dense if dense else a.whole_by_chance:
            low, high = (a.spell(a.number(end)) for end in problem.extent(at))
            source = "the examples' range" if a.low is None else "the declared range"
            named.setdefault(source, []).append(f"{a.name} {low}..{high}")
    return " and ".join(
        f"{source} ({', '.join(parts) if len(parts) <= 3 else f'{len(parts)} attributes'})"
        for source, parts in named.items()
    )


def _listed(title: str, listing: Listing) -> Document:
    note = Span("(this list is partial)" if listing.members else "(not listed)", "faint")
    yield from (BLANK, Heading(title))
    yield Lines([*map(str, listing.members), *[note] * (not listing.complete)], "rule")
