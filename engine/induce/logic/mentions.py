"""Finds the attributes and values that a background's rules name, and that do not exist."""

from induce.errors import InduceError, did_you_mean, one_of
from induce.logic.background import background_of
from induce.model.kinds.nominal import quoting_advice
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
                help=did_you_mean(str(name), attributes) or quoting_advice(name, list(attributes)),
            )
        for constant in constants:
            if (help := attributes[name].mismatch(constant)) is not None:
                raise InduceError(
                    f"`{constant}` is not a value of attribute `{name}`",
                    background.place(at, str(constant)),
                    note=f"expected {attributes[name].expected}",
                    help=help,
                )
