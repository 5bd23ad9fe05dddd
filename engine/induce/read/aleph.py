"""Reads Aleph's files: `NAME.b` (modes, settings, background), `NAME.f` and `NAME.n`."""

import os
import re
from typing import Any

import numpy as np
from lark import Token

from induce.errors import InduceError, Place
from induce.model.languages.clauses import Clauses
from induce.model.problem import Origin, Snippet
from induce.model.relational import Bias, Mode, RelationalProblem
from induce.read import prolog_files
from induce.read.dsl import paths
from induce.read.dsl.source import Source, shortened
from induce.read.prolog_files import Tree, clauses, open_source, parsed, parts

_CLAUSE_LENGTH = 4  # Aleph's default, with the head
_SIGNS = {"+": "+", "-": "-", "#": "="}
_NUMBERS = {"clauselength": 1, "i": 0, "minpos": 0, "noise": 0, "minacc": 0}  # each with its least
# These steer Aleph's own search and output, and say nothing of which programs are wanted.
_HARMLESS = {
    *("nodes", "verbosity", "verbose", "depth", "search", "openlist", "samplesize", "record"),
    *("recordfile", "searchtime", "explore", "cache_clauselength", "caching", "print"),
    *("portray_examples", "portray_hypothesis", "portray_search", "portray_literals"),
    *("test_pos", "test_neg", "rulefile", "good", "goodfile", "check_useless", "check_redundant"),
}
_HOOKS = re.compile(r"(false|prune|refine|cost)\b[^.]*?:-")


def load_aleph(path: str, encoding: str | None = None, **options: Any) -> RelationalProblem:
    prolog_files.refuse_table_options(path, options)
    reader = _Reader(open_source(path, encoding), encoding)
    reader.read(reader.source)
    bias = reader.bias()
    reader.source.check()
    positive, negative = (path.removesuffix("b") + letter for letter in "fn")
    atoms = [atom for atom, _ in clauses(open_source(positive, encoding))]
    count = len(atoms)
    if os.path.exists(negative):
        atoms += [atom for atom, _ in clauses(open_source(negative, encoding))]
    return RelationalProblem(
        name=prolog_files.stem(path),
        atoms=tuple(atoms),
        labels=(np.arange(len(atoms)) < count).astype(np.int8),
        language=Clauses(max=int(reader.settings.get("clauselength", _CLAUSE_LENGTH)) - 1),
        background=tuple(reader.background),
        bias=bias,
        origin=Origin(path, positive, notices=tuple(reader.source.notices)),
    )


