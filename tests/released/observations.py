"""What a user can see of a stored object, through names that every release documents."""

import json
from itertools import product

import pandas as pd

import induce

FRAME = pd.DataFrame(
    product(["linux", "mac", "bsd"], ["s", "m", "l"], [1, 2, 8], [False, True]),
    columns=["os", "size", "cores", "tls"],
).sample(frac=1, random_state=1)
FRAME["size"] = pd.Categorical(FRAME["size"], ["s", "m", "l"], ordered=True)
KEYS = """status size S G conflict mislabelled hypothesis consistent errors stored rules default
clauses alternatives misclassified"""


def observed(thing):
    if isinstance(thing, list):
        return list(map(str, thing))
    if hasattr(thing, "get_params"):
        return _of_estimator(thing)
    if hasattr(thing, "as_dict"):
        return _of_result(thing)
    if thing.name == "lamps":
        return [*map(list, induce.abduce(thing, "dark(hall)").explanations)]
    return _of_result(induce.learn(thing))


def _of_estimator(model):
    found = {"params": {k: v for k, v in model.get_params().items() if v is not None}}
    if hasattr(model, "classes_"):
        rows = FRAME[8:24]
        found |= _of_result(model.result_) | {
            "names": model.feature_names_in_.tolist(),
            "predict": model.predict(rows).tolist(),
            "predict_proba": model.predict_proba(rows).round(6).tolist(),
            "verdicts": hasattr(model, "verdicts") and model.verdicts(rows).tolist(),
            "collapsed": getattr(model, "collapsed_", None),
        }
    return found


def _of_result(result):
    whole = json.loads(json.dumps(result.as_dict()), parse_float=lambda x: round(float(x), 6))
    found = {key: whole[key] for key in KEYS.split() if key in whole}
    found["queries"] = [
        [query.get(key) for key in ("instance", "verdict", "vote", "prediction")]
        for query in whole["queries"]
    ]
    if getattr(result, "results", None):
        found["results"] = {name: _of_result(one) for name, one in result.results.items()}
    if "S" in whole or "hypothesis" in whole:  # numbers are spelled as in the file
        found["text"] = str(result.S if "S" in whole else result.hypothesis)
    return found
