"""The files of a relational problem in Popper's or Aleph's layout.

They may be a stranger's, and what is read can end up in a message or an export. So none is read
from outside the problem's folder, wherever links lead.
"""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from induce.errors import InduceError, Place
from induce.model.problem import Snippet
from induce.read.declarations import Tree, clauses, parsed, parts
from induce.read.dsl import paths
from induce.read.dsl.source import Source

if TYPE_CHECKING:
    from lark import Token

_SUFFIXES = (*paths.PROLOG, ".b", ".bk", ".f", ".n")
_LOADS = re.compile(r"[:?]-\s*(\[|consult|reconsult|ensure_loaded|include|use_module\(\s*+(?!lib))")


class _Name(str):
    """A file's name, as a token with no place. Importing Lark for that would slow the start."""

    line = column = None


def open_source(path: str, encoding: str | None) -> Source:
    return Source(path, paths.decoded(path, paths.read_bytes(path), encoding))


def directive_goals(clause: Snippet) -> list[Tree]:
    """Return the goals of a directive, or none if the clause is not one that can be parsed."""
    match parsed(clause) if clause.text.startswith((":-", "?-")) else None:
        case (":-" | "?-", ("[]", *_) as files):
            return [files]
        case (":-" | "?-", goals):
            return parts(goals)
    return []


class Folder:
    """Opens a problem's files, and gathers its background. `log` keeps mistakes and notices."""

    def __init__(self, path: str, folder: str, options: dict[str, Any]) -> None:
        self.encoding: str | None = options.pop("encoding", None)
        for name in sorted(name for name, value in options.items() if value not in (None, [], ())):
            raise InduceError(f"`{name}` is an option for tables, and `{path}` reads none")
        self.log = Source(path, "")
        self.background: list[Snippet] = []
        self._home = os.path.realpath(folder or ".")
        self._consulted: set[str] = set()

    def open(self, folder: str, name: str, place: Place | None = None) -> Source:
        """Read a Prolog file. One that cannot be read is a mistake in the log, and is empty."""
        path = os.path.join(folder, name.replace("\\", "/").replace("\0", ""))
        with self.log.reporting():
            if not Path(os.path.realpath(path)).is_relative_to(self._home):
                help = "so that a folder can read nothing else, copy the file into it"
                raise InduceError(f"`{path}` leads outside the problem's folder", place, help=help)
            try:
                paths.named_file(self.log, folder, cast("Token", _Name(name)), _SUFFIXES)
            except InduceError as error:
                raise InduceError(error.message, place, help=error.help) from None
            return open_source(path, self.encoding)
        return Source(path, "")

    def consult(self, source: Source, takes: Callable[[Snippet], bool] | None = None) -> None:
        """Add a file to the background, with each file that it loads in its place.

        `takes` is shown every other clause, and returns True to keep it out of the background.
        """
        if os.path.realpath(source.file) in self._consulted:
            return
        self._consulted.add(os.path.realpath(source.file))
        text, kept, end, first = source.text, list[str](), 0, source.span(1, 1)
        with self.log.reporting():
            for clause, start in clauses(source) if _has_directives(text, takes) else ():
                names = _loaded(clause)
                if names or (takes and takes(clause)):  # blanks keep the places of the rest
                    stop = start + len(clause.text) + 1
                    kept += [text[end:start], re.sub(".", " ", text[start:stop])]
                    end = stop
                if names:
                    self._keep("".join(kept), first)
                    line = clause.place.line + clause.text.count("\n")
                    kept, first = [], source.span(line, end - text.rfind("\n", 0, end))
                for name in names:
                    whole = name if name.lower().endswith(_SUFFIXES) else f"{name}.pl"
                    folder = os.path.dirname(source.file)
                    self.consult(self.open(folder, whole, clause.place), takes)
            self._keep("".join([*kept, text[end:]]), first)

    def ignore(self, what: str, place: Place) -> None:
        """Tell the user of a declaration that has no effect here."""
        notice = f"{place.file}:{place.line}: {what} is not supported, and is ignored"
        if notice not in self.log.notices:
            self.log.notices.append(notice)

    def _keep(self, text: str, place: Place) -> None:
        if text.strip():
            self.background.append(Snippet(text, place))
            paths.check_size("the background", sum(len(s.text) for s in self.background))


def _has_directives(text: str, takes: object) -> bool:
    """Spare a long file of facts the look at each clause."""
    return bool(_LOADS.search(text) or (takes and re.search("[:?]-", text)))


def _loaded(clause: Snippet) -> list[str]:
    """Return the files that a directive loads, if that is all it does."""
    names = []
    for goal in directive_goals(clause):
        match goal:
            case ("consult" | "reconsult" | "ensure_loaded" | "include" | "use_module", files):
                names += parts(files)
            case ("[]", *files):
                names += files
            case _:
                return []
    found = list(map(_path, names))
    return found if all(found) else []


def _path(tree: Tree) -> str:
    """Return a file's name, which may be written as `data/facts`. A library has none."""
    match tree:
        case ("/", folder, name) if _path(folder) and _path(name):
            return f"{_path(folder)}/{_path(name)}"
    return tree if isinstance(tree, str) else ""
