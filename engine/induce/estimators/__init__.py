"""scikit-learn classifiers that take words and numbers as they are."""

from induce.extras import needing

with needing("sklearn", "`induce.estimators`"):
    from induce.estimators.classifiers import (
        FindSClassifier,
        RoteClassifier,
        RuleClassifier,
        VersionSpaceClassifier,
    )
    from induce.estimators.inputs import CollapseError

__all__ = [
    "CollapseError",
    "FindSClassifier",
    "RoteClassifier",
    "RuleClassifier",
    "VersionSpaceClassifier",
]
