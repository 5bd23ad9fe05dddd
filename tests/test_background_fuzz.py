"""Whatever a background says, nothing but an InduceError comes out. INDUCE_TRIES tries more."""

import os
import random
import re
from contextlib import suppress
from pathlib import Path

import pytest

import induce
from induce import limits
from induce.model.instances import instance_json

TRIES = 25 * int(os.environ.get("INDUCE_TRIES", 8))
EXAMPLES = Path(__file__).parents[1] / "examples"
TOKENS = r"""p q p(X) X Y _ 1 -1 2.5 1r3 1e999 1.0Inf 1.5NaN 0' 0'a 0x ' " ` ( ) [ ] { } | || , ;
    :- ?- -> *-> \+ ! . is = \= == < + - ** ^ : /* */ % \ é findall( maplist( forall( setof(
    aggregate_all( call( value( dynamic table p/1 / [] {} "s" a.b f() --> => end_of_file $ '$VAR'(1)
    '$any'(0) '\x0\' '\xD800\' '[]' '' _{a:1} {|a||b|} true inf"""
SIGNS = [*TOKENS.split(), " ", "\n", "\r", "\0", "\ud800", "\u2028"]
WORDS = "X X X Y Y _ a n 1 -1 0 0.5 inf [] {} \"s\" [X|Y] [1,2] [a=Y] p q ! count sum(Y) '$any'(0)"
NAMES = r"""q q z ',' ',' ',' ; -> \+ = \= == is < + / ^ ** - findall maplist forall bagof setof
    aggregate_all call foldl include once length value value member nth0 between functor =.. arg
    dif succ sort msort keysort numlist atom_length atom_chars atom_number atomic_list_concat
    sub_atom sum_list max_member copy_term string_concat"""
ARITIES = {"sub_atom": 5, "foldl": 4} | dict.fromkeys(["q", "z", "\\+", "once", "call"], 1)
ARITIES |= dict.fromkeys(["findall", "bagof", "setof", "aggregate_all", "include", "value"], 3)
ARITIES |= dict.fromkeys(["nth0", "between", "functor", "arg", "numlist", "string_concat"], 3)
FILE = """concept c
attributes {
  a: x, y, ...
  n: integer 0..3
}
conditions p
abducibles z/1
background {
%s
}
examples {
  + x, 1
  - y, ?
}
"""


def term(chance, depth=3):
    if not depth or chance.random() < 0.15:
        return chance.choice(WORDS.split())
    name = chance.choice(NAMES.split())
    count = ARITIES.get(name, 2) if chance.random() < 0.95 else chance.randint(1, 4)
    control = name in ("','", ";", "->", "\\+", "forall", "once")
    parts = (term(chance, depth - 1 if control else chance.choice([0, 0, 1])) for _ in range(count))
    return f"{name}({', '.join(parts)})"


def noise(chance):
    return FILE % ("p(_). " + "".join(chance.choices(SIGNS, k=chance.randrange(12))))


def rules(chance):
    return FILE % f"q(1). q({term(chance, 1)}).\np(X) :- {term(chance)}."


def damaged(chance):
    text = (EXAMPLES / f"{chance.choice(['flats', 'lamps', 'night_outage'])}.concept").read_text()
    before, background, after = re.split(r"(?ms)(?<=^background \{\n)(.*?)(?=^\})", text)
    pieces = re.findall(r"\w+|\W", background)
    words = [at for at, piece in enumerate(pieces) if piece.isalnum()]
    if chance.random() < 0.7:
        pieces[chance.choice(words)] = chance.choice([pieces[chance.choice(words)], *WORDS.split()])
    else:
        pieces[chance.randrange(len(pieces))] = chance.choice(SIGNS)
    return before + "".join(pieces) + after


def use(problem):
    with suppress(induce.InduceError):
        induce.abduce(problem, "p([a=x, n=1])" if problem.given else "dark(hall)")
    result = induce.learn(problem)
    result.explain(instance_json(problem, problem.examples, 0))
    result.classify({})
    induce.export_text(result, "prolog")


@pytest.mark.parametrize("text_from", [noise, rules, damaged])
def test_any_background_gives_answers_or_an_induce_error(text_from, monkeypatch):
    monkeypatch.setattr(limits, "GOAL_INFERENCES", 20_000)
    monkeypatch.setattr(limits, "ABDUCTION_SETS", 50)
    used = 0
    for seed in range(TRIES):
        text = text_from(random.Random(seed))
        try:
            use(induce.parse(text))
            used += 1
        except induce.InduceError as error:
            assert str(error).startswith("error: ")
        except Exception as error:
            raise AssertionError(text) from error
    assert 0 < used < TRIES
