"""Where answers are kept: examples in the user's file, logs and skips in a folder beside it."""

import json
import os
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from induce import files
from induce.errors import InduceError
from induce.export.concept import append_example
from induce.model.instances import encode
from induce.model.outcomes import outcome
from induce.model.problem import Problem
from induce.model.rows import Rows
from induce.read.tables.appending import append_row, check_appendable
from induce.read.tables.writing import field
from induce.runs.settings import recoded, settings_of, spelled


class Store:
    """Adds answers to the file that `problem` was read from.

    The problem that is worked on may have fewer attributes, and outcomes merged into two classes.
    """

    def __init__(self, problem: Problem, encoding: str | None = None) -> None:
        self.problem, self.encoding = problem, encoding
        origin = problem.origin
        if origin.added_path:
            options = {"header": True, "separator": ","}
            origin = replace(origin, examples_path=origin.added_path, table=options)
        self.origin = origin
        self.path = (origin.path if origin.table is None else origin.examples_path) or ""
        self.folder = files.runs_folder(origin.path or "")
        self.skips = self.folder / "skipped.jsonl"
        self.saved = 0

    def prepare(self, problem: Problem) -> None:
        """Make sure, before any question is put, that there is a file that can take answers."""
        if not self.problem.given:
            raise InduceError("only instances with attributes can be tried, and these have none")
        if self.problem.origin.table is None:
            files.check_output(self.path, ())
            if self.problem.multiclass and not {*problem.classes} <= {*self.problem.classes}:
                raise InduceError(f"`{self.path}` needs a class for passes and one for failures")
            return
        if self.origin.added_path:
            files.check_not_linked(self.path)
        if not os.path.exists(self.path):  # a table of induce's own
            self._start_table()
        check_appendable(replace(problem, origin=self.origin))

    def _start_table(self) -> None:
        names = [attribute.name for attribute in self.problem.given]
        labels = ("result" + "_" * length for length in count())
        names.append(next(name for name in labels if name not in map(str.casefold, names)))
        if not self.path.lower().endswith(".csv"):
            raise InduceError(f"a new table of runs is CSV, so it cannot be `{self.path}`")
        with files.writing(self.folder):
            self.folder.mkdir(exist_ok=True)
        with files.writing(self.path), open(self.path, "xb") as stream:
            encoding = (self.origin.table or {}).get("encoding") or "utf-8"
            stream.write(f"{','.join(map(field, names))}\n".encode(encoding))

    def add(self, problem: Problem, row: Rows, label: int, kind: str = "") -> None:
        """Save an example of the problem that is worked on, with its `kind` of failure if any."""
        own = {attribute.name: attribute for attribute in problem.given}
        given = tuple(own.get(attribute.name, attribute) for attribute in self.problem.given)
        if len(given) > len(own):
            row = recoded(row, problem.given, given)
        if problem.origin.table is None:
            if self.problem.multiclass:
                label = self.problem.classes.index(problem.classes[label])
            whole = replace(self.problem, attributes=given)
            append_example(self.path, whole, row, label, self.encoding)
        else:
            in_words = outcome(problem.classes[label]) is not None
            whole = replace(problem, attributes=given, origin=self.origin)
            append_row(whole, row, label, kind if in_words else "")
        self.saved += 1

    def skip(self, problem: Problem, row: Rows) -> None:
        """Remember that a configuration is invalid."""
        line = json.dumps(spelled(problem, row), ensure_ascii=False)
        with files.locked(str(self.skips), "a+b") as stream:
            files.insert(stream, 0, f"{line}\n".encode())

    def skipped(self, problem: Problem) -> Rows:
        """Return the configurations that were found invalid, if the problem still has them."""
        rows, settings = Rows.of(problem.given, []), settings_of(problem)
        for line in _lines(self.skips):
            with suppress(ValueError, InduceError):
                values = json.loads(line)
                if isinstance(values, dict) and set(values) == {a.name for a in settings}:
                    row = encode(problem, [values])
                    pairs = zip(problem.given, row.columns, strict=True)
                    if not any(attribute.unseen(column).any() for attribute, column in pairs):
                        rows += row
        return rows


def _lines(path: Path) -> list[bytes]:
    return path.read_bytes().splitlines() if path.is_file() else []
