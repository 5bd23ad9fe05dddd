"""Finds the attributes and values that a background's rules name, and that do not exist."""

from collections.abc import Sequence

from induce.errors import InduceError, did_you_mean, one_of
from induce.logic.background import background_of
from induce.logic.terms import Term
from induce.model.attributes import NUMBER, Attribute
from induce.model.problem import Problem


def check_mentions(problem: Problem) -> None:
    """Raise for an attribute or a value in a rule that could never match."""
    background = background_of(problem)
    attributes = {attribute.name: attribute for attribute in problem.given}
    for at, name, *constants in background.run("background_conditions", "mentions"):
        if type(name) is not str or name not in attributes:
            raise InduceError(
                f"`{name}` is not an attribute",
                background.place(at, str(name)),
                note=f"expected {one_of(attributes)}",
                help=did_you_mean(str(name), attributes) or _quote(name, list(attributes)),
            )
        for constant in constants:
            if (help := _mismatch(attributes[name], constant)) is not None:
                kind = f"a {attributes[name].kind if attributes[name].textual else 'number'}"
                raise InduceError(
                    f"`{constant}` is not a value of attribute `{name}`",
                    background.place(at, str(constant)),
                    note=f"expected {one_of(attributes[name].values) or kind}",
                    help=help,
                )


def _mismatch(attribute: Attribute, constant: Term) -> str | None:
    """Return advice if no value of the attribute can be this constant, or seems meant to be."""
    if attribute.textual:
        return None if type(constant) is str else f"write it in quotes: `'{constant}'`"
    if attribute.numeric:
        return None if isinstance(constant, int | float) else ""
    if type(constant) is not str:
        return _quote(constant, attribute.values)
    if constant in attribute.codes:
        return None
    if constant in dict(attribute.groups):
        return "that is a group: list its values"
    close = did_you_mean(constant, attribute.values)
    if attribute.open:
        return f"{close} If not, declare the value under `attributes`" if close else None
    return close


def _quote(constant: Term, values: Sequence[str]) -> str:
    same = (v for v in values if NUMBER.fullmatch(v) and float(v) == constant)
    return f"a name or a nominal value is an atom: write `'{next(same, constant)}'`"
