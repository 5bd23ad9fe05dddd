"""scikit-learn's classifiers in a comparison, with the numbers that they need."""

import operator
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from threading import Thread
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier

from induce.comparison.protocol import LearnerAdapter, Trained
from induce.errors import InduceError, did_you_mean
from induce.model.attributes import Attribute, Column
from induce.model.problem import Problem
from induce.model.relational import RelationalProblem
from induce.model.rows import Indices

_INDICATORS = 100  # of a nominal attribute's values, the commonest get a column each


@dataclass(frozen=True)
class Peer(LearnerAdapter):
    classifier: Any
    aside: bool = False  # run it in another thread, since its compiled loops do not heed Ctrl-C

    def check(self, problem: Problem) -> None:
        if not is_classifier(self.classifier):
            raise InduceError(f"`{type(self.classifier).__name__}` is not a classifier")
        if isinstance(problem, RelationalProblem):
            raise InduceError("scikit-learn's classifiers cannot learn from atoms")

    def train(self, problem: Problem, seed: int) -> Trained:
        model = clone(self.classifier)
        call: Callable[..., Any] = _awaited if self.aside else operator.call
        unset = (name for name, value in model.get_params().items() if value is None)
        model.set_params(**{name: seed for name in unset if name.endswith("random_state")})
        encoders = [*map(_encoder, problem.layout, problem.examples.columns)]

        def matrix(some: Problem) -> Column:
            pairs = zip(encoders, some.examples.columns, strict=True)
            return np.column_stack([encode(column) for encode, column in pairs]).astype(np.float64)

        def test(held_out: Problem) -> tuple[Indices, np.ndarray]:
            return call(model.predict, matrix(held_out)), np.ones(len(held_out.labels), np.bool_)

        call(model.fit, matrix(problem), problem.labels)
        return Trained(test, lambda: _splits(model))


def named_peer(name: str, options: Mapping[str, Any]) -> Peer:
    """Return one of `adapters.PEERS`, with some of its parameters set."""
    from sklearn import dummy, ensemble, linear_model, neighbors, pipeline, preprocessing, tree

    model = {
        "tree": tree.DecisionTreeClassifier(),
        "forest": ensemble.RandomForestClassifier(),
        "logistic": linear_model.LogisticRegression(max_iter=1_000),
        "neighbours": neighbors.KNeighborsClassifier(n_neighbors=1),
        "majority": dummy.DummyClassifier(),
    }[name]
    for option in options.keys() - model.get_params().keys():
        raise InduceError(
            f"the learner `{name}` has no option `{option}`",
            help=did_you_mean(option, model.get_params()),
        )
    try:
        model.set_params(**options)._validate_params()
    except ValueError as error:
        raise InduceError(f"the learner `{name}` cannot take that", note=str(error)) from None
    scaled = name in ("logistic", "neighbours")
    model = pipeline.make_pipeline(preprocessing.MinMaxScaler(), model) if scaled else model
    return Peer(model, aside=True)


def _awaited(job: Callable[..., Any], *arguments: Any) -> Any:
    """Run a job in a thread that an interrupted process does not wait for."""
    outcome: Future[object] = Future()

    def run() -> None:
        try:
            outcome.set_result(job(*arguments))
        except Exception as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    return outcome.result()


def _encoder(attribute: Attribute, training: Column) -> Callable[[Column], Column]:
    """Words become indicators, and ordered values ranks. A missing number gets the median."""
    known = training[~attribute.unknown(training)]
    if attribute.ordered:
        middle = np.median(known) if len(known) else 0
        return lambda column: np.where(attribute.unknown(column), middle, column)
    counts = np.bincount(known, minlength=1)
    codes = np.sort(np.argsort(-counts, kind="stable")[: min(_INDICATORS, (counts > 0).sum() or 1)])
    return lambda column: column[:, None] == codes


def _splits(model: Any) -> int | None:
    """Count the tests in a tree or a forest."""
    model = model.steps[-1][1] if hasattr(model, "steps") else model
    trees = np.ravel(np.array(getattr(model, "estimators_", [None]), object)).tolist()
    trees = [model] if hasattr(model, "tree_") else trees
    if not all(hasattr(tree, "tree_") for tree in trees):
        return None
    return sum(int(tree.tree_.node_count - tree.tree_.n_leaves) for tree in trees)
