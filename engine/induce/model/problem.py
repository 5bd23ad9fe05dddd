"""A learning problem: what a `.concept` file or a table says."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from induce.errors import Place, printable
from induce.model.attributes import Attribute, Extent, Value
from induce.model.languages import Conjunctive, Language
from induce.model.rows import Rows
from induce.stored import Stored
from induce.words import listed, plural


class Snippet(NamedTuple):
    """Prolog text from a user's file, unread, with the place where it starts."""

    text: str
    place: Place


@dataclass(frozen=True)
class Origin:
    """Where a problem came from, for messages and for saving answers."""

    path: str | None = None  # the file that the user named
    examples_path: str | None = None  # the file that holds the examples
    table: Mapping[str, Any] | None = None  # the options that `path` was read with, if a table
    bias: Mapping[str, Any] = field(default_factory=dict)  # `language` and `tolerate`, if given
    summary: str = ""  # how a table was read
    notices: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()  # of the table, in order, with those that are left out
    # Attributes that record what happened in a run and cannot be set: durations, logs and so on.
    records: tuple[str, ...] = ()
    listed: bool = False  # no run is possible but those of the examples
    added_path: str | None = None  # the CSV file for new examples, if theirs cannot take rows


@dataclass(frozen=True, eq=False)
class Problem(Stored):
    """Attributes, labelled examples and a bias.

    `labels` holds positions in `classes`. Unless the problem is `multiclass` there are two,
    the negative one first. Attributes of kind `condition` come last.
    """

    name: str
    attributes: tuple[Attribute, ...]
    examples: Rows
    labels: NDArray[np.integer[Any]]
    classes: tuple[str, ...] = ("negative", "positive")
    multiclass: bool = False
    language: Language = field(default_factory=Conjunctive)
    class_languages: Mapping[str, Language] = field(default_factory=dict)
    tolerate: int = 0
    queries: Rows = field(default_factory=Rows)
    # The queries' values that no example has, as typed, by row and column.
    query_spellings: Mapping[tuple[int, int], str] = field(default_factory=dict)
    background: tuple[Snippet, ...] = ()
    condition_places: Mapping[str, Place] = field(default_factory=dict)
    abducibles: tuple[tuple[str, int], ...] = ()
    weights: NDArray[np.float64] | None = None  # of the examples, if they do not all count alike
    lines: NDArray[np.integer[Any]] | None = None  # each example's line in its file, 0 if none
    origin: Origin = field(default_factory=Origin)
    # Where the examples are runs: how each failed, as a kind or a message, or "".
    messages: NDArray[np.object_] | None = None
    # A run is invalid if, for one of these, every attribute named has one of the values listed.
    forbidden: tuple[Mapping[str, tuple[Value, ...]], ...] = ()
    skipped: Rows = field(default_factory=Rows)  # runs that turned out to be invalid

    def __repr__(self) -> str:
        """Say how the data was read, with the notices that a command would print."""
        kinds = [f"{attribute.name} ({attribute.kind})" for attribute in self.attributes]
        counts = f"{plural(len(self.labels), 'example')} of {listed(self.classes, 10)}"
        lines = [f"<Problem {self.name}: {counts}>"]
        lines += [f"  attributes: {listed(kinds, 20)}"] if kinds else []
        lines += [f"  notice: {text}" for text in self.origin.notices]
        return "\n".join(map(printable, lines))

    @cached_property
    def positive(self) -> NDArray[np.bool_]:
        """Flag the positive examples of a problem with one concept."""
        flags: NDArray[np.bool_] = self.labels == 1
        return flags

    @cached_property
    def given(self) -> tuple[Attribute, ...]:
        """The attributes whose values the user gives: all but the background's conditions."""
        return tuple(a for a in self.attributes if a.given)

    @property
    def inputs(self) -> tuple[str, ...]:
        """The files that the problem was read from, which no output may replace."""
        files = (snippet.place.file for snippet in self.background)
        paths = (self.origin.path, self.origin.examples_path, self.origin.added_path, *files)
        return tuple(filter(None, dict.fromkeys(paths)))

    @property
    def has_reals(self) -> bool:
        """Whether some attribute is real, so that instances and hypotheses cannot be counted."""
        return any(a.dense for a in self.attributes)

    @cached_property
    def positions(self) -> dict[str, int]:
        """Each attribute's column, by name."""
        return {attribute.name: i for i, attribute in enumerate(self.attributes)}

    @property
    def layout(self) -> tuple[Attribute, ...]:
        """The attribute of each column of the examples."""
        return self.attributes * self.language.count

    def extent(self, position: int) -> Extent:
        """Return an attribute's declared range, or else the range of its examples."""
        columns = self.examples.columns[position :: len(self.attributes)]
        return self.attributes[position].extent(columns)

    def take(self, which: NDArray[Any] | Sequence[int]) -> "Problem":
        """Return the problem with only the examples chosen by numbers or flags."""
        which = np.asarray(which)
        which = np.flatnonzero(which) if which.dtype == bool else which.astype(np.intp)
        return replace(
            self,
            examples=self.examples.take(which),
            labels=self.labels[which],
            weights=None if self.weights is None else self.weights[which],
            lines=None if self.lines is None else self.lines[which],
            messages=None if self.messages is None else self.messages[which],
        )

    def plus(self, rows: Rows, label: int, message: str = "") -> "Problem":
        """Return the problem with more examples, all of one class, in the same domains."""
        messages = self.messages
        if messages is None and message:
            messages = np.full(len(self.labels), "", object)
        return replace(
            self,
            examples=self.examples + rows,
            labels=np.append(self.labels, np.full(len(rows), label)),
            weights=None if self.weights is None else np.append(self.weights, np.ones(len(rows))),
            lines=None if self.lines is None else np.append(self.lines, np.zeros(len(rows), int)),
            messages=None if messages is None else np.append(messages, [message] * len(rows)),
        )

    def against_rest(self, label: int) -> "Problem":
        """Return the problem of telling one class from all the others."""
        name = self.classes[label]
        return replace(
            self,
            labels=(self.labels == label).astype(np.int8),
            classes=(f"not {name}", name),
            multiclass=False,
            language=self.class_languages.get(name, self.language),
            class_languages={},
        )
