import gc
import pickle
import warnings
import weakref
from itertools import product

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.ensemble import VotingClassifier
from sklearn.exceptions import NotFittedError
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict, learning_curve
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import induce
from induce.estimators import (
    CollapseError,
    FindSClassifier,
    RoteClassifier,
    RuleClassifier,
    VersionSpaceClassifier,
)
from induce.version_space.hirsh import Hirsh

KINDS = [FindSClassifier, VersionSpaceClassifier, RuleClassifier, RoteClassifier]
RUNS = pd.DataFrame(
    product(["linux", "mac", "windows"], ["on", "off"], ["pg", "lite"], [1, 2, 4, 8]),
    columns=["os", "tls", "db", "cores"],
).sample(frac=1, random_state=0)
FAILS = ((RUNS.os == "mac") & (RUNS.cores >= 2)).to_numpy()
NOISY = np.append(FAILS[:-1], ~FAILS[-1])


@pytest.mark.parametrize(
    "model",
    [
        FindSClassifier(),
        RuleClassifier(),
        RoteClassifier(),
        VersionSpaceClassifier(on_collapse="majority"),
        VersionSpaceClassifier(on_collapse="rules"),
    ],
    ids=str,
)
def test_scikit_learns_checks(model):
    results = check_estimator(model, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 50


# These fit random labels or overlapping clouds, which no conjunction explains.
COLLAPSING = """check_classifiers_train check_dtype_object check_estimators_dtypes
check_estimators_fit_returns_self check_estimators_overwrite_params check_fit_check_is_fitted
check_fit_idempotent check_fit_score_takes_y check_n_features_in check_n_features_in_after_fitting
check_positive_only_tag_during_fit check_readonly_memmap_input check_supervised_y_2d"""


def test_by_default_the_checks_fail_only_by_a_collapse():
    expected = dict.fromkeys(COLLAPSING.split(), "the version space collapses on this data")
    results = check_estimator(
        VersionSpaceClassifier(), expected_failed_checks=expected, on_skip=None
    )
    errors = [result["exception"] for result in results if result["status"] == "xfail"]
    assert errors and all(isinstance(e.__cause__ or e, CollapseError) for e in errors)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "labels",
    [
        ("keep", "drop"),
        ("drop", "keep"),
        ("no", "yes"),
        (False, True),
        (7, 3),
        (0.0, 1.0),
        ("", "?"),
    ],
)
def test_the_users_labels_come_back(kind, labels):
    y = np.array(labels)[FAILS.astype(int)]
    model = pickle.loads(pickle.dumps(kind().fit(RUNS, y)))
    predicted = model.predict(RUNS)
    assert predicted.dtype == y.dtype and (predicted == y).all()
    assert (model.classes_[model.predict_proba(RUNS).argmax(axis=1)] == y).all()


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_table_gives_one_answer(kind):
    y = pd.Series(np.where(FAILS, "yes", "no"))
    tables = [
        (RUNS.astype({"os": "category", "tls": object}), y.astype("category")),
        (pl.from_pandas(RUNS), pl.from_pandas(y)),
        (RUNS.to_numpy(), y.to_numpy()),
        (RUNS.to_dict("records"), y.tolist()),
        (RUNS.to_numpy().tolist(), tuple(y)),
    ]
    expected = kind().fit(RUNS[:9], y[:9]).predict_proba(RUNS)
    for X, labels in tables:
        assert np.allclose(kind().fit(X[:9], labels[:9]).predict_proba(X), expected)


@pytest.mark.parametrize("language", ["conjunctive", "conjunctive sets max=3", "unbiased"])
def test_votes_and_verdicts_are_those_of_the_version_space(language):
    model = VersionSpaceClassifier(language=language).fit(RUNS[:8], FAILS[:8])
    space = induce.learn(induce.from_data(RUNS[:8], FAILS[:8], language=language))
    rows = [*RUNS.to_dict("records"), {"os": "bsd"}, {"os": "mac", "cores": 3}]
    answers = [space.classify(row) for row in rows]
    meaning = {"positive": True, "negative": False, "doubt": None}
    assert model.result_.as_dict() == space.as_dict()
    assert model.verdicts(rows).tolist() == [meaning[answer.verdict] for answer in answers]
    assert model.predict_proba(rows)[:, 1] == pytest.approx([answer.vote for answer in answers])
    assert model.predict(rows).tolist() == [answer.vote > 0.5 for answer in answers]


