"""One conjunction of conditions (Mitchell 1997, section 2.2)."""

from induce.model.languages.base import Language


class Conjunctive(Language):
    family = "conjunctive"
    options = ("sets", "max")

    @property
    def description(self) -> str:
        return "one conjunction"
