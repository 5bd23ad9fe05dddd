"""Why an instance gets its answer."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from induce.errors import printable
from induce.model.answers import Answer
from induce.model.hypotheses import Hypothesis


class Step(NamedTuple):
    """A statement, and the statements that it rests on."""

    text: str
    because: tuple["Step", ...] = ()

    def lines(self, depth: int = 0) -> Iterator[str]:
        yield "  " * depth + printable(self.text)
        for step in self.because:
            yield from step.lines(depth + 1)

    def as_json(self) -> dict[str, Any]:
        return {"text": self.text, "because": [step.as_json() for step in self.because]}


@dataclass(frozen=True, repr=False)
class Explanation:
    """An answer with its reasons: as `steps` to read, and as data that can be checked."""

    answer: Answer
    steps: tuple[Step, ...]
    examples: tuple[int, ...] = ()  # the examples, counted from 1, that force a verdict
    covering: tuple[Hypothesis, ...] = ()  # hypotheses that cover the instance
    excluding: tuple[Hypothesis, ...] = ()  # hypotheses that do not

    def as_dict(self) -> dict[str, Any]:
        return self.answer.as_json() | {
            "examples": list(self.examples),
            "for": [hypothesis.as_json() for hypothesis in self.covering],
            "against": [hypothesis.as_json() for hypothesis in self.excluding],
            "proof": [step.as_json() for step in self.steps],
        }

    def __repr__(self) -> str:
        return "\n".join(line for step in self.steps for line in step.lines())
