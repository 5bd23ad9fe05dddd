"""The constraints that an attribute allows: one module for each kind of domain.

A domain lists them for the searches, counts them, and gives them to the SAT solver as variables.
What a constraint admits is always Prolog's answer (`logic/coverage.py`).
"""

from collections.abc import Mapping

from induce.domains.base import ConstraintChain, Domain, afford
from induce.domains.interval import NumericDomain, OrderedDomain
from induce.domains.nominal import ConditionDomain, NominalDomain
from induce.domains.sets import SetDomain
from induce.logic.order import Order
from induce.model.hypotheses import Constraint
from induce.model.rows import Rows

__all__ = ["Specific", "constraint_chains", "domain_of", "domains_of"]

# By position, the constraint that every member implies. An attribute without one is left out.
Specific = Mapping[int, Constraint | None]

# By `Attribute.domain`: the class without the language's option `sets`, and with it.
_DOMAINS: dict[str, tuple[type[Domain], type[Domain]]] = {
    "nominal": (NominalDomain, SetDomain),
    "condition": (ConditionDomain, ConditionDomain),
    "ordered": (OrderedDomain, OrderedDomain),
    "numeric": (NumericDomain, NumericDomain),
}


def domain_of(order: Order, position: int) -> Domain:
    """Return the domain of one of a problem's attributes, in the problem's language."""
    return _DOMAINS[order.attributes[position].domain][order.problem.language.sets](order, position)


def domains_of(order: Order) -> list[Domain]:
    return [domain_of(order, position) for position in range(len(order.attributes))]


def constraint_chains(order: Order, rows: Rows, specific: Specific) -> list[ConstraintChain]:
    """Return the chains that tell `rows` apart, with only constraints as weak as `specific`."""
    narrow = [d for d in domains_of(order) if specific.get(d.position, True) is not None]
    found: list[ConstraintChain] = []
    for kind in {type(domain) for domain in narrow}:
        found += kind.chains_of([d for d in narrow if type(d) is kind], rows, specific)
    afford(sum(len(chain.options) for chain in found) * len(rows))
    return sorted(found, key=lambda chain: chain.position)
