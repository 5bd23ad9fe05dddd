"""Users' Prolog: read as data, checked, and run within bounds.

`prolog/background/` does the work. This module keeps each background loaded while a problem
uses it, and turns a mistake into an error with its place.
"""

import re
import signal
import threading
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from weakref import WeakKeyDictionary, WeakValueDictionary, finalize

import numpy as np

from induce import limits
from induce.errors import InduceError, LimitError, Place, SeveralErrors, did_you_mean
from induce.logic import bridge
from induce.logic.terms import PrologString, Term, encode
from induce.model.explanations import Step
from induce.model.problem import Problem, Snippet
from induce.model.relational import RelationalProblem

Indicator = tuple[str, int]  # a predicate's name and arity

_MOST_MISTAKES = 20
_ESCAPE = r"\\x[0-9a-fA-F]+\\?|\\[0-7]+\\?|\\."
_NOT_CODE = re.compile(
    rf"%[^\n]*|/\*.*?(?:\*/|\Z)|'(?<=\b0')(?:{_ESCAPE}|''|.)|'(?<=\d')"
    + "".join(rf"|{q}(?:[^{q}\\]+|{_ESCAPE})*+{q}?" for q in "'\"`"),
    re.DOTALL,
)

_in_use: WeakKeyDictionary[Problem, "Background"] = WeakKeyDictionary()
_loaded: WeakValueDictionary[object, "Background"] = WeakValueDictionary()
_unused: list[str] = []  # freed later, since Python may collect garbage in the middle of a query


def background_of(problem: Problem) -> "Background":
    """Return a problem's background, loading and checking it if this process has not yet."""
    if problem not in _in_use:
        key = (_snippets(problem), tuple(attribute.name for attribute in problem.given))
        background = _loaded.get(key) or Background(*key)
        background.check(_called(problem))
        _in_use[problem] = _loaded[key] = background
    return _in_use[problem]


def _called(problem: Problem) -> list[Indicator]:
    """Return the predicates that a problem's declarations name."""
    conditions = [(name, 1) for name in problem.condition_places]
    declared = problem.bias.modes if isinstance(problem, RelationalProblem) else ()
    modes = [mode.declared for mode in declared]
    return [*conditions, *modes, ("impossible", 0), ("impossible", 1)]


def _snippets(problem: Problem) -> tuple[Snippet, ...]:
    """Return the user's Prolog, and a declaration of the abducibles, which need no clauses."""
    if not problem.abducibles:
        return problem.background
    keys = encode([("/", name, arity) for name, arity in problem.abducibles])
    return (*problem.background, Snippet(f":- dynamic({keys}).", Place("<abducibles>", 1)))


