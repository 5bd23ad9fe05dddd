"""Unordered objects, each described by a conjunction of its own (Mitchell 1982)."""

from collections.abc import Sequence
from typing import Any

from induce.errors import InduceError
from induce.model.hypotheses import Objects
from induce.model.languages.base import Language
from induce.words import plural


class UnorderedObjects(Language):
    family = Objects.functor
    options = ("count",)
    combination = Objects
    nested = True

    @property
    def description(self) -> str:
        return f"one conjunction for each of {self.count} objects"

    @property
    def example(self) -> str:
        return f"{plural(self.count, 'object')} in parentheses"

    def split(self, instance: Any) -> Sequence[Any]:
        if not isinstance(instance, list | tuple) or len(instance) != self.count:
            raise InduceError(f"an instance of this problem is a list of {self.count} objects")
        return instance

    def join(self, objects: list[Any]) -> Any:
        return objects

    def instance_text(self, objects: list[str]) -> str:
        return " ".join(f"({text})" for text in objects)

    def instance_term(self, objects: list[Any]) -> Any:
        return (Objects.functor, objects)