class _Reader:
    """Takes Aleph's declarations out of a file and those that it consults. The rest is Prolog."""

    def __init__(self, source: Source, encoding: str | None) -> None:
        self.source, self.encoding = source, encoding
        self.background: list[Snippet] = []
        self.heads: list[Mode] = []
        self.body: list[Mode] = []
        self.determinations: list[tuple[Tree, Tree]] = []
        self.settings: dict[str, float] = {}
        self._consulted = {os.path.realpath(source.file)}

    def read(self, source: Source) -> None:
        kept, end = [], 0
        for clause, start in clauses(source) if ":-" in source.text else ():
            if self._takes(clause):  # blanks keep the places of the rest
                stop = start + len(clause.text) + 1
                kept += [source.text[end:start], re.sub(".", " ", source.text[start:stop])]
                end = stop
        self.background.append(Snippet("".join([*kept, source.text[end:]]), source.span(1, 1)))
        paths.check_size("the background", sum(len(s.text) for s in self.background))

    def bias(self) -> Bias:
        if not self.heads:
            help = "name the predicate to learn, as in `:- modeh(1, eastbound(+train)).`"
            raise InduceError("there is no `modeh`", Place(self.source.file, 1), help=help)
        targets = [target[1:] for target, _ in self.determinations]
        head = next((mode for mode in self.heads if mode.predicate in targets), self.heads[0])
        for other in self.heads:
            if other[:2] != head[:2] and other not in self.body:
                self._ignore("a second `modeh`", other.place)
        allowed = [called[1:] for target, called in self.determinations if target[1:] == targets[0]]
        body = [
            mode
            for mode in self.body
            if mode.predicate in allowed
            or (mode.negated and {("not", 1), ("\\+", 1)} & {*allowed})
            or (not allowed and mode.predicate != head.predicate)
        ]
        whole = {name: int(value) for name, value in self.settings.items()}
        return Bias(
            head,
            tuple(body),
            max_depth=whole.get("i"),
            min_positives=whole.get("minpos", 1),
            max_negatives=whole.get("noise"),
            min_precision=self.settings.get("minacc", 0),
        )

    def _takes(self, clause: Snippet) -> bool:
        """Act on a clause, and return True, if it is one of Aleph's own."""
        if hook := _HOOKS.match(clause.text):
            self._ignore(f"a rule for `{hook[1]}`", clause.place)
            return True
        tree = parsed(clause) if clause.text.startswith(":-") else None
        if tree is None:
            return False
        goals = [tree[1]] if tree[1][:1] == ("[]",) else parts(tree[1])
        with self.source.reporting():
            taken = [self._declare(goal, clause.place) for goal in goals]
            if not any(taken):
                return False
            if not all(taken):
                self._ignore(f"part of `{shortened(clause.text)}`", clause.place)
        return True

    def _declare(self, goal: Tree, place: Place) -> bool:
        match goal:
            case ("modeh" | "modeb" | "mode" as kind, recall, atom):
                if mode := self._mode(recall, atom, place):
                    self.heads += [mode] * (kind != "modeb")
                    self.body += [mode] * (kind != "modeh")
            case ("determination", ("/", _, _) as target, ("/", _, _) as called):
                self.determinations.append((target, called))
            case ("set" | "aleph_set", name, value) if name in _NUMBERS:
                if value != "inf":
                    if not isinstance(value, int | float) or value < _NUMBERS[name]:
                        message = f"`{name}` takes a number, at least {_NUMBERS[name]}"
                        raise InduceError(message, place)
                    self.settings[name] = value
            case ("set" | "aleph_set", name, _):
                if name not in _HARMLESS:
                    self._ignore(f"the setting `{name}`", place)
            case ("consult" | "ensure_loaded" | "[]", *files) if all(
                isinstance(name, str) for file in files for name in parts(file)
            ):
                for name in (name for file in files for name in parts(file)):
                    self._consult(name, place)
            case ("lazy_evaluate" | "commutative" | "symmetric", _):
                pass  # constants are always tried on the data, and equal clauses count once
            case ("positive_only" | "abducible" | "noset" as name, _):
                self._ignore(f"`{name}`", place)
            case _:
                return False
        return True

    def _mode(self, recall: Tree, atom: Tree, place: Place) -> Mode | None:
        negated = isinstance(atom, tuple) and atom[0] in ("not", "\\+")
        atom = atom[1] if negated else atom
        name, *arguments = atom if isinstance(atom, tuple) else (atom,)
        if not all(
            isinstance(a, tuple) and a[0] in _SIGNS and isinstance(a[1], str) for a in arguments
        ):
            self._ignore(
                f"a mode of `{name}` with an argument other than +type, -type or #type", place
            )
            return None
        signed = tuple((_SIGNS[sign], kind) for sign, kind in arguments)
        return Mode(str(name), signed, place, recall if isinstance(recall, int) else None, negated)

    def _consult(self, name: str, place: Place) -> None:
        folder = os.path.dirname(place.file)
        name += "" if os.path.splitext(name)[1] else ".pl"
        try:
            token = Token("PATH", name, line=1, column=1)
            path = paths.named_file(self.source, folder, token, (*paths.PROLOG, ".b", ".bk"))
        except InduceError as error:
            raise error.at(place) from None
        if os.path.realpath(path) not in self._consulted:
            self._consulted.add(os.path.realpath(path))
            self.read(open_source(path, self.encoding))

    def _ignore(self, what: str, place: Place) -> None:
        notice = f"{place.file}:{place.line}: {what} is not supported, and is ignored"
        self.source.notices.append(notice)
