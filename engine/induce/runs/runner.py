"""Makes the runs that a requester asks for, several at a time, and saves each as it ends."""

import shutil
import sys
import time
from collections.abc import Callable, Sequence
from itertools import count, cycle, islice
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from induce.errors import InduceError, printable
from induce.model.hypotheses import quoted
from induce.model.problem import Problem
from induce.model.rows import Rows
from induce.read.ci.model import UNSET
from induce.runs.command import Outcome, Process, end, variables
from induce.runs.settings import settings_of, spelled
from induce.runs.signals import ending_on_signals, uninterrupted
from induce.runs.store import Store

_CHECKS = 5  # reruns of known examples that may all disagree, before the command is given up
_ABSENT = (UNSET, "?")  # the values of settings that a run does not have
_SLOT = "INDUCE_JOB"


class Request(Protocol):
    @property
    def row(self) -> Rows: ...
    @property
    def purpose(self) -> str: ...


R = TypeVar("R", bound=Request)


class Requester(Protocol[R]):
    """Chooses runs. It is done when it asks for none and has been told of all."""

    def ask(self, n: int, /) -> Sequence[R]: ...
    def tell(self, run: R, outcome: Outcome, /) -> None: ...


class _Job(NamedTuple):
    process: Process
    row: Rows
    purpose: str
    repeated: bool  # the first attempt was killed from outside


