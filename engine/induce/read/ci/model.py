"""A model of a system under test: its settings, and the combinations that cannot be run."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from induce import limits
from induce.errors import LimitError

UNSET = "(unset)"  # the value of a setting that a run leaves out, or empty

# A run is such a combination if each setting that is named has one of the values listed.
Assignment = Mapping[str, frozenset[str]]


class NamedJob(NamedTuple):
    names: list[str]  # that a CI system may show for it
    settings: dict[str, str]


class Model(NamedTuple):
    settings: dict[str, list[str]]
    forbidden: list[Assignment]
    named_jobs: Callable[[], list[NamedJob]] = list  # listed only if needed: they may be many
    notices: tuple[str, ...] = ()


def shared_settings(jobs: Sequence[NamedJob]) -> dict[str, str]:
    """Return the values that some jobs all have."""
    first = jobs[0].settings
    return {
        name: first[name] for name in first if all(j.settings[name] == first[name] for j in jobs)
    }


def check_combinations(count: int, what: str) -> None:
    if count > limits.MODEL_COMBINATIONS:
        raise LimitError(f"{what} more than {limits.MODEL_COMBINATIONS:,} combinations")
