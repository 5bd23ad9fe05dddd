"""Writes a problem as a `.concept` file, and adds examples to such a file."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from induce import files
from induce.errors import InduceError, printable, width
from induce.model.attributes import Attribute, Column
from induce.model.kinds import KINDS
from induce.model.problem import Problem
from induce.model.relational import Bias, Mode, RelationalProblem
from induce.model.rows import Rows
from induce.read.concept import load_concept
from induce.read.dsl import paths
from induce.read.dsl.domains import OPEN_MARKS, RANGE
from induce.read.dsl.modes import COUNTS
from induce.read.dsl.source import QUOTES, Source
from induce.read.dsl.syntax import is_a, parse_file

_WIDEST_COLUMN = 24  # longer values stick out, and do not widen every row
_BLOCK_EDGE = re.compile(r"^[^\S\n]*\}(?=[^\S\n]*(#|$))|^\w+ *\{(?= *$)", re.MULTILINE)


def concept_text(problem: Problem) -> str:
    """Return a file that reads as the same problem, with its examples and background inline."""
    modes = problem.bias.modes if isinstance(problem, RelationalProblem) else ()
    parts = (
        [f"concept {_word(problem.name)}"],
        _block("attributes", [f"{_word(a.name, 'NAME')}: {_domain(a)}" for a in problem.given]),
        [*_bias(problem)],
        _block("modes", [_mode(mode) for mode in modes]),
        *(_background(snippet.text) for snippet in problem.background),
        _listed("conditions", [_word(name, "WORD") for name in problem.condition_places]),
        _listed("abducibles", [f"{_word(name, 'WORD')}/{n}" for name, n in problem.abducibles]),
        [*_legend(problem), *_block("examples", _examples(problem))],
        _block("queries", _queries(problem)),
    )
    return "\n\n".join("\n".join(lines) for lines in parts if lines) + "\n"


def append_example(
    path: str | os.PathLike[str],
    problem: Problem,
    row: Rows,
    label: int,
    encoding: str | None = None,
) -> None:
    """Add one example at the end of a file's examples, and keep every other byte."""
    path = os.fspath(path)
    if any(
        a.open and c[0] == len(a.values) for a, c in zip(problem.layout, row.columns, strict=False)
    ):
        raise InduceError("an example cannot be saved with a value that has no name")
    if problem.origin.examples_path != problem.origin.path:
        _check_same_reading(path, problem, encoding)
    (values,) = _rows(problem, row, {})
    with files.locked(path, "r+b") as stream:
        content = stream.read()
        paths.decoded(path, content, encoding)  # explains a wrong encoding
        codec = files.exact_codec(content, encoding)
        text = content.decode(codec)
        at, added = _insertion(path, text, f"{_label(problem, label)} {values}")
        try:
            files.insert(stream, len(text[:at].encode(codec)), added.encode(codec))
        except UnicodeError:
            raise InduceError(f"`{values}` cannot be written in {encoding}") from None


def _check_same_reading(path: str, problem: Problem, encoding: str | None) -> None:
    """Refuse a row that would mean something else without the options its table was read with."""
    try:
        plain = load_concept(path, encoding=encoding)
    except InduceError:
        return  # the file is only ever read with options
    if (plain.classes, [*plain.positions]) != (problem.classes, [a.name for a in problem.given]):
        raise InduceError(
            f"cannot add an example to `{path}`: the options change its columns or labels",
            help="say `label` and `positive` in the file, and leave out the table options",
        )


def _insertion(path: str, text: str, example: str) -> tuple[int, str]:
    """Return where in a file's text a new example goes, and what to put there."""
    blocks = [
        s.children[0] for s in parse_file(Source(path, text)).children if s.data == "examples"
    ]
    pieces = re.split(r"(\r\n|\r|\n)", text)  # each line, then its end
    end = pieces[1] if len(pieces) > 1 else "\n"
    if not blocks:
        block = end.join(["", *_block("examples", [example]), ""])
        return len(text), end * bool(pieces[-1]) + block
    at, column = 2 * (blocks[-1].end_line - 1), blocks[-1].end_column - 2
    start = sum(map(len, pieces[:at]))
    if pieces[at][:column].strip():
        return start + column, f"{end}  {example}{end}"
    above = pieces[at - 2]
    indent = above.removesuffix(above.lstrip()) if "{" not in above and above.strip() else "  "
    return start, f"{indent}{example}{end}"


def _word(text: str, terminal: str = "VALUE") -> str:
    """Quote a name or value unless it can stand bare wherever it may be needed."""
    syntax = text in ("?", *OPEN_MARKS) or text.startswith((*QUOTES, "[")) or RANGE.fullmatch(text)
    if not syntax and is_a(terminal, text) and is_a("MEMBER", text):
        return text
    quoted = json.dumps(text, ensure_ascii=False)
    return re.sub("[\x7f-\x9f\u2028\u2029]", lambda sign: f"\\u{ord(sign[0]):04x}", quoted)


