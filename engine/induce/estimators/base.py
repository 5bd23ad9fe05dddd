"""What the classifiers share: from a frame to a result, and from its answers to labels."""

import warnings
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from induce.estimators import batches, inputs
from induce.estimators.inputs import Array, InputError, input_errors
from induce.learners.decisions import Decider
from induce.learners.result import Result
from induce.model.answers import DOUBT, Shares
from induce.model.problem import Problem
from induce.model.rows import Indices, Rows
from induce.read.bias import with_bias
from induce.read.frames import frame_problem, frame_rows, frame_table
from induce.read.tables.cells import Cells, Names
from induce.registry import learn
from induce.stored import Stored
from induce.stored.classes import Fields

_VOTES = 2**23  # rows times classes that `predict` holds at once
_DERIVED = ("_decider", "_relevant")
_FITTED = ("_predictor", "_positions", "_left_out", *_DERIVED)


class Classifier(Stored, ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """After `fit`, `result_` is what `induce.learn` returns for the same data."""

    learner: ClassVar[str]
    options: ClassVar[tuple[str, ...]] = ()  # the parameters that go to `induce.learn`

    positive: object
    positive_index: int | None
    nominal: Names
    _left_out: dict[str, Cells]

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from a data frame, an array or a list of rows, and a label for each row."""
        return self._fit_afresh(X, y, None)

    def predict(self, X: Any) -> Array:
        """Return a label for every row. In doubt, it is the first with the highest vote."""
        rows, block = self._rows(X), _VOTES // len(self.classes_)
        found = np.empty(len(rows), np.intp)
        for start in range(0, len(rows), block):
            labels, shares, _ = self._decider.decide(rows.take(slice(start, start + block)))
            chosen = self._as_classes(labels)
            doubt = chosen == DOUBT
            chosen[doubt] = shares[doubt][:, self._positions].argmax(axis=1)
            found[start : start + block] = chosen
        predictions: Array = self.classes_.take(found)
        return predictions

    def predict_proba(self, X: Any) -> Shares:
        """Return the votes: a row for each instance, a column for each of `classes_`."""
        rows = self._rows(X)
        _, shares, estimated = self._decider.decide(rows)
        if estimated:
            warnings.warn("some votes are too costly to count, and are estimates", stacklevel=2)
        return shares[:, self._positions] if len(self.classes_) > 1 else np.ones((len(shares), 1))

    def stored(self) -> Fields:
        return {name: value for name, value in vars(self).items() if name not in _DERIVED}

    @classmethod
    def restored(cls, **fields: Any) -> Self:
        model = cls.__new__(cls)
        model.__dict__.update(fields)
        if "_predictor" in fields:
            model._predict_by(Decider(fields["_predictor"]))
        return model

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "result_")

    def _fit_afresh(self, X: Any, y: Any, weights: Any) -> Self:
        for name in [name for name in vars(self) if name.endswith("_") or name in _FITTED]:
            delattr(self, name)  # a fit that fails must not leave the last one standing
        classes, codes = inputs.classes_of(y)
        inputs.check_positive(self.positive, y, classes)
        return self._fit(X, codes, classes, None, weights)

    def _fit(
        self, X: Any, codes: Indices, classes: Array, old: Problem | None, weights: Any = None
    ) -> Self:
        """Learn from instances with the classes at `codes`, after the `old` problem's examples."""
        with input_errors():
            X = inputs.instances(X) if old is None else self._checked(X)
            named = inputs.named_classes(classes, self.positive, self.positive_index)
            table = frame_table(X, {"nominal": self.nominal}, old.origin.columns if old else ())
            if len(table) != len(codes):
                raise InputError(f"there are {len(table):,} instances but {len(codes):,} labels")
            if old is not None:
                table = batches.joined(old, self._left_out, table)
                codes = np.concatenate([self._as_classes(old.labels), codes])
            problem = frame_problem(table, codes, classes=range(len(classes)), nominal=self.nominal)
            labels = named.labels.take(codes)
            problem = replace(problem, weights=inputs.sample_weights(weights, len(codes)))
            problem = with_bias(
                replace(problem, labels=labels, classes=named.classes, multiclass=named.multiclass),
                getattr(self, "language", None),
                getattr(self, "tolerate", None),
            )
            by_label = {
                c: named.classes[at] for c, at in zip(classes.tolist(), named.labels, strict=True)
            }
            result = learn(problem, self.learner, **self._options(by_label))
            result = self._labelled(result, dict(zip(named.labels, classes.tolist(), strict=True)))
            self._predict_by(self._decider_of(result))
        self.result_, self.classes_, self._positions = result, classes, named.labels
        self.n_features_in_ = len(problem.origin.columns)
        self._left_out = batches.left_out(table, problem) if isinstance(self, Incremental) else {}
        if old is None and (names := inputs.column_names(X)):
            self.feature_names_in_ = np.array(names, object)
        return self

    def _predict_by(self, decider: Decider) -> None:
        self._predictor, self._decider = decider.result, decider
        self._relevant = self._columns_of(decider)

    def _options(self, names: dict[object, str]) -> dict[str, Any]:
        """Return the learner's options. `names` has the problem's class for each label."""
        return {option: getattr(self, option) for option in self.options}

    def _labelled(self, result: Result, labels: dict[int, object]) -> Result:
        """Return the result with the user's own `labels`, given by the problem's classes."""
        return result

    def _decider_of(self, result: Result) -> Decider:
        return Decider(result)

    def _columns_of(self, decider: Decider) -> set[int] | None:
        """Return the only columns that can change an answer, or None for all."""
        return None

    def _checked(self, X: Any) -> Any:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet: call `fit` first.")
        X = inputs.instances(X)
        if isinstance(X, np.ndarray) and X.ndim == 2 and X.shape[1] != self.n_features_in_:
            raise InputError(
                f"X has {X.shape[1]} features, but {type(self).__name__}"
                f" is expecting {self.n_features_in_} features as input"
            )
        return X

    def _rows(self, X: Any) -> Rows:
        X = self._checked(X)
        with input_errors():
            return frame_rows(self.result_.problem, X, self._relevant)

    def _as_classes(self, labels: Array) -> Indices:
        """Turn the problem's classes into positions in `classes_`, keeping doubt."""
        table: Indices = np.full(len(self.result_.problem.classes) + 1, DOUBT)
        table[self._positions] = np.arange(len(self._positions))
        return table[labels]


class Incremental(Classifier):
    """A classifier that ends the same whether its examples come at once or in batches."""

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Add examples to those seen so far. The first call fixes the `classes`."""
        labels, codes = inputs.classes_of(y)
        known = labels if classes is None else inputs.classes_of(classes)[0]
        old = None
        if self.__sklearn_is_fitted__():
            if classes is not None and known.tolist() != self.classes_.tolist():
                raise InputError("`classes` is not the same as in the first call to `partial_fit`")
            old, known = self.result_.problem, self.classes_
        return self._fit(X, inputs.positions(labels, known).take(codes), known, old)


class Cautious(Incremental):
    """A classifier that knows when it is guessing."""

    def verdicts(self, X: Any) -> Array:
        """Return each row's label where the examples settle it, and None where they do not."""
        rows = self._rows(X)
        settled = not self._decider.collapsed and self._decider.result is self.result_
        labels = self._decider.labels(rows) if settled else np.full(len(rows), DOUBT)
        verdicts: Array = np.array([*self.classes_.tolist(), None], object)[
            self._as_classes(labels)
        ]
        return verdicts
