import itertools
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import induce
from induce import limits
from induce.errors import InduceError, LimitError

LAMPS = Path(__file__).parents[1] / "examples" / "lamps.concept"


def abduce(abducibles, rules, goal):
    text = f"concept c\nabducibles {abducibles}\nbackground {{\n{rules}\n}}\n"
    return induce.abduce(induce.parse(text), goal)


# Predicates in strata: a body may deny only what lies below its head's stratum.
ASSUMABLE = ["a", "b(1)", "b(2)", "c"]
STRATA = [["p", "q"], ["r", "s"], ["impossible"]]


@st.composite
def programs(draw):
    rules, below = [], list(ASSUMABLE)
    for stratum in STRATA:
        literals = st.tuples(st.just(True), st.sampled_from(below + stratum)) | st.tuples(
            st.booleans(), st.sampled_from(below)
        )
        rule = st.tuples(st.sampled_from(stratum), st.lists(literals, min_size=1, max_size=3))
        rules.append(draw(st.lists(rule, min_size=len(stratum) * 2 - 2, max_size=len(stratum) * 2)))
        below = below + stratum
    return rules


def model(program, assumed):
    true = set(assumed)
    for rules in program:
        for _ in rules:
            true |= {h for h, body in rules if all((x in true) == sign for sign, x in body)}
    return true


@settings(max_examples=120)
@given(programs(), st.sampled_from(["p", "r"]), st.sampled_from(["\\+ {}", "({} -> fail ; true)"]))
def test_the_explanations_are_those_of_brute_force(program, goal, denial):
    text = ":- dynamic p/0, q/0, r/0, s/0.\n" + "\n".join(
        f"{head} :- {', '.join(x if sign else denial.format(x) for sign, x in body)}."
        for head, body in itertools.chain(*program)
    )
    minimal = []
    for size in range(len(ASSUMABLE) + 1):
        for assumed in itertools.combinations(ASSUMABLE, size):
            true = model(program, assumed)
            smaller = any(set(known) <= set(assumed) for known in minimal)
            if goal in true and "impossible" not in true and not smaller:
                minimal.append(list(assumed))
    assert abduce("a/0, b/1, c/0", text, goal).explanations == minimal


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("g :- b(X), n(X). n(1). n(2).", [["b(1)"], ["b(2)"]]),
        ("g :- b(_), b(_).", [["b(_)"]]),
        ("g :- b(_). g :- b(1), a.", [["b(_)"]]),
        ("g :- b(X), c(X, _).", [["b(A)", "c(A, _)"]]),
        ("b(1). g :- b(1), a.", [["a"]]),
        ("g :- b(1), !, a. g :- b(2).", [["b(2)"], ["a", "b(1)"]]),
        ("g :- forall(member(X, [1, 2]), b(X)).", [["b(1)", "b(2)"]]),
        ("g :- b(1), b(2). g :- a. impossible :- b(X), b(Y), X \\= Y.", [["a"]]),
        ("g :- a. impossible :- a, \\+ b(1).", [["a", "b(1)"]]),
        ("g :- \\+ a, a.", []),
        ("g :- b(X), ( var(X) -> X = 1 ; fail ).", []),
    ],
)
def test_variables_cuts_and_constraints(rules, expected):
    assert abduce("a/0, b/1, c/2", rules, "g").explanations == expected


def test_many_independent_causes_are_not_multiplied():
    rules = "g :- between(1, 60, N), b(N), c(N, 1), c(N, 2), \\+ a."
    assert len(abduce("a/0, b/1, c/2", rules, "g").explanations) == 60


def test_an_assumption_that_cannot_be_made_is_reported():
    found = abduce("b/1", "g :- findall(X, b(X), [_, _]).", "g")
    assert (found.unexplored, found.as_dict()["complete"]) == (["b(_)"], False)


@pytest.mark.parametrize(
    ("rules", "goal", "message"),
    [
        ("g :- a.", "write(x)", "not allowed"),
        ("g :- a.", "g. g", "nothing after the full stop"),
        ("g :- a.", "", "not valid Prolog"),
        ("a :- g. g.", "g", "cannot have rules"),
        ("g :- a, 1 / 0 > 0.", "g", "division by zero, in a rule for `g/0`"),
    ],
)
def test_mistakes(rules, goal, message):
    with pytest.raises(InduceError, match=message):
        abduce("a/0", rules, goal)


def test_single_faults_take_work_in_proportion_to_their_number(monkeypatch):
    monkeypatch.setattr(limits, "ABDUCTION_INFERENCES", 500 * 500)
    assert len(abduce("b/1", "g :- between(1, 500, N), b(N).", "g").explanations) == 500


@pytest.mark.parametrize("limit", ["ABDUCTION_SETS", "ABDUCTION_INFERENCES"])
def test_too_much_work_meets_a_limit(limit, monkeypatch):
    monkeypatch.setattr(limits, limit, 10)
    with pytest.raises(LimitError):
        abduce("b/1", "g :- between(1, 20, N), b(N).", "g")


def test_the_command(cli):
    assert cli("abduce", LAMPS, "dark(study)").out.splitlines() == [
        "dark(study): 2 minimal explanations",
        "  blown(upstairs)",
        "  dead_bulb(study)",
    ]
    found = json.loads(cli("abduce", LAMPS, "dark(hall), \\+ dark(kitchen)", "--json").out)
    assert found["explanations"] == [["dead_bulb(hall)"]]
