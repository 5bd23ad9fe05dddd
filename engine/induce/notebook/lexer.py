"""A Pygments lexer for `.concept` files. Its keywords are read from the grammar."""

import re
from typing import Any, ClassVar

from pygments.lexer import RegexLexer, bygroups, default, include, using
from pygments.lexers.prolog import PrologLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Text

from induce import files

_GRAMMAR = (files.folder("grammar") / "concept.lark").read_text("utf-8")
_KIND = r"(?:integer|real|version|date)(?=[^\S\n]*+[\n#}]|[^\S\n]++[^,<(])"
_END = r"(?![^\s,(){}#=])"  # of a word


def _terminal(name: str) -> str:
    """Return the regular expression of one of the grammar's terminals."""
    return str(re.findall(rf"^{name}(?:\.\d)?: +/(.*?)/i?(?: +//.*)?$", _GRAMMAR, re.MULTILINE)[0])


def _keywords(rule: str) -> str:
    """Return a regular expression for the terminals that match a pattern and are keywords."""
    names = dict.fromkeys(re.findall(rule, _GRAMMAR, re.MULTILINE))
    return "|".join(text for text in map(_terminal, names) if text.endswith(r"\b"))


_STATEMENT = _keywords(r"^(?:concept: _NL\?|statement:| +\|) (_[A-Z]+)\b")
_KEYWORD = _keywords(r"^(_[A-Z]+)\b")


class ConceptLexer(RegexLexer):
    """A word is a keyword only where the grammar has one, so never among the values in a block."""

    name = "Concept"
    aliases = ["concept"]  # noqa: RUF012
    filenames = ["*.concept"]  # noqa: RUF012
    flags = re.IGNORECASE | re.MULTILINE

    tokens: ClassVar[dict[str, list[Any]]] = {
        "root": [
            (
                rf"(background)({_terminal('PROLOG')})",
                bygroups(Keyword, using(PrologLexer)),
            ),
            (r"(attributes\b)(\s*)(\{)", bygroups(Keyword, Text, Punctuation), "attributes"),
            (r"(classes|conditions)\b", Keyword, "values"),
            (r"(concept\b)([^\S\n]+)([^\n#]*)", bygroups(Keyword, Text, Name.Class)),
            (_STATEMENT, Keyword, "statement"),
            (r"\{", Punctuation, "block"),
            include("value"),
        ],
        "statement": [
            (r"$|(?=\{)", Text, "#pop"),
            (rf"(?:{_KEYWORD}){_END}", Keyword),
            include("value"),
        ],
        "values": [(r"$", Text, "#pop"), include("value")],
        "attributes": [
            (r"\}", Punctuation, "#pop"),
            (
                r'("[^"\n]*"|[^\s,"(){}#:]+)([^\S\n]*:)',
                bygroups(Name.Attribute, Punctuation),
                "domain",
            ),
            include("value"),
        ],
        "domain": [(r"[^\S\n]+", Text), (_KIND, Keyword.Type, "#pop"), default("#pop")],
        "block": [
            (r"\}", Punctuation, "#pop"),
            (r"\{", Punctuation, "#push"),
            (rf"^([^\S\n]*)({_terminal('SIGN')})", bygroups(Text, Operator)),
            (r"'[^'\"\n]*'", String),
            include("value"),
        ],
        "value": [
            (r"[^\S\n]+|\n", Text),
            (_terminal("COMMENT"), Comment.Single),
            (_terminal("QUOTED"), String),
            (rf"(?:{_terminal('NUMBER')})(?:{_END}|(?=\.\.))", Number),
            (r"\.\.|[<=?]", Operator),
            (r"[,()]", Punctuation),
            (r"[^\s,(){}#<=]+|.", Text),
        ],
    }
