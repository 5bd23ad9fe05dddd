"""VersionSpaceClassifier beside scikit-learn's OrdinalEncoder and tree, on one frame of words.

Usage: python benchmarks/estimators.py [ROWS] [FITS]
"""

import gc
import sys
import tracemalloc

import numpy as np
import pandas as pd
import psutil
from harness import side_by_side
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder
from sklearn.tree import DecisionTreeClassifier

from induce.estimators import VersionSpaceClassifier
from induce.logic import bridge

COLUMNS = 30


def table(rows, seed, prefix="value"):
    """Columns of 2 to 6 words, labelled by a conjunction of three conditions."""
    random = np.random.default_rng(seed)
    words = pd.array([f"{prefix}{i}" for i in range(6)], "str")
    frame = pd.DataFrame(
        {f"c{i}": words.take(random.integers(2 + i % 5, size=rows)) for i in range(COLUMNS)}
    )
    inside = (frame.c0 == words[0]) & (frame.c5 == words[1]) & (frame.c11 == words[2])
    return frame, np.where(inside, "yes", "no")


def tree():
    encoder = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1)
    return make_pipeline(encoder, DecisionTreeClassifier(random_state=0))


def race(rows, fit_target, predict_target, repeats):
    (X, y), (new, _) = table(rows, 0), table(rows, 1)
    ours, peer = VersionSpaceClassifier(), tree()
    for model in (ours, peer):
        model.fit(X[:100], y[:100]).predict(new[:100])
    title = f"{rows:,} x {COLUMNS}"
    side_by_side(
        f"fit {title}", lambda: ours.fit(X, y), lambda: peer.fit(X, y), fit_target, repeats
    )
    side_by_side(
        f"predict {title}",
        lambda: ours.predict(new),
        lambda: peer.predict(new),
        predict_target,
        repeats,
    )
    side_by_side(  # a version space leaves some work to the first prediction
        f"fit and predict {title}",
        lambda: ours.fit(X, y).predict(new),
        lambda: peer.fit(X, y).predict(new),
        predict_target,
        repeats,
    )


def memory():
    gc.collect()
    return {
        "Python heap, KiB": tracemalloc.get_traced_memory()[0] // 1024,
        "RSS, KiB": psutil.Process().memory_info().rss // 1024,
        "Prolog atoms": bridge.call("bridge", "statistics", "atoms"),
    }


def leaks(fits):
    """Every fit has words of its own, so that nothing is saved by sharing."""
    X, y = table(100, 0)
    columns = {name: X[name].tolist() for name in X.columns[:12]}
    tracemalloc.start()
    for fit in range(1, fits + 1):
        data = {name: [f"{word}-{fit}" for word in words] for name, words in columns.items()}
        VersionSpaceClassifier().fit(data, y).predict(data)
        if fit % max(1, fits // 5) == 0:
            now = "; ".join(f"{name}: {amount:,}" for name, amount in memory().items())
            print(f"after {fit:,} fits: {now}; target: no growth", flush=True)


if __name__ == "__main__":
    rows, fits = [*map(int, sys.argv[1:]), *(1_000_000, 10_000)[len(sys.argv) - 1 :]]
    race(100, "no slower", "no slower", repeats=51)
    race(rows, "5 x the speed", "2 x the speed", repeats=3)
    leaks(fits)
