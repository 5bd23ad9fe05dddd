"""The words in which test runners and CI systems say how a run ended."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Literal

import numpy as np

from induce.model.problem import Problem

Outcome = Literal["pass", "fail", "error", "timeout", "skip"]

_AS_PASS = "counts as negative"  # in a notice that is not true of errors and time-outs here
_STATES = "running waiting ignored disabled neutral stale"  # of other things than runs, too
_WORDS: dict[Outcome, str] = {
    "pass": "pass passed passing success successful succeeded ok",
    "fail": "fail failed failing failure ko nok notok",
    "error": "error errored crash crashed broken startupfailure",
    "timeout": "timeout timedout",
    "skip": "skip skipped cancelled canceled aborted pending queued inprogress notrun notbuilt"
    f" actionrequired xfail xfailed {_STATES}",
}
_OUTCOMES = {word: kind for kind, words in _WORDS.items() for word in words.split()}
_PAIRS = (("pass", "fail"), ("passed", "failed"), ("success", "failure"), ("ok", "ko"))
_OPPOSITES = {pair[side]: pair[1 - side] for pair in _PAIRS for side in (0, 1)}


def outcome(word: str) -> Outcome | None:
    """Return what a label says of a run, if anything. Letter case, `_`, `-` and spaces don't count.

    `skip` stands for every run that has no result: skipped, cancelled or still pending.
    """
    return _OUTCOMES.get(re.sub(r"[\s_-]", "", word).casefold())


def are_outcomes(words: Iterable[str]) -> bool:
    """Say whether labels are all outcomes, and some of them a pass or a failure."""
    labels = set(words)
    found = set(map(outcome, labels - set(without_result(labels))))
    return not found & {None, "skip"} and bool(found & {"pass", "fail"})


def without_result(labels: Collection[str]) -> list[str]:
    """Return those of some runs' labels that stand for no result.

    A machine may be `running` or `failed`, so such a word counts only beside a pass and a failure.
    """
    found = set(map(outcome, labels))
    both = "pass" in found and bool(found & {"fail", "error", "timeout"})
    skips = [label for label in labels if outcome(label) == "skip"]
    return [label for label in skips if both or label.casefold() not in _STATES.split()]


def as_runs(problem: Problem) -> Problem:
    """Return a problem whose labels are outcomes with its failures as the positive examples.

    Errors and time-outs are failures too. Any other problem is returned as it is.
    """
    kinds = [outcome(name) for name in problem.classes]
    if problem.multiclass and are_outcomes(problem.classes):
        names = dict(zip(kinds[::-1], problem.classes[::-1], strict=True))
        failure = names.get("fail") or names.get("error") or names.get("timeout")
        success = names.get("pass") or opposite(names["fail"])
        failed = np.array([kind != "pass" for kind in kinds], np.int8)[problem.labels]
        classes = (success, failure or opposite(success))
        return replace(problem, labels=failed, classes=classes, multiclass=False)
    if _true_is_a_pass(problem):
        false, true = problem.classes
        summary = problem.origin.summary.replace(f"positive `{true}`", f"positive `{false}`")
        origin = replace(problem.origin, summary=summary)
        return replace(problem, labels=1 - problem.labels, classes=(true, false), origin=origin)
    if problem.multiclass or kinds[1] != "fail" or problem.messages is None:
        return problem
    others = [text for text in set(problem.messages) if outcome(text) in ("error", "timeout")]
    failed = problem.labels | np.isin(problem.messages, others)
    passed = opposite(problem.classes[1]) if kinds[0] != "pass" else problem.classes[0]
    notices = tuple(text for text in problem.origin.notices if not (others and _AS_PASS in text))
    origin = replace(problem.origin, notices=notices)
    return replace(problem, labels=failed, classes=(passed, problem.classes[1]), origin=origin)


def _true_is_a_pass(problem: Problem) -> bool:
    """Say whether the label is a flag with a name such as `passed`, and the user chose no side."""
    options, columns = problem.origin.table, problem.origin.columns
    if problem.multiclass or not columns or options is None:
        return False
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", str(options.get("label", columns[-1])))
    return (
        problem.classes[1].casefold() in ("true", "yes", "y", "1")
        and not options.keys() & {"positive", "negative"}
        and [*map(outcome, words[-1:])] == ["pass"]
        and not {"not", "no"} & {*map(str.lower, words)}
    )


def opposite(word: str) -> str:
    """Return the word for a failure that goes with one for a pass, or the reverse."""
    usual = "fail" if outcome(word) == "pass" else "pass"
    return in_case_of(word, _OPPOSITES.get(word.casefold(), usual))


def in_case_of(model: str, word: str) -> str:
    """Write a word in the letter case of another."""
    return word.upper() if model.isupper() else word.title() if model.istitle() else word
