"""A checked background as text that loads in a plain `swipl`."""

from collections.abc import Iterable

from induce import limits
from induce.files import folder
from induce.logic.background import background_of
from induce.logic.decide import Reading
from induce.logic.terms import Term, encode
from induce.model.problem import Problem

Key = tuple[str, int]

_FILE = "background_export"
_READING = """\
value(Instance, Attribute, Value) :-
    induce_attribute(Attribute),
    induce_value(Instance, Attribute, Value).

%!  induce_condition(?Condition, +Instance, -Truth) is nondet.
%
%   Truth is `true`, `false` or `unknown`. Instance lists Attribute=Value, and
%   leaves out the values that are unknown.

induce_condition(Condition, Instance, Truth) :-
    induce_reading(Condition, Test, Whole, Gaps, Budget),
    induce_truth(Test, Whole, Instance, Gaps, Budget, Truth).
"""


def standalone(problem: Problem, taken: Iterable[Key] = (("classify", 2),)) -> str:
    """Write the background as ordinary Prolog, with its recursive predicates tabled.

    A predicate whose name is a built-in's, or is `taken` by the code around this text, gets the
    prefix `my_`; so does any that starts with `induce_`. A problem with attributes also gets
    `value/3`, and one with conditions `induce_condition/3`.
    """
    background, keys = background_of(problem), _keys(taken)
    parts = [":- encoding(utf8).\n:- style_check(-singleton).\n"]
    for key in _keys(sorted(background.predicates)):
        parts.append(background.run(_FILE, "predicate_text", keys, key))
    if problem.given:
        parts.append("".join(_fact("induce_attribute", a.name) for a in problem.given))
        facts = [":- dynamic induce_reading/5.\n"]
        for name in problem.condition_places:
            reading = Reading(problem, name)
            test = background.run(_FILE, "outer_name", keys, ("/", name, 1))
            gaps = [("-", a.name, reading.fillings(a)) for a in reading.attributes]
            facts.append(_fact("induce_reading", name, test, reading.whole, gaps, limits.FILLINGS))
        shared = (folder("prolog") / "background_truth.pl").read_text(encoding="utf-8")
        parts += ["".join(facts), _READING, shared.partition("*/\n\n")[2]]
    return "\n".join(parts)


def standalone_name(problem: Problem, key: Key, taken: Iterable[Key]) -> str:
    """Return the name that `standalone` gives a predicate."""
    return str(background_of(problem).run(_FILE, "outer_name", _keys(taken), ("/", *key)))


def _keys(keys: Iterable[Key]) -> list[Term]:
    return [("/", name, arity) for name, arity in keys]


def _fact(name: str, *arguments: Term) -> str:
    return f"{encode((name, *arguments))}.\n"
