"""Who answers the questions of `induce ask`: a person, or a command."""

import os
import re
import signal
import subprocess
import sys

import numpy as np

from induce.errors import InduceError, one_of, printable
from induce.model.answers import NEGATIVE, POSITIVE, VERDICTS
from induce.model.instances import identities, instance_text
from induce.model.problem import Problem
from induce.model.rows import Rows

_SKIP, _CANNOT_RUN = 125, (126, 127)


class Stopped(Exception):
    """The person has had enough."""


class Person:
    """Answers on standard input."""

    def __init__(self, problem: Problem) -> None:
        self.words = {name.casefold(): label for label, name in enumerate(problem.classes)}
        self.prompt = f"label ({', '.join(problem.classes)}), skip or quit? "
        if not problem.multiclass:  # ask for yes or no, unless the label `no` is the positive one
            answers = dict.fromkeys(("y", "yes", "+"), POSITIVE)
            answers |= dict.fromkeys(("n", "no", "-"), NEGATIVE)
            if all(answers.get(word, label) == label for word, label in self.words.items()):
                self.prompt = f"{problem.classes[POSITIVE]}? [y]es, [n]o, [s]kip or [q]uit: "
                self.words |= answers
        self.exact = {
            name: label for label, name in enumerate(problem.classes) if problem.multiclass
        }

    def label(self, row: Rows, question: str) -> int | None:
        """Return the label, or None to skip."""
        _say(question)
        while True:
            _say(f"  {self.prompt}", end="")
            line = sys.stdin.readline()
            word = line.strip().casefold()
            if word in self.words:
                return self.exact.get(line.strip(), self.words[word])
            if word in ("s", "skip"):
                return None
            if not line or word in ("q", "quit"):
                raise Stopped


class Command:
    """A shell command that fails on positive instances, as with `git bisect run`.

    Values reach it in environment variables, so none is ever read as shell syntax.
    """

    def __init__(self, problem: Problem, command: str) -> None:
        if problem.multiclass or problem.language.count > 1:
            raise InduceError(
                "`--run` needs one concept over plain settings",
                help="name the label that means failure with `--positive`" * problem.multiclass,
            )
        self.problem, self.command = problem, command
        self.confirmed: set[int] = set()  # the outcomes that the command is known to give rightly
        self.names = ["INDUCE_" + re.sub(r"\W", "_", a.name).upper() for a in problem.given]
        for name in self.names:
            if self.names.count(name) > 1:
                twins = (
                    a.name for a, n in zip(problem.given, self.names, strict=True) if n == name
                )
                raise InduceError(f"`{name}` could mean {one_of(twins)}", help="rename one of them")

    def label(self, row: Rows, question: str) -> int | None:
        """Return the label, or None if the command asks to skip."""
        self._confirm(POSITIVE)
        _say(f"running {question}")
        outcome = self._outcome(row)
        if outcome == POSITIVE:  # as every run is, if the command is broken
            self._confirm(NEGATIVE)
        elif outcome == NEGATIVE:
            self.confirmed.add(NEGATIVE)
        return outcome

    def _confirm(self, label: int) -> None:
        """Rerun a known example: a command that disagrees with it would teach another concept."""
        problem = self.problem
        if label in self.confirmed:
            return
        known = (problem.labels == label) & (identities(problem, problem.examples) >= 0)
        wrong = 0
        for row in np.flatnonzero(known).tolist():
            _say(
                f"checking example {row + 1}: {instance_text(problem, problem.examples, row, True)}"
            )
            outcome = self._outcome(problem.examples.take([row]))
            if outcome == label:
                break
            if (wrong := wrong + (outcome is not None)) > problem.tolerate:
                raise InduceError(
                    f"the command {'succeeds' if label else 'fails'} on example {row + 1},"
                    f" which is {VERDICTS[label]}; nothing is saved",
                    note="positive means that the command fails",
                    help="check the command, and that `--positive` names the label of a failure",
                )
        self.confirmed.add(label)

    def _outcome(self, row: Rows) -> int | None:
        cells = zip(self.names, self.problem.given, row.cells(0), strict=False)
        values = {name: attribute.spell(attribute.decode(cell)) for name, attribute, cell in cells}
        try:
            status = subprocess.call(
                self.command,
                shell=True,
                env=os.environ | values,
                stdin=subprocess.DEVNULL,
                stdout=2,
            )
        except ValueError as error:
            raise InduceError(f"a value cannot go in the environment: {error}") from None
        if status == -signal.SIGINT:
            raise KeyboardInterrupt
        if status in _CANNOT_RUN:
            raise InduceError(
                f"the command could not be run (status {status}); this run is not saved"
            )
        _say({0: "  succeeds", _SKIP: "  skipped"}.get(status, f"  fails (status {status})"))
        return None if status == _SKIP else POSITIVE if status else NEGATIVE


def _say(text: str, end: str = "\n") -> None:
    print(printable(text), end=end, file=sys.stderr, flush=True)
