"""Horn clauses, whose examples are atoms. This statement makes a problem relational."""

from induce.model.languages.base import Language


class HornClauses(Language):
    family = "clauses"
    options = ("max",)
    method = "subroutines"

    @property
    def description(self) -> str:
        return "a logic program"

    @property
    def example(self) -> str:
        return "a Prolog atom"
