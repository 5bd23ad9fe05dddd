"""What `ask` and `diagnose` share: making the runs."""

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable
from typing import TYPE_CHECKING

from induce import limits
from induce.cli import options as shared
from induce.errors import InduceError
from induce.model.problem import Problem
from induce.model.rows import Rows
from induce.runs.runner import Runner, say
from induce.runs.store import Store
from induce.words import plural

if TYPE_CHECKING:
    from induce.diagnosis.investigation import Investigation

_STRENGTH = "look for other causes until every T settings have passed together (default: 3)"


def add_running(parser: ArgumentParser) -> None:
    """Add `--run` and the options that go with it."""
    add = parser.add_argument_group("making the runs").add_argument
    add("--run", metavar="COMMAND", help="a shell command; each setting is in $INDUCE_NAME")
    add("--strength", type=shared.count, default=3, metavar="T", help=_STRENGTH)
    add("--jobs", type=jobs, metavar="N", help="make N runs at a time (default: 1)")
    add("--timeout", type=seconds, metavar="SECONDS", help="end a longer run, as a failure")


def jobs(text: str) -> int:
    if not 1 <= shared.count(text) <= limits.JOBS:
        raise ArgumentTypeError(f"expected 1 to {limits.JOBS:,} jobs, not {text}")
    return int(text)


def seconds(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise ArgumentTypeError(f"expected a positive number of seconds, not {text}")
    return float(text)


def runner_for(problem: Problem, store: Store, options: Namespace) -> Runner | None:
    """Return what runs the command of `--run`, if there is one."""
    if options.run is not None:
        return Runner(problem, store, options.run, options.jobs or 1, options.timeout)
    for name in (name for name in ("jobs", "timeout") if getattr(options, name)):
        raise InduceError(f"`--{name}` is for the runs that induce makes", help="add `--run`")
    return None


def remembered_skips(problem: Problem, store: Store) -> Rows:
    """Return the configurations that earlier runs found invalid."""
    if len(skipped := store.skipped(problem)):
        shared.notice(
            f"{plural(len(skipped), 'configuration')} skipped before will not be tried again;"
            f" delete `{store.skips}` to forget that"
        )
    return skipped


def investigate(
    runner: Runner, investigation: "Investigation", limit: int, shown: Iterable[str] = ()
) -> None:
    """Make an investigation's runs, and show each cause as soon as there is one."""
    known = set(shown)

    def show_causes() -> None:
        for cause in map(str, filter(None, investigation.causes)):
            if cause not in known:
                known.add(cause)
                say(f"cause so far: {cause}")

    show_causes()
    if not runner.follow(investigation, limit, show_causes) and investigation.ask(1):
        shared.notice("stopped at `--limit`; run the same command again to go on")
    if runner.seen == {True} and runner.problem.positive.all():
        shared.notice("no run has passed, so check that the command works at all")


def say_saved(store: Store, runner: Runner | None, noun: str) -> None:
    logs = f"; each run's output is in {store.folder}" if runner and runner.ran else ""
    say(f"{plural(store.saved, noun)} saved in {store.path}{logs}", end="\n\n")
