"""Tables as other tools save them, tables of runs, and weights."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import induce
from induce import InduceError
from induce.model.outcomes import as_runs
from test_tables import load, values  # noqa: F401

FAULTS = Path(__file__).parent / "cases" / "faults"


@pytest.mark.parametrize(
    ("name", "rows", "attributes", "specific"),
    [
        ("three_header_rows.tab", 4, ["shade", "weight"], "shade = dark"),
        ("three_header_rows_numeric.tab", 30, ["length"], "5.5 <= length <= 9.7"),
        ("r_write_table.txt", 3, ["wind", "sky"], "wind = high"),
        ("keel.dat", 3, ["wind", "sky"], "wind = high"),
        ("spaces.arff", 2, ["a", "n"], "a = x and n = 1"),
        ("value_named_total.arff", 4, ["kind", "n"], "kind = total and n = 9"),
        ("row_like_header.arff", 4, ["on"], "anything"),
        ("label_first.csv", 4, ["wind", "sky"], "wind = high"),
    ],
)
def test_a_table_of_another_tool(name, rows, attributes, specific):
    problem = induce.load(FAULTS / name)
    assert (len(problem.labels), list(problem.positions)) == (rows, attributes)
    assert str(induce.learn(problem, "find-s").hypothesis) == specific


def test_single_quotes(load):  # noqa: F811
    problem = induce.load(FAULTS / "single_quotes.csv")
    assert (problem.classes, values(problem)["change"]) == (("-1", "1"), [-2, -1, 4, 7, 3])
    assert values(load("city,ok\n'Rome, GA',yes\n'Oslo',no\n"))["city"] == ["Rome, GA", "Oslo"]
    assert values(load("city,ok\n's-Gravenhage,yes\n'Oslo',no\n"))["city"][0] == "'s-Gravenhage"


def test_the_roles_that_orange_and_keel_declare(load):  # noqa: F811
    head = "ok\tname\tn\tw\tdeck\nd\ts\td\tc\ta b\nclass\tmeta\t\tweight\n"
    problem = load(head + "yes\tAda\t1\t2\ta\nno\tBo\t3\t0.5\tb\n", "t.tab")
    assert values(problem) == {"n": ["1", "3"], "deck": ["a", "b"]}
    assert (problem.labels.tolist(), problem.weights.tolist()) == ([1, 0], [2, 0.5])
    head = "@relation r\n@attribute ok{no,yes}\n@attribute n integer[1,9]\n@outputs ok\n@data\n"
    assert values(load(head + "yes, 4\nno, <null>\n", "t.dat")) == {"n": [4, None]}


def test_stack_traces_do_not_choose_the_separator(load):  # noqa: F811
    trace = "\n".join(["Failed; nested exception is Missing; see above"] * 40)
    problem = load(f'db,log,Build\npg,"{trace}",KO\nmy,,OK\npg,"{trace}",KO\n', positive="KO")
    assert values(problem) == {"db": ["pg", "my", "pg"]}
    assert problem.messages.tolist() == [trace, "", trace]


def test_the_separator_can_be_given(cli, tmp_path):
    (tmp_path / "t.txt").write_text("os:tags:ok\nmac:a,b:yes\nbsd:a,b:no\n")
    assert "os = mac" in cli("learn", tmp_path / "t.txt", "--separator", ":").out
    assert "one character" in cli("learn", tmp_path / "t.txt", "--separator", "::").err


@pytest.mark.parametrize(
    ("header", "options", "label"),
    [
        ("a,b,c", {}, "c"),
        ("a,b,c", {"positive": "x"}, "a"),
        ("a,Target,c", {}, "Target"),
        ("class,b,c", {}, "class"),
        ("a,class,c", {}, "c"),
        ("label,b,c", {"positive": "q"}, "b"),
    ],
)
def test_which_column_is_the_label(load, header, options, label):  # noqa: F811
    problem = load(f"{header}\nx,p,yes\ny,q,no\n", header=True, **options)
    assert set(header.split(",")) - set(problem.positions) == {label}


def test_a_first_column_that_counts_is_a_setting_unless_it_is_named_otherwise():
    problem = induce.load(FAULTS / "threads_first.csv", positive="fail")
    assert values(problem)["threads"] == [*range(1, 9)]


def test_two_numbers_are_numbers():
    space = induce.learn(induce.load(FAULTS / "two_numbers.csv", positive="fail"))
    assert space.classify({"workers": 16, "db": "pg"}).verdict == "doubt"


def test_an_id_is_no_attribute_unless_the_user_says_so():
    frame = pd.read_csv(FAULTS / "ids_memorised.csv")
    labels = frame.pop("kind")
    for problem in induce.load(FAULTS / "ids_memorised.csv"), induce.from_data(frame, labels):
        assert list(problem.positions) == ["level"]
    assert "code" in induce.load(FAULTS / "ids_memorised.csv", nominal="code").positions


def test_runs_without_a_result_are_left_out_and_time_outs_are_failures_of_their_own():
    problem = induce.load(FAULTS / "cancelled.csv", positive="failure")
    assert (len(problem.labels), len(problem.queries), problem.labels.sum()) == (11, 0, 1)
    for runs in map(as_runs, (problem, induce.load(FAULTS / "cancelled.csv"))):
        assert runs.classes == ("success", "failure")
        assert runs.messages[runs.positive].tolist() == ["", "timed_out"]


@pytest.mark.parametrize(
    ("labels", "options", "classes", "expected"),
    [
        ("kept cancelled", {"positive": "kept"}, ("cancelled", "kept"), [1, 0]),
        ("ok cancelled ko", {"positive": "cancelled"}, ("not cancelled", "cancelled"), [0, 1, 0]),
        ("fail failed passed", {"positive": "fail"}, ("passed", "fail"), [1, 1, 0]),
        ("OK skipped OK", {}, ("OK", "KO"), [0, 0]),
        ("passed passed", {"positive": "failed"}, ("passed", "failed"), [0, 0]),
        ("green red amber", {"negative": "green"}, ("green", "not green"), [0, 1, 1]),
    ],
)
def test_outcomes(labels, options, classes, expected):
    problem = induce.from_data({"os": ["mac"] * len(labels.split())}, labels.split(), **options)
    assert (problem.classes, problem.labels.tolist()) == (classes, expected)


def test_what_a_run_measured_is_no_setting(load):  # noqa: F811
    assert "duration_s" not in induce.load(FAULTS / "durations.csv", positive="fail").positions
    kept = induce.load(FAULTS / "durations.csv", positive="fail", numeric="duration_s")
    assert ("duration_s" in kept.positions, kept.origin.records) == (True, ())
    text = "log_level,timeout_s,coverage,result,elapsed\ninfo,5,on,fail,3.5\nwarn,9,off,pass,7\n"
    assert list(load(text).positions) == ["log_level", "timeout_s", "coverage"]
    loans = load("duration,purpose,good\n6,car,yes\n48,radio,no\n")
    assert (list(loans.positions), loans.origin.records) == (["duration", "purpose"], ("duration",))


def test_weights(load):  # noqa: F811
    problem = load("os,ok,n\nmac,yes,3\nbsd,,\nbsd,no,0.5\n", weight="n")
    assert (list(problem.positions), problem.weights.tolist()) == (["os"], [3, 0.5])
    head = "@relation r\n@attribute a {x,y}\n@attribute ok {no,yes}\n@data\n"
    for rows in "x,yes,{2.5}\ny,no\n", "{1 yes}, {2.5}\n{0 y}\n":
        problem = load(head + rows, "t.arff")
        assert (values(problem), problem.weights.tolist()) == ({"a": ["x", "y"]}, [2.5, 1])
    for weight in "n", np.array([3, 2]):
        problem = induce.from_data({"os": ["mac", "bsd"], "n": [3, 2]}, [1, 0], weight=weight)
        assert problem.weights.tolist() == [3, 2]
    with pytest.raises(InduceError, match="missing or negative") as caught:
        load("os,n,ok\nmac,1,yes\nbsd,-1,no\n", weight="n")
    assert caught.value.place.line == 3


def test_a_log_is_no_setting_however_few_texts_it_has(load):  # noqa: F811
    problem = load('db,Log-Gen,Build\npg,"A.java\nB.java",KO\nmy,"B.java\nA.java",OK\n')
    assert list(problem.positions) == ["db"]


def test_a_long_column_of_distinct_words_is_an_id_and_one_of_distinct_dates_is_not():
    days = np.arange(6_000).astype("M8[D]").astype(str)
    data = {"host": [f"h{i:x}" for i in range(6_000)], "day": days}
    assert list(induce.from_data(data, [0] * 6_000).positions) == ["day"]
