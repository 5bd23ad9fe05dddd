"""The hypothesis languages, one module each. What they cover is in `prolog/languages`."""

from induce.model.languages.base import Language
from induce.model.languages.clauses import HornClauses
from induce.model.languages.conjunctive import Conjunctive
from induce.model.languages.custom import Custom
from induce.model.languages.dnf import Dnf
from induce.model.languages.objects import UnorderedObjects
from induce.model.languages.unbiased import Unbiased

__all__ = ["LANGUAGES", "Conjunctive", "Dnf", "Language"]

LANGUAGES: dict[str, type[Language]] = {
    each.family: each
    for each in (Conjunctive, Dnf, UnorderedObjects, Unbiased, HornClauses, Custom)
}
