"""Writing problems as `.concept` files, and adding examples to them."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import induce
from induce.errors import InduceError
from induce.export.concept import append_example, concept_text
from induce.model.instances import encode
from induce.model.kinds import KINDS, Nominal
from induce.model.languages import Conjunctive, Dnf
from induce.model.languages.objects import UnorderedObjects
from induce.model.problem import Problem, Snippet
from induce.model.rows import Rows
from induce.read.concept import load_concept, parse_concept
from test_concept_language import CLAUSES, rows

AWKWARD = ["?", "", " ", "...", "integer", "Real", "1..2", "-5", "a:b", "<", "a<b", "[a", "b]", "A"]
words = st.sampled_from(AWKWARD) | st.text("a,#\"'“”(){}\\\n\r\0\x85\u2028é晴+ ", max_size=3)


def distinct(least, most):
    return st.lists(words, min_size=least, max_size=most, unique=True).map(tuple)


@st.composite
def attribute_and_cells(draw, name):
    kind = draw(st.sampled_from(["nominal", "taxonomy", "ordered", "integer", "real"]))
    if kind in ("integer", "real"):
        real = st.floats(allow_nan=False, allow_infinity=False)
        numbers = real if kind == "real" else st.integers(1 - 2**53, 2**53 - 1).map(float)
        low, *inner, high = sorted(draw(st.sets(numbers, min_size=2, max_size=4)))
        ends = {"low": low, "high": high} if draw(st.booleans()) else {}
        return KINDS[kind](name, **ends), [low, *inner, high, np.nan]
    if kind == "taxonomy":
        outer, same, inner, *values = draw(distinct(6, 7))
        groups = ((outer, (*values[:2],)), (same, (*values[:2],)), (inner, (values[1],)))
        attribute = Nominal(name, tuple(values), groups, draw(st.booleans()))
    else:
        is_open = kind == "nominal" and draw(st.booleans())
        values = draw(distinct(1 + (kind == "ordered") - is_open, 4))
        attribute = KINDS[kind](name, values, open=is_open)
    return attribute, range(-1, len(values))


@st.composite
def problems(draw):
    pairs = [draw(attribute_and_cells(name)) for name in draw(distinct(1, 3))]
    attributes, choices = zip(*pairs, strict=True)
    languages = [Conjunctive(max=1), Dnf(True, terms=2), UnorderedObjects(count=2)]
    language = draw(st.sampled_from(languages))
    cells = st.lists(st.tuples(*map(st.sampled_from, choices * language.count)), max_size=3)
    examples, queries = (Rows.of(attributes * language.count, draw(cells)) for _ in range(2))
    labels = np.array([draw(st.integers(0, 1)) for _ in range(len(examples))], np.int8)
    problem = Problem(draw(words), attributes, examples, labels, language=language, queries=queries)
    if draw(st.booleans()):
        classes = draw(distinct(2, 3))
        own = dict.fromkeys(classes[: draw(st.integers(0, 3))], language)
        return replace(problem, classes=classes, multiclass=True, class_languages=own, tolerate=1)
    return problem


def content(problem):
    fields = "name attributes classes multiclass language class_languages tolerate abducibles"
    snippets = [getattr(problem, name, ()) for name in ("background", "atoms", "query_atoms")]
    return (
        [getattr(problem, name) for name in fields.split()],
        problem.labels.tolist(),
        [np.nan_to_num(c, nan=0.125).tolist() for c in problem.examples.columns],
        [np.nan_to_num(c, nan=0.125).tolist() for c in problem.queries.columns],
        [[snippet.text.strip() for snippet in some] for some in snippets],
        hasattr(problem, "bias") and [mode[:2] for mode in problem.bias.modes],
        list(problem.condition_places),
        problem.query_spellings,
    )


@settings(max_examples=200)
@given(problems())
def test_any_problem_comes_back_as_it_was_written(problem):
    assert content(parse_concept(concept_text(problem))) == content(problem)


def test_the_worked_cases_come_back_as_they_were_written():
    texts = [path.read_text() for path in Path(__file__).parent.glob("cases/*.concept")]
    more = (
        "concept c\nattributes { a: x, ... }\nconditions p, q\nbackground { p(_). }\nqueries { y }"
    )
    for problem in map(parse_concept, [*texts, CLAUSES, more]):
        assert content(parse_concept(concept_text(problem))) == content(problem)


def test_a_brace_in_the_background_does_not_end_it():
    problem = parse_concept(CLAUSES)
    snippet = Snippet("p --> { q\n}\n.\n/*\nexamples {\n*/", problem.background[0].place)
    (written,) = parse_concept(concept_text(replace(problem, background=(snippet,)))).background
    assert written.text == "p --> { q\n} %\n.\n/*\nexamples { %\n*/\n"


def test_a_table_is_drafted_with_its_columns_lined_up(tmp_path):
    table = "os,load,result\nlinux,1.50,fail\nwindows 11,?,pass\nmac,2,pass\nmac,3,fail\n"
    (tmp_path / "runs.csv").write_text(table)
    assert concept_text(induce.load(tmp_path / "runs.csv", positive="fail")) == (
        "concept runs\n\n"
        'attributes {\n  os: linux, mac, "windows 11", ...\n  load: real\n}\n\n'
        "language conjunctive\n\n"
        "# + is fail, - is pass\n"
        "examples {\n"
        "  + linux,        1.50\n"
        '  - "windows 11", ?\n'
        "  - mac,          2\n"
        "  + mac,          3\n"
        "}\n"
    )


HEAD = "concept c\nattributes { a: x, é }\n"


def appended(path, encoding=None):
    problem = load_concept(path, encoding=encoding)
    append_example(path, problem, encode(problem, [["é"]]), 1, encoding)
    return path.read_bytes()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("examples {\n\t- x  # }\n} # end\n", "examples {\n\t- x  # }\n\t+ é\n} # end\n"),
        ("examples {\n}\nqueries { x }", "examples {\n  + é\n}\nqueries { x }"),
        ("examples { - x }", "examples { - x \n  + é\n}"),
        ("# none", "# none\n\nexamples {\n  + é\n}\n"),
        ("classes p, q\n", "classes p, q\n\nexamples {\n  q: é\n}\n"),
    ],
)
@pytest.mark.parametrize(
    ("mark", "codec", "option", "end"),
    [
        ("", "utf-8", None, "\n"),
        ("\ufeff", "utf-8", None, "\r\n"),
        ("", "cp1252", "cp1252", "\r"),
        ("\ufeff", "utf-16-be", "utf-16", "\r\n"),
    ],
)
def test_appending_keeps_every_other_byte(tmp_path, before, after, mark, codec, option, end):
    def saved(text):
        return (mark + HEAD + text).replace("\n", end).encode(codec)

    (tmp_path / "c.concept").write_bytes(saved(before))
    assert appended(tmp_path / "c.concept", option) == saved(after)


def test_appending_beside_a_table(tmp_path):
    (tmp_path / "t.csv").write_text("a,ok\nx,no\nx,no\n")
    (tmp_path / "c.concept").write_text(HEAD + 'examples from "t.csv"\n', encoding="utf-8")
    appended(tmp_path / "c.concept")
    problem = load_concept(tmp_path / "c.concept")
    assert (rows(problem), problem.labels.tolist()) == (["x", "x", "é"], [0, 0, 1])


def test_the_unseen_value_is_never_saved(tmp_path):
    text = "concept c\nattributes { a: x, ... }"
    (tmp_path / "c.concept").write_text(text)
    with pytest.raises(InduceError, match="no name"):
        appended(tmp_path / "c.concept")
    assert (tmp_path / "c.concept").read_text() == text


def test_a_row_is_not_saved_under_options_that_change_its_meaning(tmp_path):
    (tmp_path / "t.csv").write_text("a,ok\nx,yes\nx,no\n")
    path = tmp_path / "c.concept"
    path.write_text(HEAD + 'examples from "t.csv"\n', encoding="utf-8")
    problem = load_concept(path, positive="no")
    with pytest.raises(InduceError, match="options change"):
        append_example(path, problem, encode(problem, [["x"]]), 1)
