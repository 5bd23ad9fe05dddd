"""Mistakes in a `.concept` file: one message each, with its place, and never a crash."""

import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from induce import limits
from induce.errors import InduceError, LimitError, SeveralErrors
from induce.read.concept import parse_concept, parse_instance, with_language
from induce.read.dsl.rows import UnreadRows
from test_concept_language import CAR, CLAUSES, problem_of

WEATHER = """\
concept weather
attributes {
  sky: sunny, rainy
  x: real 0..10
}
language conjunctive
examples {
  + sunny, 1
  - rainy, 2
}
queries {
  sunny, 3
}
"""
LANGUAGE = "language conjunctive"


def failure(text):
    with pytest.raises(InduceError) as caught:
        parse_concept(text)
    return caught.value


def test_the_whole_message():
    assert str(failure(WEATHER.replace("+ sunny", "+ suny"))) == (
        "error: `suny` is not a value of attribute `sky`\n"
        " --> <text>:8:5\n"
        "  |\n"
        "8 |   + suny, 1\n"
        "  |     ^^^^ expected `sunny` or `rainy`\n"
        "  = help: did you mean `sunny`?"
    )


@pytest.mark.parametrize(
    ("old", "new", "place", "words"),
    [
        (WEATHER, "", "1:1", "starts with `concept`"),
        ("concept weather", "conceptweather", "1:1", "starts with `concept`"),
        ("concept weather", "concept", "1:8", "needs a name"),
        ("concept weather", "concept my weather", "1:12", '`"my weather"`'),
        ("10\n}", "10", "2:12", "add `}` before line 5"),
        ("2\n}", "2", "7:10", "never closed"),
        (WEATHER, "concept c\nattributes {\n a: b", "2:12", "never closed"),
        ("examples {", "examples", "7:9", "expected `{` after `examples`"),
        ("examples {", "exemples {", "7:1", "did you mean `examples`"),
        ("sunny, rainy", "sunny rainy", "3:14", "expected `,` between"),
        ("sunny, rainy", "sunny; rainy", "3:8", "separated by `,`"),
        ("sunny, rainy", "[sunny, rainy]", "3:8", "no brackets"),
        ("sunny, rainy", "sunny > rainy", "3:14", "written with `<`"),
        ("sunny, rainy", "sunny < rainy, wet", "3:21", "cannot be mixed"),
        ("sunny, rainy", "all(sunny, rainy", "3:11", "`(` is never closed"),
        ("sunny, rainy", "sunny(sunny, rainy)", "3:14", "declared twice"),
        ("sunny, rainy", "sunny, ..., rainy", "3:15", "can only end"),
        ("sunny, rainy", "sunny, rainy, ?", "3:22", "unknown value"),
        ("sunny, rainy", "'very sunny'", "3:8", "double quotes"),
        ("sunny, rainy", '"sunny, rainy', "3:8", "quote is never closed"),
        ("sunny, rainy", '"C:\\win"', "3:8", "backslash"),
        ("sunny, rainy", "sunny(a), rainy, ...", "8:5", "is a group"),
        ("rainy\n  x", "rainy, x", "3:22", "a line of its own"),
        ("sky:", "sky =", "3:7", "expected `:`"),
        ("x:", "sky:", "4:3", "first declared on line 3"),
        ("0..10", "0...10", "4:12", "two numbers with `..`"),
        ("0..10", "0,5..10", "4:12", "cannot hold a comma"),
        ("0..10", "10..0", "4:11", "is empty"),
        ("real 0..10", "integer 0.5..10", "4:14", "not a whole number"),
        ("real 0..10", "0..10", "4:6", "`integer 0..10`"),
        ("real 0..10", "int 0..10", "4:6", "`integer 0..10`"),
        ("real 0..10", "float", "8:12", "`x: real`"),
        ("  x: real 0..10\n", "", "7:12", "expected 1 value, found 2"),
        ("+ sunny, 1", "+ sunny 1", "8:11", "expected `,` between"),
        ("+ sunny, 1", "sunny, 1", "8:3", "no label"),
        ("+ sunny, 1", "-5, 1", "8:3", "put a space after it"),
        ("+ sunny, 1", "yes: sunny, 1", "8:3", "`classes"),
        ("+ sunny, 1", "+ sunny", "8:5", "no value follows for `x`"),
        ("+ sunny, 1", "+", "8:3", "no values"),
        ("+ sunny, 1", "+ sunny, 1,5", "8:14", "cannot hold a comma"),
        ("+ sunny, 1", "+ sunny,, 1", "8:11", "write `?`"),
        ("+ sunny, 1", "+ sunny, 11", "8:12", "expected 0..10"),
        ("+ sunny, 1", "+ sunny, 1_0", "8:12", "expected a number"),
        ("+ sunny, 1", "+ sunny, -?", "8:12", "expected a number"),
        ("+ sunny, 1", '+ "?", 1', "8:5", "without quotes"),
        ("+ sunny, 1", "+ (sunny, 1)", "8:6", "only for objects"),
        ("+ sunny, 1", "+ sunny, 1 // hot", "8:14", "starts with `#`"),
        ("+ sunny", "+ sun\u200bny", "8:8", "zero width space"),
        ("sunny, 3", "+ sunny, 3", "12:3", "a query has no label"),
        (LANGUAGE, "}", "6:1", "closes nothing"),
        (LANGUAGE, "language conjuctive", "6:10", "did you mean `conjunctive`"),
        (LANGUAGE, "language dnf", "6:10", "needs `terms`"),
        (LANGUAGE, "language dnf terms=0", "6:20", "at least 1"),
        (LANGUAGE, "language unbiased max=2", "6:19", "goes with"),
        (LANGUAGE, "language custom", "6:10", "needs a background"),
        (LANGUAGE, "language unbiased for a", "6:23", "several classes"),
        (LANGUAGE, "language objects count=2", "8:5", "2 objects in parentheses"),
        (LANGUAGE, "tolerate 1\ntolerate 2", "7:0", "first given on line 6"),
        (LANGUAGE, "language unbiased\nlanguage unbiased", "7:0", "given twice"),
        (LANGUAGE, "tolerate -1", "6:10", "whole number"),
        (LANGUAGE, "classes a, b", "8:3", "no class"),
        (LANGUAGE, "modes { a(+b) }", "6:0", "`language clauses`"),
        (LANGUAGE, "conditions big", "6:0", "need a background"),
        (LANGUAGE, "conditions sky\nbackground { a. }", "6:12", "both a condition and"),
        (LANGUAGE, "language unbiased\nconditions a\nbackground { a. }", "6:10", "cannot use"),
        (LANGUAGE, "background {\n a.", "6:12", "before `examples`"),
    ],
)
def test_one_mistake_gives_one_message(old, new, place, words):
    error = failure(WEATHER.replace(old, new, 1))
    assert not isinstance(error, SeveralErrors)
    assert f"{error.place.line}:{error.place.column}" == place
    assert words in str(error)


