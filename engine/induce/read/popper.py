"""Reads a folder in Popper's layout: `bk.pl`, `exs.pl` and `bias.pl` (Cropper and Morel 2021)."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from induce.errors import InduceError, Place
from induce.model.languages.clauses import Clauses
from induce.model.problem import Origin, Snippet
from induce.model.relational import ANY_TYPE, Bias, Mode, RelationalProblem
from induce.read import prolog_files
from induce.read.dsl.source import Source, shortened
from induce.read.prolog_files import Tree, Variable, clauses, open_source, parsed, parts

_MAX_VARS = _MAX_BODY = 6  # Popper's defaults
_EXAMPLE = re.compile(r"(pos|neg)\((.*)\)\s*", re.DOTALL)
_ONE_OF_A_TYPE = re.compile(
    r":-(?:clause\(\w+\),)?#count\{(\w+):var_type\(\w+,\1,(\w+)\)\}(?:!=|>)1"
)
_SETTINGS = {
    *("head_pred/2", "body_pred/2", "type/2", "direction/2", "max_vars/1", "max_body/1"),
    *("max_clauses/1", "enable_recursion/0", "enable_pi/0", "enable_negation/0"),
    *("allow_singletons/0", "non_datalog/0"),  # which always hold here
}

Facts = dict[str, dict[tuple[Tree, ...], Place]]  # by `name/arity`: arguments, and where they stand


def load_popper(folder: str, encoding: str | None = None, **options: Any) -> RelationalProblem:
    prolog_files.refuse_table_options(folder, options)
    background, examples, source = (
        open_source(os.path.join(folder, name), encoding) for name in ("bk.pl", "exs.pl", "bias.pl")
    )
    facts, single_types = _declarations(source)
    head, *body = _modes(source, facts)
    bias = Bias(
        head,
        tuple(body),
        max_vars=_number(source, facts, "max_vars", max(_MAX_VARS, len(head.arguments))),
        max_clauses=_number(source, facts, "max_clauses", None),
        invention=bool(facts["enable_pi/0"]),
        single_types=tuple(single_types),
    )
    language = Clauses(max=_number(source, facts, "max_body", _MAX_BODY))
    source.check()
    atoms, labels = read_examples(examples)
    return RelationalProblem(
        name=os.path.basename(os.path.abspath(folder)),
        atoms=tuple(atoms),
        labels=np.array(labels, np.int8),
        lines=np.array([atom.place.line for atom in atoms], np.int64),
        language=language,
        background=(prolog_files.whole(background),),
        bias=bias,
        origin=Origin(folder, examples.file, notices=tuple(source.notices)),
    )


def read_examples(source: Source) -> tuple[list[Snippet], list[bool]]:
    """Return the atoms inside `pos(…)` and `neg(…)`, and whether each is positive."""
    atoms, labels = [], []
    for (text, place), _ in clauses(source):
        if (found := _EXAMPLE.fullmatch(text)) and ":-" not in text.partition("'")[0]:
            atoms.append(Snippet(found[2], place))
            labels.append(found[1] == "pos")
        elif not text.startswith(":-"):
            help = "write each one as a fact: `pos(f(a)).` or `neg(f(b)).`"
            source.report(InduceError("this is not an example", place, help=help))
    source.check()
    return atoms, labels


def _declarations(source: Source) -> tuple[Facts, list[str]]:
    """Return the facts that the bias states or derives, and the types that have one variable."""
    facts: Facts = defaultdict(dict)
    single_types, rules = [], []
    for clause, _ in clauses(source):
        tree = parsed(clause)
        if found := _ONE_OF_A_TYPE.fullmatch(re.sub(r"%.*|\s", "", clause.text)):
            single_types.append(found[2])
        elif isinstance(tree, tuple) and tree[0] == ":-" and len(tree) == 3:
            rules.append((tree[1], parts(tree[2]), clause))
        elif tree is None or _split(tree)[0] == ":-/1":
            _ignore(source, clause.text, clause.place)
        else:
            key, arguments = _split(tree)
            facts[key][arguments] = clause.place
    known = {*facts, *_SETTINGS, *(_split(head)[0] for head, _, _ in rules)}
    read = {_split(goal)[0] for _, body, _ in rules for goal in body}
    for _, body, clause in rules:
        if any(not _split(goal)[0][0].isalpha() or _split(goal)[0] == "not/1" for goal in body):
            _ignore(source, clause.text, clause.place)
    for _ in rules:  # a rule may read what a later one derives
        for head, body, clause in rules:
            for binding in list(_solutions(body, facts, {})):
                key, arguments = _split(_substituted(head, binding))
                facts[key].setdefault(arguments, clause.place)
    for key in sorted(known - _SETTINGS - read):
        for place in list(facts[key].values())[:1]:
            _ignore(source, key, place)
    return facts, single_types


def _ignore(source: Source, text: str, place: Place) -> None:
    shown = shortened(" ".join(text.split()))
    source.notices.append(f"{place.file}:{place.line}: `{shown}` is not supported, and is ignored")


def _split(tree: Tree) -> tuple[str, tuple[Tree, ...]]:
    name, *arguments = tree if isinstance(tree, tuple) else (tree,)
    return f"{name}/{len(arguments)}", tuple(arguments)


def _solutions(
    goals: list[Tree], facts: Facts, binding: dict[str, Tree]
) -> Iterator[dict[str, Tree]]:
    if not goals:
        yield binding
        return
    key, patterns = _split(goals[0])
    for arguments in facts[key]:
        extended = dict(binding)
        if _matches(patterns, arguments, extended):
            yield from _solutions(goals[1:], facts, extended)


def _matches(pattern: Tree, tree: Tree, binding: dict[str, Tree]) -> bool:
    if isinstance(pattern, Variable):
        return pattern == "_" or bool(binding.setdefault(pattern, tree) == tree)
    if isinstance(pattern, tuple) and isinstance(tree, tuple) and len(pattern) == len(tree):
        return all(_matches(p, t, binding) for p, t in zip(pattern, tree, strict=True))
    return bool(pattern == tree)


def _substituted(tree: Tree, binding: dict[str, Tree]) -> Tree:
    if isinstance(tree, tuple):
        return tuple(_substituted(part, binding) for part in tree)
    return binding.get(tree, tree) if isinstance(tree, Variable) else tree


def _number(source: Source, facts: Facts, name: str, default: int | None) -> int | None:
    for (value,), place in facts[f"{name}/1"].items():
        if isinstance(value, int):
            return value
        source.report(InduceError(f"`{name}` takes a whole number", place))
    return default


def _modes(source: Source, facts: Facts) -> list[Mode]:
    """Return the mode of the head, and then those of the body."""
    heads = list(facts["head_pred/2"].items())
    if len(heads) != 1:
        place = heads[1][1] if heads else Place(source.file, 1)
        help = "name one predicate to learn, as in `head_pred(f,2).`"
        raise InduceError(f"the bias has {len(heads)} `head_pred`", place, help=help)
    head = _mode(source, facts, *heads[0], "+")
    body = [_mode(source, facts, *declared, "-") for declared in facts["body_pred/2"].items()]
    body = [mode for mode in body if mode.predicate != head.predicate]
    if facts["enable_negation/0"]:
        body += [
            mode._replace(arguments=tuple(("+", kind) for _, kind in mode.arguments), negated=True)
            for mode in body
        ]
    if facts["enable_recursion/0"]:
        body.append(_mode(source, facts, *heads[0], "-"))
    return [head, *body]


def _mode(source: Source, facts: Facts, key: tuple[Tree, ...], place: Place, sign: str) -> Mode:
    name, arity = key
    if not (isinstance(name, str) and isinstance(arity, int) and arity < 256):
        raise InduceError("expected a name and an arity, as in `body_pred(parent,2).`", place)

    def declared(what: str, default: str) -> list[str]:
        found = [(parts(tree), at) for (of, tree), at in facts[f"{what}/2"].items() if of == name]
        for words, at in found:
            if what == "direction" and not set(words) <= {"in", "out"}:
                raise InduceError("a direction is `in` or `out`", at)
            if len(words) == arity:
                return list(map(str, words))
        for _, at in found[:1]:
            source.report(InduceError(f"`{name}/{arity}` needs a {what} for each argument", at))
        return [default] * arity

    signs = [{"in": "+", "out": "-"}.get(word, word) for word in declared("direction", sign)]
    return Mode(name, tuple(zip(signs, declared("type", ANY_TYPE), strict=True)), place)
