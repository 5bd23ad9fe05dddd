"""`next` and `ask`."""

import io
import json
import math
import random
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import induce
from brute import UNSEEN, cases
from induce.learners.questions import propose

MATRIX = """concept matrix
attributes {
  os: linux, mac, "$(touch hacked)"
  db: pg, mysql
  lid-type: on, off
}
examples {
  + linux, pg, off
}
"""
FAULT = 'test "$INDUCE_DB $INDUCE_LID_TYPE" != "pg off"'


@pytest.fixture
def matrix(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "matrix.concept").write_text(MATRIX)
    return tmp_path / "matrix.concept"


@pytest.mark.parametrize("family", ["conjunctive", "dnf", "objects", "unbiased"])
@settings(max_examples=25)
@given(data=st.data())
def test_questions_are_in_doubt_and_the_first_splits_best(family, data):
    case = data.draw(cases(family))
    members, space = case.members(), induce.learn(induce.parse(case.text()))
    instances = [x for x in product(*case.domains * case.objects) if UNSEEN not in x]
    votes = {x: case.answer(members, x)[1] for x in instances} if members else {}
    doubtful = {tuple(sorted(case.parts(x))) for x, vote in votes.items() if 0 < vote < 1}
    asked = []
    for question in space.questions(3):
        parts = question["instance"] if family == "objects" else [question["instance"]]
        asked.append(tuple(sorted(tuple(part.values()) for part in parts)))
    assert len(set(asked)) == len(asked) == min(3, len(doubtful))
    assert set(asked) <= doubtful
    if asked and family in ("conjunctive", "unbiased"):
        assert abs(votes[asked[0][0]] - 0.5) == pytest.approx(
            min(abs(v - 0.5) for v in votes.values())
        )


def test_a_batch_complements_itself():
    names = [f"x{i}" for i in range(4)]
    space = induce.learn(
        induce.from_data([dict.fromkeys(names, "a"), dict.fromkeys(names, "b")], [1, 0])
    )
    changed = [{n for n in names if q["instance"][n] == "b"} for q in space.questions(4)]
    assert sorted(map(sorted, changed)) == [[name] for name in names]


def fault_hunt(chance, faults, language):
    """Start from 15 runs that include a failure; return the problem and the hidden truth."""
    sizes = [2, 2, 3, 3, 3, 3, 3]

    def fails(run):
        return any(all(run[at] == value for at, value in fault) for fault in faults)

    runs = []
    while not any(map(fails, runs)):
        runs = [[chance.randrange(size) for size in sizes] for _ in range(15)]
    attributes = [f"x{i}: {', '.join(f'v{v}' for v in range(n))}" for i, n in enumerate(sizes)]
    rows = [f"{'-+'[fails(run)]} {', '.join(f'v{v}' for v in run)}" for run in runs]
    text = "\n".join(["concept m", "attributes {", *attributes, "}", "examples {", *rows, "}"])
    return induce.parse(text, language=language), fails


FAULTS = [
    fault
    for fault in combinations(
        [(at, v) for at, n in enumerate([2, 2, 3, 3, 3, 3, 3]) for v in range(n)], 2
    )
    if fault[0][0] != fault[1][0]
]


def test_asking_ends_at_every_two_setting_fault_in_few_runs():
    chance, runs, bound = random.Random(0), 0, 0
    for fault in FAULTS:
        problem, fails = fault_hunt(chance, [fault], "conjunctive")
        bound += math.log2(induce.learn(problem).size) + 1
        while questions := propose(space := induce.learn(problem)).questions:
            row, runs = questions[0].row, runs + 1
            problem = problem.plus(row, fails(row.cells(0)))
        assert space.S == space.G == [{f"x{at}": f"v{value}" for at, value in fault}]
    print(f"{len(FAULTS)} faults: {runs / len(FAULTS):.2f} runs, bound {bound / len(FAULTS):.2f}")
    assert runs <= bound


def test_with_two_faults_no_verdict_is_ever_wrong():
    chance = random.Random(1)
    everything = [*product(range(2), range(2), *[range(3)] * 5)]
    for _ in range(2):
        problem, fails = fault_hunt(chance, chance.sample(FAULTS, 2), "dnf terms=2")
        rows = type(problem.examples).of(problem.attributes, everything)
        for _ in range(3):
            space = induce.learn(problem)
            verdicts = space.answers(rows, votes=False).labels
            assert all(v in (-1, fails(run)) for v, run in zip(verdicts, everything, strict=True))
            row = propose(space).questions[0].row
            problem = problem.plus(row, fails(row.cells(0)))


def test_a_command_finds_the_fault_and_values_never_reach_the_shell(cli, matrix):
    status, out, err = cli("ask", matrix, "--run", f'echo "$INDUCE_OS" >> seen; {FAULT}')
    assert status == 0, err
    assert "db = pg and lid-type = off" in out
    assert induce.learn(induce.load(matrix)).status == "converged"
    assert (matrix.parent / "seen").read_text().startswith("linux\n")
    assert not (matrix.parent / "hacked").exists()


def test_answers_go_into_a_table_too(cli, matrix):
    table = matrix.with_name("runs.csv")
    table.write_text("os,db,lid-type,result\nlinux,pg,off,fail\nmac,mysql,on,pass\n")
    assert cli("ask", table, "--positive", "fail", "--run", FAULT).status == 0
    assert induce.learn(induce.load(table, positive="fail")).G == [{"db": "pg", "lid-type": "off"}]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("true", "succeeds on example 1"),
        ("no-such-command", "127"),
        ("exit 126", "126"),
    ],
)
def test_a_command_that_cannot_be_trusted_saves_nothing(cli, matrix, command, message):
    status, _, err = cli("ask", matrix, "--run", command)
    assert (status, matrix.read_text()) == (2, MATRIX)
    assert message in err