def _block(keyword: str, lines: Sequence[str]) -> list[str]:
    return [f"{keyword} {{", *(f"  {line}" for line in lines), "}"] if lines else []


def _listed(keyword: str, words: Sequence[str]) -> list[str]:
    return [f"{keyword} {', '.join(words)}"] if words else []


def _domain(attribute: Attribute) -> str:
    text = attribute.declaration(_word)
    return f'"{text}"' if attribute.values and text.lower() in KINDS else text


def _bias(problem: Problem) -> Iterator[str]:
    if problem.multiclass:
        yield from _listed("classes", [_word(name) for name in problem.classes])
    yield f"language {problem.language}"
    for name, language in problem.class_languages.items():
        yield f"language {language} for {_word(name)}"
    if problem.tolerate != type(problem).tolerate:  # the default
        yield f"tolerate {problem.tolerate}"
    if isinstance(problem, RelationalProblem) and (settings := [*_settings(problem.bias)]):
        yield f"bias {' '.join(settings)}"


def _settings(bias: Bias) -> Iterator[str]:
    for name in (*COUNTS, "min_precision"):
        if (value := getattr(bias, name)) != getattr(Bias, name):
            yield f"{name}={np.format_float_positional(value, trim='-')}"
    types = {kind for mode in bias.modes for _, kind in mode.arguments}
    yield from (f"single={_word(kind)}" for kind in bias.single_types if kind in types)
    yield from ["invention"] * bias.invention


def _mode(mode: Mode) -> str:
    arguments = ", ".join(flow + _word(kind, "WORD") for flow, kind in mode.arguments)
    name = mode.name if is_a("RELATION", mode.name) else _word(mode.name, "WORD")
    recall = f" recall={mode.recall}" * bool(mode.recall)
    return "not " * mode.negated + name + f"({arguments})" * bool(arguments) + recall


def _background(text: str) -> list[str]:
    """Write Prolog as a block. A comment sign disarms each line that looks like a block's edge."""
    text = re.sub(r"\A\s*\n", "", text).rstrip()
    return ["background {", _BLOCK_EDGE.sub(r"\g<0> %", text), "}"]


def _legend(problem: Problem) -> list[str]:
    """Say what the signs stand for, if a table had its own words for them."""
    if problem.multiclass or problem.classes == Problem.classes:
        return []
    negative, positive = map(printable, problem.classes)
    return [f"# + is {positive}, - is {negative}"]


def _label(problem: Problem, label: int) -> str:
    return f"{_word(problem.classes[label], 'NAME')}:" if problem.multiclass else "-+"[label]


def _examples(problem: Problem) -> list[str]:
    names = _padded([_label(problem, label) for label in range(len(problem.classes))])
    if isinstance(problem, RelationalProblem):
        rows = [atom.text for atom in problem.atoms]
    else:
        rows = _rows(problem, problem.examples, {})
    return [
        f"{names[label]} {row}" for label, row in zip(problem.labels.tolist(), rows, strict=True)
    ]


def _queries(problem: Problem) -> list[str]:
    if isinstance(problem, RelationalProblem):
        return [atom.text for atom in problem.query_atoms]
    return _rows(problem, problem.queries, problem.query_spellings)


def _rows(problem: Problem, rows: Rows, typed: Mapping[tuple[int, int], str]) -> list[str]:
    """Write rows with their columns lined up."""
    layout, count = problem.given * problem.language.count, len(problem.given)
    columns = [_words(a, column) for a, column in zip(layout, rows.columns, strict=False)]
    for (row, column), text in typed.items():
        columns[column][row] = _word(text)
    opening, closing = ("(", ")") if problem.language.nested else ("", "")
    for i, words in enumerate(columns):
        before = opening if i % count == 0 else ""
        after = closing if (i + 1) % count == 0 else ","
        distinct = list(dict.fromkeys(words))
        cells = dict(zip(distinct, _padded([before + w + after for w in distinct]), strict=True))
        columns[i] = list(map(cells.__getitem__, words))
    return [" ".join(cells).rstrip(" ") for cells in zip(*columns, strict=True)]


def _words(attribute: Attribute, column: Column) -> list[str]:
    cells, kinds = np.unique(column, return_inverse=True)
    words = [_value(attribute, cell) for cell in cells.tolist()]
    return list(map(words.__getitem__, kinds.tolist()))


def _value(attribute: Attribute, cell: float) -> str:
    value = attribute.decode(cell)
    if value is None:
        return "?"
    return _word(attribute.argument(cell)) if isinstance(value, str) else attribute.literal(cell)


def _padded(words: Sequence[str]) -> list[str]:
    widths = list(map(width, words))
    widest = max((cells for cells in widths if cells <= _WIDEST_COLUMN), default=0)
    return [word + " " * (widest - cells) for word, cells in zip(words, widths, strict=True)]
