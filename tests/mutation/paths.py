"""Takes every path from a problem to its answers, under each of some copies of `prolog/`.

Standard input has a list of jobs, each a folder with `prolog/` and `problem.concept`. Each job runs
in a child of its own, which writes `answers.json` there. A path that stops has no entry.
"""

import contextlib
import io
import json
import os
import signal
import sys
import warnings
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages

import pandas as pd

import induce
from induce import estimators, files
from induce.cli.main import main
from induce.export.formats import FORMATS
from induce.model.instances import instance_json
from induce.registry import LEARNERS
from induce.repl.session import Session
from induce.repl.state import State
from interfaces import by_prolog, by_sql

FILE = "problem.concept"
ESTIMATORS = [name for name in estimators.__all__ if name.endswith("Classifier")]
assert set(FORMATS) == {"prolog", "sql", "concept"}, "give the new export a path"


def instances(problem, rows):
    def whole(x):
        if isinstance(x, list):
            return [*map(whole, x)]
        return dict.fromkeys(a.name for a in problem.given) | x

    return [whole(instance_json(problem, rows, row)) for row in range(len(rows))]


def learned(result):
    """What was learned, unless asking would list S and G: answers must change without that."""
    return [] if result.entailed else [result.errors, *(part.text for part in result.parts)]


def in_python(problem, learner):
    result = induce.learn(problem, learner)
    return [str(result.classify(x)) for x in instances(problem, problem.queries)], learned(result)


def by_command(problem, learner):
    with contextlib.redirect_stdout(io.StringIO()) as out:
        assert main(["learn", FILE, "--json", "--learner", learner]) == 0
    return out.getvalue()


def in_repl(problem, learner):
    def term(x):
        if isinstance(x, list):
            return [*map(term, x)]
        return [("=", name, value) for name, value in x.items() if value is not None]

    session = Session(None, print, State(problem, {"learner": learner}))
    questions = [("classify", term(x)) for x in instances(problem, problem.queries)]
    return [str([*session.solutions(question)]) for question in [*questions, "report"]]


def in_sql(problem, learner):
    expression = induce.export_text(induce.learn(problem, learner), "sql")
    return by_sql(expression, instances(problem, problem.queries)), expression


def as_prolog(problem, learner):
    return induce.export_text(induce.learn(problem, learner), "prolog")


def by_estimator(problem, name):
    def frame(rows):
        table = pd.DataFrame(instances(problem, rows))
        for a in problem.attributes:
            if a.kind == "ordered":
                table[a.name] = pd.Categorical(table[a.name], a.values, ordered=True)
        return table

    assert not any(a.groups or not a.given for a in problem.attributes), "no frame says this"
    model = getattr(estimators, name)()
    if "language" in model.get_params():
        model.set_params(language=str(problem.language))
    model.fit(frame(problem.examples), problem.positive)
    X = frame(problem.queries)
    verdicts = getattr(model, "verdicts", model.predict)(X).tolist()
    return model.predict_proba(X).tolist(), verdicts, learned(model.result_)


INTERFACES = {
    "python": in_python,
    "command": by_command,
    "repl": in_repl,
    "sql": in_sql,
    "prolog": as_prolog,
}


def without_rules(program):
    """A program holds a copy of the rules, which would change whether it is used or not."""
    return [line for line in program.splitlines() if line not in rule_lines()]


@cache
def rule_lines():
    return {
        line for path in Path().glob("prolog/**/*.pl") for line in path.read_text().splitlines()
    }


def answers():
    paths = {
        f"{learner} {interface}": partial(path, learner=learner)
        for learner in LEARNERS
        for interface, path in INTERFACES.items()
    }
    for name in ESTIMATORS:
        paths[f"{getattr(estimators, name).learner} estimator"] = partial(by_estimator, name=name)
    problem, found = induce.load(FILE), {}
    for name, path in paths.items():
        with contextlib.suppress(Exception):
            found[name] = path(problem)
    # The exported programs all run in one plain swipl.
    programs = {name: found.pop(name) for name in [*found] if name.endswith(" prolog")}
    queries = instances(problem, problem.queries)
    if programs:
        with contextlib.suppress(AssertionError):
            lines = iter(by_prolog([(text, queries) for text in programs.values()], Path()))
            found |= {
                name: ([next(lines) for _ in queries], without_rules(text))
                for name, text in programs.items()
            }
    return found


def work(job):
    signal.setitimer(signal.ITIMER_VIRTUAL, 20)  # seconds of CPU: a path that hangs ends the test
    os.chdir(job)
    package = files.folder
    files.folder = lambda name: job / name if name == "prolog" else package(name)
    with contextlib.redirect_stderr(io.StringIO()):
        Path("answers.json").write_text(json.dumps(answers()))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for module in walk_packages(induce.__path__, "induce."):  # once, and not in every child
        if module.name.split(".")[1] not in ("__main__", "pictures", "comparison"):
            import_module(module.name)
    induce.parse("concept c\nattributes { x: a }\nexamples { + a }")  # builds the parsers
    assert "pyswip" not in sys.modules, "each child has to load its own rules"
    for job in json.load(sys.stdin):
        if not (child := os.fork()):
            work(Path(job))
            os._exit(0)
        assert os.waitpid(child, 0)[1] == 0, job
