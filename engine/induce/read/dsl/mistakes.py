"""Says what went wrong where the parser stopped, in the language's own words."""

import re
import unicodedata
from typing import NamedTuple

from lark import Token

from induce.errors import InduceError, Place, did_you_mean
from induce.read.dsl.source import QUOTES, Source, shortened

# How each statement is written.
SAMPLES = {
    "concept": "concept enjoy_sport",
    "attributes": "attributes { … }",
    "classes": "classes soft, hard, none",
    "language": "language dnf terms=2",
    "tolerate": "tolerate 1",
    "examples": 'examples { … }` or `examples from "runs.csv" label result positive fail',
    "queries": "queries { … }",
    "background": 'background { … }` or `background from "facts.pl"',
    "conditions": "conditions cheap, roomy",
    "modes": "modes { … }",
    "bias": "bias max_vars=4 invention",
    "abducibles": "abducibles rain/0, broken/1",
}
_STATEMENT = re.compile(rf"\s*({'|'.join(SAMPLES)})\b(?!\s*[:(])", re.IGNORECASE | re.ASCII)
_TERMINALS = {
    "_ATTRIBUTES": "a statement",
    "SIGN": "`+` or `-`",
    "NAME": "a name",
    "KEY": "a name",
    "WORD": "a name",
    "TYPE": "a type",
    "VALUE": "a value",
    "MEMBER": "a value",
    "NUMBER": "a number",
    "COUNT": "a whole number",
    "FLOW": "`+`, `-` or `=`",
    "_OPEN": "`{`",
    "ROWS": "`{`",
    "PROLOG": "`{`",
    "_FROM": "`from`",
    "_LABEL": "`label`",
    "_POSITIVE": "`positive`",
    "_TO": "`..`",
    "COLON": "`:`",
    "COMMA": "`,`",
    "EQUAL": "`=`",
    "SLASH": "`/`",
    "LPAR": "`(`",
    "RPAR": "`)`",
    "_NL": "the end of the line",
}


class Stop(NamedTuple):
    """Where the parser could not go on."""

    rule: str
    line: int
    column: int
    rest: str  # of the line
    expected: set[str]
    taken: list[Token]
    brackets: list[Token]  # those still open

    @property
    def found(self) -> str:
        """The word or sign that was refused, or "" at the end of a line."""
        return str(re.findall(r'"[^"]*"|[^\s,(){}:"]+|\S|$', self.rest[:200])[0])

    @property
    def last(self) -> Token:
        """The last token that was taken, line ends aside."""
        words = (token for token in reversed(self.taken) if token.type not in ("_NL", "_MORE"))
        return next(words, Token("", ""))

    @property
    def in_block(self) -> bool:
        return bool(self.brackets) and self.brackets[0].type == "_OPEN"


def diagnose(source: Source, stop: Stop) -> InduceError:
    """Return the error for the first kind of mistake that is recognised."""
    place = source.span(stop.line, stop.column, len(stop.found))
    for recognise in (_character, _bracket, _statement, _label, _range, _separator):
        if error := recognise(source, stop, place):
            return error
    names = dict.fromkeys(name for kind, name in _TERMINALS.items() if kind in stop.expected)
    *others, final = names or ["nothing more"]
    expected = " or ".join(filter(None, [", ".join(others), final]))
    found = f"`{shortened(stop.found)}`" if stop.found else "the end of the line"
    return InduceError(f"expected {expected}, found {found}", place, help=_sample(stop, place))


def spoils_one_line(source: Source, stop: Stop) -> bool:
    """Tell whether the rest of the file makes sense without the line of the mistake."""
    line = source.lines[stop.line - 1].partition("#")[0].strip()
    whole = line and not re.search(r"[{}]|[,(<]$", line) and len(stop.brackets) <= 1
    if not whole or stop.expected & {"_CONCEPT", "_OPEN", "ROWS", "PROLOG"}:
        return False
    if stop.in_block:
        earlier = (token for token in reversed(stop.taken) if token.line != stop.line)
        return not _STATEMENT.match(line) and next(earlier).type != "_MORE"
    return bool(_STATEMENT.match(line)) and stop.last.type != "_CONCEPT" and len(stop.taken) > 3


