"""A checked background as text that loads in a plain `swipl`."""

from collections.abc import Iterable

from induce.logic.background import Indicator, background_of
from induce.logic.terms import Term
from induce.model.problem import Problem

_FILE = "background_export"
_DIRECTIVES = """:- encoding(utf8).
:- set_prolog_flag(double_quotes, string).
:- style_check(-singleton).
"""


def standalone(problem: Problem, taken: Iterable[Indicator] = ()) -> str:
    """Write the background as ordinary Prolog, with its recursive predicates tabled.

    A predicate whose name is a built-in's, or is `taken` by the code around this text, gets the
    prefix `my_`; so does any that starts with `induce_`.
    """
    background, keys = background_of(problem), _keys(taken)
    texts = (
        background.run(_FILE, "predicate_text", keys, key)
        for key in _keys(sorted(background.predicates))
    )
    return "\n".join([_DIRECTIVES, *filter(None, texts)])


def standalone_name(problem: Problem, key: Indicator, taken: Iterable[Indicator]) -> str:
    """Return the name that `standalone` gives a predicate."""
    return str(background_of(problem).run(_FILE, "outer_name", _keys(taken), ("/", *key)))


def _keys(keys: Iterable[Indicator]) -> list[Term]:
    return [("/", name, arity) for name, arity in keys]
