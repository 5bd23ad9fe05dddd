"""The tables on which `rules.py` measures accuracy, by group.

The learner's constants were chosen with `small` and `large` in view. The groups `small-unseen` and
`large-unseen` were kept out of that choice, and have to stay out of any other.
"""

import warnings
from pathlib import Path

import numpy as np
from sklearn import datasets

import induce

WEKA = Path("/usr/share/doc/weka/examples")  # Debian's `weka`
MLBENCH = Path("/usr/lib/R/site-library/mlbench/data")  # Debian's `r-cran-mlbench`
GROUPS = {
    "small": "breast-cancer diabetes glass iris soybean vote digits",
    "large": "LetterRecognition Vehicle waveform moons clusters-5 ringnorm",
    "small-unseen": "credit-g ionosphere labor segment-challenge breast_cancer blobs-12 noisy-3"
    " circles",
    "large-unseen": "Satellite Vowel spirals-3 shells-3 clusters-8 friedman-4",
}
# Each table of mlbench, with its label and the columns that are no measurements.
_MLBENCH = {
    "LetterRecognition": ["lettr"],
    "Vehicle": ["Class"],
    "Satellite": ["classes"],
    "Vowel": ["Class", "V1"],
}


def table(name, mlbench=MLBENCH):
    if name in _MLBENCH:
        import rdata

        with warnings.catch_warnings(action="ignore"):
            frame = rdata.read_rda(mlbench / f"{name}.rda")[name]
        points = frame.drop(columns=_MLBENCH[name]).to_numpy()
        labels = frame[_MLBENCH[name][0]].cat.codes
    elif name in _MADE:
        points, labels = _MADE[name]()
    else:
        return induce.load(WEKA / f"{name}.arff")
    return induce.from_data(points, [f"class {label}" for label in labels])


def _waveform(rows=5000):
    """Each class mixes two of three triangular waves (Breiman and others, 1984)."""
    chance = np.random.default_rng(1)
    waves = np.maximum(6 - abs(np.arange(21) - np.array([[6], [14], [10]])), 0)
    labels, mix = chance.integers(0, 3, rows), chance.random((rows, 1))
    points = mix * waves[labels] + (1 - mix) * waves[(labels + 1) % 3]
    return (points + chance.normal(size=points.shape)).round(2), labels


def _ringnorm(rows=5000, width=10):
    """A narrow Gaussian inside a wide one (Breiman, 1996)."""
    chance = np.random.default_rng(2)
    labels, points = chance.integers(0, 2, rows), chance.normal(size=(rows, width))
    return np.where(labels[:, None], 2 * points, points + width**-0.5), labels


def _spirals(rows=6000):
    chance = np.random.default_rng(3)
    labels, radius = chance.integers(0, 3, rows), chance.random(rows) ** 0.5
    angle = 2 * np.pi * (radius + labels / 3)
    points = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    return points + chance.normal(0, 0.05, points.shape), labels


def _friedman(rows=8000):
    points, values = datasets.make_friedman1(rows, noise=1, random_state=4)
    return points, np.quantile(values, [0.25, 0.5, 0.75]).searchsorted(values)


def _clusters(rows, width, informative, classes, seed):
    return datasets.make_classification(
        rows, width, n_informative=informative, n_classes=classes, class_sep=1.5, random_state=seed
    )


_MADE = {
    "digits": lambda: datasets.load_digits(return_X_y=True),
    "breast_cancer": lambda: datasets.load_breast_cancer(return_X_y=True),
    "blobs-12": lambda: datasets.make_blobs(1500, 6, centers=12, cluster_std=4, random_state=7),
    "noisy-3": lambda: datasets.make_classification(
        800, 15, n_informative=5, n_classes=3, flip_y=0.2, random_state=7
    ),
    "circles": lambda: datasets.make_circles(400, noise=0.2, factor=0.5, random_state=7),
    "moons": lambda: datasets.make_moons(5000, noise=0.25, random_state=1),
    "shells-3": lambda: datasets.make_gaussian_quantiles(
        n_samples=6000, n_features=4, random_state=5
    ),
    "clusters-5": lambda: _clusters(6000, 12, 6, classes=5, seed=1),
    "clusters-8": lambda: _clusters(10_000, 16, 7, classes=8, seed=6),
    "waveform": _waveform,
    "ringnorm": _ringnorm,
    "spirals-3": _spirals,
    "friedman-4": _friedman,
}
