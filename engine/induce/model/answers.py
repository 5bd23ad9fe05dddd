"""What a learner says of instances."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

NEGATIVE, POSITIVE, DOUBT = 0, 1, -1
VERDICTS = ("negative", "positive", "doubt")  # indexed by the three codes above

Shares = NDArray[np.float64]


class Votes(NamedTuple):
    """A share for each instance, NaN where there is none.

    `low` and `high` bound an estimate with 95% confidence, and are NaN where the share is exact.
    """

    share: Shares
    low: Shares
    high: Shares

    @classmethod
    def exact(cls, share: Shares) -> "Votes":
        return cls(share, np.full(len(share), np.nan), np.full(len(share), np.nan))

    @classmethod
    def none(cls, count: int) -> "Votes":
        return cls.exact(np.full(count, np.nan))

    @property
    def estimated(self) -> bool:
        """Whether any share is an estimate."""
        return not np.isnan(self.low).all()

    def put(self, which: NDArray[Any], votes: "Votes") -> None:
        for whole, part in zip(self, votes, strict=True):
            whole[which] = part

    def take(self, which: NDArray[Any]) -> "Votes":
        return Votes(*(part[which] for part in self))


class Answer(NamedTuple):
    """The answer for one instance.

    With one concept it is a `verdict` and a `vote`. With several classes it is a `prediction`,
    None for doubt, and a `confidence`; `claims` names the classes that are sure of the instance.
    """

    verdict: str | None = None
    vote: float | None = None
    interval: tuple[float, float] | None = None  # only an estimate has one
    prediction: str | None = None
    confidence: float | None = None
    claims: tuple[str, ...] | None = None

    def as_json(self) -> dict[str, Any]:
        found: dict[str, Any] = {"verdict": self.verdict, "vote": self.vote}
        if self.verdict is None:
            found = {"prediction": self.prediction, "confidence": self.confidence}
        if self.interval:
            found |= {"estimated": True, "interval": list(self.interval)}
        return found if self.claims is None else found | {"claims": list(self.claims)}

    def __repr__(self) -> str:
        return f"Answer({', '.join(f'{key}={value!r}' for key, value in self.as_json().items())})"


@dataclass(frozen=True, eq=False)
class Answers:
    """The answers for many instances.

    `labels` holds each instance's class, as a position in the problem's classes, or `DOUBT`.
    `votes` is the vote for "positive" or, with several classes, the confidence in the label.
    """

    labels: NDArray[np.integer[Any]]
    votes: Votes
    classes: tuple[str, ...] | None = None  # the names, if there are several classes
    class_votes: Shares | None = None  # with several classes: instances by classes
    claims: NDArray[np.bool_] | None = None  # the same shape, where each class has its own learner

    def __len__(self) -> int:
        return len(self.labels)

    def __iter__(self) -> Iterator[Answer]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, row: int) -> Answer:
        label = int(self.labels[row])
        share, low, high = (float(part[row]) for part in self.votes)
        vote = None if math.isnan(share) else share
        interval = None if math.isnan(low) else (low, high)
        if self.classes is None:
            return Answer(VERDICTS[label], vote, interval)
        claims = None
        if self.claims is not None:
            claims = tuple(self.classes[i] for i in np.flatnonzero(self.claims[row]))
        name = None if label == DOUBT else self.classes[label]
        return Answer(None, None, interval, name, vote, claims)
