"""The `language` statement, and what each language asks of the rest of a problem."""

from dataclasses import replace
from typing import Any

from lark import Token

from induce import limits
from induce.errors import InduceError, LimitError, did_you_mean, one_of
from induce.model.attributes import Attribute
from induce.model.kinds import Nominal
from induce.model.languages import LANGUAGES, Language
from induce.model.problem import Problem
from induce.read.dsl.source import ParseTree, Source

_OPTIONS = {family: language.options for family, language in LANGUAGES.items()}
_REQUIRED = {"terms": limits.TERMS, "count": limits.OBJECTS}


def class_of(bias: ParseTree) -> Token | None:
    """Return the class after `for`, if there is one."""
    last = bias.children[-1]
    return last if isinstance(last, Token) and last.type == "VALUE" else None


def read_language(source: Source, bias: ParseTree) -> Language:
    word = bias.children[0]
    family = word.lower()
    if family not in _OPTIONS:
        note, help = f"expected {one_of(_OPTIONS)}", did_you_mean(word, _OPTIONS)
        if family in _OPTIONS["conjunctive"]:
            help = f"it is an option: write `conjunctive` before `{word}`"
        raise source.error(word, f"`{word}` is not a language", note, help)
    settings: dict[str, Any] = {}
    for option in (child for child in bias.children if not isinstance(child, Token)):
        name = option.children[0]
        if name.lower() in settings:
            raise source.error(name, f"`{name}` is given twice")
        settings[name.lower()] = _setting(source, family, *option.children)
    for name in _REQUIRED:
        if name in _OPTIONS[family] and name not in settings:
            help = f"write `{family} {name}=2`, for example"
            raise source.error(word, f"language `{family}` needs `{name}`", help=help)
    return LANGUAGES[family](**settings)


def _setting(source: Source, family: str, word: Token, number: Token | None = None) -> int:
    name, allowed = word.lower(), _OPTIONS[family]
    if name not in allowed:
        homes = [home for home, options in _OPTIONS.items() if name in options]
        raise source.error(
            word,
            f"`{word}` is not an option of language `{family}`",
            f"expected {one_of(allowed)}" if allowed else "it has none",
            f"`{name}` goes with {one_of(homes)}" if homes else did_you_mean(word, allowed),
        )
    if name == "sets":
        if number is not None:
            raise source.error(number, "`sets` takes no number", help="write `sets` alone")
        return True
    if number is None:
        raise source.error(word, f"`{name}` needs a number", help=f"write `{name}=2`, for example")
    count = source.count(number)
    if name in _REQUIRED and count < 1:
        raise source.error(number, f"`{name}` must be at least 1")
    if count > _REQUIRED.get(name, count):
        raise LimitError(f"`{name}` can be at most {_REQUIRED[name]}", source.place(number))
    return count


def class_label(classes: Attribute, name: str) -> int:
    """Return the position of a class among the values of `classes`."""
    try:
        label = int(classes.encode(name))
    except InduceError:
        label = -1
    if label < 0:
        note, help = f"expected {one_of(classes.values)}", did_you_mean(name, classes.values)
        raise InduceError(f"`{name}` is not a class", note=note, help=help)
    return label


def biased(source: Source, problem: Problem, bias: ParseTree) -> Problem:
    """Return the problem with a language for all of it, or for one class, if that suits it."""
    language, word, target = read_language(source, bias), bias.children[0], class_of(bias)
    family = language.family
    if language.example != problem.language.example:
        raise source.error(
            word,
            f"language `{language}` does not suit these examples",
            f"it needs {language.example}; each is {problem.language.example}",
        )
    if problem.condition_places and not language.flat:
        message = f"language `{family}` cannot use `conditions`"
        raise source.error(word, message, help="they go with `conjunctive` and `dnf`")
    if family == "custom" and not problem.background:
        help = "define the seven subroutines of candidate elimination in `background { … }`"
        raise source.error(word, "language `custom` needs a background", help=help)
    if target is None:
        return replace(problem, language=language, class_languages={})
    if not problem.multiclass:
        help = "declare them, as in `classes soft, hard, none`, or leave out `for`"
        raise source.error(target, "`for` needs a problem with several classes", help=help)
    try:
        label = class_label(Nominal("class", values=problem.classes), source.word(target))
    except InduceError as error:
        raise error.at(source.place(target)) from None
    languages = {**problem.class_languages, problem.classes[label]: language}
    return replace(problem, class_languages=languages)
