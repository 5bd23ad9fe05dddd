"""A messy table, and the commands that someone tries first."""

import random
import re
from pathlib import Path

import pandas as pd
import pytest

import induce
from induce import pictures

FAULTS = Path(__file__).parent / "cases" / "faults"


@pytest.fixture
def passengers(tmp_path):
    """The label is the second column, and many tickets come before a column of numbers."""
    chance, lines = random.Random(0), ["Id,Survived,Sex,Ticket,Fare,Port"]
    for number in range(1, 801):
        sex, ticket = chance.choice(["female", "male"]), f"T{chance.randrange(600)}"
        survived = int((sex == "female") != (chance.random() < 0.1))
        fare, port = round(chance.uniform(5, 90), 2), chance.choice("CQSSSSSS")
        lines.append(f"{number},{survived},{sex},{ticket},{fare},{port}")
    (table := tmp_path / "passengers.csv").write_text("\n".join(lines) + "\n")
    return table


@pytest.mark.parametrize("learner", ["version-space", "rote"])
def test_a_column_of_many_words_may_stand_before_one_of_numbers(cli, passengers, learner):
    status, out, _ = cli("learn", passengers, "--label", "Survived", "--learner", learner)
    assert status == 0 and out.startswith("800 rows")


def test_the_first_command_offers_the_likely_labels(cli, passengers):
    out = cli("learn", passengers).out
    assert f"not Port, the last\n  induce learn {passengers} --label Survived\n" in out
    assert "0 rules" not in out and len(out.splitlines()) < 30
    assert "the last" not in cli("learn", passengers, "--label", "Port").out


def test_a_class_that_fits_is_listed_only_with_a_limit(cli):
    table = FAULTS / "collapsed_class.csv"
    assert "S, the most specific" not in (out := cli("learn", table).out)
    assert "# what fits mid alone" in out
    assert "S, the most specific" in cli("learn", table, "--limit", "5").out


def test_rows_without_a_label_do_not_bury_the_rules(cli, passengers):
    with passengers.open("a") as stream:
        stream.writelines(f"{801 + n},,male,T1,7.5,S\n" for n in range(60))
    out = cli("learn", passengers, "--label", "Survived").out
    assert "and 55 more; `induce classify`" in out and len(out.splitlines()) < 40


def test_a_table_is_not_said_both_to_fit_and_not_to(cli):
    table = FAULTS / "gaps_version_space.csv"
    assert not re.search("(?i)one concept fits|0 rules", cli("learn", table).out)
    assert "With such a value, one concept fits" in cli("learn", table, "--limit", "5").out


def test_classify_says_what_to_add(cli, passengers):
    err = cli("classify", passengers, passengers, "--label", "Survived").err
    assert err.endswith("add `--learner rules` to this command\n")


def test_the_page_goes_on_to_rules_and_ties_them_to_their_rows(passengers):
    problem = induce.load(passengers, label="Survived")
    page, rules = pictures.page(induce.learn(problem)), induce.learn(problem, "rules")
    assert re.search(r'data-selection="2">Sex = female</a>', page.html)
    assert "Estimated accuracy" in page.html and ">The conflict</a>" in page.html
    assert f"800 examples, {rules.errors} of them wrong" in page.html
    assert "coverage" in page.figures
    assert "Step by step" not in page.html


def test_a_row_of_the_table_is_an_instance_and_the_whole_table_is_not(passengers):
    frame = pd.read_csv(passengers)
    problem = induce.from_data(frame, frame["Survived"], ignore="Survived")
    rules, woman = induce.learn(problem, "rules"), frame[frame["Sex"] == "female"].iloc[0]
    assert rules.classify(woman).verdict == "positive"
    with pytest.raises(induce.InduceError, match="`Sx` is not an attribute"):
        rules.classify({"Sx": "male"})
    for call in rules.classify, rules.predict:
        with pytest.raises(induce.InduceError, match=r"induce\.estimators"):
            call(frame)
    with pytest.raises(induce.InduceError, match="ignore='Survived'"):
        induce.from_data(frame, "Survived")
    assert repr(induce.learn(problem)).endswith('induce.learn(problem, "rules")')


@pytest.mark.parametrize("cells", ["0%;5%;12.5%;-2%", "0 %;5 %;12,5 %;-2 %", "0;5%;0.125;-2%"])
def test_a_percentage_is_a_number(tmp_path, cells):
    rows = map(";".join, zip(cells.split(";"), ["no", "yes", "yes", "no"], strict=True))
    (table := tmp_path / "t.csv").write_text("\n".join(["discount;sold", *rows]))
    problem = induce.load(table)
    assert problem.examples.columns[0].tolist() == [0, 0.05, 0.125, -0.02]
    assert str(induce.learn(problem).S[0]) == "0.05 <= discount <= 0.125"


def test_a_problem_prints_how_it_was_read(passengers):
    first, attributes, notice = repr(induce.load(passengers, label="Survived")).splitlines()
    assert first == "<Problem passengers: 800 examples of 0 and 1>"
    assert "Ticket (nominal), Fare (real)" in attributes and "`Id`" in notice


def test_an_amount_may_be_asked_about_as_its_table_spells_it(cli, tmp_path):
    table = tmp_path / "t.csv"
    table.write_text('price,off,sold\n"$1,200.50",5%,yes\n$900.00,10%,yes\n$20.00,50%,no\n')
    space = induce.learn(induce.load(table))
    assert space.classify({"price": "$1,000.00", "off": "7%"}).verdict == "positive"
    assert cli("explain", table, "price=$20, off=50%").out.startswith("no")
    with pytest.raises(induce.InduceError, match="is not a value"):
        space.classify({"price": "$1,000"})
