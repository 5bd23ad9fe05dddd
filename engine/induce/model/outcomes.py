"""The words in which test runners and CI systems say how a run ended."""

import re
from collections.abc import Iterable
from typing import Literal

Outcome = Literal["pass", "fail", "error", "timeout", "skip"]

_WORDS: dict[Outcome, str] = {
    "pass": "pass passed passing success successful succeeded ok",
    "fail": "fail failed failing failure ko nok notok",
    "error": "error errored crash crashed broken startupfailure",
    "timeout": "timeout timedout",
    "skip": "skip skipped cancelled canceled aborted pending queued waiting running inprogress"
    " notrun notbuilt ignored disabled neutral stale actionrequired xfail xfailed",
}
_OUTCOMES = {word: kind for kind, words in _WORDS.items() for word in words.split()}


def outcome(word: str) -> Outcome | None:
    """Return what a label says of a run, if anything. Letter case, `_`, `-` and spaces don't count.

    `skip` stands for every run that has no result: skipped, cancelled or still pending.
    """
    return _OUTCOMES.get(re.sub(r"[\s_-]", "", word).casefold())


def are_outcomes(words: Iterable[str]) -> bool:
    """Say whether labels are all outcomes, and some of them a pass or a failure."""
    found = set(map(outcome, words))
    return None not in found and bool(found & {"pass", "fail"})
