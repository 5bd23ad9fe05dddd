"""`language custom`, against a brute force over stretches of the clock."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import induce
from brute import maximal, minimal

PATH = Path(__file__).parents[1] / "examples" / "night_outage.concept"
HOURS = 6
CLOCK = frozenset(range(HOURS))
STRETCHES = {frozenset((a + i) % HOURS for i in range(n)) for a in CLOCK for n in range(HOURS + 1)}
LANGUAGE = PATH.read_text().partition("examples {")[0]


def hours(hypothesis):
    if ends := [*map(int, re.findall(r"\d+", str(hypothesis)))]:
        return frozenset((ends[0] + i) % HOURS for i in range((ends[1] - ends[0]) % HOURS + 1))
    return CLOCK if str(hypothesis) == "always" else frozenset()


def completions(hour):
    return CLOCK if hour == "?" else {hour}


@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from([*CLOCK, "?"]), st.booleans()), max_size=5))
def test_candidate_elimination_agrees_with_brute_force(examples):
    text = LANGUAGE.replace("24", str(HOURS)).replace("23", str(HOURS - 1))
    rows = "".join(f"{'-+'[label]} {hour}\n" for hour, label in examples)
    space = induce.learn(induce.parse(f"{text}examples {{\n{rows}}}"))

    def fitting(some):
        return {
            h
            for h in STRETCHES
            if all(completions(x) & h if label else completions(x) - h for x, label in some)
        }

    members = fitting(examples)
    assert space.status == {0: "collapsed", 1: "converged"}.get(len(members), "open")
    if not members:
        assert not fitting([examples[number - 1] for number in space.conflict])
        return
    assert sorted(map(hours, space.S), key=sorted) == sorted(minimal(members), key=sorted)
    assert sorted(map(hours, space.G), key=sorted) == sorted(maximal(members), key=sorted)
    for hour in [*CLOCK, "?"]:
        positive = all(completions(hour) <= h for h in members)
        negative = not any(completions(hour) & h for h in members)
        verdict = "positive" if positive else "negative" if negative else "doubt"
        assert space.classify([hour]).verdict == verdict
    assert space.explain([0]).steps
    assert bool(space.questions()) == (len(members) > 1)


def test_the_commands_work_on_it(cli, tmp_path):
    (table := tmp_path / "hours.csv").write_text("hour\n0\n4\n12\n")
    assert "hours(7, 5)" in cli("learn", PATH, "--trace").out
    verdicts = [line.split(",")[1] for line in cli("classify", PATH, table).out.splitlines()]
    assert verdicts == ["verdict", "positive", "doubt", "negative"]
    assert "for: hours(21, 5)" in cli("explain", PATH, "4").out
    assert re.search(r"hour = (3|4|5|21|22)\b", cli("next", PATH).out)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("equal_hypotheses(H, H).", "", "needs the background to define `equal_hypotheses/2`"),
        ("initialize_s(never).", "initialize_s(_) :- fail.", "gives no hypothesis"),
        ("initialize_s(never).", "initialize_s(hours(_, 1)).", "with a variable in it"),
        ("X, hours(Hour, Hour)) :-", "X, hours(1, 1)) :-", "which misses the example `23`"),
        (
            "(Hour - 1) mod 24",
            "(Hour - 1) mod 0",
            "division by zero, in a rule for `beside/3`, on `6`",
        ),
        ("language custom", "language custom\ntolerate 1", "`language custom` cannot tolerate"),
        ("integer 0..23", "integer", "too many completions"),
    ],
)
def test_a_faulty_language_gets_a_message(old, new, message):
    with pytest.raises(induce.InduceError, match=re.escape(message)):
        induce.learn(induce.parse(PATH.read_text().replace(old, new))).classify({})
