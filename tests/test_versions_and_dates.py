"""Versions and dates are ordered by what they mean, and print as they are spelled."""

import json
import pickle
import sqlite3
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from packaging.version import Version

import induce
from induce import InduceError
from induce.model.instances import widened
from test_tables import load, one_column, values  # noqa: F401

VERSIONS = Path(__file__).parent / "cases" / "faults" / "versions.csv"
BOOKINGS = """concept cheap
attributes {
  booked: date
  lib: version
}
examples {
  + 2026-05-02, 1.10.0
  + "2026-05-20 14:30", v2.1
  + 2026-05-11, 2.0.0rc1
  + 2026-05-31, 2.0
  - 2026-06-01, 2.0
  - 2026-07-15, 1.10.0
  - 2026-08-01, v2.1
  - 2026-05-11, 1.9.3
  - 2026-05-12, 1.2
  - 2026-05-13, 1.2
}
queries {
  2026-05-03, 1.11
}
"""
LEARNERS = [
    "version-space",
    "candidate-elimination",
    "find-s",
    "simplest",
    "best-fit",
    "rules",
    "rote",
]
UNSEEN = ("1.0", "1.9.9", "1.11", "3")
ASKED = [
    {"booked": booked, "lib": lib}
    for booked in ("2026-01-01", "2026-05-11", "2026-05-31 18:00", "2026-06-01", None)
    for lib in ("1.0", "1.2", "1.9.9", "1.10.0", "1.11", "2.0", "3", None)
]


def test_versions_need_no_option():
    space = induce.learn(induce.load(VERSIONS, positive="fail"))
    assert repr(space.G) == "[os = win and python >= 3.10]"
    assert space.as_dict()["S"] == [{"os": "win", "python": {"min": "3.10", "max": "3.11"}}]
    asked = ["3.7", "3.9.5", "3.10.0", "3.10.4", "3.12"]
    verdicts = [space.classify({"os": "win", "python": text}).verdict for text in asked]
    assert verdicts == ["negative", "doubt", "positive", "positive", "doubt"]
    assert space.classify({"os": "win", "python": "3.12"}).vote == 0.5


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("x", "3.9 3.10", "version"),
        ("x", "1.2.0rc1 v2.1 2 NA", "version"),
        ("Node Version", "18.2 20.1", "version"),
        ("x", "2.5 2.75 2.05", "real"),
        ("height", "1.6 1.75 1.8", "real"),
        ("version", "18 20", "integer"),
        ("x", "10.0.0.1 10.0.0.2", "nominal"),
        ("x", "V6 V8", "nominal"),
        ("python", "3.9 3.10 nightly", "nominal"),
        ("x", "2026-06-01 2026-06-01T10:00:00Z", "date"),
        ("x", "1.2.2026 3.4.2026", "date"),
        ("x", "0-10 10-30", "nominal"),
    ],
)
def test_a_column_gets_its_kind(name, cells, kind):
    assert (
        induce.from_data({name: cells.split()}, [0] * len(cells.split())).attributes[0].kind == kind
    )


@pytest.mark.parametrize(
    "cells",
    [
        "2026-02-01|2026-05-13 14:30",
        "2026/2/1|2026-05-13T16:30:00+02:00",
        "01/02/2026|13/05/2026 14:30",
        "2/1/26|5/13/26 2:30 PM",
        "01.02.2026|13.05.2026 14:30:00",
        "01-Feb-26|Wed, 13 May 2026 14:30:00 GMT",
        "February 1, 2026|May 13, 2026 2:30 pm",
    ],
)
def test_dates_as_spreadsheets_write_them(load, cells):  # noqa: F811
    problem = load(one_column(cells.split("|")), header=True)
    attribute, column = problem.attributes[0], problem.examples.columns[0].tolist()
    assert [*map(attribute.argument, column)] == ["2026-02-01", "2026-05-13 14:30:00"]
    assert values(pickle.loads(pickle.dumps(problem)))["x"] == cells.split("|")


