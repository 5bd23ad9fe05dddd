"""Values that are written as text and stand on a line of numbers, as versions and dates do."""

import math
from abc import abstractmethod

from induce.errors import InduceError
from induce.model.attributes import Term, Value
from induce.model.kinds.numbers import Numeric


class Textual(Numeric):
    """Its cells are places on the line. Users never see those, but only the text."""

    textual = True

    @abstractmethod
    def text(self, cell: float) -> str:
        """Write a known cell in the one way that is read the same everywhere."""

    @property
    def heading(self) -> str:
        return f"{self.kind}s"

    @property
    def expected(self) -> str:
        return f"a {self.kind}"

    def mismatch(self, constant: Term) -> str | None:
        return None if type(constant) is str else f"write it in quotes: `'{constant}'`"

    def line_term(self) -> Term:
        return self.kind

    def decode(self, cell: float) -> Value:
        return None if math.isnan(cell) else self.spell(cell)

    def spell(self, value: Value) -> str:
        if value is None or isinstance(value, str):
            return super().spell(value)
        return (self.spelling and self.spelling(value)) or self.text(value)

    def json(self, value: Value) -> Value:
        return None if value is None else self.spell(value)

    def argument(self, cell: float) -> Term:
        return self.text(cell)

    def _refusal(self, text: str, note: str) -> InduceError:
        return InduceError(f"`{text}` is not a value of attribute `{self.name}`", note=note)
