"""The command line, Python, the REPL and both exports give the same verdicts."""

import json
import os
import re
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import induce
from brute import cases
from interfaces import asking, atom, by_prolog, by_python, by_sql, repl

TRIES = int(os.environ.get("INDUCE_TRIES", 8))
AWKWARD = [
    ["a", "b", "c", "d"],
    ["it's", 'say "hi"', "back\\slash", "x'); DROP TABLE t; --"],
    ["3.10", "3.1", "007", "-"],
    ["any", "dynamic", "[]", "NULL"],
    ["größe", "日本", "two\nlines", "%p ~w */"],
]
NAMES = [["x0", "x1", "x2"], ['a "b"', "select", "Größe's"]]
LEARNERS = {
    "conjunctive": ["rules", "find-s", "rote", "simplest", "best-fit", "list-then-eliminate"],
    "dnf": ["simplest", "rote"],
    "objects": ["simplest", "rote"],
    "unbiased": ["rote"],
}


@st.composite
def trials(draw, family):
    """A small problem with awkward names, a learner, and queries with gaps."""
    case, random = draw(cases(family)), draw(st.randoms(use_true_random=True))
    words = dict(zip("abcd", random.choice(AWKWARD), strict=True))
    names = random.choice(NAMES)
    every = [*product(*([*domain, None] for domain in case.domains * case.objects))]
    case = replace(case, queries=random.sample(every, min(len(every), 30)))
    spelled = words | {f"x{i}": name for i, name in enumerate(names)}
    text = re.sub(r"\b([abcd]|x\d)\b", lambda m: json.dumps(spelled[m[0]]), case.text())
    learner = random.choice(["version-space"] * len(LEARNERS[family]) * 2 + LEARNERS[family])
    several = family == "conjunctive" and random.random() < 0.25
    if several:
        labels = {"+": lambda: "yes", "-": lambda: random.choice(["no", '"o\'er"'])}
        text = re.sub(r"(?m)^([+-]) ", lambda m: f"{labels[m[1]]()}: ", text)
        text += 'classes yes, no, "o\'er"\n'
    if len(case.examples) < 2:
        learner = "version-space"
    parts = [
        [{n: words.get(v, v) for n, v in zip(names, part, strict=False)} for part in case.parts(x)]
        for x in case.queries
    ]
    expected = None
    if learner == "version-space" and not several:
        members = case.members()
        expected = [case.answer(members, x)[0] if members else "doubt" for x in case.queries]
    return text, learner, parts if family == "objects" else [p[0] for p in parts], expected


@pytest.mark.parametrize("family", LEARNERS)
def test_every_interface_gives_the_same_verdicts(family, cli, tmp_path):
    programs, queries, wanted = [], [], []

    @settings(max_examples=TRIES * (3 if family == "conjunctive" else 1))
    @given(trials(family))
    def agree(trial):
        text, learner, instances, expected = trial
        path = tmp_path / f"{len(programs)}.concept"
        path.write_text(text, "utf-8")
        answers = by_python(induce.learn(induce.load(path), learner), instances)
        assert expected in (None, answers)
        printed = json.loads(cli("learn", path, "--json", "--learner", learner).out)["queries"]
        assert [q.get("verdict") or q["prediction"] or "doubt" for q in printed] == answers
        sql, prolog = (
            cli("export", path, "--to", to, "--learner", learner) for to in ("sql", "prolog")
        )
        assert by_sql(sql.out, instances) == answers
        programs.append((prolog.out, instances))
        options = f"[learner({atom(learner)})]"
        queries.append(f"load_concept({atom(str(path))}, {options}), {asking(instances)}.\n")
        wanted.extend(answers)

    agree()
    assert by_prolog(programs, tmp_path) == wanted
    done = repl("".join(queries), Path(__file__).parent / "cases" / "enjoy_sport.concept")
    assert done.stderr == ""
    assert [line for line in done.stdout.splitlines() if line != "true"] == wanted
