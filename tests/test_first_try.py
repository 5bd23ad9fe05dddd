"""A messy table, and the commands that someone tries first."""

import random

import pytest


@pytest.fixture
def passengers(tmp_path):
    """The label is the second column, and many tickets come before a column of numbers."""
    chance, lines = random.Random(0), ["Id,Survived,Sex,Ticket,Fare,Port"]
    for number in range(1, 301):
        sex, ticket = chance.choice(["female", "male"]), f"T{chance.randrange(150)}"
        survived = int((sex == "female") != (chance.random() < 0.1))
        fare, port = round(chance.uniform(5, 90), 2), chance.choice("CQSSSSSS")
        lines.append(f"{number},{survived},{sex},{ticket},{fare},{port}")
    (table := tmp_path / "passengers.csv").write_text("\n".join(lines) + "\n")
    return table


@pytest.mark.parametrize("learner", ["version-space", "rote"])
def test_a_column_of_many_words_may_stand_before_one_of_numbers(cli, passengers, learner):
    status, out, _ = cli("learn", passengers, "--label", "Survived", "--learner", learner)
    assert status == 0 and out.startswith("300 rows")
