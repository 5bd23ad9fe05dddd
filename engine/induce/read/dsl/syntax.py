"""Runs `grammar/concept.lark` over a text."""

import re
from functools import cache
from importlib.util import cache_from_source
from itertools import takewhile
from typing import Any

from lark import Lark, Token, UnexpectedInput

from induce import files, limits
from induce.errors import LimitError
from induce.model.kinds import KINDS
from induce.model.kinds.numbers import Numeric
from induce.read.dsl.mistakes import Stop, diagnose, spoils_one_line
from induce.read.dsl.source import ParseTree, Source

_IN_FILES = ("file", "example", "class_example", "query", "verbatim")


def _parser(rule: str) -> Lark:
    """Return the parser for a rule. Most runs need only the one for what a file holds."""
    return _built(_IN_FILES if rule in _IN_FILES else (rule,))


@cache
def _built(rules: tuple[str, ...]) -> Lark:
    grammar = (files.folder("grammar") / "concept.lark").read_text("utf-8")
    kinds = "|".join(f'"{name}"i' for name, kind in KINDS.items() if issubclass(kind, Numeric))
    # Lark keeps its tables beside this module's bytecode, if that folder exists and is writable.
    tables = f"{cache_from_source(__file__)}.{rules[0]}"
    grammar += f"\n%override _KIND_NAME: {kinds}"
    return Lark(grammar, parser="lalr", start=[*rules], cache=tables)


def pattern(terminal: str) -> str:
    """Return the regular expression of one of the grammar's terminals."""
    return str(_parser("file").get_terminal(terminal).pattern.to_regexp())


@cache
def _terminal(name: str) -> re.Pattern[str]:
    return re.compile(pattern(name))


def opening(rule: str) -> list[str]:
    """Return the terminals with which a rule starts, as regular expressions."""
    symbols = next(r.expansion for r in _parser(rule).rules if r.origin.name == rule)
    return [pattern(symbol.name) for symbol in takewhile(lambda s: s.is_term, symbols)]


@cache
def punctuation() -> str:
    """Return the signs that the grammar may put between values: those that no value can hold."""
    signs = (t.pattern.value for t in _parser("file").terminals if t.pattern.type == "str")
    return "".join(sign for sign in signs if not is_a("VALUE", sign))


def is_a(terminal: str, text: str) -> bool:
    """Tell whether a text is one word of a kind, such as a `VALUE` or a `NAME`."""
    return _terminal(terminal).fullmatch(text) is not None


def parse_file(source: Source) -> ParseTree:
    """Parse a whole file. After a mistake that spoils only its line, look for more."""
    text = source.text
    if text.count("\n") > limits.CONCEPT_LINES:
        message = f"`{source.file}` has more than {limits.CONCEPT_LINES:,} lines"
        raise LimitError(message, help='keep many examples in a table: `examples from "runs.csv"`')
    while True:
        outcome = _attempt(source, "file", text, 1)
        if not isinstance(outcome, Stop):
            source.check()
            return outcome
        source.report(error := diagnose(source, outcome))
        if not (
            error.place and error.place.line == outcome.line and spoils_one_line(source, outcome)
        ):
            source.check()
        lines = text.split("\n", outcome.line)
        lines[outcome.line - 1] = ""
        text = "\n".join(lines)


def parse_line(source: Source, rule: str, text: str, line: int = 1) -> ParseTree:
    """Parse `text`, which is all or part of a line of the source, in its own columns."""
    outcome = _attempt(source, rule, text, line)
    if isinstance(outcome, Stop):
        raise diagnose(source, outcome)
    return outcome


def _attempt(source: Source, rule: str, text: str, first_line: int) -> ParseTree | Stop:
    """Feed the parser token by token, so that input past a limit is refused when it is met."""
    parser: Any = _parser(rule).parse_interactive(text + "\n", rule)
    taken: list[Token] = []
    brackets: list[Token] = []
    attributes = 0
    try:
        for token in parser.lexer_thread.lex(parser.parser_state):
            token.line += first_line - 1
            parser.feed_token(token)
            taken.append(token)
            if token.type in ("LPAR", "_OPEN"):
                brackets.append(token)
                _within(source, token, len(brackets) - 1, limits.NESTING, "levels of groups")
            elif token.type in ("RPAR", "RBRACE"):
                brackets.pop()
            elif token.type == "COLON":
                attributes += 1
                _within(source, taken[-2], attributes, limits.ATTRIBUTES, "attributes")
                commas = source.lines[token.line - 1].count(",")
                _within(source, taken[-2], commas + 1, limits.VALUES, "values in one attribute")
            _within(source, token, len(taken), limits.CONCEPT_WORDS, "words outside the examples")
        tree: ParseTree = parser.feed_eof(taken[-1])
        return tree
    except UnexpectedInput as error:
        refused = getattr(error, "token", None)
        offset = (
            len(text) if refused is not None and refused.type == "$END" else error.pos_in_stream
        )
        offset = min(offset or 0, len(text))
        line = first_line + text.count("\n", 0, offset)
        column = offset - text.rfind("\n", 0, offset)
        rest = re.compile(".*").match(text, offset)
        return Stop(rule, line, column, rest[0] if rest else "", parser.accepts(), taken, brackets)


def _within(source: Source, token: Token, number: int, limit: int, what: str) -> None:
    if number > limit:
        raise LimitError(f"there are more than {limit:,} {what}", source.place(token))
