"""What the exports do beyond the small problems of `test_interfaces.py`."""

import io
import math
import random
import shlex
import sqlite3
from contextlib import closing
from itertools import product
from pathlib import Path

import pandas as pd
import pytest

import induce
from induce import limits
from induce.export.sql_text import number
from interfaces import atom, by_prolog, by_python, by_sql, swipl

EXAMPLES = Path(__file__).parents[1] / "examples"


def agree(result, instances, folder, sql=True):
    answers = by_python(result, instances)
    assert by_prolog([(induce.export_text(result, "prolog"), instances)], folder) == answers
    if sql:
        assert by_sql(induce.export_text(result, "sql"), instances) == answers
    return set(answers)


def every(**values):
    return [dict(zip(values, row, strict=True)) for row in product(*values.values())]


@pytest.mark.parametrize(
    ("learner", "language"),
    [*product(["version-space", "rules", "rote"], ["conjunctive"]), ("version-space", "unbiased")],
)
def test_numbers_are_exact(learner, language, tmp_path):
    problem = induce.parse(
        f"concept c\nlanguage {language}\nattributes {{\nx: real\nn: integer\n}}\nexamples {{\n"
        "+ 0.1, 2\n+ 0.30000000000000004, 4\n- 0.7, 3\n- -1e-300, 3\n- 0.2, 7\n}"
    )
    ends = [0.1, 0.30000000000000004, 0.7, -1e-300, 0.2]
    xs = [math.nextafter(x, to) for x in ends for to in (-1, x, 1)]
    instances = every(x=[*xs, None], n=[2, 3, 4, 4.5, 6.5, 7, 4.0, None])
    assert (
        len(
            agree(
                induce.learn(problem, learner, **{"penalty": 0} if learner == "rules" else {}),
                instances,
                tmp_path,
            )
        )
        > 1
    )


def test_terms_over_reals_cover_an_unknown_value_between_them(tmp_path):
    problem = induce.parse(
        "concept c\nlanguage dnf terms=2\nattributes {\nx: real 0..9\na: p, q\nb: p, q\n}\n"
        "examples {\n+ 0, p, q\n+ 6, p, q\n+ 4, q, p\n+ 9, q, p\n- 7, p, q\n- 3, q, p\n- 5, q, q\n}"
    )
    instances = every(x=[0, 3, 3.5, 4, 6, 6.5, 7, 9, None], a=["p", "q", None], b=["p", "q", None])
    result = induce.learn(problem, "simplest")
    assert result.classify({"a": "p", "b": "p"}).verdict == "positive"
    agree(result, instances, tmp_path)


def test_sqlite_reads_every_float_back_exactly():
    chance, database = random.Random(0), sqlite3.connect(":memory:")
    values = [chance.uniform(-1, 1) * 10.0 ** chance.randint(-320, 308) for _ in range(2000)]
    for value in [*values, 5e-324, 1.7976931348623157e308, 2.0**53, 0.1]:
        assert database.execute(f"SELECT {number(value)}").fetchone()[0] == value
    database.close()


