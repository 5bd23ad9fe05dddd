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
from induce.read.aleph_modes import flattened, read_mode
from induce.read.declarations import Tree, clauses, one_line, parts
from induce.read.dsl.source import shortened
from induce.read.mistakes import BackgroundCheck, check_together
from induce.read.prolog_files import Folder, directive_goals, open_source

_CLAUSE_LENGTH = 4  # Aleph's default, with the head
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


def load_aleph(path: str, check: BackgroundCheck, /, **options: Any) -> RelationalProblem:
    reader = _Reader(path, Folder(path, os.path.dirname(path), options))
    bias, log = reader.bias(), reader.folder.log
    positives, negatives = reader.examples("pos", ".f"), reader.examples("neg", ".n")
    check_together(reader.folder, bias, check)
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
        self._heads: list[Mode] = []
        self._body: list[Mode] = []
        self._determinations: list[tuple[Tree, Tree]] = []
        self._files: dict[str, tuple[list[Tree], Place]] = {}  # of `train_pos` and `train_neg`
        self._inline: dict[str, list[Snippet]] = {}
        self._section, self._rendering = "", False
        folder.consult(open_source(path, folder.encoding), self._takes)

    def bias(self) -> Bias | None:
        """Return the bias, unless the log holds a mistake that leaves it without a head."""
        target = next((target for target, _ in self._determinations), None)
        target = target or next((mode.declared for mode in self._heads), None)
        heads = [mode for mode in self._heads if mode.declared == target]
        head = next((mode for mode in heads if not mode.template), None)
        if head is None:
            self.folder.log.report(self._no_head(target, [mode.place for mode in heads]))
            return None
        for other in self._heads:
            if not other.template and other[:2] != head[:2] and other not in self._body:
                self.folder.ignore("a second `modeh`", other.place)
        for mode in (*self._heads, *self._body):
            if mode.template and mode.declared == target:
                what = "a mode of the target with a constant or a compound argument"
                self.folder.ignore(what, mode.place)
        whole = {name: int(value) for name, value in self.settings.items()}
        return Bias(
            head,
            self._allowed(head),
            max_depth=whole.get("i"),
            min_positives=whole.get("minpos") or 1,
            max_negatives=whole.get("noise"),
            min_precision=self.settings.get("minacc", 0),
        )

    def _allowed(self, head: Mode) -> tuple[Mode, ...]:
        """Return the modes that a body may call, and define those that have a template."""
        allowed = {other for of, other in self._determinations if of == head.predicate}
        body = {}
        for number, mode in enumerate(self._body, 1):
            recursive = mode.declared == head.predicate
            negation = mode.negated and {("not", 1), ("\\+", 1)} & allowed
            if not (mode.declared in allowed or negation or not (allowed or recursive)):
                continue
            if mode.template:
                if recursive:
                    continue
                mode, rule = flattened(mode, number)
                self.folder.background.append(rule)
            body[mode._replace(place=head.place, template=None)] = mode
        return tuple(body.values())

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
                mode = read_mode(recall, atom, place)
                self._heads += [mode] * (kind != "modeb")
                self._body += [mode] * (kind != "modeh")
            case ("determination", ("/", name, arity), ("/", other, count)):
                self._determinations.append(((name, arity), (other, count)))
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
