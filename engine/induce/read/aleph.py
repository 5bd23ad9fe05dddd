"""Reads Aleph's files: `NAME.b` (modes, settings, background), `NAME.f` and `NAME.n`.

Its port to SWI-Prolog keeps all three in one file, in sections, and that is read too.
"""

import os
import re
from pathlib import Path
from typing import Any

import numpy as np

from induce.errors import InduceError, Place
from induce.model.languages.clauses import HornClauses
from induce.model.problem import Origin, Snippet
from induce.model.relational import Bias, Mode, RelationalProblem
from induce.read.declarations import Tree, clauses, one_line, parts
from induce.read.dsl.source import shortened
from induce.read.prolog_files import Folder, directive_goals, open_source

_CLAUSE_LENGTH = 4  # Aleph's default, with the head
_SIGNS = {"+": "+", "-": "-", "#": "="}
_NUMBERS = {"clauselength": 1, "i": 0, "minpos": 0, "noise": 0, "minacc": 0}  # each with its least
# These steer Aleph's own search and output, and say nothing of which programs are wanted.
_HARMLESS = {
    *("nodes", "verbosity", "verbose", "depth", "openlist", "samplesize", "record", "recordfile"),
    *("searchtime", "explore", "cache_clauselength", "caching", "print", "prooftime"),
    *("portray_examples", "portray_hypothesis", "portray_search", "portray_literals"),
    *("test_pos", "test_neg", "rulefile", "good", "goodfile", "check_useless", "check_redundant"),
    *("lazy_bottom", "lazy_negs", "lazy_on_contradiction", "lazy_on_cost", "construct_bottom"),
    *("optimise_clauses", "proof_strategy", "store_bottom", "nreduce_bottom", "gsamplesize"),
}
_USUAL = {
    "evalfn": ("coverage", "compression", "posonly"),
    "search": ("bf", "df", "heuristic", "ibs", "ils", "id"),
}
_SECTIONS = {"begin_in_pos": "pos", "begin_in_neg": "neg", "end_in_pos": "", "end_in_neg": ""}
_COMMANDS = ("aleph", "aleph_read_all", "begin_bg", "end_bg", "induce")
# Rules that steer Aleph's search. A `cost` of the user's own is told from Aleph's by its list.
_HOOKS = re.compile(r"(?s)(?:aleph_)?false(?=\s*:-)|(?:prune|refine|cost(?=\(.*?,\s*\[))(?=\(.*:-)")


def load_aleph(path: str, **options: Any) -> RelationalProblem:
    reader = _Reader(path, Folder(path, os.path.dirname(path), options))
    bias, log = reader.bias(), reader.folder.log
    positives, negatives = reader.examples("pos", ".f"), reader.examples("neg", ".n")
    log.check()
    assert bias is not None
    if not negatives:
        log.notices.append(f"`{path}` has no negative examples, so only the positives count")
    return RelationalProblem(
        name=Path(path).stem,
        atoms=(*positives, *negatives),
        labels=np.repeat(np.array([1, 0], np.int8), [len(positives), len(negatives)]),
        language=HornClauses(max=int(reader.settings.get("clauselength", _CLAUSE_LENGTH)) - 1),
        background=tuple(reader.folder.background),
        bias=bias,
        origin=Origin(path, next((x.place.file for x in positives), path), notices=(*log.notices,)),
    )