@pytest.mark.parametrize("labels", [("fail", "pass"), ("stop", "go")])
def test_verdicts_hold_whichever_of_two_labels_is_the_concept(labels):
    y = np.where(FAILS, *labels)
    for count in range(1, len(y), 3):
        verdicts = VersionSpaceClassifier(positive=labels[0]).fit(RUNS[:count], y[:count])
        for model in [verdicts, VersionSpaceClassifier().fit(RUNS[: count + 6], y[: count + 6])]:
            assert all(said in (None, y[i]) for i, said in enumerate(model.verdicts(RUNS)))
    assert (model.verdicts(RUNS) == y).all()


@pytest.mark.parametrize("kind", [FindSClassifier, VersionSpaceClassifier])
@pytest.mark.parametrize("labels", [("fail", "pass"), (1, 2), (2, 1)])
def test_the_place_of_the_positive_class_survives_renumbering(kind, labels):
    y, index = np.where(FAILS, *labels), sorted(labels).index(labels[0])
    model, folds = kind(positive_index=index), KFold(3)
    votes = cross_val_predict(model, RUNS, y, cv=folds, method="predict_proba")
    for train, test in folds.split(RUNS):
        named = kind(positive=labels[0]).fit(RUNS.iloc[train], y[train])
        assert np.allclose(votes[test], named.predict_proba(RUNS.iloc[test]))
    voting = VotingClassifier([("only", model)], voting="soft").fit(RUNS, y)
    assert (voting.predict(RUNS) == y).all()


def test_a_label_that_renumbering_may_have_moved_is_never_taken_in_silence():
    def vote(positive, y):
        return VotingClassifier([("only", FindSClassifier(positive=positive))]).fit(RUNS, y)

    with pytest.warns(UserWarning, match="positive_index"):
        vote(1, np.where(FAILS, 1, 2))
    with pytest.raises(ValueError, match="positive_index"):
        vote("fail", np.where(FAILS, "fail", "pass"))
    with warnings.catch_warnings(action="error"):
        assert (vote(False, ~FAILS).predict(RUNS) == ~FAILS).all()
        FindSClassifier(positive=1).fit(RUNS, pd.Series(FAILS.astype(int)))


@pytest.mark.parametrize("labels", [(1, 2, 3), ("c", "a", "b"), (5, 0, 0), (False, True, True)])
def test_rules_show_the_users_labels(labels):
    y = RUNS.os.map(dict(zip(["linux", "mac", "windows"], labels, strict=True)))
    model = pickle.loads(pickle.dumps(RuleClassifier(negation=False).fit(RUNS, y)))
    assert model.result_.rules
    for rule in model.result_.rules:
        assert {*model.predict(RUNS[RUNS.os == rule.conjunction["os"]])} == {rule.label}


def test_several_classes():
    y = np.where(RUNS.os == "mac", "a", "b").astype(object)
    y[RUNS.os == "linux"] = "c"
    for count in (3, 6, 12):
        model = VersionSpaceClassifier().fit(RUNS[:count], y[:count])
        assert np.allclose(model.predict_proba(RUNS).sum(axis=1), 1)
    assert (model.predict(RUNS) == y).all()
    assert all(said in (None, y[i]) for i, said in enumerate(model.verdicts(RUNS)))
    with pytest.raises(ValueError, match="`positive` needs two classes"):
        FindSClassifier(positive="a").fit(RUNS, y)


def test_classes_without_examples_get_the_votes_of_their_own_spaces():
    y = np.where(RUNS.os[:4] == "mac", "b", "d")
    model = VersionSpaceClassifier().partial_fit(RUNS[:4], y, classes=[*"abcde"])
    rows = RUNS[[said is None for said in model.verdicts(RUNS)]].to_dict("records")
    spaces = model.result_.results.values()
    votes = np.array([[space.classify(row).vote for space in spaces] for row in rows])
    assert len(rows) > 30
    assert np.allclose(model.predict_proba(rows), votes / votes.sum(axis=1, keepdims=True))