def test_a_vast_g_is_no_obstacle(tmp_path):
    chance, names = random.Random(0), [f"x{i}" for i in range(80)]
    negatives = [{n: "ab"[j // 2 == i] for j, n in enumerate(names)} for i in range(40)]
    problem = induce.from_data([dict.fromkeys(names, "a"), *negatives], ["yes"] + ["no"] * 40)
    instances = [{n: chance.choice("a" * k + "bc") for n in names} for k in (9, 30, 300) * 9]
    assert len(agree(induce.learn(problem), instances, tmp_path)) == 3


def test_many_classes_are_not_compared_in_pairs(tmp_path):
    rows = [{"a": f"v{i}", "b": f"w{i}"} for i in range(64)]
    rows += [row | {"ab"[i % 2]: "other"} for i, row in enumerate(rows)]
    result = induce.learn(induce.from_data(rows, [f"c{i % 64}" for i in range(128)]), "find-s")
    instances = every(a=["v1", "v3", "v63", "v0", None], b=["w0", "w2", "w62", "w1"])
    assert agree(result, instances, tmp_path) == {"doubt", "c0", "c2", "c62", "c1", "c3", "c63"}
    assert induce.export_text(result, "sql").count("'v1'") < 12


def test_prolog_does_not_list_the_values_of_an_open_attribute_that_nothing_reads(tmp_path):
    rows = every(os=["linux", "mac"], host=[f"host{i}" for i in range(9)])
    result = induce.learn(induce.from_data(rows, [row["os"] == "mac" for row in rows]))
    assert "host3" not in induce.export_text(result, "prolog")
    assert len(agree(result, every(os=["mac", None], host=["host3", "x"]), tmp_path)) == 2


def test_a_long_list_stays_within_sqlites_depth():
    rows = every(x=range(50), y=range(50))
    result = induce.learn(induce.from_data(rows, [row["x"] < 45 for row in rows]), "rote")
    assert by_sql(induce.export_text(result, "sql"), rows[::99]) == by_python(result, rows[::99])


CONDITIONS = """concept c
attributes {
  os: linux, mac, ...
  cores: integer 1..4
  price: real
}
background {
  big(X) :- value(X, cores, N), above(N, 2).
  above(A, B) :- A > B.
  unix(X) :- value(X, os, OS), member(OS, [linux, bsd]).
  cheap(X) :- value(X, price, P), P < 10.
  term_expansion(_, halt).
}
conditions %s
examples {
  + linux, 3, 1
  + linux, 4, 5
  - mac, 4, 3
  - linux, 1, 20
}
"""


def test_conditions_are_tabulated_for_sql_and_run_in_prolog(tmp_path):
    instances = every(
        os=["linux", "mac", "bsd", "dos", None], cores=[1, 3, None], price=[2, 11, None]
    )
    finite, real = (induce.learn(induce.parse(CONDITIONS % c)) for c in ("big, unix", "cheap"))
    assert len(agree(finite, instances, tmp_path)) == 3
    assert len(agree(real, instances, tmp_path, sql=False)) == 3
    with pytest.raises(induce.LimitError, match="`price` has infinitely many values"):
        induce.export_text(real, "sql")


def test_a_custom_language_is_tabulated(tmp_path):
    result = induce.learn(induce.load(EXAMPLES / "night_outage.concept"))
    assert len(agree(result, every(hour=[*range(24), None]), tmp_path)) == 3


def test_clauses_go_to_prolog_only(tmp_path, cli):
    source, path = EXAMPLES / "grandparent.concept", tmp_path / "program.pl"
    assert cli("export", source, "--to", "prolog", "-o", path).status == 0
    problem = induce.load(source)
    goals = [f"classify({x.text}, V{i}), writeln(V{i})" for i, x in enumerate(problem.atoms)]
    labels = [problem.classes[label] for label in problem.labels]
    assert swipl(", ".join([f"consult({atom(str(path))})", *goals])) == labels
    assert "no SQL form" in cli("export", source, "--to", "sql").err


def test_a_bad_value_gets_no_verdict(tmp_path):
    problem = induce.parse(
        "concept c\nattributes {\nsky: sun, rain\nos: linux, ...\nn: integer 0..9\n}\n"
        "examples {\n+ sun, linux, 3\n- rain, linux, 3\n}"
    )
    good = {"sky": "sun", "os": "linux", "n": 3}
    bad = [("sky", "fog"), ("n", 10), ("n", 2.5), ("n", "many"), ("os", "Linux"), ("os", "")]
    instances = [good | {name: value} for name, value in bad]
    expression = induce.export_text(problem, "sql")
    assert by_sql(expression, instances) == [f"invalid {name}" for name, _ in bad]
    assert by_sql(expression, [good | {"n": "3"}]) == ["positive"]  # as a CSV import leaves it
    (tmp_path / "c.pl").write_text(induce.export_text(problem, "prolog"))
    listed = "[sky=fog], [n=10], [n=2.5], [n=many], [os=3.10], [colour=red], [n=1, n=2], sun"
    goal = "catch(classify(X, V), error(_, _), V = refused), writeln(V)"
    lines = swipl(
        f"consult(c), forall(member(X, [{listed}, [sky='Sun', os=linux, n=3]]), ({goal}))",
        cwd=tmp_path,
    )
    assert lines == ["refused"] * 8 + ["positive"]


def test_what_cannot_be_exact_is_refused(monkeypatch):
    text = "concept c\nclasses a, b\nattributes {\nx: real\n}\nexamples {\na: 1\nb: 2\n}"
    with pytest.raises(induce.LimitError, match="votes decide"):
        induce.export_text(induce.parse(text), "sql")
    monkeypatch.setattr(limits, "EXPORT_TABLE", 10)
    with pytest.raises(induce.LimitError, match="more than 10 combinations"):
        induce.export_text(induce.load(EXAMPLES / "night_outage.concept"), "prolog")


def test_a_table_becomes_a_concept_file_and_is_never_overwritten(tmp_path, cli):
    table, draft = tmp_path / "runs.csv", tmp_path / "runs.concept"
    table.write_text(content := "os,fails\nlinux,yes\nmac,no\nlinux,yes\n")
    assert cli("export", table, "--to", "concept", "-o", draft).status == 0
    assert induce.learn(induce.load(draft)).S == [{"os": "linux"}]
    assert cli("export", table, "--to", "sql", "-o", table).status == 2
    assert table.read_text() == content


def one_column(folder, values, learner="version-space"):
    """Return the SQL for "`x` is the first of these values", learned from a file."""
    rows = [f'"{value}",{"no" if i else "yes"}\n' for i, value in enumerate(values)]
    (folder / "t.csv").write_text("x,y\n" + "".join(rows * 9))
    problem = induce.load(folder / "t.csv", nominal="x", header=True)
    return induce.export_text(induce.learn(problem, learner), "sql")


@pytest.mark.parametrize("learner", ["version-space", "rules", "rote"])
@pytest.mark.parametrize("gap", ["", ",0\n"])  # with one, pandas makes floats of integers
@pytest.mark.parametrize(
    "values",
    ["FALSE TRUE", "True False", "true false", "1 0", "22 20 18", "2.0 1.0", "0.50 1.25", "+1 -1"],
)
def test_sql_answers_alike_on_a_table_that_pandas_has_loaded(values, gap, learner, tmp_path):
    values = values.split()
    expression = one_column(tmp_path, values, learner)
    frame = pd.read_csv(io.StringIO("x,n\n" + "".join(f"{v},0\n" for v in values) + gap))
    with closing(sqlite3.connect(":memory:")) as database:
        frame.to_sql("t", database)
        found = database.execute(f"SELECT {expression} FROM t WHERE x IS NOT NULL").fetchall()
    assert found == [("positive",), *[("negative",)] * (len(values) - 1)]


@pytest.mark.parametrize("kind", ["", "NUMERIC"])
@pytest.mark.parametrize(
    ("values", "cell", "answer"),
    [
        ("yes no", 1, "positive"),
        ("Y N", 0, "negative"),
        ("1 0", "true", "positive"),
        ("TRUE FALSE", "t", "invalid x"),
        ("yes no maybe", 1, "invalid x"),
        ("1 2 many", 1.0, "positive"),
        ("1 2", 100, "negative"),
        ("1 2", "many", "negative"),
        ("1 2", "NA", "invalid x"),
        ("1000 2000", "1,000", "invalid x"),
        ("007 012", 7, "invalid x"),
        ("3.10 3.9", 3.1, "invalid x"),
        ("3.10 3.1", 3.1, "invalid x"),
        ("3.10 3.1", 3.11, "negative"),
        ("12345678901234567890 5", 12345678901234567890.0, "invalid x"),
        ("$5 $7", 5, "invalid x"),
        ("5% 7%", 0.05, "invalid x"),
        ("2026-11-02 2026-11-03", "2026-11-02 00:00:00", "invalid x"),
        ("2026-11-02 2026-11-03", "2026-12-25", "negative"),
        ("11/02/2026 11/03/2026", "2026-11-02", "invalid x"),
        ("11:20 12:00", "11:20:00", "invalid x"),
        ("11:20+01:00 12:00+01:00", "10:20+00:00", "invalid x"),
    ],
)
def test_a_value_in_another_form_is_itself_or_invalid(values, cell, answer, kind, tmp_path):
    values = values.split()
    expression = one_column(tmp_path, values, "find-s")
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE TABLE t (x {kind})")
        database.execute("INSERT INTO t VALUES (?)", [cell])
        assert database.execute(f"SELECT {expression} FROM t").fetchall() == [(answer,)]
    as_text = by_sql(expression, [{"x": value} for value in values])
    assert as_text == ["positive", *["negative"] * (len(values) - 1)]


def test_a_padded_decimal_is_no_new_value(tmp_path):
    cells = [{"x": text} for text in ("1.00", "2.500", "10", "1.05")]
    found = by_sql(one_column(tmp_path, ["1", "2.5"], "find-s"), cells)
    assert found == ["invalid x", "invalid x", "negative", "negative"]


def test_a_value_that_loaders_take_for_null_gets_a_notice(tmp_path, cli):
    one_column(tmp_path, ["None", "gzip"])
    assert "`None` is a value of `x`" in cli("export", tmp_path / "t.csv", "--to", "sql").err


def test_each_way_round_a_refusal_works(tmp_path, cli, monkeypatch):
    rows = every(**{"CPU cores": [2, 4, 8], "os": ["linux", "mac", "bsd"]})
    fails = [row["CPU cores"] == 8 or row["os"] == "mac" for row in rows]
    monkeypatch.setattr(limits, "EXPORT_MEMBERS", 0)  # S and G are too many
    pd.DataFrame(rows).assign(fails=fails).to_csv(tmp_path / "t.csv", index=False)
    command = ["export", tmp_path / "t.csv", "--to", "sql", "--language", "dnf terms=2"]
    refusal = cli(*command, "--tolerate", 1)
    assert refusal.status == 3
    for way in ("--nominal 'CPU cores'", "--learner simplest", "--learner rules"):
        assert f"`{way}`" in refusal.err
        done = cli(*command, "--tolerate", 1, *shlex.split(way))
        assert done.status == 0 and len(by_sql(done.out, rows)) == 9
    shortest = cli(*command, "--learner", "simplest").out
    assert by_sql(shortest, rows) == [["negative", "positive"][fail] for fail in fails]


def test_a_fraction_among_whole_numbers_is_answered_exactly_or_not_at_all(tmp_path):
    rows, labels = [{"n": n, "m": n % 3} for n in (1, 3, 4, 5)], ["no", "yes", "yes", "no"]
    instances = every(n=[0, 1, 1.5, 2, 3.5, 4, 4.5, 5, None], m=[0, 0.5, 1.5, 2, None])
    assert len(agree(induce.learn(induce.from_data(rows, labels)), instances, tmp_path)) == 3
    result = induce.learn(induce.from_data(rows, labels, language="dnf terms=2"))
    agree(result, every(n=[*range(7)], m=[0, 1, 2]), tmp_path)
    assert by_sql(induce.export_text(result, "sql"), [{"n": 4.5, "m": 1}]) == ["invalid n"]
    (tmp_path / "c.pl").write_text(induce.export_text(result, "prolog"))
    goal = "consult(c), catch(classify([n=4.5], V), error(_, _), V = refused), writeln(V)"
    assert swipl(goal, cwd=tmp_path) == ["refused"]