def test_a_day_is_never_guessed_from_a_month(load):  # noqa: F811
    text = one_column(["01/01/2026", "01/02/2026"])
    with pytest.raises(InduceError, match="cannot tell the day from the month") as caught:
        load(text, header=True)
    assert caught.value.place.line == 3
    for dates, month in ("day-first", "02"), ("month-first", "01"):
        attribute = load(text, header=True, dates=dates).attributes[0]
        assert attribute.argument(attribute.encode("01/02/2027"))[5:7] == month
    for cells in ["13/01/2026", "01/13/2026", "02/03/2026"], ["2026-02-30", "2026-02-01"]:
        with pytest.raises(InduceError):
            load(one_column(cells), header=True)


def test_a_version_that_lost_its_zero_is_refused():
    frame = pd.read_csv(VERSIONS)
    with pytest.raises(InduceError, match=r"version 3\.1 or 3\.10"):
        induce.from_data(frame, frame.pop("result"))
    with pytest.raises(InduceError, match=r"version 3\.1 or 3\.10"):
        induce.learn(induce.load(VERSIONS)).classify({"python": 3.10})


def test_conditions_name_the_examples():
    problem = induce.parse(BOOKINGS)
    expected = "booked < 2026-06-01 and lib >= 1.10.0"
    assert repr(induce.learn(problem).G) == f"[{expected}]"
    rules = induce.learn(problem, "rules", penalty=0)
    assert "2026-06-01" in json.dumps(rules.as_dict()["rules"])
    assert induce.learn(problem).as_dict()["queries"][0]["instance"]["lib"] == "1.11"


def test_a_new_version_moves_the_others_along():
    problem = induce.parse(BOOKINGS)
    wider = widened(problem, {"lib": "1.10.5"})
    assert values(wider) == values(problem)
    assert (
        wider.attributes[1].decode(wider.queries.cells(0)[1])
        == "(after 1.10.5 and before 2.0.0rc1)"
    )


RELEASES = [f"1.{minor}.0" for minor in range(6, 14)]


@given(st.lists(st.tuples(st.sampled_from(RELEASES[1:-1]), st.booleans()), min_size=2, max_size=4))
@settings(max_examples=25)
def test_a_verdict_on_any_version_is_that_of_every_interval_that_fits(examples):
    texts, labels = zip(*examples, strict=True)
    space = induce.learn(induce.from_data({"lib": texts}, labels, positive=True))
    ends = [Version(text + extra) for text in RELEASES for extra in ("", ".5")]
    fitting = [
        (low, high)
        for low in ends
        for high in ends
        if all((low <= Version(text) <= high) == label for text, label in examples)
    ]
    for text in RELEASES:
        covered = {low <= Version(text) <= high for low, high in fitting}
        expected = {(True,): "positive", (False,): "negative"}.get(tuple(covered), "doubt")
        assert not fitting or space.classify([text]).verdict == expected


@pytest.mark.parametrize("learner", LEARNERS)
def test_every_learner_keeps_its_answers_in_every_export(learner, tmp_path):
    result = induce.learn(induce.parse(BOOKINGS), learner)
    # That learner's export lists its answers for whole places only, and refuses the others.
    asked = [r for r in ASKED if learner != "candidate-elimination" or r["lib"] not in UNSEEN]
    expected = [result.classify(row).verdict for row in asked]
    for same in (
        pickle.loads(pickle.dumps(result)),
        induce.learn(induce.parse(induce.export_text(result, "concept")), learner),
    ):
        assert [same.classify(row).verdict for row in asked] == expected

    (tmp_path / "c.pl").write_text(induce.export_text(result, "prolog"))
    rows = ["[" + ",".join(f"{k}='{v}'" for k, v in row.items() if v) + "]" for row in asked]
    goal = f"forall(member(X, [{','.join(rows)}]), (classify(X, A), writeln(A)))"
    command = ["swipl", "--on-warning=status", "-g", goal, "-t", "halt", tmp_path / "c.pl"]
    assert subprocess.check_output(command, text=True).split() == expected

    query = f"SELECT {induce.export_text(result, 'sql')} FROM (SELECT :booked booked, :lib lib)"
    database = sqlite3.connect(":memory:")
    for row, verdict in zip(asked, expected, strict=True):
        (answer,) = database.execute(query, row).fetchone()
        assert answer == verdict or (row["lib"] in UNSEEN and answer == "invalid lib")
    database.close()


