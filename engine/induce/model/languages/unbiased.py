"""Every set of instances (Mitchell 1997, section 2.7)."""

from induce.model.languages.base import Language


class Unbiased(Language):
    family = "unbiased"
    method = "instances"

    @property
    def description(self) -> str:
        return "some set of instances"
