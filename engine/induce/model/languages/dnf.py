"""Disjunctive normal form with a bounded number of terms."""

from induce.model.hypotheses import Disjunction
from induce.model.languages.base import Language
from induce.words import plural


class Dnf(Language):
    family = "dnf"
    options = ("terms", "sets", "max")
    combination = Disjunction
    optional_terms = True

    @property
    def description(self) -> str:
        return f"a disjunction of at most {plural(self.terms, 'conjunction')}"
