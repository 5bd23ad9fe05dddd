"""Numbers that may be vast, infinite, or known only by a bound."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from induce import limits

_MOST_BITS = limits.SIZE_DIGITS * math.log2(10)


class Amount(NamedTuple):
    """`value` is None if it is infinite or too long to write; `log2` may itself overflow.

    An amount that is not `exact` is an upper bound.
    """

    value: int | None
    log2: float
    exact: bool = True
    finite: bool = True

    @classmethod
    def of(cls, value: int | None, exact: bool = True) -> "Amount":
        """None stands for infinity."""
        if value is None:
            return cls(None, math.inf, exact, finite=False)
        log2 = math.log2(value) if value else -math.inf
        return cls(value if log2 < _MOST_BITS else None, log2, exact)

    @classmethod
    def product(cls, amounts: Iterable["Amount"]) -> "Amount":
        parts = list(amounts)
        log2, exact = sum(part.log2 for part in parts), all(part.exact for part in parts)
        if log2 < _MOST_BITS:
            return cls.of(math.prod(part.value or 0 for part in parts), exact)
        return cls(None, log2, exact, all(part.finite for part in parts))

    def exponential(self, base: int) -> "Amount":
        """Return `base` to the power of this amount."""
        log2 = math.inf if self.log2 > 1_000 else (self.value or 0) * math.log2(base)
        if log2 < _MOST_BITS:
            return Amount.of(base ** (self.value or 0), self.exact)
        return Amount(None, log2, self.exact, self.finite)

    def as_json(self) -> dict[str, int | float | bool | None]:
        log2 = self.log2 if math.isfinite(self.log2) else None
        return {"value": self.value, "log2": log2, "exact": self.exact, "finite": self.finite}


UNKNOWN = Amount.of(None, exact=False)
