"""The four classifiers.

Of two labels, each takes the concept's as `positive`, or its place in `classes_` as
`positive_index`. `nominal` has the columns of numbers to read as words, and `language` is as in a
`.concept` file.
"""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, Self

from induce.errors import one_of
from induce.estimators.base import Cautious, Classifier, Incremental
from induce.estimators.inputs import CollapseError, InputError
from induce.learners.decisions import Decider
from induce.learners.result import Result
from induce.model.hypotheses import Hypothesis
from induce.read.tables.cells import Names
from induce.registry import learn
from induce.rules.result import RuleList
from induce.version_space.hirsh import Hirsh

_REMEDIES = ("raise", "majority", "rules")


class VersionSpaceClassifier(Cautious):
    """Keeps every hypothesis that fits, and lets them vote.

    If none fits, `on_collapse` says what happens: `"raise"` a `CollapseError`, predict the
    `"majority"` class, or predict by `"rules"`. In the last two cases `collapsed_` is true and
    there are no verdicts.
    """

    learner, options = "version-space", ("voters",)

    def __init__(
        self,
        *,
        language: str | None = None,
        tolerate: int = 0,
        voters: Literal["all", "boundaries"] = "all",
        on_collapse: Literal["raise", "majority", "rules"] = "raise",
        positive: object = None,
        positive_index: int | None = None,
        nominal: Names = None,
    ) -> None:
        self.language, self.tolerate, self.voters = language, tolerate, voters
        self.on_collapse = on_collapse
        self.positive, self.positive_index, self.nominal = positive, positive_index, nominal

    def __sklearn_tags__(self) -> Any:
        return _poor(super().__sklearn_tags__(), self.on_collapse != "rules")

    def _decider_of(self, result: Result) -> Decider:
        if self.on_collapse not in _REMEDIES:
            raise InputError(f"`on_collapse` is {one_of(_REMEDIES)}, not `{self.on_collapse}`")
        decider = Decider(result)
        if decider.collapsed and self.on_collapse == "raise":
            raise _collapse(next(iter(decider.collapsed.values())))
        self.collapsed_ = bool(decider.collapsed)
        if self.collapsed_ and self.on_collapse == "rules":
            return Decider(learn(result.problem, "rules"))
        return decider

    def _columns_of(self, decider: Decider) -> set[int] | None:
        spaces = [part.version_spaces().get("") for part in decider.parts.values()]
        specific = [space.specific for space in spaces if isinstance(space, Hirsh)]
        return _spoken_of(decider, specific) if len(specific) == len(spaces) else None


class FindSClassifier(Incremental):
    """Predicts by the most specific hypothesis that covers the positive examples."""

    learner = "find-s"

    def __init__(
        self,
        *,
        language: str | None = None,
        positive: object = None,
        positive_index: int | None = None,
        nominal: Names = None,
    ) -> None:
        self.language = language
        self.positive, self.positive_index, self.nominal = positive, positive_index, nominal

    def __sklearn_tags__(self) -> Any:
        return _poor(super().__sklearn_tags__())

    def _columns_of(self, decider: Decider) -> set[int]:
        parts = decider.parts.values()
        return _spoken_of(decider, [h for part in parts for h in part.deciding().members])


class RuleClassifier(Classifier):
    """Predicts by a short ordered list of rules, for noisy data.

    `penalty` is the number of errors that a condition must save; by default it is set from the
    data. Without `negation`, no condition says `!=`. `class_weight` is `"balanced"` or maps labels
    to weights. By default a rare class that would get no rule is given more, unless it is `"none"`.
    """

    learner, options = "rules", ("penalty", "negation", "class_weight")
    class_weight: str | Mapping[Any, float] | None = None

    def __init__(
        self,
        *,
        penalty: float | None = None,
        negation: bool = True,
        class_weight: str | Mapping[Any, float] | None = None,
        language: str | None = None,
        positive: object = None,
        positive_index: int | None = None,
        nominal: Names = None,
    ) -> None:
        self.penalty, self.negation, self.language = penalty, negation, language
        self.class_weight = class_weight
        self.positive, self.positive_index, self.nominal = positive, positive_index, nominal

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from instances and labels. Only the ratios within `sample_weight` matter."""
        return self._fit_afresh(X, y, sample_weight)

    def _options(self, names: dict[object, str]) -> dict[str, Any]:
        options = super()._options(names)
        if isinstance(self.class_weight, Mapping):
            # A fold may lack a class, so a weight for one that is absent is not always a mistake.
            lenient = names.keys() <= self.class_weight.keys()
            pairs = [(c, w) for c, w in self.class_weight.items() if c in names or not lenient]
            options["class_weight"] = {names.get(c, c): weight for c, weight in pairs}
        return options

    def _labelled(self, result: Result, labels: dict[int, object]) -> Result:
        assert isinstance(result, RuleList)
        return result.labelled([labels.get(at, name) for at, name in enumerate(result.labels)])

    def _columns_of(self, decider: Decider) -> set[int]:
        return _spoken_of(decider, decider.result.deciding().members)


class RoteClassifier(Cautious):
    """Remembers the examples. For any other instance it guesses the commonest class."""

    learner = "rote"

    def __init__(
        self,
        *,
        positive: object = None,
        positive_index: int | None = None,
        nominal: Names = None,
    ) -> None:
        self.positive, self.positive_index, self.nominal = positive, positive_index, nominal


def _poor(tags: Any, poor: bool = True) -> Any:
    """Tell scikit-learn's checks not to expect a good score on noisy data."""
    tags.classifier_tags.poor_score = poor
    return tags


def _spoken_of(decider: Decider, hypotheses: Iterable[Hypothesis]) -> set[int]:
    positions = decider.result.problem.positions
    return {positions[name] for h in hypotheses for term in h.terms for name in term}


def _collapse(part: Result) -> CollapseError:
    problem = part.problem
    return CollapseError(
        f"the version space has collapsed: no hypothesis of `{problem.language}`"
        f" fits the class `{problem.classes[1]}`",
        help='try `tolerate=1`, `language="dnf terms=2"` or `RuleClassifier`; with'
        ' `on_collapse="majority"` or `"rules"` the fit goes on, and `result_` names the conflict',
    )
