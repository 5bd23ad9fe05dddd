"""VersionSpaceClassifier beside scikit-learn's OrdinalEncoder and tree, on one frame of words.

The frame has pandas' `str` dtype, and then `object`, with a separate string in every cell.
The leak test comes first, so that nothing else hides in its memory.

Usage: python benchmarks/estimators.py [ROWS] [FITS]    (default: 1000000 10000)
"""

import gc
import sys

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


def table(rows, seed, dtype="str"):
    """Columns of 2 to 6 words, labelled by a conjunction of three conditions."""
    random = np.random.default_rng(seed)
    words = pd.array([f"value{i}" for i in range(6)], "str")
    frame = pd.DataFrame(
        {f"c{i}": words.take(random.integers(2 + i % 5, size=rows)) for i in range(COLUMNS)}
    )
    inside = (frame.c0 == words[0]) & (frame.c5 == words[1]) & (frame.c11 == words[2])
    return frame.astype(dtype), np.where(inside, "yes", "no")


def tree():
    encoder = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1)
    return make_pipeline(encoder, DecisionTreeClassifier(random_state=0))


def race(rows, dtype, fit_target, predict_target, repeats):
    (X, y), (new, _) = table(rows, 0, dtype), table(rows, 1, dtype)
    ours, peer = VersionSpaceClassifier(), tree()
    for model in (ours, peer):
        model.fit(X[:100], y[:100]).predict(new[:100])
    title = f"{rows:,} x {COLUMNS}, {dtype}"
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
        repeats // 3,
    )


def memory(atoms):
    gc.collect()
    return {
        "Python blocks": sys.getallocatedblocks(),
        "RSS, KiB": psutil.Process().memory_info().rss // 1024,
        "most Prolog atoms": max(atoms),  # Prolog collects them in waves
    }


def leaks(fits):
    """Every fit has words of its own, so that nothing is saved by sharing."""
    X, y = table(100, 0)
    columns = {name: X[name].tolist() for name in X.columns[:12]}
    atoms = []
    for fit in range(1, fits + 1):
        data = {name: [f"{word}-{fit}" for word in words] for name, words in columns.items()}
        VersionSpaceClassifier().fit(data, y).predict(data)
        atoms.append(bridge.call("bridge", "statistics", "atoms"))
        if fit % max(1, fits // 5) == 0:
            now = "; ".join(f"{name}: {amount:,}" for name, amount in memory(atoms).items())
            print(f"after {fit:,} fits: {now}; target: no growth", flush=True)
            atoms.clear()


if __name__ == "__main__":
    rows, fits = [*map(int, sys.argv[1:]), *(1_000_000, 10_000)[len(sys.argv) - 1 :]]
    leaks(fits)
    for dtype in ("str", "object"):
        race(100, dtype, "no slower", "no slower", repeats=51)
        race(rows, dtype, "5 x the speed", "2 x the speed", repeats=3)
