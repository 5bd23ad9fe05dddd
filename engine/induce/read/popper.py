"""Reads a folder in Popper's layout: `bk.pl`, `exs.pl` and `bias.pl` (Cropper and Morel 2021)."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from induce.budget import Budget
from induce.errors import InduceError, LimitError, Place
from induce.model.languages.clauses import HornClauses
from induce.model.problem import Origin, Snippet
from induce.model.relational import ANY_TYPE, Bias, Mode, RelationalProblem
from induce.read.atoms import labelled_atoms
from induce.read.declarations import Tree, Variable, clauses, one_line, parsed, parts
from induce.read.dsl.source import Source, shortened
from induce.read.mistakes import BackgroundCheck, check_together
from induce.read.prolog_files import Folder

_MAX_VARS = _MAX_BODY = 6  # Popper's defaults
_MATCHES = 1_000_000  # of a goal with a fact, in applying the rules of a bias
_ONE_OF_A_TYPE = re.compile(
    r":-(?:clause\(\w+\),)?#count\{(\w+):(?:clause_var\(\w+,\1\),)?var_type\(\w+,\1,([a-z]\w*)\)\}"
    r"(?:!=|>)1(?:,clause\(\w+\))?"
)
_SETTINGS = {
    *("head_pred/2", "body_pred/2", "type/2", "direction/2", "max_vars/1", "max_body/1"),
    *("max_clauses/1", "enable_recursion/0", "enable_pi/0", "enable_negation/0"),
    *("type/3", "direction/3"),  # one argument at a time, as in early versions
    *("allow_singletons/0", "non_datalog/0"),  # which always hold here
}
_SIGNS = {"in": "+", "out": "-"}

Arguments = tuple[Tree, ...]
Binding = dict[str, Tree]


def load_popper(path: str, check: BackgroundCheck, /, **options: Any) -> RelationalProblem:
    folder = Folder(path, path, options)
    folder.consult(folder.open(path, "bk.pl"))
    examples = folder.open(path, "exs.pl")
    atoms, labels = labelled_atoms(examples, folder.log)
    declared = _Declarations(folder, folder.open(path, "bias.pl"))
    bias, language = declared.bias(), HornClauses(max=declared.number("max_body", _MAX_BODY))
    check_together(folder, bias, check)
    assert bias is not None
    return RelationalProblem(
        name=os.path.basename(os.path.abspath(path)),
        atoms=tuple(atoms),
        labels=np.array(labels, np.int8),
        lines=np.array([atom.place.line for atom in atoms], np.int64),
        language=language,
        background=tuple(folder.background),
        bias=bias,
        origin=Origin(path, examples.file, notices=tuple(folder.log.notices)),
    )


class _Rule(NamedTuple):
    head: Tree
    body: list[Tree]
    clause: Snippet


class _Declarations:
    """The facts that `bias.pl` states, or derives by rules without negation or arithmetic."""

    def __init__(self, folder: Folder, source: Source) -> None:
        self._folder, self._report, self._file = folder, folder.log.report, source.file
        self._facts: dict[str, dict[Arguments, Place]] = defaultdict(dict)  # by `name/arity`
        self._single_types: list[str] = []
        refusal = LimitError(f"the rules of `{source.file}` take too long to apply")
        self._budget = Budget(_MATCHES, refusal)
        _ = source.lines  # messages show the comments too
        source.text = re.sub(r"(?s)%\*.*?\*%|%[^\n]*", _blanked, source.text)
        with folder.log.reporting():
            rules = [self._read(clause) for clause, _ in clauses(source)]
            self._apply([rule for rule in rules if rule])

    def bias(self) -> Bias | None:
        """Return the bias, unless the log holds a mistake that leaves it without a head."""
        facts, heads = self._facts, list(self._facts["head_pred/2"].items())
        if len(heads) != 1 and (heads or os.path.exists(self._file)):
            place = heads[1][1] if heads else Place(self._file, 1)
            message = "there is a second `head_pred`" if heads else "there is no `head_pred`"
            help = "name one predicate to learn, as in `head_pred(f,2).`"
            self._report(InduceError(message, place, help=help))
        body = [mode for each in facts["body_pred/2"].items() for mode in self._modes(*each, "-")]
        head = next((mode for each in heads for mode in self._modes(*each, "+")), None)
        if head is None:
            return None
        for mode in body:
            if mode.predicate == head.predicate and not facts["enable_recursion/0"]:
                self._folder.ignore("calling the target without `enable_recursion`", mode.place)
        body = [mode for mode in body if mode.predicate != head.predicate]
        if facts["enable_negation/0"]:
            body += [
                mode._replace(arguments=tuple(("+", t) for _, t in mode.arguments), negated=True)
                for mode in body
            ]
        if facts["enable_recursion/0"]:
            body += self._modes(*heads[0], "-")[:1]
        return Bias(
            head,
            tuple(dict.fromkeys(body)),
            max_vars=self.number("max_vars", max(_MAX_VARS, len(head.arguments))),
            max_clauses=self.number("max_clauses", None),
            invention=bool(facts["enable_pi/0"]),
            single_types=tuple(dict.fromkeys(self._single_types)),
        )

    def number(self, name: str, default: int | None) -> int | None:
        found = list(self._facts[f"{name}/1"].items())
        for _, place in found[1:]:
            self._report(InduceError(f"`{name}` is given twice", place))
        for (value,), place in found:
            if isinstance(value, int) and value > 0:
                return value
            self._report(InduceError(f"`{name}` takes a whole number above 0", place))
        return default

    def _read(self, clause: Snippet) -> _Rule | None:
        """Keep a fact, or return a rule."""
        if found := _ONE_OF_A_TYPE.fullmatch(re.sub(r"\s", "", clause.text)):
            self._single_types.append(found[2])
        elif not clause.text.startswith(("#show", "#defined")):
            match tree := parsed(clause):
                case (":-", head, body):
                    return _Rule(head, parts(body), clause)
                case None | (":-", _):
                    self._ignore(clause.text, clause.place)
                case _:
                    key, arguments = _split(tree)
                    self._facts[key].setdefault(arguments, clause.place)
        return None

    def _apply(self, rules: list[_Rule]) -> None:
        """Derive facts, and name each declaration on which no setting depends."""
        facts = self._facts
        defined = {*facts, *_SETTINGS, *(_split(rule.head)[0] for rule in rules)}
        used = set(_SETTINGS)
        for _ in rules:  # a rule may read what a later one derives
            before = sum(map(len, facts.values())), len(used)
            for head, body, clause in rules:
                if _split(head)[0] in used:
                    used.update(_split(goal)[0] for goal in body)
                for binding in list(self._solutions(body, {})):
                    key, arguments = _split(self._substituted(head, binding))
                    facts[key].setdefault(arguments, clause.place)
            if before == (sum(map(len, facts.values())), len(used)):
                break
        for head, body, clause in rules:
            if _split(head)[0] not in used or any(_split(x)[0] not in defined for x in body):
                self._ignore(clause.text, clause.place)
        for key in sorted(defined - used - {_split(rule.head)[0] for rule in rules}):
            self._ignore(key, next(iter(facts[key].values())))

    def _solutions(self, goals: list[Tree], binding: Binding) -> Iterator[Binding]:
        if not goals:
            yield binding
            return
        key, patterns = _split(goals[0])
        self._budget.spend(len(self._facts[key]) + 1)
        for arguments in self._facts[key]:
            if _matches(patterns, arguments, extended := dict(binding)):
                yield from self._solutions(goals[1:], extended)

    def _substituted(self, tree: Tree, binding: Binding) -> Tree:
        if isinstance(tree, tuple):
            return tuple(self._substituted(part, binding) for part in tree)
        value = binding.get(tree, tree) if isinstance(tree, Variable) else tree
        self._budget.spend(len(str(value)) ** 2 // 100)  # a term that doubles soon ends this
        return value

    def _modes(self, key: Arguments, place: Place, sign: str) -> list[Mode]:
        """Return a predicate's modes: one for each of its types and each of its directions."""
        name, arity = key
        if not (type(name) is str and isinstance(arity, int) and arity < 256):
            message = "expected a name and an arity, as in `body_pred(parent,2).`"
            self._report(InduceError(message, place))
            return []
        directions = self._declared("direction", name, arity) or [[sign] * arity]
        types = self._declared("type", name, arity) or [[ANY_TYPE] * arity]
        return [
            Mode(name, tuple(zip((_SIGNS.get(w, w) for w in ways), kinds, strict=True)), place)
            for ways, kinds in product(directions, types)
        ]

    def _declared(self, what: str, name: str, arity: int) -> list[list[str]]:
        found = [(parts(x), at) for (of, x), at in self._facts[f"{what}/2"].items() if of == name]
        single = {i: (x, at) for (of, i, x), at in self._facts[f"{what}/3"].items() if of == name}
        for _, at in list(single.values())[:1]:
            found.append(([single[i][0] for i in range(len(single)) if i in single], at))
        for words, at in found:
            if what == "direction" and not set(words) <= _SIGNS.keys():
                self._report(InduceError("a direction is `in` or `out`", at), once=True)
        fitting = [list(map(str, words)) for words, _ in found if len(words) == arity]
        declared = (*self._facts["head_pred/2"], *self._facts["body_pred/2"])
        for words, at in found if not fitting else ():
            if (name, len(words)) not in declared:
                message = f"`{name}/{arity}` needs a {what} for each argument"
                self._report(InduceError(message, at), once=True)
        return fitting

    def _ignore(self, text: str, place: Place) -> None:
        self._folder.ignore(f"`{shortened(one_line(text))}`", place)


def _blanked(found: re.Match[str]) -> str:
    return re.sub(".", " ", found[0])


def _split(tree: Tree) -> tuple[str, Arguments]:
    name, *arguments = tree if isinstance(tree, tuple) else (tree,)
    return f"{name}/{len(arguments)}", tuple(arguments)


def _matches(pattern: Tree, tree: Tree, binding: Binding) -> bool:
    if isinstance(pattern, Variable):
        return pattern == "_" or bool(binding.setdefault(pattern, tree) == tree)
    if isinstance(pattern, tuple) and isinstance(tree, tuple) and len(pattern) == len(tree):
        return all(_matches(p, t, binding) for p, t in zip(pattern, tree, strict=True))
    return bool(pattern == tree)
