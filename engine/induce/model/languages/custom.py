"""The user's own hypotheses, which the background defines by the seven subroutines."""

from induce.model.languages.base import Language


class Custom(Language):
    family = "custom"
    method = "subroutines"

    @property
    def description(self) -> str:
        return "one hypothesis of the custom language"