def unclosed(source: Source, brace: Token, help: str = "") -> InduceError:
    """Return the error for a block whose token starts with white space and `{`."""
    before = brace[: brace.index("{")]
    line = (brace.line or 1) + before.count("\n")
    place = source.span(line, source.lines[line - 1].index("{") + 1)
    return InduceError("this `{` is never closed", place, help=help or "end the block with `}`")


def _character(source: Source, stop: Stop, place: Place) -> InduceError | None:
    sign = stop.rest[:1]
    if sign and unicodedata.category(sign) in ("Cc", "Cf"):
        name = unicodedata.name(sign, "a control character").lower()
        help = "if the file is UTF-16, say `--encoding utf-16`" if sign == "\0" else "delete it"
        message = f"there is an invisible character here: U+{ord(sign):04X}, {name}"
        return InduceError(message, place._replace(length=1), help=help)
    if sign in QUOTES and sum(map(place.source.count, QUOTES)) % 2:
        help = 'end it on the same line; inside quotes, write `\\"` for a quote'
        return InduceError("this quote is never closed", place._replace(length=1), help=help)
    if stop.last.startswith(("'", "‘")) and re.search("['’]", stop.rest):
        place = source.place(stop.last)
        return InduceError("single quotes do not quote", place, help='use double quotes: "…"')
    if stop.last.startswith(("//", "%", "/*")) or stop.rest.startswith(("//", "%", "/*")):
        place = place if stop.rest.startswith(("/", "%")) else source.place(stop.last)
        return InduceError("a comment starts with `#`", place)
    return None


def _bracket(source: Source, stop: Stop, place: Place) -> InduceError | None:
    if stop.expected & {"ROWS", "PROLOG"} and stop.found == "{":
        brace = Token("", "{", line=stop.line)
        return unclosed(source, brace, "end it with `}` alone on a line")
    if stop.expected & {"_OPEN", "ROWS", "PROLOG"} and not stop.found:
        return InduceError(f"expected `{{` after `{stop.last}`", place, help=_sample(stop, place))
    ended = not stop.rest and stop.line == len(source.lines) and stop.taken[-1:] != [stop.last]
    if stop.in_block and ended:
        return unclosed(source, stop.brackets[0])
    if stop.in_block and _STATEMENT.match(place.source) and stop.brackets[0].line != stop.line:
        return unclosed(source, stop.brackets[0], f"add `}}` before line {stop.line}")
    if "RPAR" in stop.expected and (stop.found in ("", "}") or stop.last.line != stop.line):
        place = source.place(stop.brackets[-1])
        return InduceError("this `(` is never closed", place, help="add `)` after its last item")
    if stop.found in (")", "}") and not stop.brackets:
        return InduceError(f"this `{stop.found}` closes nothing", place, help="delete it")
    return None


def _statement(source: Source, stop: Stop, place: Place) -> InduceError | None:
    word = shortened(stop.found)
    if "_CONCEPT" in stop.expected:
        help = did_you_mean(word, ["concept"]) or f"start with a line like `{SAMPLES['concept']}`"
        return InduceError("a `.concept` file starts with `concept` and a name", place, help=help)
    if stop.last.type == "_CONCEPT":
        return InduceError("the concept needs a name", place, help=_sample(stop, place))
    if "_ATTRIBUTES" not in stop.expected:
        return None
    if word.lower() == "concept":
        return InduceError("a file holds one concept", place, help="give this one its own file")
    help = did_you_mean(word, SAMPLES)
    if word.startswith(("+", "-")):
        help = "an example goes inside `examples { … }`"
    elif not help and stop.rest[len(word) :].startswith(":"):
        help = "an attribute goes inside `attributes { … }`"
    help = help or f"the statements are {', '.join(f'`{name}`' for name in list(SAMPLES)[1:])}"
    return InduceError(f"`{word}` is not a statement", place, help=help)