class _Reader:
    """Takes Aleph's declarations out of a file and those that it consults. The rest is Prolog."""

    def __init__(self, path: str, folder: Folder) -> None:
        self.path, self.folder = path, folder
        self.settings: dict[str, float] = {}
        self._heads: list[tuple[Tree, Mode | None, Place]] = []
        self._body: list[Mode] = []
        self._determinations: list[tuple[Tree, Tree]] = []
        self._files: dict[str, tuple[list[Tree], Place]] = {}  # of `train_pos` and `train_neg`
        self._inline: dict[str, list[Snippet]] = {}
        self._section, self._rendering = "", False
        folder.consult(open_source(path, folder.encoding), self._takes)

    def bias(self) -> Bias | None:
        """Return the bias, unless the log holds a mistake that leaves it without a head."""
        target = next((target for target, _ in self._determinations), None)
        target = target or next((key for key, _, _ in self._heads), None)
        heads = [(mode, place) for key, mode, place in self._heads if key == target]
        head = next((mode for mode, _ in heads if mode), None)
        if head is None:
            self.folder.log.report(self._no_head(target, [place for _, place in heads]))
            return None
        calling = {mode[:3] for mode in self._body}
        for _, other, place in self._heads:
            if other and other[:2] != head[:2] and other[:3] not in calling:
                self.folder.ignore("a second `modeh`", place)
        allowed = {called for of, called in self._determinations if of == target}
        body = {
            mode._replace(place=head.place): mode
            for mode in self._body
            if mode.predicate in allowed
            or (mode.negated and {("not", 1), ("\\+", 1)} & allowed)
            or (not allowed and mode.predicate != target)
        }
        whole = {name: int(value) for name, value in self.settings.items()}
        return Bias(
            head,
            tuple(body.values()),
            max_depth=whole.get("i"),
            min_positives=whole.get("minpos") or 1,
            max_negatives=whole.get("noise"),
            min_precision=self.settings.get("minacc", 0),
        )

    def examples(self, kind: str, suffix: str) -> list[Snippet]:
        """Return the atoms of a section, of the files that a setting names, or of `NAME.f`."""
        folder, usual = os.path.dirname(self.path), Path(self.path).with_suffix(suffix)
        needed = not self._inline and (usual.exists() or (kind == "pos" and self._heads))
        names, place = self._files.get(kind, ([usual.name] if needed else [], None))
        atoms = self._inline.get(kind, [])
        for name in map(str, names):
            source = self.folder.open(folder, name if Path(name).suffix else name + suffix, place)
            with self.folder.log.reporting():
                atoms += [atom for atom, _ in clauses(source) if not atom.text.startswith(":-")]
        return [Snippet(one_line(text), place) for text, place in atoms]

    def _no_head(self, target: Tree, places: list[Place]) -> InduceError:
        if places:
            return InduceError(
                "each argument of the target must be +type, -type or #type", places[0]
            )
        help = "name the predicate to learn, as in `:- modeh(1, eastbound(+train)).`"
        if Path(self.path).with_name("bias.pl").exists():
            help = "for a problem of Popper's, name the folder"
        which = " for `{}/{}`".format(*target) if target else ""
        return InduceError(f"there is no `modeh`{which}", Place(self.path, 1), help=help)

    def _takes(self, clause: Snippet) -> bool:
        """Act on a clause, and return True, if it is one of Aleph's own."""
        goals = directive_goals(clause)
        if self._section and not goals:
            self._inline[self._section].append(clause)
            return True
        if hook := _HOOKS.match(clause.text):
            self.folder.ignore(f"a rule for `{hook[0]}`", clause.place)
            return True
        with self.folder.log.reporting():
            taken = [self._declare(goal, clause.place) for goal in goals]
            if not any(taken):
                return False
            if not all(taken):
                self.folder.ignore(f"part of `{shortened(one_line(clause.text))}`", clause.place)
        return True

    def _declare(self, goal: Tree, place: Place) -> bool:
        match goal:
            case ("modeh" | "modeb" | "mode" as kind, recall, atom):
                key, mode = self._mode(recall, atom, place)
                self._heads += [(key, mode, place)] * (kind != "modeb")
                self._body += [mode] if mode and kind != "modeh" else []
            case ("determination", ("/", name, arity), ("/", called, count)):
                self._determinations.append(((name, arity), (called, count)))
            case ("set" | "aleph_set", name, value):
                self._set(name, value, place)
            case ("noset", name):
                self.settings.pop(name, None)
            case ("lazy_evaluate" | "commutative" | "symmetric", _):
                pass  # constants are always tried on the data, and equal clauses count once
            case ("positive_only" | "abducible" | "model" as name, _):
                self.folder.ignore(f"`{name}`", place)
            case ("if", ("current_predicate", ("/", "use_rendering", 1))) | ("use_rendering", *_):
                self._rendering = True
            case "endif" if self._rendering:
                self._rendering = False
            case str() if goal in _SECTIONS:
                self._section = _SECTIONS[goal]
                self._inline.setdefault(self._section, [])
            case _:
                return goal in _COMMANDS
        return True

    def _set(self, name: Tree, value: Tree, place: Place) -> None:
        if name in ("train_pos", "train_neg"):
            self._files[name[-3:]] = parts(value), place
        elif name in _NUMBERS and value == "inf":
            self.settings.pop(name, None)
            if name == "clauselength":
                self.folder.ignore("a `clauselength` of `inf`", place)
        elif name in _NUMBERS:
            least, most = _NUMBERS[name], 1 if name == "minacc" else 10**9
            if not (isinstance(value, int | float) and least <= value <= most):
                raise InduceError(f"`{name}` takes a number from {least} to {most:,}", place)
            self.settings[name] = value
        elif name not in _HARMLESS and value not in _USUAL.get(name, ()):
            self.folder.ignore(f"the setting `{name}`", place)

    def _mode(self, recall: Tree, atom: Tree, place: Place) -> tuple[Tree, Mode | None]:
        """Return a mode's predicate, and the mode itself if it is supported."""
        if recall != "*" and not (isinstance(recall, int) and recall > 0):
            raise InduceError("a recall is a whole number above 0, or `*`", place)
        negated = isinstance(atom, tuple) and len(atom) == 2 and atom[0] in ("not", "\\+")
        atom = atom[1] if negated else atom
        name, *arguments = atom if isinstance(atom, tuple) else (atom,)
        signed = []
        for argument in arguments:
            match argument:
                case ("+" | "-" | "#" as sign, str(kind)):
                    signed.append((_SIGNS[sign], kind))
        key = name, len(arguments)
        if len(signed) < len(arguments):
            self.folder.ignore(f"a mode of `{name}` with a constant or a compound argument", place)
            return key, None
        return key, Mode(
            str(name), tuple(signed), place, None if recall == "*" else recall, negated
        )
