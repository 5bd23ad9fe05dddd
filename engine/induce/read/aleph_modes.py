"""The literal in one of Aleph's modes, which may hold constants and compound terms."""

import re

from induce.errors import InduceError, Place
from induce.model.problem import Snippet
from induce.model.relational import Mode
from induce.read.declarations import Tree, Variable

_SIGNS = {"+": "+", "-": "-", "#": "="}

Signed = list[tuple[str, str]]


def read_mode(recall: Tree, atom: Tree, place: Place) -> Mode:
    """Return a mode, under the name of the predicate that it calls."""
    if recall != "*" and not (isinstance(recall, int) and recall > 0):
        raise InduceError("a recall is a whole number above 0, or `*`", place)
    negated = isinstance(atom, tuple) and len(atom) == 2 and atom[0] in ("not", "\\+")
    atom = atom[1] if negated else atom
    name, *arguments = atom if isinstance(atom, tuple) else (atom,)
    signed: Signed = []
    parts = [_template(argument, signed, place) for argument in arguments]
    template = None if all(isinstance(x, int) for x in parts) else ("l", str(name), parts)
    most = None if recall == "*" else recall
    return Mode(str(name), tuple(signed), place, most, negated, template)


def flattened(mode: Mode, number: int) -> tuple[Mode, Snippet]:
    """Give a mode with a template a predicate of its own, and return the rule that defines it."""
    name = f"{mode.name} (mode {number})"
    variables = ", ".join(map(_text, range(len(mode.arguments))))
    head = _text(("c", name)) + f"({variables})" * bool(variables)
    return mode._replace(name=name), Snippet(f"{head} :- {_text(mode.template)}.", mode.place)


def _template(tree: Tree, signed: Signed, place: Place) -> Tree:
    """Return an argument's template, and add each `+type`, `-type` and `#type` to `signed`."""
    match tree:
        case ("+" | "-" | "#" as sign, str(kind)):
            signed.append((_SIGNS[sign], kind))
            return len(signed) - 1
        case ("-", int(number) | float(number)):
            return ("c", -number)
        case ("+" | "-" | "#" as sign, tuple(kind)):  # a type such as `list(int)`
            return _template((sign, _text(_template(kind, [], place))), signed, place)
        case ("+" | "-" | "#", _) | Variable():
            help = "write `+type`, `-type`, `#type`, a constant, or a term made of those"
            raise InduceError("this mode has an argument that is not valid", place, help=help)
        case ("[]",):
            return ("c", [])
        case ("[]", ("|", tail)):
            return _template(tail, signed, place)
        case ("[]", first, *rest):
            return _template(("[|]", first, ("[]", *rest)), signed, place)
        case (name, *arguments):
            return ("l", name, [_template(argument, signed, place) for argument in arguments])
    return ("c", tree)


def _text(template: Tree) -> str:
    match template:
        case ("l", name, parts):
            return f"{_text(('c', name))}({', '.join(map(_text, parts))})"
        case ("c", str(name)) if not re.fullmatch(r"[a-z]\w*", name, re.ASCII):
            return "'" + re.sub(r"['\\]", r"\\\g<0>", name) + "'"
        case ("c", constant):
            return str(constant)
    return f"X{template + 1}"
