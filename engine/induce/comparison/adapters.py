"""The learners in a comparison, behind one protocol: induce's own and scikit-learn's."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from induce.comparison.protocol import LearnerAdapter, Trained
from induce.errors import InduceError, LimitError, did_you_mean, one_of
from induce.extras import needing
from induce.learners.decisions import Decider
from induce.learners.result import Result
from induce.model.answers import DOUBT
from induce.model.problem import Problem
from induce.model.relational import RelationalProblem
from induce.model.rows import Indices
from induce.read.bias import with_bias
from induce.registry import CLAUSES, NAMES, learn

PEERS = ("tree", "forest", "logistic", "neighbours", "majority")
_WORDS = {"true": True, "false": False, "none": None}


def adapter_for(learner: Any) -> LearnerAdapter:
    """Read a scikit-learn classifier, or a name with options: `rules:penalty=2:negation=false`."""
    if isinstance(learner, str):
        return _named(learner)
    if isinstance(learner, type) or not all(hasattr(learner, m) for m in ("predict", "get_params")):
        raise InduceError(f"a learner is a name or a scikit-learn classifier, not `{learner!r}`")
    from induce.comparison.peers import Peer
    from induce.estimators.base import Classifier

    if not isinstance(learner, Classifier):
        return Peer(learner)
    given = learner.get_params()
    if given["positive"] is not None or given["nominal"] is not None:
        raise InduceError("give `positive` and `nominal` to the problem, which all learners share")
    if given.get("on_collapse") == "rules":
        raise InduceError("a comparison counts a collapse as one", help="add the learner `rules`")
    options = {name: given.get(name) for name in ("language", "tolerate", *learner.options)}
    return Own(learner.learner, options | {"tolerate": given.get("tolerate") or None})


@dataclass(frozen=True)
class Own(LearnerAdapter):
    """One of induce's learners, which sees the problem itself: taxonomies, background and all."""

    learner: str
    options: Mapping[str, Any]

    def check(self, problem: Problem) -> None:
        """A mistake is what fails on a few examples, unless it fails without the options too."""
        few = self._biased(problem).take(range(2))
        if self.learner == CLAUSES or isinstance(problem, RelationalProblem):
            learn(few.take([]), self.learner, **self._settings)
        elif self._settings:
            try:
                learn(few, self.learner)
            except InduceError:
                return
            with suppress(LimitError):
                learn(few, self.learner, **self._settings)

    def train(self, problem: Problem, seed: int) -> Trained:
        result = learn(self._biased(problem), self.learner, **self._settings)
        # Causes take several outcomes as two classes, which `predict` translates back.
        if isinstance(problem, RelationalProblem) or result.problem.classes != problem.classes:
            return _program(result)
        decider = Decider(result)

        def test(held_out: Problem) -> tuple[Indices, np.ndarray]:
            decisions = decider.decide(held_out.examples)
            return decisions.guessed(), decisions.labels != DOUBT

        def size() -> int | None:
            sizes = [part.length for part in decider.parts.values()]
            return None if None in sizes else sum(filter(None, sizes))

        return Trained(test, size, bool(decider.collapsed))

    @property
    def _settings(self) -> dict[str, Any]:
        return {k: v for k, v in self.options.items() if k not in ("language", "tolerate")}

    def _biased(self, problem: Problem) -> Problem:
        return with_bias(problem, self.options.get("language"), self.options.get("tolerate"))


def _named(text: str) -> LearnerAdapter:
    name, *settings = (part.strip() for part in text.split(":"))
    options = {}
    for setting in settings:
        key, equals, value = setting.partition("=")
        if not equals:
            raise InduceError(
                f"`{setting}` in `{text}` has no value", help="write it as in `rules:penalty=2`"
            )
        options[key.strip().replace("-", "_")] = _value(value.strip())
    if name in NAMES:
        return Own(name, options)
    if name not in PEERS:
        known = [*NAMES, *PEERS]
        raise InduceError(
            f"there is no learner `{name}`",
            note=f"expected {one_of(known, most=len(known))}",
            help=did_you_mean(name, known),
        )
    with needing("sklearn", f"the learner `{name}`"):
        from induce.comparison.peers import named_peer
    return named_peer(name, options)


def _value(text: str) -> object:
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return _WORDS.get(text.casefold(), text)


def _program(result: Result) -> Trained:
    if result.interrupted > LimitError.exit_status:
        raise KeyboardInterrupt
    if result.interrupted:
        raise LimitError(f"the search was stopped by {result.stopped_by}")

    def test(held_out: Problem) -> tuple[Indices, np.ndarray]:
        return result.predict(held_out), np.ones(len(held_out.labels), np.bool_)

    return Trained(test, lambda: result.length)
