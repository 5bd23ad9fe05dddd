"""The background's conditions as columns."""

import itertools
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import induce
from induce.errors import InduceError
from induce.logic.conditions import derivation, derive, possible
from induce.logic.decide import Reading
from induce.model.instances import encode


def problem(rules, examples="+ petrol, 2, 10, 0, linux"):
    return induce.parse(
        f"""concept c
attributes {{
  fuel: petrol, diesel, electric
  doors: integer 2..5
  price: real
  flag: 0, 1
  os: linux, mac, ...
}}
conditions c
background {{
{rules}
}}
examples {{
{examples}
}}
"""
    )


def truths(found, *instances):
    return derive(found, encode(found, instances)).columns[-1].tolist()


def test_conditions_are_columns_of_the_examples():
    examples = "+ petrol, 2, 10, 0, mac\n- diesel, 2, 30.5, 0, mac\n- diesel, 2, ?, 0, mac"
    found = problem("c(X) :- value(X, price, P), P < 20.", examples)
    assert found.attributes[-1].kind == "condition"
    assert found.examples.columns[-1].tolist() == [1, 0, -1]


def test_a_whole_real_matches_an_integer():
    rules = "c(X) :- value(X, price, 10.0), value(X, price, P), P == 10."
    assert truths(problem(rules), {"price": 10}) == [1]


def test_a_gap_that_is_never_read_does_not_count():
    rules = "c(X) :- value(X, fuel, diesel). c(X) :- value(X, price, P), P < 5."
    assert truths(problem(rules), {"fuel": "diesel"}, {"fuel": "petrol"}) == [1, -1]


RULES = {
    "c(X) :- value(X, doors, D), D > 1.": lambda fuel, doors: True,
    "c(X) :- \\+ value(X, fuel, diesel), big(X). big(Y) :- value(Y, doors, D), D > 3.": (
        lambda fuel, doors: fuel != "diesel" and doors > 3
    ),
    "c(X) :- value(X, fuel, petrol) ; value(X, fuel, F), F \\= petrol, value(X, doors, 2).": (
        lambda fuel, doors: fuel == "petrol" or doors == 2
    ),
    "c(X) :- member(fuel=F, X), F \\= electric.": lambda fuel, doors: fuel != "electric",
    "c(X) :- value(X, _, diesel).": lambda fuel, doors: fuel == "diesel",
}
FUELS, DOORS = ["petrol", "diesel", "electric"], [2, 3, 4, 5]


def expected(rule, fuel, doors):
    completions = itertools.product([fuel] if fuel else FUELS, [doors] if doors else DOORS)
    found = {RULES[rule](*completion) for completion in completions}
    return int(found.pop()) if len(found) == 1 else -1


@settings(max_examples=30)
@given(
    st.sampled_from(list(RULES)),
    st.lists(st.tuples(st.sampled_from([None, *FUELS]), st.sampled_from([None, *DOORS]))),
)
def test_a_truth_is_what_every_completion_gives(rule, rows):
    instances = [[fuel, doors, 1, 0, "mac"] for fuel, doors in rows]
    assert truths(problem(rule), *instances) == [expected(rule, *row) for row in rows]


@pytest.mark.parametrize("rule", RULES)
def test_an_export_fills_gaps_alike(rule, tmp_path):
    (path := tmp_path / "b.pl").write_text(induce.export_text(problem(rule), "prolog"), "utf-8")
    goal = (
        "forall((member(F, [[], [fuel=petrol], [fuel=diesel]]), member(D, [[], [doors=2]])),"
        "(append([F, D, [price=1, flag='0', os=mac]], X),"
        "induce_c:condition_truth(X, c, T), writeln(T)))"
    )
    done = subprocess.run(["swipl", "-g", goal, "-t", "halt", path], capture_output=True, text=True)
    rows = itertools.product([None, "petrol", "diesel"], [None, 2])
    words = [("false", "true", "unknown")[expected(rule, *row)] for row in rows]
    assert (done.stdout.split(), done.stderr) == (words, "")


@pytest.mark.parametrize(
    ("rule", "unseen", "unknown"),
    [
        ("c(X) :- value(X, os, linux).", 0, -1),
        ("c(X) :- value(X, os, O), member(O, [linux, mac]).", 0, -1),
        ("c(X) :- value(X, os, O), unix(O). unix(bsd).", -1, -1),
        ("c(X) :- value(X, os, O), sub_atom(O, 0, 1, _, w).", -1, -1),
        ("c(X) :- value(X, os, _).", 1, 1),
    ],
)
def test_an_unseen_value_may_be_any_that_the_rule_tells_apart(rule, unseen, unknown):
    assert truths(problem(rule), {"os": "windows"}, {}) == [unseen, unknown]


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("c(X) :- value(X, feul, petrol).", "did you mean `fuel`?"),
        ("c(X) :- value(X, fuel, petrl).", "did you mean `petrol`?"),
        ("c(X) :- value(X, fuel, F), member(F, [diesel, petrl]).", "did you mean `petrol`?"),
        ("c(X) :- value(X, os, linx).", "did you mean `linux`?"),
        ("c(X) :- value(X, flag, 1).", "write `'1'`"),
        ("c(X) :- value(X, flag, F), F == 1.", "write `'1'`"),
        ("c(X) :- value(X, flag, F), on(F). on(1).", "write `'1'`"),
        ("c(X) :- value(X, flag, F), F > 0.", "a nominal value is an atom"),
        ("c(X) :- value(X, doors, two).", "expected a number"),
        ("c(X) :- A = colour, value(X, A, _).", "`colour` is not an attribute"),
        ("c(X) :- value(X, doors, D), 1 / (D - 2) > 0.", "in a rule for `c/1`, on example 1"),
        ("d(_).", "does not define `c/1`"),
        ("c(_). impossible(X) :- value(X, doors, 2).", "example 1 is impossible"),
    ],
)
def test_a_rule_that_cannot_be_meant_is_an_error(rule, message):
    with pytest.raises(InduceError) as caught:
        problem(rule)
    assert message in str(caught.value)


def test_one_variable_may_stand_for_the_values_of_two_attributes():
    rule = "c(X) :- ( value(X, fuel, V) ; value(X, os, V) ), V = linux."
    assert problem(rule).examples.columns[-1].tolist() == [1]


def test_an_error_names_the_first_example_that_it_happens_on():
    examples = "\n".join(f"+ petrol, {doors}, 1, 0, mac" for doors in (5, 5, 4, 3))
    with pytest.raises(InduceError, match="on example 3"):
        problem("c(X) :- value(X, doors, D), 1 / ((D - 3) * (D - 4)) > 0.", examples)


def test_only_the_attributes_that_a_rule_reads_tell_rows_apart():
    found = problem("c(X) :- d(1, X). d(_, Y) :- value(Y, doors, 2). e(X) :- value(X, os, mac).")
    assert [a.name for a in Reading(found, "c").attributes] == ["doors"]


def test_a_row_is_impossible_only_if_every_completion_is():
    found = problem("c(_). impossible(X) :- value(X, fuel, electric), value(X, doors, D), D > 2.")
    rows = encode(found, [{"fuel": "electric", "doors": 4}, {"fuel": "electric"}, {"doors": 2}])
    assert possible(found, rows).tolist() == [False, True, True]


def test_a_derivation_goes_down_to_the_values():
    found = problem("c(X) :- value(X, price, P), low(P). low(P) :- P < 20.")
    (step,) = derivation(found, "c", found.examples)
    assert list(step.lines()) == ["c(X)", "  value(X, price, 10)", "  low(10)", "    10<20"]
