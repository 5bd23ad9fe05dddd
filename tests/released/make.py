"""Writes the pickles in this folder, and the answers that came with them.

Run it here with release 0.1.0 (commit baee40b) on the path, and never with a later one.
"""

import json
import pickle
from pathlib import Path

import pandas as pd
from observations import FRAME, observed

import induce
from induce import estimators

LEARNERS = """version-space candidate-elimination list-then-eliminate enumeration find-s simplest
best-fit rote rules"""


def load(name, **options):
    return induce.load(f"files/{name}", **options)


def results():
    for learner in LEARNERS.split():
        yield learner, induce.learn(load("enjoy_sport.concept"), learner)
    for path in sorted(Path("files").glob("*.concept")):
        if path.stem not in ("enjoy_sport", "lamps", "prices"):
            yield path.stem, induce.learn(load(path.name))
    for name in "lenses.concept", "flats.concept", "prices.csv", "parcels.concept":
        for learner in "find-s", "rules":
            options = {"penalty": 0.1} if learner == "rules" else {}
            yield f"{Path(name).stem}-{learner}", induce.learn(load(name), learner, **options)
    yield "lenses-rote", induce.learn(load("lenses.concept"), "rote")
    yield "lenses-threshold", induce.learn(load("lenses.concept"), threshold=0.9)
    yield "objects-simplest", induce.learn(load("unordered_pair.concept"), "simplest")
    yield (
        "dnf-simplest",
        induce.learn(load("collapsed.concept", language="dnf terms=2"), "simplest"),
    )
    yield "none-simplest", induce.learn(load("collapsed.concept"), "simplest")
    yield "unbiased", induce.learn(load("collapsed.concept", language="unbiased"))
    yield "boundaries", induce.learn(load("enjoy_sport.concept"), voters="boundaries")
    yield "prices", induce.learn(load("prices.csv"))
    yield "frame", induce.learn(induce.from_data(FRAME, FAILS))


def models():
    labels = {
        "flags": ({}, FAILS),
        "named": ({"positive": "fail"}, FAILS.map({True: "fail", False: "pass"})),
        "either": ({}, FAILS.map({True: "drop", False: "keep"})),
        "three": ({"nominal": ["cores"]}, FRAME.os.map({"linux": 1, "mac": 2, "bsd": 3})),
    }
    for name in estimators.__all__[1:]:
        for title, (options, y) in labels.items():
            yield f"{name}-{title}", getattr(estimators, name)(**options).fit(FRAME[:14], y[:14])
    noisy = pd.concat([FAILS[:-1], ~FAILS[-1:]])
    for remedy in "majority", "rules":
        model = estimators.VersionSpaceClassifier(on_collapse=remedy)
        yield f"collapsed-{remedy}", model.fit(FRAME, noisy)
    yield "unfitted", estimators.RuleClassifier(penalty=2.0)


def problems():
    for name in "lamps", "flats", "trains", "prices":
        yield f"{name}-problem", load(f"{name}.concept")
    yield "hypotheses", induce.learn(load("family_car.concept")).G


FAILS = (FRAME.os == "mac") & (FRAME["size"] >= "m")
answers = {}
for name, thing in [*results(), *models(), *problems()]:
    if name in ("rules", "find-s", "trains", "lenses"):  # before any cached property is filled
        Path(f"pickles/{name}-unused.pickle").write_bytes(pickle.dumps(thing))
        answers[f"pickles/{name}-unused.pickle"] = observed(thing)
    answers[f"pickles/{name}.pickle"] = observed(thing)
    Path(f"pickles/{name}.pickle").write_bytes(pickle.dumps(thing))
for path in sorted(Path("files").glob("*.concept")):
    answers[path.as_posix()] = observed(load(path.name))
lines = (f"{json.dumps(name)}: {json.dumps(answer)}" for name, answer in answers.items())
Path("answers.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
