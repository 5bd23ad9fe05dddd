"""Several classes in words: each one's own report, then the total."""

from collections.abc import Iterator

from induce.documents.report import learned
from induce.documents.style import Style, plural
from induce.documents.words import command, numbered
from induce.learners.classes import OneAgainstRest
from induce.learners.version_space import VersionSpace


def lines(result: OneAgainstRest, style: Style, limit: int) -> Iterator[str]:
    collapsed = []
    for name, each in result.results.items():
        count = int(each.problem.positive.sum())
        yield style(f"Class {name} against the rest ({plural(count, 'example')})", "title")
        if isinstance(each, VersionSpace) and each.collapse:
            collapsed.append((count, name))
            verb = "contradict each other" if each.collapse.contradictory else "conflict"
            yield f"  {style('No concept fits', 'negative')}: {numbered(each.conflict)} {verb}."
        else:
            yield from (f"  {line}" for line in learned(each, style, limit) if line)
        yield ""
    yield f"Total empirical error: {result.errors:,}, summed over the classes."
    if collapsed:
        yield "A class that no concept fits claims nothing, so all its examples count as errors."
        if result.problem.origin.table is not None:
            rarest = min(collapsed)[1]
            alone = command(result.problem, "learn", positive=rarest)
            yield style(f"For the diagnosis of {rarest} alone: {alone}")
        rules = command(result.problem, "learn", learner="rules")
        yield f"For short rules with their errors: {style(rules)}"
