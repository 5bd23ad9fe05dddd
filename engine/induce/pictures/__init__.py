"""Figures of a result, and the page that holds them. matplotlib is imported on first use."""

from typing import TYPE_CHECKING

from induce.errors import InduceError
from induce.extras import needing
from induce.learners.result import Result, on_rows
from induce.pictures.picture import Picture, need_matplotlib

if TYPE_CHECKING:
    from induce.learners.version_space import VersionSpace
    from induce.pictures.report import Page
    from induce.rules.result import RuleList

__all__ = ["Picture", "coverage", "lattice", "page", "plane", "trace"]


def lattice(result: "VersionSpace") -> Picture:
    """Draw a version space between S and G: every member, or the boundaries if there are many."""
    _expect(result, "space", "a lattice")
    from induce.pictures import lattices

    return lattices.lattice(result).of(result.problem)


def plane(result: Result) -> Picture:
    """Draw a problem with two numeric attributes: its examples, and the region of each answer."""
    _expect(result, "", "a plane")
    from induce.pictures import planes

    return planes.plane(on_rows(result)).of(result.problem)


def coverage(result: "RuleList") -> Picture:
    """Draw the examples that each rule of a list gets right and wrong."""
    _expect(result, "rules", "a figure of coverage")
    from induce.pictures import bars

    return bars.coverage(result).of(result.problem)


def trace(result: Result) -> list[Picture]:
    """Draw candidate elimination, or Find-S, at the start and after each example.

    If a limit cuts the trace short, the last caption says so.
    """
    _expect(result, "", "a trace")
    from induce.pictures.steps import slides

    found, cut = slides(result)
    found[-1].titled.caption += cut and f" {cut}"
    return [slide.titled.of(result.problem) for slide in found]


def page(result: Result) -> "Page":
    """Put together the page that `induce report` writes."""
    _expect(result, "", "a page")
    with needing("plot", "the page"):
        from induce.pictures.report import Page
    return Page(result)


def _expect(result: object, view: str, figure: str) -> None:
    need_matplotlib()
    if not isinstance(result, Result):
        raise InduceError(f"{figure} is drawn from what `induce.learn` returns")
    if view and result.view != view:
        learner = {"space": "version-space", "rules": "rules"}[view]
        one_class = result.results and view == "space"
        raise InduceError(
            f"this result does not have {figure}",
            help="take one class from its `results`"
            if one_class
            else f"use the learner `{learner}`",
        )
