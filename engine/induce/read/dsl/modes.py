"""The `modes` and `bias` statements, which say what programs `language clauses` may learn."""

from dataclasses import replace
from typing import Any

from lark import Token

from induce.errors import did_you_mean, one_of
from induce.model.relational import Bias, Mode
from induce.read.dsl.source import ParseTree, Source

# The fields of `Bias` that take a whole number, each with its least.
COUNTS = {"max_vars": 1, "max_clauses": 1, "max_depth": 0, "min_positives": 1, "max_negatives": 0}
_SETTINGS = (*COUNTS, "min_precision", "invention", "single")


def read_bias(source: Source, modes: list[ParseTree], settings: list[ParseTree]) -> Bias:
    """The first mode is the target's. Without signs, its arguments are inputs."""
    bias = Bias(_mode(source, modes[0], "+"), tuple(_mode(source, x, "-") for x in modes[1:]))
    if bias.head.negated:
        source.report(source.error(modes[0].children[0], "the target cannot be negated"))
    names = (setting.children[0] for setting in settings)
    source.distinct((name for name in names if name.lower() != "single"), "setting")
    for setting in settings:
        with source.reporting():
            bias = replace(bias, **_setting(source, bias, *setting.children))
    return bias


def _mode(source: Source, node: ParseTree, usual: str) -> Mode:
    negation, name, *arguments, recall = node.children
    signed = [argument.children for argument in arguments if argument is not None]
    if len({len(words) for words in signed}) > 1:
        help = "give every argument a sign, or none: `+` is input, `-` output, `=` a constant"
        unsigned = next(words[0] for words in signed if len(words) == 1)
        source.report(source.error(unsigned, f"`{unsigned}` has no sign", help=help))
    if recall is not None and not source.count(recall):
        source.report(source.error(recall, "`recall` must be at least 1"))
    usual = "+" if negation else usual
    return Mode(
        source.word(name),
        tuple((x[0].replace("−", "-") if x[1:] else usual, source.word(x[-1])) for x in signed),
        source.place(name),
        None if recall is None else source.count(recall),
        negation is not None,
    )


def _setting(source: Source, bias: Bias, word: Token, value: Token | None = None) -> dict[str, Any]:
    name, text = word.lower(), "" if value is None else source.word(value)
    if name not in _SETTINGS:
        note, help = f"expected {one_of(_SETTINGS)}", did_you_mean(word, _SETTINGS)
        if name in ("max", "max_body"):
            help = "bound the literals of a body with `language clauses max=3`"
        raise source.error(word, f"`{word}` is not a setting of the bias", note, help)
    if name == "invention":
        if value is None:
            return {name: True}
        wanted = "no value"
    elif name == "single":
        types = dict.fromkeys(kind for mode in bias.modes for _, kind in mode.arguments)
        if text in types:
            return {"single_types": (*bias.single_types, text)}
        wanted = f"a type: {one_of(types)}"
    elif name == "min_precision":
        if text.isascii() and text.replace(".", "", 1).isdigit() and float(text) <= 1:
            return {name: float(text)}
        wanted = "a share from 0 to 1"
    else:
        if text.isascii() and text.isdigit() and len(text) < 16 and int(text) >= COUNTS[name]:
            return {name: int(text)}
        wanted = f"a whole number, at least {COUNTS[name]}"
    raise source.error(value or word, f"`{name}` takes {wanted}")
