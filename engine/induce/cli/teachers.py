"""A person who answers the questions of `induce ask`."""

import sys

from induce.model.answers import NEGATIVE, POSITIVE
from induce.model.problem import Problem
from induce.runs.runner import say


class Quit(Exception):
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

    def label(self, question: str) -> int | None:
        """Return the label, or None to skip."""
        say(question)
        while True:
            say(f"  {self.prompt}", end="")
            line = sys.stdin.readline()
            word = line.strip().casefold()
            if word in self.words:
                return self.exact.get(line.strip(), self.words[word])
            if word in ("s", "skip"):
                return None
            if not line or word in ("q", "quit"):
                raise Quit
