"""What every kind of attribute offers. The kinds themselves are in `model/kinds`.

A *value* is what a user writes, and a *cell* is how an array holds it: a code (see
`kinds/nominal.py`) or a number on a line (see `kinds/numbers.py`).
"""

import re
import unicodedata
from abc import abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from induce.errors import InduceError
from induce.model.values import as_text
from induce.stored import Stored

Column = NDArray[Any]
Value = str | int | float | None
Term = Any  # a Prolog term, as `logic/terms.py` describes it
Extent = tuple[float, float]

UNKNOWN = -1  # the code of a missing value
UNSEEN = "(another value)"  # how the unseen value of an open domain is shown
NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?", re.ASCII)


def folded(text: str) -> str:
    """Return what is left of a spelling when letter case does not count.

    Short codes (`K` and `k`, `Aa` and `AA`) are no words, so their case counts.
    """
    text = unicodedata.normalize("NFC", text.strip())
    lower = text.casefold()
    return text if len(text) <= 2 and lower not in _SHORT_WORDS else lower


_SHORT_WORDS = frozenset({"no", "on", "ok", "up", "in", "go", "hi", "lo", "ja", "si", "sí"})


@dataclass(frozen=True)
class Attribute(Stored):
    """One property of an instance. A subclass says how its values are read, held and written."""

    name: str
    values: tuple[str, ...] = ()
    groups: tuple[tuple[str, tuple[str, ...]], ...] = ()  # a taxonomy: each group, all its values
    open: bool = False  # there is one more value, not seen yet
    low: float | None = None  # the declared range of a number: both ends or neither
    high: float | None = None
    # How the file spells a number, or None. Its class is listed in `stored/classes.py`.
    spelling: Callable[[float], str | None] | None = field(default=None, compare=False, repr=False)

    kind: ClassVar[str]  # its name in messages and in a `.concept` file
    domain: ClassVar[str]  # the class of `domains` that has its constraints
    missing: ClassVar[float]  # the cell of a missing value
    numeric: ClassVar[bool] = False  # cells are numbers on a line, and not codes
    ordered: ClassVar[bool] = True  # its cells are in the order of its values
    dense: ClassVar[bool] = False  # between any two cells lies another
    textual: ClassVar[bool] = False  # cells are numbers, but values are text, such as dates
    given: ClassVar[bool] = True  # the user gives its values, and not the background
    way_to_list: ClassVar[str] = ""  # advice, for an export that needs finitely many values

    def __hash__(self) -> int:
        return hash(self.name)

    @property
    @abstractmethod
    def dtype(self) -> np.dtype[Any]:
        """The type of this attribute's columns."""

    @property
    @abstractmethod
    def cells(self) -> range:
        """Every known cell, or none if there are infinitely many."""

    @abstractmethod
    def unknown(self, column: Column) -> NDArray[np.bool_]:
        """Flag the cells of a column whose value is missing."""

    @abstractmethod
    def parse(self, text: str) -> float:
        """Return the cell for a text that is trimmed and not empty, or raise `InduceError`."""

    @abstractmethod
    def decode(self, cell: float) -> Value:
        """Return the value in a cell, or None if it is missing."""

    @abstractmethod
    def domain_term(self, sets: bool = False, extent: Extent = (0, 0)) -> Term:
        """Return the domain as `prolog/coverage.pl` takes it.

        `sets` is the language's option, and `extent` the least and the greatest example.
        """

    @abstractmethod
    def value_term(self, cell: float) -> Term:
        """Return a cell as `prolog/coverage.pl` takes it. A missing value is a variable."""

    @abstractmethod
    def spanning(self, column: Column) -> list[float]:
        """Return a few cells such that a constraint that admits them admits all that are known."""

    @abstractmethod
    def declaration(self, word: Callable[[str], str]) -> str:
        """Write the domain as a `.concept` file does. `word` quotes a value where need be."""

    @abstractmethod
    def mismatch(self, constant: Term) -> str | None:
        """Return advice, if only "", when a constant in a background rule can be no value."""

    @abstractmethod
    def levels(self, columns: list[Column]) -> Column:
        """Return, in order, the cells that an experiment may try, given those of some runs."""

    @property
    @abstractmethod
    def expected(self) -> str:
        """What a value is, for messages: "a number", or a list of values."""

    @property
    @abstractmethod
    def bounded(self) -> bool:
        """Whether some values are refused: there is a closed list of them, or a range."""

    @classmethod
    def suits(cls, name: str, texts: Collection[str]) -> bool:
        """Say whether a table's column with these distinct cells is of this kind."""
        return False

    def having(self, texts: Collection[str]) -> "Attribute":
        """Return the attribute set up for a column's texts, as with the order of day and month."""
        return self

    def narrowed(self, cells: Sequence[float]) -> "Attribute":
        """Return one with fewer values, if the tightest constraint on some cells stays the same."""
        return self

    def encode(self, value: object) -> float:
        """Return the cell for a value as a user gave it. None, NaN, "" and "?" are missing."""
        if isinstance(value, str) and value in self.codes:
            return self.codes[value]
        text = as_text(value).strip()
        return self.missing if text in ("", "?") else self.parse(text)

    def spell(self, value: Value) -> str:
        """Write a value as the file spells it, and never rounded."""
        if value is None or isinstance(value, str):
            return "?" if value is None else value
        return (self.spelling and self.spelling(value)) or repr(value).removesuffix(".0")

    def literal(self, cell: float) -> str:
        """Spell a number as its file did, if a `.concept` file reads it that way too."""
        number = self.number(cell)
        text = self.spell(number)
        return text if NUMBER.fullmatch(text) and float(text) == cell else repr(number)

    def number(self, cell: float) -> int | float:
        """Return a number on the attribute's line as the Python number that it stands for."""
        return int(cell) if not self.dense and cell == int(cell) else float(cell)

    def end(self, cell: float) -> float | str:
        """Return a known cell as the end of a `Range` holds it."""
        return self.number(cell)

    def json(self, value: Value) -> Value:
        """Return a value, or the end of an interval, as JSON shows it."""
        return value if value is None or isinstance(value, str) else self.number(value)

    def argument(self, cell: float) -> Term:
        """Return a known cell as the rules of a user's background see it."""
        return self.decode(cell)

    def unseen(self, column: Column) -> NDArray[np.bool_]:
        """Flag the cells that hold a value which the domain does not list."""
        return np.zeros(len(column), np.bool_)

    def unnamed(self, column: Column) -> NDArray[np.bool_]:
        """Flag the cells that have no `argument`: missing values, and those that are `unseen`."""
        return self.unknown(column) | self.unseen(column)

    def exported_term(self, cell: float) -> Term:
        """Return a known cell as `prolog/classifier.pl` holds it once it has read the value."""
        return self.value_term(cell)

    def line_term(self) -> Term:
        """Return the line as `prolog/textual.pl` takes it, if values are text on a line."""
        return None

    def places(self, column: Column) -> NDArray[np.float64]:
        """Return where the cells stand on a line: NaN for a missing value."""
        return column

    def extent(self, columns: Sequence[Column]) -> Extent:
        """Return the ends of the line: those declared, or else those of some columns."""
        return 0, 0

    def ranged(self, low: float, high: float) -> "Attribute":
        """Return the attribute with a declared range, if its kind takes one."""
        raise InduceError(f"a {self.kind} takes no range", help="leave it out")

    def unwidened(self, column: Column, examples: Column) -> Column:
        """Restore the cells that are an example's, but have been through a float32."""
        return column

    def typed(self, text: str) -> str:
        """Undo what a word processor does to a value that is typed in a `.concept` file."""
        return text

    def including(self, value: object) -> "Attribute":
        """Return the attribute with a domain that lists a value, if it can and does not yet."""
        return self

    def recoded(self, column: Column, old: "Attribute") -> Column:
        """Return cells of the attribute from which `including` made this one."""
        column = column.astype(self.dtype)
        if old.open:
            column[column == len(old.values)] = len(self.values)
        return column

    def nameable(self, end: float, upper: bool, is_open: bool) -> float:
        """Return a cell with a spelling, to which an end can move and admit the same values."""
        return end

    def cut_below(self, cell: float) -> float | None:
        """Return a threshold just below a cell, if no short number between two would read well."""
        return None

    def completions(self, cell: float) -> Sequence[float]:
        """Return what a cell may stand for: itself or, if it is missing, all of `cells`."""
        return self.cells if self.decode(cell) is None else [cell]

    @property
    def size(self) -> int | None:
        """The number of values, the unseen one included. None stands for infinity."""
        return len(self.cells) or None

    @property
    def heading(self) -> str:
        """The word under which the summary of a table names such columns, if it does."""
        return ""

    @property
    def whole(self) -> bool:
        """Whether its cells are the whole numbers of a line."""
        return False

    @property
    def cardinality(self) -> int:
        """The number of codes, the unseen value included."""
        return len(self.values) + self.open

    @cached_property
    def codes(self) -> dict[str, int]:
        return {value: code for code, value in enumerate(self.values)}

    @property
    def whole_by_chance(self) -> bool:
        """Whether its examples are whole numbers, and yet it may be asked about 2.5."""
        return False

    def over_reals(self) -> "Attribute":
        """Return the attribute that also has the fractions, if it is whole only by chance."""
        return self
