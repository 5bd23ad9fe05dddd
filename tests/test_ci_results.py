"""Results as CI systems give them: settings in names, in files that cannot take more rows."""

import json
from itertools import product
from pathlib import Path

import pytest

import induce
from interfaces import causes

RUNS = [*product(["linux", "win"], ["3.9", "3.10", "3.11"], ["pg", "my"])]
MATRIX = "{os: [linux, win], py: [3.9, 3.10, 3.11], db: [pg, my], include: [{os: win, sh: pwsh}]}"
FAULT = '[ "$INDUCE_PY $INDUCE_DB" != "3.10 pg" ]'
CAUSE = {"py": {"min": "3.10", "max": "3.10"}, "db": "pg"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_workflow(title="", matrix=MATRIX):
    job = f"    name: {title}\n    strategy:\n      matrix: {matrix}\n"
    Path("ci.yml").write_text(f"jobs:\n  lint: {{}}\n  test:\n{job}")


def jobs(conclusions):
    listed = [
        {"conclusion": c, "databaseId": i, "name": name, "status": "completed"}
        | {"steps": [{"name": "Run tests", "conclusion": c}]}
        for i, (name, c) in enumerate(conclusions.items())
    ]
    return json.dumps({"jobs": listed})


def write_jobs(name="test ({}, {}, {})", runs=RUNS, respell=str):
    named = {
        name.format(os, respell(py), db): "failure" if (py, db) == ("3.10", "pg") else "success"
        for os, py, db in runs
    }
    Path("jobs.json").write_text(jobs(named) + jobs({"lint": "success", "deploy": ""}))


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("", "test ({}, {}, {})"),
        ("", "test ({}, {}, {}) / called"),
        ("Unit [fast]", "Unit [fast] ({}, {}, {})"),
        ("${{ matrix.db }} on ${{matrix.os}}/${{ matrix.py }}", "{2} on {0}/{1}"),
        ("${{ inputs.x }} [${{ matrix.os }} ${{ matrix.py }} ${{ matrix.db }}]", "a [{} {} {}]"),
    ],
    ids=range(5),
)
def test_jobs_get_their_settings_from_their_names(cli, title, name):
    write_workflow(title)
    write_jobs(name)
    found = cli("diagnose", "ci.yml", "--runs", "jobs.json", "--json")
    assert causes(found) == [CAUSE]
    assert "`lint` and 1 other" in found.err


def test_a_version_that_github_read_as_a_number(cli):
    write_workflow()
    write_jobs(respell=float)
    found = cli("diagnose", "ci.yml", "--runs", "jobs.json", "--json")
    assert causes(found) == [CAUSE]
    assert "put it in quotes" in found.err


def test_names_with_objects_and_names_that_leave_a_setting_out():
    write_workflow(matrix=f"{{cc: [{{name: gcc, arch: x86}}, {{name: {'x' * 99}}}], opt: [0, 2]}}")
    cut = f"test ({'x' * 91}..."
    Path("jobs.json").write_text(jobs({"test (gcc, x86, 2)": "failure", cut: "success"}))
    problem = induce.load("ci.yml", runs="jobs.json")
    assert [column.tolist() for column in problem.examples.columns] == [[0, 1], [0, 1], [1, -1]]


def test_the_jobs_of_a_proposed_matrix_are_known_again(cli):
    write_workflow()
    proposed = json.loads(cli("diagnose", "ci.yml", "--next", 4, "--as-matrix").out)["include"]
    names = [f"test ({', '.join(job.values())})" for job in proposed]
    Path("jobs.json").write_text(jobs(dict.fromkeys(names, "success")))
    assert len(induce.load("ci.yml", runs="jobs.json").labels) == 4


def test_the_jobs_of_another_workflow_are_refused(cli):
    write_workflow("build")
    write_jobs()
    status, _, err = cli("diagnose", "ci.yml", "--runs", "jobs.json")
    assert status == 2 and "as `build (linux, 3.9, pg)`" in err


def test_jobs_without_their_workflow(cli):
    write_jobs()
    out = cli("diagnose", "jobs.json").out
    assert "parameter2 = 3.10 and parameter3 = pg\n" in out and "step Run tests" in out


def test_runs_are_kept_beside_results_that_cannot_take_them(cli):
    write_workflow()
    write_jobs(runs=RUNS[:3])
    rows = [{"py": py, "db": db, "result": "pass"} for py, db in [("3.9", "pg"), ("3.10", "my")]]
    Path("runs.json").write_text(json.dumps(rows))
    before = {path: path.read_text() for path in Path().iterdir()}
    for files in (["runs.json"], ["ci.yml", "--runs", "jobs.json"]):
        found = causes(cli("diagnose", *files, "--json", "--run", FAULT))
        again = json.loads(cli("diagnose", *files, "--json").out)
        assert [cause["if"] for cause in again["causes"]] == found
        assert [(cause["if"]["db"], cause["settled"]) for cause in again["causes"]] == [
            ("pg", True)
        ]
    assert before == {path: path.read_text() for path in before}


def test_junit_tests_share_only_parameters_with_the_same_values(cli):
    cases = {f"test_a[{db}-{n}]": db == "pg" for db, n in product(["pg", "my"], [1, 2, 3])}
    cases |= {f"test_b[{x}-{db}]": db == "pg" for x, db in product("xyz", ["pg", "my"])}
    cases |= {f"test_c[{n}-{m}]": n == 2 for n, m in product([0, 2], "uvw")}
    listed = (f'<testcase name="{k}">{"<failure/>" * v}</testcase>' for k, v in cases.items())
    Path("r.xml").write_text(f"<testsuite>{''.join(listed)}</testsuite>")
    found = cli("diagnose", "r.xml", "--json")
    assert [[*cause] for cause in causes(found)] == [["parameter1"], ["test_c_parameter1"]]
    assert not found.err
    questions = json.loads(cli("diagnose", "r.xml", "--json", "--next", 9).out)["questions"]
    assert all(sum(value is not None for value in q["instance"].values()) == 3 for q in questions)


