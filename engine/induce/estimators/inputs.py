"""Data as scikit-learn passes it, and errors as it expects them."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.validation import check_array, column_or_1d

from induce.errors import InduceError, LimitError, one_of
from induce.model.kinds import Nominal
from induce.model.rows import Indices
from induce.model.values import as_text
from induce.read.frames import distinct_values
from induce.read.tables.cells import code_type
from induce.read.tables.labels import Labels, labels_of

Array = NDArray[Any]


class InputError(InduceError, ValueError):
    """Bad input to an estimator: a `ValueError` too, as scikit-learn expects."""


class CollapseError(InputError):
    """No hypothesis of the language fits the examples."""


@contextmanager
def input_errors() -> Iterator[None]:
    """Raise a complaint about the input as an `InputError`."""
    try:
        yield
    except (InputError, LimitError):
        raise
    except InduceError as error:
        raise InputError(error.message, error.place, error.note, error.help) from None


def instances(X: Any) -> Any:
    """Check an array as scikit-learn does. Frames and lists keep each column's own type."""
    sparse = hasattr(X, "toarray")  # some kinds of sparse matrix are mappings
    if hasattr(X, "columns") or _is_records(X) or (isinstance(X, Mapping) and not sparse):
        return X
    if isinstance(X, list | tuple) and X and not np.isscalar(X[0]):
        return X
    try:
        return check_array(X, dtype=None, ensure_all_finite=False)
    except (TypeError, ValueError) as error:
        raise InputError(str(error)) from None


def column_names(X: Any) -> list[str] | None:
    """Return a data frame's column names, if they are all text."""
    names = [*getattr(X, "column_names", getattr(X, "columns", ()))]
    return names if names and all(isinstance(name, str) for name in names) else None


def classes_of(y: Any) -> tuple[Array, Indices]:
    """Return the distinct labels, sorted and of the user's type, and each row's position."""
    if y is None:
        raise InputError("a classifier requires y to be passed, but the target y is None")
    try:
        given, y = y, np.asarray(y)
        if y.dtype.kind == "U" and y.ndim == 1 and isinstance(given, list | tuple):
            sorted(set(given))  # NumPy has made words of any numbers, NaN included
        y = y if y.ndim == 1 and y.dtype.kind != "c" else column_or_1d(y, warn=True)
        if y.dtype.kind in "OU":  # far quicker than sorting every row
            distinct, codes = distinct_values(y)
            classes, moved = np.unique(np.array(distinct, y.dtype), return_inverse=True)
            codes = moved.take(codes)
        else:
            classes, codes = np.unique(y, return_inverse=True)
    except ValueError as error:
        raise InputError(str(error)) from None
    except TypeError:
        raise InputError("some labels are missing, or words are mixed with numbers") from None
    for label in classes.tolist():
        if label is None or label != label:
            raise InputError("some labels are missing", help="leave those rows out")
        if isinstance(label, float) and not label.is_integer():
            raise InputError(f"Unknown label type: `{label}` is continuous, and not a class")
    if not len(classes):
        raise InputError("there are no examples")
    return classes, codes


def positions(labels: Array, classes: Array) -> Indices:
    """Return where some labels stand among the classes."""
    known = {label: i for i, label in enumerate(classes.tolist())}
    for label in labels.tolist():
        if label not in known:
            raise InputError(
                f"the label `{label}` is not one of the classes",
                note=f"expected {one_of(map(str, known))}",
                help="give all the `classes` in the first call to `partial_fit`",
            )
    return np.array([known[label] for label in labels.tolist()], np.intp)


def check_positive(positive: object, y: Any, classes: Array) -> None:
    """Check that `positive` still names its class, if scikit-learn may have renumbered the labels.

    It hands on an array of 0 and 1, which cannot be told from such an array of the user's own.
    """
    renumbered = isinstance(y, np.ndarray) and y.dtype == np.intp and {*classes} <= {0, 1}
    if positive is None or isinstance(positive, bool | np.bool_) or not renumbered:
        return
    advice = (
        "`cross_val_predict` and `VotingClassifier` replace labels by 0 and 1, so give the class's"
        " place among the sorted labels as `positive_index`"
    )
    if as_text(positive) not in ("0", "1"):
        raise InputError(f"no label is `{positive}`", note="expected `0` or `1`", help=advice)
    warnings.warn(f"`positive={positive!r}` may not name your class: {advice}", stacklevel=3)


def named_classes(classes: Array, positive: object, index: int | None) -> Labels:
    """Return the problem's classes, with the one that each of the user's stands for."""
    names = tuple(map(as_text, classes))
    codes = np.arange(len(names), dtype=code_type(len(names)))
    option = "positive" if index is None else "positive_index"
    if index is not None:
        if positive is not None:
            raise InputError("give `positive` or `positive_index`, and not both")
        if not isinstance(index, Integral) or index not in (0, 1):
            raise InputError(f"`positive_index` is 0 or 1, not `{index!r}`")
        if len(names) == 1:  # which of the two this is cannot be known yet
            return Labels(codes, names, multiclass=True)
        positive = classes.tolist()[index]
    if positive is not None and len(names) > 2:
        raise InputError(
            f"`{option}` needs two classes, and there are {len(names):,}",
            help=f"leave it out to learn them all, or fit on `y == {positive!r}`",
        )
    if index is not None:
        return Labels((codes == index).astype(np.int8), (names[1 - index], names[index]))
    if isinstance(positive, bool | np.bool_) and classes.dtype.kind in "iu":
        positive = int(positive)
    try:
        return labels_of(Nominal("y", values=names, open=True), codes, positive, merge=False)
    except InduceError:
        if len(names) > 1:
            raise
    # The start of a learning curve may hold one class only.
    if positive is None:
        return Labels(codes, names, multiclass=True)
    return Labels(codes, (names[0], as_text(positive)))


def _is_records(X: Any) -> bool:
    return isinstance(X, np.ndarray) and bool(X.dtype.names)


def sample_weights(weights: Any, count: int) -> Array | None:
    """Check `sample_weight`, and return it as an array."""
    if weights is None:
        return None
    found = np.array(weights, np.float64)
    if found.shape != (count,):
        raise InputError(f"`sample_weight` needs one number for each of the {count:,} instances")
    if not (np.isfinite(found).all() and (found >= 0).all() and found.any()):
        raise InputError("`sample_weight` takes finite weights from 0 up, and not all zero")
    return found