class Runner:
    """Runs `command` up to `jobs` times at once. `ran` counts every start of it."""

    def __init__(
        self,
        problem: Problem,
        store: Store,
        command: str,
        jobs: int = 1,
        timeout: float | None = None,
    ) -> None:
        if problem.multiclass or problem.language.count > 1:
            raise InduceError(
                "`--run` needs one concept over plain settings",
                help="name the label that means failure with `--positive`" * problem.multiclass,
            )
        self.problem, self.store, self.command = problem, store, command
        self.jobs, self.timeout = jobs, timeout
        self.ran, self.skipped = 0, Rows.of(problem.given, [])
        self.seen: set[bool] = set()  # whether the command has failed, and whether it has passed
        self._variables = variables([attribute.name for attribute in settings_of(problem)])
        self._running: dict[int, _Job] = {}  # by slot, from 1
        self._checked: set[bool] = set()

    def follow(
        self, requester: Requester[R], limit: int, after: Callable[[], None] = lambda: None
    ) -> bool:
        """Make the requester's runs, and call `after` on each. Say whether the requester finished.

        If not, `ran` has come too near `limit` for another run and the checks that it may need.
        """
        asked: dict[int, R] = {}
        with ending_on_signals():
            try:
                while True:
                    reserved = sum(bool(self._to_check(fails)) for fails in (True, False))
                    free = min(self.jobs - len(asked), limit - self.ran - reserved)
                    for run in requester.ask(free) if free > 0 else ():
                        self._check(True)
                        asked[self._start(run.row, run.purpose)] = run
                    if not asked:
                        return free > 0
                    slot, outcome = self._wait(list(asked))
                    if outcome:  # as every run is, if the command is broken
                        self._check(False)
                    self._save(slot, outcome)
                    requester.tell(asked.pop(slot), outcome)
                    after()
            except (KeyboardInterrupt, SystemExit, InduceError):
                self._save_finished(list(asked))
                raise
            finally:
                end([job.process for job in self._running.values() if job.process.status is None])
                self._running.clear()
                _status("")

    def _start(self, row: Rows, purpose: str, slot: int = 0) -> int:
        """Start a run in the first free slot, or repeat the one in `slot`. Return the slot."""
        repeated, slot = bool(slot), slot or next(n for n in count(1) if n not in self._running)
        environment = {
            self._variables[name]: "" if value in _ABSENT else value
            for name, value in spelled(self.problem, row).items()
        }
        environment.setdefault(_SLOT, str(slot))
        with uninterrupted():
            process = Process(self.command, environment, self.store.folder, self.timeout)
            self._running[slot] = _Job(process, row, purpose, repeated)
            self.ran += 1
        return slot

    def _wait(self, slots: list[int]) -> tuple[int, Outcome]:
        """Return the first of some runs to end. One that is killed gets a second chance."""
        _status(f"running {'; '.join(self._text(self._running[slot].row) for slot in slots)}")
        pause = 0.001
        while True:
            ended = [slot for slot, job in self._running.items() if job.process.has_ended()]
            for slot in (slot for slot in ended if slot in slots):
                job = self._running[slot]
                if job.process.killed and not job.repeated:
                    self._report(job, "killed")
                    self._start(job.row, job.purpose, slot)
                    continue
                outcome = job.process.outcome()
                words = {True: "fail", False: "pass", None: "skip"}
                self._report(job, outcome if isinstance(outcome, str) else words[outcome])
                return slot, outcome
            time.sleep(pause := min(pause * 1.2, 0.05))

    def _save(self, slot: int, outcome: Outcome) -> None:
        with uninterrupted():
            row = self._running.pop(slot).row
            if outcome is None:
                self.store.skip(self.problem, row)
                self.skipped += row
            else:
                kind = outcome if isinstance(outcome, str) else ""
                self.store.add(self.problem, row, int(bool(outcome)), kind)
                self.seen.add(bool(outcome))

    def _save_finished(self, slots: list[int]) -> None:
        """On the way out, keep the results that are in and need no further run to be trusted."""
        for slot in (slot for slot in slots if slot in self._running):
            process = self._running[slot].process
            if process.has_result:
                outcome = process.outcome()
                if not outcome or False in self.seen | self._checked:
                    self._save(slot, outcome)
                else:
                    say(
                        f"the failure in `{process.log}` is not saved,"
                        " since the command has not been seen to pass"
                    )

    def _check(self, fails: bool) -> None:
        """Rerun known failures, or known passes, until the command agrees with one.

        A command that does not would teach another concept. It has several tries, since runs may
        be flaky, and since an example may be one of those that `tolerate` allows to be wrong.
        """
        problem, wrong, skipped = self.problem, [], set()
        for row in islice(cycle(self._to_check(fails)), _CHECKS + problem.tolerate):
            if row in skipped:
                continue
            slot = self._start(self.problem.examples.take([row]), f"to check example {row + 1}")
            outcome = self._wait([slot])[1]
            log = self._running.pop(slot).process.log
            if outcome is not None and bool(outcome) == fails:
                self.seen.add(fails)
                return
            if outcome is None:
                skipped.add(row)
            else:
                wrong.append((row, log))
        if len(dict(wrong)) > problem.tolerate:
            row, log = wrong[0]
            raise InduceError(
                f"the command {'succeeds' if fails else 'fails'} on example {row + 1},"
                f" which {'failed' if fails else 'passed'}; that is not saved",
                note=f"its output is in `{log}`",
                help="check the command, and that `--positive` names the label of a failure",
            )
        self._checked.add(fails)

    def _to_check(self, fails: bool) -> list[int]:
        """Return the examples with an outcome that the command has yet to be seen giving."""
        if fails in self.seen | self._checked:
            return []
        problem, settings = self.problem, settings_of(self.problem)
        known = problem.positive == fails
        for attribute, column in zip(problem.given, problem.examples.columns, strict=False):
            if attribute in settings:
                known &= ~attribute.unknown(column)
        rows: list[int] = np.flatnonzero(known)[: _CHECKS + problem.tolerate].tolist()
        return rows

    def _text(self, row: Rows) -> str:
        settings = (pair for pair in spelled(self.problem, row).items() if pair[1] not in _ABSENT)
        return ", ".join(f"{quoted(name)} = {quoted(value)}" for name, value in settings)

    def _report(self, job: _Job, word: str) -> None:
        say(f"{job.process.log.stem:>4}  {word:7}  {self._text(job.row)}  ({job.purpose})")


def say(text: str, end: str = "\n") -> None:
    """Write to standard error, in the place of the line that shows what is running."""
    _status("")
    print(printable(text), end=end, file=sys.stderr, flush=True)


def _status(text: str) -> None:
    if sys.stderr.isatty():
        line = printable(text)[: shutil.get_terminal_size().columns - 1]
        print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)
