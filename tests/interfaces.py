"""Asks each interface for its answers. Nothing here uses induce's own writer of Prolog terms."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing


def atom(text):
    return (
        "'" + "".join(c if c.isascii() and c.isalnum() else f"\\x{ord(c):x}\\" for c in text) + "'"
    )


def term(instance):
    if isinstance(instance, list):
        return f"[{', '.join(map(term, instance))}]"
    pairs = (
        f"{atom(name)}= {atom(value) if isinstance(value, str) else number(value)}"
        for name, value in instance.items()
        if value is not None
    )
    return f"[{', '.join(pairs)}]"


def number(value):
    return str(value) if isinstance(value, int) else f"{value:.17e}"


def asking(instances):
    """A goal that prints the answer for each instance on a line."""
    listed = ", ".join(map(term, instances))
    return f"forall(member(_X, [{listed}]), (classify(_X, _V), writeln(_V)))"


def swipl(text, *arguments, **options):
    """Run Prolog text in a plain swipl, where a warning is a failure, and return its lines."""
    flags = ["--on-warning=status", "--on-error=status", "-q", *arguments]
    goal = "set_stream(user_output, encoding(utf8)), read(Goal), call(Goal)"
    done = subprocess.run(
        ["swipl", *flags, "-g", goal, "-t", "halt"],
        input=f"{text}.\n",
        capture_output=True,
        encoding="utf-8",
        timeout=60,
        **options,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


def by_prolog(jobs, folder):
    """Answer each (program, instances) in one plain swipl, a program at a time."""
    goals = []
    for i, (program, instances) in enumerate(jobs):
        path = folder / f"export{i}.pl"
        path.write_text(program.replace("module(induce_", f"module(induce{i}_", 1), "utf-8")
        goals.append(f"m{i}:(use_module({atom(str(path))}), {asking(instances)})")
    return swipl(", ".join(goals))


def by_sql(expression, instances):
    rows = [
        x
        if isinstance(x, dict)
        else {f"{name}_{i}": value for i, part in enumerate(x, 1) for name, value in part.items()}
        for x in instances
    ]
    names = [*rows[0]]
    columns = ", ".join('"' + name.replace('"', '""') + '"' for name in names)
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE TABLE t ({columns})")
        insert = f"INSERT INTO t VALUES ({', '.join('?' * len(names))})"
        database.executemany(insert, [[row[name] for name in names] for row in rows])
        return [x or "doubt" for (x,) in database.execute(f"SELECT {expression} FROM t")]


def by_python(result, instances):
    answers = map(result.classify, instances)
    return [answer.verdict or answer.prediction or "doubt" for answer in answers]


def repl(text, *arguments):
    command = [sys.executable, "-m", "induce", "repl", *map(str, arguments)]
    return subprocess.run(command, input=text, capture_output=True, encoding="utf-8", timeout=60)


def causes(outcome):
    """The causes that a successful `diagnose --json` printed."""
    assert outcome.status == 0, outcome.err
    return [cause["if"] for cause in json.loads(outcome.out)["causes"]]