def test_several_mistakes_come_together_in_order():
    rows = (
        WEATHER.replace("1\n", "x\n").replace("- rainy,", "- rainy").replace("sunny, 3", "wet, 3")
    )
    assert [error.place.line for error in failure(rows).errors] == [8, 9, 12]
    syntax = WEATHER.replace("sky:", "sky").replace("0..10", "0-10").replace("conjunctive", "= 2")
    assert [error.place.line for error in failure(syntax).errors] == [3, 4, 6]


def test_reading_stops_after_many_mistakes():
    text = WEATHER.replace("+ sunny, 1", "".join(f"+ v{i}, 1\n" for i in range(500)))
    assert len(failure(text).errors) == limits.REPORTED_ERRORS


def test_an_integer_attribute_takes_no_fraction():
    with pytest.raises(InduceError, match="expected a whole number"):
        problem_of("n: integer", "examples {\n+ 1\n+ 2.5\n+ 3\n}")


@pytest.mark.parametrize(
    ("attributes", "rest"),
    [
        ("a: " + "g(" * 100_000, ""),
        ("a: " + "v," * (limits.VALUES + 1), ""),
        ("a: " + " < ".join(map(str, range(limits.ORDERED_VALUES + 1))), ""),
        ("\n".join(f"a{i}: x" for i in range(limits.ATTRIBUTES + 1)), ""),
        ("a: integer 0..1e30", ""),
        ("a: x", f"language dnf terms={limits.TERMS + 1}"),
        ("a: x", f"language objects count={limits.OBJECTS + 1}"),
        ("a: x", "tolerate " + "9" * 5000),
        ("a: x", "\n" * limits.CONCEPT_LINES),
    ],
    ids=range(9),
)
def test_input_past_a_limit_is_refused(attributes, rest):
    with pytest.raises(LimitError):
        problem_of(attributes, rest)


def test_the_deepest_taxonomy_is_read():
    depth = limits.NESTING
    problem = problem_of("a: " + "".join(f"g{i}(" for i in range(depth)) + "x" + ")" * depth)
    assert len(problem.attributes[0].groups) == depth


SIGNS = [*"{}(),:<=?#\"'\\+-./ \n\r\t\0“”−\ud800ſ", "...", "..", "1", "1e999", "x", "real", "for"]
STATEMENTS = ["classes a, b\n", "language objects count=2\n", "background {", "queries {", "modes"]
pieces = st.lists(st.sampled_from(SIGNS + STATEMENTS) | st.text(max_size=2), max_size=4).map(
    "".join
)


@st.composite
def damaged(draw, texts):
    text = draw(st.sampled_from(texts))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.sampled_from(range(len(text) + 1)))
        text = text[:start] + draw(pieces) + text[start + draw(st.sampled_from([0, 1, 5, 999])) :]
    return text


@settings(max_examples=500)
@given(damaged([CAR, CLAUSES, WEATHER]))
def test_nothing_but_an_induce_error_comes_out_of_a_file(text):
    try:
        parse_concept(text)
    except InduceError as error:
        assert error.place is not None
        assert not re.search(
            r"\b(_NL|VALUE|MEMBER|[LR]PAR|COMMA)\b|cannot read `[^`]*`\n", str(error)
        )


@settings(max_examples=150)
@given(damaged(["dnf terms=2 sets for a", "petrol, van, ?, 2, 1", "fuel=petrol, doors=2"]))
def test_nothing_but_an_induce_error_comes_out_of_an_argument(text):
    for read in (with_language, parse_instance):
        with suppress(InduceError):
            assert read(parse_concept(CAR), text)


ROWS = {
    "": '+ "a, b", 1  # c',
    "classes p, q": "p: a, -1",
    "tolerate 1": "+ a, 1,",
    "language objects count=2": '- (a, 1) ("(", ?)',
}


@settings(max_examples=300)
@given(
    st.sampled_from(list(ROWS)).flatmap(lambda key: st.tuples(st.just(key), damaged([ROWS[key]])))
)
def test_cutting_rows_in_bulk_agrees_with_the_grammar(case):
    def read():
        with suppress(InduceError):
            problem = problem_of(
                "a: ...\nn: real", f"{case[0]}\nexamples {{\n{ROWS[case[0]]}\n{case[1]}\n}}"
            )
            return repr((problem.attributes, problem.examples, problem.labels))

    in_bulk = read()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(UnreadRows, "_learn", lambda *_: None)
        patch.setattr("induce.read.dsl.examples.plain_numbers", lambda *_: None)
        assert read() == in_bulk