def test_predicting_in_blocks_changes_nothing(monkeypatch):
    model = VersionSpaceClassifier().fit(RUNS[:8], RUNS.os[:8])
    whole = model.predict(RUNS).tolist()
    monkeypatch.setattr("induce.estimators.base._VOTES", 21)
    assert model.predict(RUNS).tolist() == whole and len(set(whole)) == 3


def test_members_vote_only_on_rows_in_doubt(monkeypatch):
    model, asked, votes = VersionSpaceClassifier().fit(RUNS[:8], FAILS[:8]), [], Hirsh.votes
    monkeypatch.setattr(Hirsh, "votes", lambda s, rows: asked.append(len(rows)) or votes(s, rows))
    doubts = model.verdicts(RUNS).tolist().count(None)
    model.predict(RUNS)
    assert asked == [doubts] and 0 < doubts < len(RUNS)


def test_a_collapse_never_passes_for_a_fit():
    model = VersionSpaceClassifier().fit(RUNS, FAILS)
    with pytest.raises(CollapseError, match="collapsed") as caught:
        model.fit(RUNS, NOISY)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
    with pytest.raises(NotFittedError):
        model.predict(RUNS)
    rules = RuleClassifier().fit(RUNS, NOISY).predict(RUNS)
    for remedy, expected in [("majority", FAILS & False), ("rules", rules)]:
        model.set_params(on_collapse=remedy).fit(RUNS, NOISY)
        assert model.collapsed_ and len(RUNS) in model.result_.conflict
        assert (model.predict(RUNS) == expected).all()
        assert set(model.verdicts(RUNS)) == {None}


@pytest.mark.filterwarnings("ignore")
def test_a_grid_search_passes_over_a_collapse():
    grid = {"tolerate": np.arange(2)}
    folds = [(np.arange(8, len(RUNS)), np.arange(8))]
    search = GridSearchCV(VersionSpaceClassifier(), grid, cv=folds).fit(RUNS, NOISY)
    assert search.best_params_ == {"tolerate": 1}
    assert np.isnan(search.cv_results_["mean_test_score"][0])


def test_a_learning_curve_in_a_pipeline_from_a_single_example():
    imputer = SimpleImputer(strategy="most_frequent").set_output(transform="pandas")
    model, y = make_pipeline(imputer, VersionSpaceClassifier()), np.where(FAILS, "fail", "pass")
    options = {"train_sizes": [1, 2, 36], "cv": KFold(4), "error_score": "raise"}
    _, train, test = learning_curve(model, RUNS, y, **options)
    assert (train == 1).all() and test[0].mean() < test[-1].mean() == 1
    assert (learning_curve(model, RUNS, y, n_jobs=2, **options)[2] == test).all()


@pytest.mark.parametrize("kind", [FindSClassifier, VersionSpaceClassifier, RoteClassifier])
def test_batches_end_where_one_fit_does(kind):
    X = RUNS.astype({"cores": float})
    X.iloc[10, 3] += 0.5
    model = kind()
    for start in range(0, 12, 2):
        batch = (RUNS if start < 10 else X)[start : start + 2]
        model.partial_fit(batch, FAILS[start : start + 2], classes=[False, True])
    assert np.allclose(
        model.predict_proba(X), clone(model).fit(X[:12], FAILS[:12]).predict_proba(X)
    )
    with pytest.raises(ValueError, match="`maybe` is not one of the classes"):
        model.partial_fit(X[:1], ["maybe"])


COLUMNS = {
    "missing, then numbers": [None] * 4 + [1, 2, 3, 9, 8, 2, 7, 1],
    "missing, then fractions": [np.nan] * 4 + [1.5, 2, 3, 9, 8, 2, 7, 1],
    "missing, then words": [None] * 4 + [*"abcbabca"],
    "numbers, then missing": [1, 2, 3, 9, 8, 2, 7, 1] + [None] * 4,
    "a flag, then counts": [0, 1, 1, 0, 0, 2, 5, 1, 7, 3, 0, 1],
    "numbers, then words": [1, 2, 3, 1, "many", "few", 1, 2, "many", 3, 3, "few"],
    "numbers, then versions": ["3.8", "3.9"] * 2 + ["3.10", "3.11", "3.9", "3.1"] * 2,
    "booleans": [True] * 4 + [False, True, None, False] * 2,
    "dates": pd.to_datetime([None] * 4 + ["2026-01-05", "2026-03-01"] * 4),
    "ordered": pd.Categorical([None] * 4 + [*"smlsmmls"], [*"sml"], ordered=True),
    "categories": pd.Categorical([7, 7, 7, 7, 1, 2, 3, 1, 2, 3, 7, 1]),
    "ids": [f"run-{n}" for n in range(12)],
}