def test_a_command_that_always_fails_saves_nothing(cli, matrix):
    matrix.write_text(text := MATRIX + "examples { - mac, mysql, on }\n")
    status, _, err = cli("ask", matrix, "--run", "false")
    assert (status, matrix.read_text()) == (2, text)
    assert "fails on example 2" in err


def test_125_skips_and_a_crash_is_positive(cli, matrix):
    command = '[ "$INDUCE_OS" = mac ] && exit 125; [ "$INDUCE_DB" != pg ] || kill -SEGV $$'
    found = json.loads(cli("ask", matrix, "--run", command, "--json").out)
    assert (found["status"], found["S"]) == ("converged", [{"db": "pg"}])
    assert matrix.read_text().count("mac") == 1


def test_ctrl_c_loses_no_answer(cli, matrix, monkeypatch):
    class Keyboard(io.StringIO):
        def readline(self):
            return super().readline() or (_ for _ in ()).throw(KeyboardInterrupt)

    monkeypatch.setattr("sys.stdin", Keyboard("what?\nskip\nY\nno\n"))
    assert cli("ask", matrix).status == 130
    assert induce.load(matrix).labels.tolist() == [1, 1, 0]


def test_asking_about_reals_comes_to_an_end(cli, matrix):
    matrix.write_text("concept c\nattributes { x: real 0..1 }\nexamples {\n+ 0.1\n- 0.9\n}")
    options = ["--strength", 0, "--run", 'awk "BEGIN { exit $INDUCE_X < 0.3 }"']
    assert cli("ask", matrix, "--limit", 2, *options).status == 3
    assert cli("ask", matrix, "--limit", 25, *options).status == 0
    space = induce.learn(induce.load(matrix))
    assert [space.classify([x]).verdict for x in (0, 0.299, 0.3)] == ["positive"] * 2 + ["negative"]


@pytest.mark.parametrize("language", ["conjunctive", "dnf terms=2"])
@settings(max_examples=15)
@given(
    st.lists(
        st.tuples(st.sampled_from([2, 8, 16, 500]), st.sampled_from([0.5, 1.25, 7.5])),
        min_size=3,
        max_size=5,
    )
)
def test_without_a_range_just_the_numbers_that_occur_are_tried(language, rows):
    examples = [f"{'-+'[x >= 8 and y < 2]} {x}, {y}" for x, y in rows]
    text = "\n".join(["concept c", "attributes {", "x: integer", "y: real", "}", "examples {"])
    space = induce.learn(induce.parse("\n".join([text, *examples, "}"]), language=language))
    instances = product(*map(set, zip(*rows, strict=True)))
    doubtful = [x for x in instances if space.classify(x).verdict == "doubt"]
    asked = [tuple(question["instance"].values()) for question in space.questions(20)]
    assert sorted(asked) == sorted(doubtful)


def test_candidates_from_a_table(cli, matrix):
    table = matrix.with_name("candidates.csv")
    table.write_text("os,db,lid-type\nlinux,pg,off\nmac,mysql,on\nmac,pg,off\n")
    found = json.loads(cli("next", matrix, "--from", table, "--json").out)["questions"]
    assert found == [{"instance": {"os": "mac", "db": "pg", "lid-type": "off"}, "vote": 0.5}]


def test_the_unseen_value_is_never_asked_about(cli, matrix):
    matrix.write_text("concept c\nattributes { os: linux, ... }\nexamples {\n+ linux\n}")
    assert json.loads(cli("next", matrix, "--json").out) == {"status": "open", "questions": []}
    assert "values that no example has shown yet" in cli("next", matrix).out


def test_where_no_is_the_positive_the_label_typed_is_the_label_saved(cli, matrix, monkeypatch):
    (table := matrix.with_name("t.csv")).write_text("os,db,ok\nlinux,pg,no\nmac,my,yes\n")
    monkeypatch.setattr("sys.stdin", io.StringIO("no\nquit\n"))
    assert cli("ask", table, "--positive", "no").status == 0
    assert table.read_text().splitlines()[3].endswith(",no")


def test_nothing_is_added_below_a_row_of_totals(cli, matrix):
    text = "os,n,result\nlinux,1,1\nmac,2,0\nmac,4,0\nlinux,3,1\nTotal,10,2\n"
    (table := matrix.with_name("t.csv")).write_text(text)
    status, _, err = cli("ask", table, "--run", "false")
    assert (status, table.read_text(), "below its totals" in err) == (2, text, True)


def test_a_tolerated_label_does_not_stop_the_check(cli, matrix):
    rows = ["linux,pg,fail", "mac,pg,pass", "mac,my,pass", "win,pg,fail", "linux,my,pass"]
    (table := matrix.with_name("t.csv")).write_text("\n".join(["os,db,result", *rows, ""]))
    options = ["--positive", "fail", "--tolerate", "1", "--json"]
    found = cli("ask", table, *options, "--run", "[ $INDUCE_DB != pg ]")
    assert json.loads(found.out)["G"] == [{"db": "pg"}]


@pytest.mark.parametrize("language", ["conjunctive", "unbiased"])
@pytest.mark.parametrize("text", ["a,b,y\n", "os,tls,y\nlinux,?,yes\nmac,?,no\n"])
def test_a_column_without_a_known_value_leaves_nothing_to_ask(cli, matrix, text, language):
    (table := matrix.with_name("t.csv")).write_text(text)
    status, out, _ = cli("next", table, "--header", "--language", language)
    assert (status, "Try next" in out) == (0, False)
