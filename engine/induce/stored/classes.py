"""The classes that pickles may hold, by the names under which they are stored."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

from induce.errors import InduceError

Fields = dict[str, Any]

# Each module with its classes. A class that is renamed keeps its stored name: `New:Stored`.
MODULES = {
    "errors": "Place",
    "model.rows": "Rows",
    "model.answers": "Answer",
    "model.hypotheses": "Is OneOf Not Range Conjunction Disjunction Objects Opaque",
    "model.problem": "Problem Origin Snippet",
    "model.relational": "RelationalProblem Bias Mode",
    "read.tables.cells": "Words Numbers Times",
    "read.tables.numbers": "Spelling",
    "read.dsl.numbers": "Spellings",
    "learners.version_space": "VersionSpace",
    "learners.single_hypothesis": "SingleHypothesis MostSpecific",
    "learners.classes": "OneAgainstRest",
    "learners.rote": "Rote",
    "rules.result": "RuleList",
    "rules.best_fit_result": "BestFit",
    "relational.program": "Learned",
    "relational.result": "LearnedProgram",
    "diagnosis.result": "Diagnosis Cause Strength Run",
    "estimators.classifiers": """VersionSpaceClassifier FindSClassifier RuleClassifier
        RoteClassifier""",
}
# The subclasses of these need no listing. They are stored by key: `Attribute real`, `Language dnf`.
_REGISTRIES = {"Attribute": ("model.kinds", "KINDS"), "Language": ("model.languages", "LANGUAGES")}
_HOMES = {
    entry.split(":")[-1]: (f"induce.{module}", entry.split(":")[0])
    for module, entries in MODULES.items()
    for entry in entries.split()
}
_NAMES = {home: name for name, home in _HOMES.items()}


@cache
def stored_name(cls: type) -> str | None:
    """Return the name under which a class is stored, or None if it is not listed."""
    for base in _REGISTRIES.keys() & {base.__name__ for base in cls.__mro__}:
        for key, registered in _registry(base).items():
            if registered is cls:
                return f"{base} {key}"
    return _NAMES.get((cls.__module__, cls.__name__))


@cache
def class_named(name: str) -> Any:
    """Import the class that is stored under a name."""
    base, _, key = name.partition(" ")
    if base in _REGISTRIES and key in _registry(base):
        return _registry(base)[key]
    if name not in _HOMES:
        raise InduceError(f"this induce cannot restore a `{name}`", help="upgrade induce")
    module, attribute = _HOMES[name]
    return getattr(import_module(module), attribute)


def constructor(cls: type) -> Callable[..., Any]:
    """Return what makes an object of a class from its fields."""
    return getattr(cls, "restored", cls)


def build(cls: str | type, fields: Fields) -> Any:
    """Make an object from its class, or that class's stored name, and its fields."""
    return constructor(class_named(cls) if isinstance(cls, str) else cls)(**fields)


def _registry(base: str) -> dict[str, type]:
    module, name = _REGISTRIES[base]
    return dict(getattr(import_module(f"induce.{module}"), name))