def test_none_is_a_value_of_a_parameter(cli):
    cases = (f'<testcase name="t[{n}]">{"<failure/>" * (not n)}</testcase>' for n in (None, 5, 7))
    Path("r.xml").write_text(f"<testsuite>{''.join(cases)}</testsuite>")
    assert causes(cli("diagnose", "r.xml", "--json")) == [{"parameter1": "None"}]


def test_an_unexplained_run_without_a_line_is_shown(cli):
    Path("r.json").write_text(json.dumps([{"os": "a", "end": end} for end in ("ko", "ok", "ok")]))
    assert "Unexplained: example 1\n  os = a\n" in cli("diagnose", "r.json").out


def test_a_report_from_each_job(cli):
    write_workflow()
    for os, py, db in RUNS:
        failure = "<failure/>" * ((py, db) == ("3.10", "pg"))
        cases = f'<testcase name="test_a"/><testcase name="test_b">{failure}</testcase>'
        (folder := Path(f"reports/junit-{os}-py{py}-{db}")).mkdir(parents=True)
        (folder / "report.xml").write_text(f"<testsuite>{cases}</testsuite>")
    (folder / "coverage.xml").write_text("<coverage/>")
    found = cli("diagnose", "ci.yml", "--runs", "reports", "--json", "--run", FAULT)
    assert causes(found) == [CAUSE] and "coverage.xml` is left out" in found.err
    assert "fails with: test_b" in cli("diagnose", "ci.yml", "--runs", "reports").out


def test_the_keys_of_an_object_are_settings(cli):
    configs = ", ".join(f"{{os: {os}, cc: {cc}}}" for os, cc in ["ax", "ay", "by", "cz"])
    write_workflow(matrix=f"{{config: [{configs}], mode: [debug, release]}}")
    proposed = json.loads(cli("diagnose", "ci.yml", "--next", 8, "--as-matrix").out)["include"]
    assert {"config": {"os": "c", "cc": "z"}, "mode": "debug"} in proposed
    found = cli("diagnose", "ci.yml", "--json", "--run", "[ $INDUCE_CONFIG_CC != y ]")
    assert causes(found) == [{"config.cc": "y"}]


def test_a_check_that_is_skipped_is_not_repeated(cli):
    Path("r.csv").write_text("os,db,result\na,pg,fail\nb,my,pass\n")
    found = cli("diagnose", "r.csv", "--json", "--limit", 4, "--run", "exit 125")
    assert json.loads(found.out)["ran"] <= 4


def test_causes_predict_the_kind_of_a_failure(cli):
    Path("r.csv").write_text("os,result\n" + "a,fail\nb,timeout\nc,pass\n" * 6)
    found = cli("learn", "r.csv", "--learner", "causes", "--test", "r.csv", "--json")
    assert json.loads(found.out)["test"]["errors"] == 0
    problem = induce.load("r.csv")
    assert (induce.diagnose(problem).predict(problem) == problem.labels).all()


@pytest.mark.parametrize("name", ["ok", "passed", "buildSucceeded", "is_success"])
def test_a_flag_named_for_a_pass_is_false_for_a_failure(cli, name):
    Path("r.csv").write_text(f"os,db,{name}\na,pg,false\na,my,true\nb,my,true\n")
    run = "[ $INDUCE_DB = my ]"
    assert causes(cli("diagnose", "r.csv", "--json", "--run", run)) == [{"db": "pg"}]
    assert "b,pg,false" in Path("r.csv").read_text()
    assert causes(cli("diagnose", "r.csv", "--json", "--positive", "true")) == [{"db": "my"}]


def test_the_number_of_a_build_is_no_cause(cli):
    rows = (f"{100 + 3 * i},{'ab'[i % 2]},{'fail' if i > 19 else 'pass'}\n" for i in range(30))
    Path("r.csv").write_text("build,os,result\n" + "".join(rows))
    assert not any("build" in cause for cause in causes(cli("diagnose", "r.csv", "--json")))


def test_the_type_of_an_error_is_no_cause(cli):
    rows = [
        {"os": os, "python": {"version": py}, "status": "failed" if py != "3.11" else "passed"}
        | {"error": {"type": "SyntaxError"} if py != "3.11" else None}
        for os, py, _ in RUNS
    ]
    Path("r.jsonl").write_text("\n".join(map(json.dumps, rows)))
    found = cli("diagnose", "r.jsonl")
    assert "python.version <= 3.10\n" in found.out and "fails with: SyntaxError" in found.out
    assert "`error.type`" in found.err and "`error`" not in found.err


def test_a_time_out_is_not_said_to_count_as_a_pass(cli):
    Path("r.csv").write_text("os,result\na,fail\nb,timeout\nc,pass\n")
    assert "negative" not in cli("diagnose", "r.csv", "--positive", "fail").err


def test_several_columns_of_outcomes_and_a_duration_last(cli):
    Path("r.csv").write_text("os,compile,test,duration\na,OK,KO,1.2\nb,KO,KO,0.3\nc,OK,OK,7.1\n")
    assert "choose `compile` or `test` with `--label`" in cli("diagnose", "r.csv").err