class Background:
    """Users' clauses in a module of their own. `predicates` holds (name, arity) pairs.

    A rule with a mistake never runs: a call that could reach it raises, as `check` does.
    """

    def __init__(
        self, snippets: Sequence[Snippet], attributes: Sequence[str] = (), tracing: bool = False
    ) -> None:
        self.snippets, self.attributes = tuple(snippets), list(attributes)
        self._starts = list(accumulate((len(s.text) + 3 for s in snippets), initial=0))
        self._readings: dict[str, Term] = {}
        while _unused:
            bridge.call("background", "free", _unused.pop())
        flag = "true" if tracing else "false"
        self.module: str = bridge.call("background", "create", self.attributes, _limits(), flag)
        finalize(self, _unused.append, self.module)
        for start, snippet in zip(self._starts, snippets, strict=False):
            bridge.call("background", "open_text", self.module, start, readable(snippet))
            while self.run("background", "read_more") == "more":
                pass
        self.predicates = frozenset(map(tuple, self.run("background", "install")))

    def check(self, called: Iterable[Indicator] = ()) -> None:
        """Raise every mistake in the text, and in the rules that the `called` predicates reach."""
        faults = self.run("background", "mistakes", [("/", *key) for key in called])
        errors = [
            self.mistake(("stopped", *fault, "", "none")) for fault in faults[:_MOST_MISTAKES]
        ]
        if errors:
            raise SeveralErrors(errors) if errors[1:] else errors[0]

    def answers(self, name: str, *arguments: Term, about: str = "") -> list[list[Term]]:
        """Call one of the user's predicates, and return its arguments for each distinct answer.

        None stands for a variable. `about` says in an error what was being done: "example 3".
        """
        self.require(name, len(arguments))
        goal = (name, *arguments) if arguments else name
        found: list[list[Term]] = self.run("background", "answers", goal, about=lambda _: about)
        return found

    def proof(self, goal: Term) -> Step | None:
        """Return how one of the user's predicates holds, down to facts and built-ins."""
        found = self._tracing.run("background_proof", "proof", goal)
        return None if found == "none" else _step(found)

    def reads(self, condition: str) -> Term:
        """Return what `background_conditions:reads/3` finds, which takes a look at every fact."""
        if condition not in self._readings:
            self._readings[condition] = self.run("background_conditions", "reads", condition)
        return self._readings[condition]

    def require(self, name: str, arity: int, place: Place | None = None) -> None:
        """Raise unless the user defines a predicate."""
        if (name, arity) not in self.predicates:
            others = sorted(f"`{n}/{a}`" for n, a in self.predicates if n == name)
            names = sorted(n for n, _ in self.predicates)
            help = f"there is a {others[0]}" if others else did_you_mean(name, names)
            raise InduceError(f"the background does not define `{name}/{arity}`", place, help=help)

    def specification(self) -> Term:
        """Return the term from which `background:load_background/2` loads this in any process."""
        pairs = zip(self._starts, self.snippets, strict=False)
        texts = [("text", start, readable(snippet)) for start, snippet in pairs]
        return ("background", self.attributes, _limits(), texts)

    def run(
        self, file: str, predicate: str, *arguments: Term, about: Callable[[int], str] | None = None
    ) -> Term:
        """Call a predicate of `prolog/` on this module and the arguments, under the guards.

        `about` names the case that a mistake happened on, given its number in this call.
        """
        goal = (predicate, self.module, *arguments)
        way = "interruptibly" if threading.current_thread() is threading.main_thread() else "run"
        bridge.load(file)
        reply = bridge.call("background", way, self.module, file, goal)
        if reply == "interrupted":
            signal.raise_signal(signal.SIGINT)  # for the program's own handler, if it has one
            raise KeyboardInterrupt
        if reply[0] == "ok":
            return reply[1]
        raise self.mistake(reply, about)

    def mistake(self, stopped: Term, about: Callable[[int], str] | None = None) -> InduceError:
        """Return the error for a `stopped` reply of `background:run/4`."""
        _, kind, at, message, help, rule, case = stopped
        if isinstance(help, tuple):
            help = did_you_mean(str(help[1]), sorted(map(str, help[2])))
        text = message + (f", in a rule for `{rule}`" if rule else "")
        if about and (subject := about(case if isinstance(case, int) else 0)):
            text += f", on {subject}"
        culprit = re.search(r"`(.+?)(/\d+)?`", message)
        place = self.place(at, culprit[1] if culprit else "")
        return (LimitError if kind == "limit" else InduceError)(text, place, help=str(help))

    def place(self, at: Term, word: str = "") -> Place | None:
        """Return the place of the clause at an offset, or of a word in that clause."""
        if not isinstance(at, int) or not 0 <= at < self._starts[-1]:
            return None
        index = bisect_right(self._starts, at) - 1
        text, start = self.snippets[index]
        offset = min(at - self._starts[index], len(text.rstrip()))
        clause = re.split(r"\.\s", text[offset : offset + 10_000], maxsplit=1)[0]
        found = re.search(rf"(?<!\w){re.escape(word)}(?!\w)", clause) if word else None
        offset += found.start() if found else 0
        before = text.count("\n", 0, offset)
        line_start = text.rfind("\n", 0, offset) + 1
        source = text[line_start:].partition("\n")[0].rstrip("\r")
        column = offset - line_start + 1
        if not before and start.column > 1 and start.source:
            source, column = start.source, column + start.column - 1
        length = len(word) if found else max(1, len(clause.partition("\n")[0].rstrip()))
        return Place(start.file, start.line + before, column, length, source)

    @cached_property
    def _tracing(self) -> "Background":
        return Background(self.snippets, self.attributes, tracing=True)


def readable(snippet: Snippet) -> PrologString:
    """Return users' text for Prolog's reader, which would crash on very deep brackets."""
    if len(snippet.text) > limits.NESTING:
        code = _NOT_CODE.sub("", snippet.text).encode(errors="replace")
        signs = code.translate(bytes.maketrans(b"([{)]}", b"\1\1\1\xff\xff\xff"), _NOT_BRACKETS)
        depth = np.frombuffer(signs, np.int8).cumsum()
        if (depth - np.minimum.accumulate(depth)).max(initial=0) > limits.NESTING:
            raise LimitError(f"brackets are nested more than {limits.NESTING} deep", snippet.place)
    return PrologString(snippet.text)


_NOT_BRACKETS = bytes(set(range(256)) - set(b"([{)]}"))


def _limits() -> Term:
    work = (limits.GOAL_INFERENCES, limits.GOAL_SECONDS)
    return ("limits", *work, limits.PROLOG_TABLE_BYTES, limits.BACKGROUND_RULES)


def _step(term: Term) -> Step:
    return Step(str(term[1]), tuple(map(_step, term[2])))
