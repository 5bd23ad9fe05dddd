"""Scoring on other examples: `learn --test` and `induce.score`."""

import json
import pickle
from pathlib import Path

import pytest

import induce

EXAMPLES = Path(__file__).parents[1] / "examples"
PLAY = "sky,air,play\nsun,warm,yes\nsun,hot,yes\nrain,warm,no\n"


@pytest.fixture
def scored(cli, tmp_path):
    def run(train, test, *options):
        (tmp_path / "train.csv").write_text(train)
        (tmp_path / "test.csv").write_text(test)
        done = cli("learn", tmp_path / "train.csv", "--test", tmp_path / "test.csv", *options)
        return json.loads(done.out)["test"] if "--json" in options else done

    return run


def test_doubt_has_a_column_and_is_never_right(scored):
    train = "sky,air,play\nsun,warm,yes\nrain,cold,no\n"
    test = "play,air,sky\nY,warm,sun\nno,warm,sun\nNO,cold,rain\nyes,cold,sun\n,cold,sun\n"
    found = scored(train, test, "--json")
    assert found["confusion"] == {
        "yes": {"yes": 1, "no": 0, "doubt": 1},
        "no": {"yes": 1, "no": 1, "doubt": 0},
    }
    assert [found[key] for key in ("examples", "errors", "doubt", "accuracy")] == [4, 2, 1, 0.5]
    done = scored(train, test)
    assert "2 of 4 examples right, 1 wrong, 1 in doubt" in done.out
    assert "leaves out 1 row" in done.err


@pytest.mark.parametrize("learner", ["version-space", "find-s", "rules", "rote", "best-fit"])
def test_the_score_is_that_of_classify(scored, learner, tmp_path):
    test = "sky,air,play\nsun,cold,yes\nsnow,warm,yes\nrain,warm,no\nsun,?,no\n"
    found = scored(PLAY, test, "--json", "--learner", learner)
    result = induce.learn(induce.load(tmp_path / "train.csv"), learner)
    rows = [line.split(",") for line in test.split()[1:]]
    names = {"positive": "yes", "negative": "no", "doubt": "doubt"}
    wrong = [n for n, row in enumerate(rows, 1) if names[result.classify(row[:2])[0]] != row[2]]
    assert (found["misclassified"], found["learner"]) == (wrong, learner)
    for other in ([tmp_path / "test.csv"], [induce.load(tmp_path / "test.csv")]):
        assert induce.score(result, *other).misclassified == wrong
    data = [row[:2] for row in rows], [row[2] for row in rows]
    assert induce.score(result, *data).confusion == found["confusion"]


def test_after_a_collapse_the_rules_are_scored(cli):
    path = EXAMPLES / "two_faults.csv"
    command = "learn", path, "--positive", "fail", "--test", path
    content = json.loads(cli(*command, "--json").out)
    assert (content["status"], content["test"]["learner"]) == ("collapsed", "rules")
    assert content["test"]["confusion"]["fail"] == {"fail": 7, "pass": 0}
    assert "Test of the rules" in cli(*command).out


def test_causes_take_errors_as_failures_and_leave_out_skips(scored):
    train = "os,db,result\n" + "mac,pg,fail\nmac,my,pass\nbsd,pg,pass\nbsd,my,pass\n" * 3
    test = "os,db,result\nmac,pg,error\nmac,pg,FAILED\nbsd,pg,skipped\nbsd,pg,passed\n"
    found = scored(train, test, "--json", "--learner", "causes")
    assert found["confusion"] == {"fail": {"fail": 2, "pass": 0}, "pass": {"fail": 0, "pass": 1}}


def test_a_class_that_was_never_learned_is_never_right(scored):
    train = "x,kind\n" + "a,one\nb,two\nc,three\n" * 4
    found = scored(train, "x,kind\na,one\na,four\n", "--json", "--learner", "rules")
    assert (found["errors"], found["confusion"]["four"]["one"]) == (1, 1)
    found = scored(train, "x,kind\na,one\nb,four\n", "--json", "--positive", "one")
    assert found["confusion"]["not one"]["not one"] == 1


def test_versions_and_dates_that_no_example_has_are_placed_by_meaning(scored, tmp_path):
    train = "python,day,ok\n3.8,2026-01-01,no\n3.10,2026-01-03,yes\n3.13,2026-01-09,yes\n"
    test = "python,day,ok\n3.11,2026-01-05,yes\n3.7,2025-12-05,no\n"
    assert scored(train, test, "--json")["errors"] == 0
    result = induce.learn(induce.load(tmp_path / "train.csv"))
    assert induce.score(result, induce.load(tmp_path / "test.csv")).errors == 0


@pytest.mark.parametrize(
    ("test", "words"),
    [
        ("sky,air\nsun,warm\n", "no column of labels"),
        ("sky,air,play\nsun,warm,yes.\n", "no label to test on is a class"),
        ("sky,air,play\n", "no labelled example"),
        ("sky,play\nsun,yes\n", "no column for attribute `air`"),
    ],
)
def test_a_table_that_cannot_be_scored_is_refused_before_learning(scored, test, words):
    status, out, err = scored(PLAY, test)
    assert (status, out) == (2, "")
    assert words in err


@pytest.mark.parametrize("name", ["enjoy_sport", "flats", "unordered_pair", "trains"])
def test_a_concept_file_can_hold_the_test(name):
    path = EXAMPLES / f"{name}.concept"
    found = induce.score(pickle.loads(pickle.dumps(induce.learn(induce.load(path)))), path)
    assert (found.examples, found.errors) == (len(induce.load(path).labels), 0)


def test_atoms_are_scored_from_popper_or_aleph_files(tmp_path):
    result = induce.learn(induce.load(EXAMPLES / "grandparent.concept"), "clauses")
    yes, no = "grandparent(bea, gus)", "grandparent(bea, hal)"
    (tmp_path / "t.pl").write_text(f"pos({yes}).\npos({no}). % wrong\nneg({no}).")
    (tmp_path / "t.f").write_text(f"{yes}. {no}.")
    (tmp_path / "t.n").write_text(f"{no}.")
    for name in ("t.pl", "t.f"):
        assert induce.score(result, tmp_path / name).confusion == {
            "positive": {"positive": 1, "negative": 1},
            "negative": {"positive": 0, "negative": 1},
        }
    (tmp_path / "t.pl").write_text(f"pos({yes}).\npos(uncle(a, b)).")
    with pytest.raises(induce.InduceError, match=r"grandparent/2`\n --> .*t.pl:2"):
        induce.score(result, tmp_path / "t.pl")


def test_a_column_that_was_left_out_is_not_taken_for_the_label(scored):
    train = "sky,seen,play\nsun,no,yes\nrain,yes,no\n"
    done = scored(train, "sky,seen\nsun,no\n", "--ignore", "seen")
    assert "no column of labels" in done.err
    test = "play,sky,seen\nyes,sun,no\n"
    assert scored(train, test, "--ignore", "seen", "--label", "3", "--json")["errors"] == 0


def test_many_classes_are_listed_one_to_a_line(scored):
    train = "x,kind\n" + "".join(f"v{n},k{n}\n" for n in range(13)) * 3
    out = scored(train, "x,kind\nv1,k1\nv2,k1\n", "--learner", "rote").out
    assert ["k1", "1", "2", "k2", "(1)"] in map(str.split, out.splitlines())