def _label(source: Source, stop: Stop, place: Place) -> InduceError | None:
    if (
        stop.rule in ("example", "class_example")
        and not stop.found
        and not stop.brackets
        and stop.last.type in ("SIGN", "COLON")
    ):
        return InduceError("this example has no values", source.place(stop.last))
    if "SIGN" in stop.expected:
        help = "start it with `+ ` if it is positive, or `- ` if it is negative"
        if re.match(r"[^,]*:\s", stop.rest):
            help = "to label examples by name, declare the names: `classes soft, hard, none`"
        elif re.match(r"-\.?\d", stop.rest):
            help = "if the `-` is its label, put a space after it"
        return InduceError("this example has no label", place, help=help)
    if stop.rule == "class_example" and "COLON" in stop.expected:
        help = "start it with its class and a colon, as in `soft: young, myope`"
        return InduceError("this example has no class", source.place(stop.last), help=help)
    return None


def _range(source: Source, stop: Stop, place: Place) -> InduceError | None:
    if stop.last.type == "NUMBER" and re.match(r",\d", stop.rest):
        return InduceError("a number cannot hold a comma", place, help="write 2.5, or 1000")
    if stop.last.type in ("KIND", "NUMBER", "_TO"):
        help = "give both ends, as in `integer 2..5` or `real -1.5..1.5`, or neither"
        return InduceError("a range is two numbers with `..` between them", place, help=help)
    if stop.last.type == "MEMBER" and stop.taken[-2].type == "COLON" and ".." in stop.found:
        help = f"write `integer {stop.found}` or `real {stop.found}`"
        return InduceError(
            f"`{stop.last}` is no kind of number", source.place(stop.last), help=help
        )
    return None


def _separator(source: Source, stop: Stop, place: Place) -> InduceError | None:
    last, found = stop.last, shortened(stop.found)
    if found == "," and last.type == "COMMA":
        help = "delete one comma" if stop.rule == "file" else "write `?` for an unknown value"
        return InduceError("a value is missing between these commas", place, help=help)
    if last.type == "MEMBER" and (
        found[:1] == "<" or (found == "," and "LESSTHAN" in stop.expected)
    ):
        help = "use `<` between all the values or none; quote a value that holds `<`"
        return InduceError("`,` and `<` cannot be mixed", place._replace(length=1), help=help)
    if last.type not in ("VALUE", "MEMBER", "NAME") or not re.match(r"[^,(){}:]", found):
        return None
    if "COLON" in stop.expected and ":" not in stop.rest:
        return None
    both = f"{shortened(last)} {found}"
    what = "a value" if "COMMA" in stop.expected else "a name"
    quote = "" if '"' in both else f'quote {what} that holds a space: `"{both}"`'
    if stop.rule == "query" and last in ("+", "-"):
        help = "delete it, or move the line to `examples`"
        return InduceError("a query has no label", source.place(last), help=help)
    if last.type == "MEMBER" and found == ">":
        return InduceError("an order is written with `<`, from the lowest value up", place)
    if "COMMA" not in stop.expected:
        return InduceError(f"`{found}` is one word too many", place, help=quote)
    if stop.in_block and (last.endswith(":") or stop.rest[len(found) :].startswith(":")):
        return InduceError(
            "each attribute needs a line of its own",
            source.place(last) if last.endswith(":") else place,
        )
    if last.endswith((";", "|", "，", "、")) or found in (";", "|"):
        return InduceError(
            "values are separated by `,`", source.place(last) if len(found) > 1 else place
        )
    help = "add the comma" + (f", or {quote}" if quote else "")
    return InduceError(f"expected `,` between `{shortened(last)}` and `{found}`", place, help=help)


def _block(stop: Stop) -> str:
    """Return the keyword of the block that the parser is in."""
    opening = next(i for i, token in enumerate(stop.taken) if token is stop.brackets[0])
    return stop.taken[opening - 1].lower()


def _sample(stop: Stop, place: Place) -> str:
    """Show how the thing that was being read is written."""
    if stop.rule == "language_option":
        return "write it like `conjunctive sets` or `dnf terms=2`"
    if stop.in_block and _block(stop) == "modes":
        return "a mode reads `wheels(+car, =count)`: `+` is input, `-` output, `=` a constant"
    if stop.in_block:
        return "an attribute reads `sky: sunny, rainy`"
    keyword = _STATEMENT.match(place.source.replace(":", " ")) if stop.rule == "file" else None
    return f"write it like `{SAMPLES[keyword[1].casefold()]}`" if keyword else ""
