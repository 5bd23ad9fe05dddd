"""Figures of a result, and the page that holds them. matplotlib is imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from induce.errors import InduceError
from induce.pictures.picture import Picture, need_matplotlib

if TYPE_CHECKING:
    from induce.learners.result import Result
    from induce.pictures.report import Page

__all__ = ["Picture", "coverage", "lattice", "page", "plane", "trace"]


def lattice(result: "Result") -> Picture:
    """Draw a version space between S and G: every member, or the boundaries if there are many."""
    _expect(result, "space", "a lattice")
    picture: Picture = _module("lattices").lattice(result)
    return picture


def plane(result: "Result") -> Picture:
    """Draw a problem with two numeric attributes: its examples, and the region of each answer."""
    _expect(result, "", "a plane")
    picture: Picture = _module("planes").plane(result)
    return picture


def coverage(result: "Result") -> Picture:
    """Draw the examples that each rule of a list gets right and wrong."""
    _expect(result, "rules", "a figure of coverage")
    picture: Picture = _module("bars").coverage(result)
    return picture


def trace(result: "Result") -> list[Picture]:
    """Draw candidate elimination, or Find-S, at the start and after each example."""
    _expect(result, "", "a trace")
    return [slide.picture for slide in _module("steps").slides(result)]


def page(result: "Result") -> "Page":
    """Put together the page that `induce report` writes."""
    _expect(result, "", "a page")
    whole: Page = _module("report").Page(result)
    return whole


def _module(name: str) -> Any:
    need_matplotlib()
    return import_module(f"{__name__}.{name}")


def _expect(result: object, view: str, figure: str) -> None:
    found = getattr(result, "view", None)
    if found is None:
        raise InduceError(f"{figure} is drawn from what `induce.learn` returns")
    if view and found != view:
        learner = {"space": "version-space", "rules": "rules"}[view]
        one_class = found == "classes" and view == "space"
        raise InduceError(
            f"this result does not have {figure}",
            help="take one class from its `results`"
            if one_class
            else f"use the learner `{learner}`",
        )
