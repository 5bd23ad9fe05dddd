"""The kinds of attribute, one module each: how their values are read, held and spelled."""

from induce.model.attributes import Attribute
from induce.model.kinds.condition import Derived
from induce.model.kinds.date import Date
from induce.model.kinds.nominal import Nominal
from induce.model.kinds.numbers import Integer, Real
from induce.model.kinds.ordered import Ordered
from induce.model.kinds.version import Version

__all__ = ["KINDS", "Date", "Derived", "Integer", "Nominal", "Ordered", "Real", "Version"]

KINDS: dict[str, type[Attribute]] = {
    each.kind: each for each in (Nominal, Ordered, Integer, Real, Derived, Date, Version)
}