def test_no_export_answers_for_a_version_or_a_date_that_induce_refuses(tmp_path):
    result = induce.learn(induce.parse(BOOKINGS.replace("1.9.3", "1.3").replace("1.10.0", "1.10")))
    days = ["2026-02-29", "2026-04-31", "2026-13-01", "0000-00-00", "abcd-ef-gh", "26-05-11"]
    rows = [(day, "2.0") for day in (*days, "2026-05-11 14", "2026-05-11 25:00")]
    rows += [("2026-05-11", lib) for lib in ("0x2", "1_0.1", "-1.0", "1.+10", "1.1")]
    query = f"SELECT {induce.export_text(result, 'sql')} FROM (SELECT ? booked, ? lib)"
    database = sqlite3.connect(":memory:")
    for row in rows:
        with pytest.raises(InduceError):
            result.classify(row)
        assert database.execute(query, row).fetchone()[0].startswith("invalid")
    leap = ("2028-02-29 23:59:59.5", "2.0")
    assert database.execute(query, leap).fetchone() == (result.classify(leap).verdict,)
    database.close()
    (tmp_path / "c.pl").write_text(induce.export_text(result, "prolog"))
    asked = ",".join(f"[booked='{day}', lib='{lib}']" for day, lib in rows)
    goal = f"forall(member(X, [{asked}]), catch((classify(X, A), write(A)), _, write(x)))"
    command = ["swipl", "-g", goal, "-t", "halt", tmp_path / "c.pl"]
    assert subprocess.check_output(command, text=True) == "x" * len(rows)


def test_the_background_sees_text():
    rule = "background {\nlate(X) :- value(X, booked, D), D @>= '2026-06-01'.\n"
    rule += "old(X) :- value(X, lib, '1.2').\n}\nconditions late, old\n"
    problem = induce.parse(BOOKINGS + rule)
    assert [column.sum() for column in problem.examples.columns[2:]] == [3, 2]


def test_the_axes_of_a_picture_show_text():
    from induce import pictures

    svg = pictures.plane(induce.learn(induce.parse(BOOKINGS))).svg()
    assert "2.0.0rc1" in svg
    assert "2026-0" in svg


def test_versions_that_a_spreadsheet_wrote_with_commas(load):  # noqa: F811
    assert values(load("python;price;ok\n3,10;2,5;yes\n3,9;1,25;no\n"))["python"] == ["3.10", "3.9"]


def test_a_word_among_dates_is_pointed_out(load):  # noqa: F811
    days = [f"2026-05-{day}" for day in range(10, 30)]
    assert "`TBD` is not a date" in load(one_column([*days[:4], "TBD"])).origin.notices[0]
    with pytest.raises(InduceError, match="`TBD` is not a date"):
        load(one_column([*days, "TBD"]))


def test_sql_refuses_a_version_that_a_column_of_numbers_has_changed():
    result = induce.learn(induce.from_data({"lib": ["3.1", "3.2", "3.10"]}, [0, 0, 1]))
    database = sqlite3.connect(":memory:")
    for kind, answer in ("TEXT", "positive"), ("REAL", "invalid lib"):
        database.execute(f"CREATE TABLE {kind}s (lib {kind})")
        database.execute(f"INSERT INTO {kind}s VALUES ('3.10')")
        query = f"SELECT {induce.export_text(result, 'sql')} FROM {kind}s"
        assert database.execute(query).fetchone() == (answer,)
    database.close()


def test_an_explanation_agrees_with_its_conditions_on_a_version_that_no_example_has():
    text = str(induce.learn(induce.parse(BOOKINGS)).explain(["2026-05-05", "1.9.5"]))
    assert "lib > 1.9.3 holds" in text
    assert "lib >= 1.10.0 fails" in text


def test_a_concept_file_prints_dates_as_it_spells_them():
    rows = "+ 13/05/2026\n- 01/06/2026"
    problem = induce.parse(f"concept c\nattributes {{ booked: date }}\nexamples {{\n{rows}\n}}")
    assert repr(induce.learn(problem).G) == "[booked < 01/06/2026]"