@pytest.mark.parametrize("name", COLUMNS)
@pytest.mark.parametrize("size", [1, 4])
def test_a_columns_kind_depends_on_no_batch(name, size):
    X, y = pd.DataFrame({"x": COLUMNS[name], "os": RUNS.os.to_numpy()[:12]}), FAILS[:12]
    whole, model = FindSClassifier().fit(X, y), FindSClassifier()
    for start in range(0, 12, size):
        batch = X[start : start + size][["os", "x"] if start else ["x", "os"]]
        model.partial_fit(batch, y[start : start + size], classes=[False, True])
        model = pickle.loads(pickle.dumps(model))
    assert model.result_.problem.attributes == whole.result_.problem.attributes
    assert repr(model.result_) == repr(whole.result_)
    assert (model.predict_proba(X) == whole.predict_proba(X)).all()


def test_a_batch_needs_the_columns_of_the_first():
    model = FindSClassifier().fit(RUNS, FAILS)
    for batch in RUNS[["os", "db"]], RUNS[["os", "db"]].to_numpy().tolist():
        with pytest.raises(ValueError, match="column"):
            model.partial_fit(batch, FAILS)
    assert (model.partial_fit(RUNS.to_numpy().tolist(), FAILS).predict(RUNS) == FAILS).all()


def test_a_batch_that_would_collapse_the_space_is_not_taken():
    model = VersionSpaceClassifier().fit(RUNS, FAILS)
    with pytest.raises(CollapseError):
        model.partial_fit(RUNS[:1], ~FAILS[:1])
    assert (model.verdicts(RUNS) == FAILS).all()


@pytest.mark.parametrize(
    ("options", "X", "y", "message"),
    [
        ({}, RUNS, FAILS[:-1], "48 instances but 47 labels"),
        ({}, RUNS[:2], ["a", None], "labels are missing"),
        ({}, RUNS[:2], [1, np.nan], "labels are missing"),
        ({}, RUNS[:2], ["a", np.nan], "labels are missing"),
        ({}, RUNS[:2], ["a", 1], "mixed with numbers"),
        ({}, RUNS[:0], [], "no examples"),
        ({"positive": "fial"}, RUNS[:2], ["pass", "fail"], "did you mean `fail`"),
        ({"positive_index": 2}, RUNS, FAILS, "is 0 or 1"),
        ({"positive_index": 0, "positive": True}, RUNS, FAILS, "not both"),
        ({"positive_index": 0}, RUNS, RUNS.os, "needs two classes"),
        ({"tolerate": -1}, RUNS, FAILS, "`tolerate` takes"),
        ({"language": "dfn"}, RUNS, FAILS, "dfn"),
        ({"on_collapse": "ignore"}, RUNS, FAILS, "`on_collapse` is"),
    ],
)
def test_bad_input_is_both_kinds_of_error(options, X, y, message):
    with pytest.raises(induce.InduceError, match=message) as caught:
        VersionSpaceClassifier(**options).fit(X, y)
    assert isinstance(caught.value, ValueError)


def test_a_fit_leaves_nothing_of_its_problem_behind():
    model = VersionSpaceClassifier().fit(RUNS[:8], FAILS[:8])
    model.predict(RUNS)
    problem = model.result_.problem
    kept = [weakref.ref(x) for x in (problem, model.result_, *problem.examples.columns)]
    del model, problem
    gc.collect()
    assert not any(reference() is not None for reference in kept)


def test_estimated_votes_come_with_a_warning(monkeypatch):
    rows = np.random.default_rng(0).choice(["t", "f"], (30, 20))
    model = VersionSpaceClassifier().fit(rows[:20], [True] + [False] * 19)
    near = [[*rows[0, :18], *rows[1, 18:]], ["?", *rows[0, 1:]]]
    monkeypatch.setattr("induce.limits.DIAGRAM_WORDS", 1)
    with pytest.warns(UserWarning, match="estimates"):
        model.predict_proba(near)
