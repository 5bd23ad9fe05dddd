"""Prolog has the last word: make one of its rules wrong, and no path answers as it did before.

A path is a learner with an interface: Python, the command, the REPL, an export or an estimator.
"""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import induce
from induce.files import folder, prolog_file
from induce.model.kinds import KINDS
from induce.registry import LEARNERS
from mutation.mutations import MUTATIONS
from mutation.problems import PROBLEMS

INTERFACES = ["python", "command", "repl", "sql", "prolog"]


def job(place, problem, mutation=None):
    shutil.copytree(folder("prolog"), place / "prolog")
    (place / "problem.concept").write_text(PROBLEMS[problem])
    if mutation:
        path = next((place / "prolog").rglob(mutation.file))
        path.write_text(path.read_text().replace(mutation.rule, mutation.wrong))
    return place


def answers(jobs):
    subprocess.run(
        [sys.executable, "-m", "mutation.paths"],
        input=json.dumps([str(place) for place in jobs.values()]),
        cwd=Path(__file__).parent,
        text=True,
        check=True,
    )
    return {key: json.loads((place / "answers.json").read_text()) for key, place in jobs.items()}


@pytest.mark.parametrize("name", MUTATIONS)
def test_the_rule_to_mutate_is_there(name):
    mutation = MUTATIONS[name]
    assert prolog_file(Path(mutation.file).stem).read_text().count(mutation.rule) == 1


def test_every_constraint_and_every_formula_is_mutated():
    rules = "\n".join(mutation.rule for mutation in MUTATIONS.values())
    heads = re.findall(r"^(?:meets|above|below)\(\w+", prolog_file("coverage").read_text(), re.M)
    assert heads and [head for head in heads if head not in rules] == []
    languages = (folder("prolog") / "languages").glob("*.pl")
    defined = {path.name for path in languages if "\nformula(" in path.read_text()}
    assert defined and defined <= {mutation.file for mutation in MUTATIONS.values()}


def test_every_kind_of_attribute_is_mutated():
    problems = [induce.parse(PROBLEMS[mutation.problem]) for mutation in MUTATIONS.values()]
    assert {a.kind for problem in problems for a in problem.attributes} == KINDS.keys()


def test_every_path_changes_its_answer_or_stops(tmp_path):
    jobs = {(name, ""): job(tmp_path / name, name) for name in PROBLEMS}
    for name, mutation in MUTATIONS.items():
        jobs[mutation.problem, name] = job(tmp_path / f"wrong-{name}", mutation.problem, mutation)
    found = answers(jobs)
    every = {f"{learner} {interface}" for learner in LEARNERS for interface in INTERFACES}
    assert every | {"version-space estimator"} <= found["nominal", ""].keys()
    survivors = {}
    for name, mutation in MUTATIONS.items():
        right, wrong = found[mutation.problem, ""], found[mutation.problem, name]
        assert {f"version-space {interface}" for interface in INTERFACES} <= right.keys(), name
        paths = filter(mutation.bears_on, right)
        survivors[name] = [path for path in paths if wrong.get(path) == right[path]]
    assert {name: paths for name, paths in survivors.items() if paths} == {}
