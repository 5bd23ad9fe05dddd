"""The kinds of attribute, one module each: how their values are read, held and spelled."""

from induce.model.attributes import Attribute
from induce.model.kinds.condition import Derived
from induce.model.kinds.nominal import Nominal
from induce.model.kinds.numbers import Integer, Real
from induce.model.kinds.ordered import Ordered

__all__ = ["KINDS", "Derived", "Integer", "Nominal", "Ordered", "Real"]

KINDS: dict[str, type[Attribute]] = {
    each.kind: each for each in (Nominal, Ordered, Integer, Real, Derived)
}
