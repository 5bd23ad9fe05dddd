"""Pickles hold plain data and come back whole, and what the last release stored still opens."""

import copy
import io
import json
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import induce
from induce import estimators, registry, stored
from induce.stored import classes
from mutation.problems import PROBLEMS
from released.observations import FRAME, observed

RELEASED = Path(__file__).parent / "released"
ANSWERS = json.loads((RELEASED / "answers.json").read_text())
PICKLES = [name for name in ANSWERS if name.endswith(".pickle")]
FAILS = (FRAME.os == "mac") & (FRAME.cores > 1)


class PlainUnpickler(pickle.Unpickler):
    def find_class(self, module, name):
        plain = module.split(".")[0] in ("numpy", "pyarrow") or module == "builtins"
        assert plain or (module, name) == ("induce.stored", "restore"), (
            f"list {module}.{name} in induce/stored/classes.py, or keep it out of the fields"
        )
        return super().find_class(module, name)


def round_trip(thing):
    return PlainUnpickler(io.BytesIO(pickle.dumps(thing))).load()


def load(name):
    return induce.load(RELEASED / "files" / name)


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    """Open each pickle in a process that has not imported induce, far from the files it read."""
    script = f"""
import json, pathlib, pickle, sys
things = {{n: pickle.loads(pathlib.Path({str(RELEASED)!r}, n).read_bytes()) for n in {PICKLES}}}
sys.path.append({str(RELEASED)!r})
from observations import observed
print(json.dumps({{name: observed(thing) for name, thing in things.items()}}))
"""
    folder = tmp_path_factory.mktemp("elsewhere")
    command = [sys.executable, "-W", "error", "-c", script]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_released_pickles_give_the_answers_that_they_gave(opened):
    for name in PICKLES:
        assert opened[name] == ANSWERS[name], name


@pytest.mark.parametrize("name", [name for name in ANSWERS if name.endswith(".concept")])
def test_a_released_file_gives_the_answers_that_it_gave(name):
    assert observed(induce.load(RELEASED / name)) == ANSWERS[name]


@pytest.mark.parametrize("name", [name for name in PICKLES if "hypotheses" not in name])
def test_a_released_pickle_is_stored_again_as_plain_data(name):
    thing = round_trip(pickle.loads((RELEASED / name).read_bytes()))
    assert observed(thing) == ANSWERS[name]


def test_a_released_estimator_goes_on_learning():
    model = pickle.loads((RELEASED / "pickles/VersionSpaceClassifier-flags.pickle").read_bytes())
    y = (FRAME.os == "mac") & (FRAME["size"] >= "m")
    assert (model.partial_fit(FRAME[14:], y[14:]).verdicts(FRAME) == y).all()


@pytest.mark.parametrize("learner", registry.LEARNERS)
@pytest.mark.parametrize("name", ["enjoy_sport.concept", "flats.concept", "lenses.concept"])
def test_every_learners_result_comes_back(learner, name):
    try:
        result = induce.learn(load(name), learner)
    except induce.InduceError:
        assert name != "enjoy_sport.concept"
        pytest.skip("not a problem for this learner")
    restored = round_trip(result)
    assert type(restored) is type(result)
    assert (restored.as_dict(), repr(restored)) == (result.as_dict(), repr(result))


@pytest.mark.parametrize(
    ("name", "learner", "search"),
    [
        ("prices.csv", "rules", "induce.rules.learner.rules"),
        ("family.concept", registry.DEFAULT, "induce.relational.learner.clauses"),
    ],
)
def test_what_a_search_found_is_restored_without_searching(name, learner, search, monkeypatch):
    result = induce.learn(load(name), learner)
    monkeypatch.delattr(search)
    assert round_trip(result).as_dict() == result.as_dict()


def test_the_rules_that_replace_a_collapsed_space_are_restored(monkeypatch):
    model = estimators.VersionSpaceClassifier(on_collapse="rules").fit(FRAME, FAILS | FRAME.tls)
    monkeypatch.delattr("induce.rules.learner.rules")
    assert observed(round_trip(model)) == observed(model)


class Subclass(estimators.RuleClassifier):
    pass


def test_a_users_subclass_and_attributes_come_back():
    model = Subclass().fit(FRAME, FAILS)
    model.note = {"class": "nightly", ("items",): [1]}
    for restored in pickle.loads(pickle.dumps(model)), copy.deepcopy(model):
        assert (type(restored), restored.note) == (Subclass, model.note)
        assert (restored.predict(FRAME) == FAILS).all()


@pytest.mark.parametrize("name", PROBLEMS)
def test_every_kind_and_language_comes_back(name):
    result = induce.learn(induce.parse(PROBLEMS[name]))
    assert round_trip(result).as_dict() == result.as_dict()


def test_classes_share_their_examples_after_loading():
    restored = round_trip(induce.learn(load("lenses.concept")))
    assert all(r.problem.examples is restored.problem.examples for r in restored.results.values())


def test_every_listed_class_is_where_the_list_says():
    names = [entry.split(":")[-1] for line in classes.MODULES.values() for entry in line.split()]
    assert [classes.stored_name(classes.class_named(name)) for name in names] == names


def test_a_pickle_from_a_later_release_says_so(monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(stored, "VERSION", stored.VERSION + 1)
        text = pickle.dumps(load("enjoy_sport.concept"))
    with pytest.raises(induce.InduceError, match="upgrade induce"):
        pickle.loads(text)
