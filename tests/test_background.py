"""The safe reader and runner of users' Prolog."""

import gc
import os
import pickle
import random
import subprocess
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest

import induce
from induce import limits
from induce.errors import InduceError, LimitError, Place
from induce.files import folder
from induce.logic import bridge
from induce.logic.background import Background, background_of
from induce.logic.standalone import standalone
from induce.logic.terms import PrologString, encode
from induce.model.problem import Snippet


def load(text):
    background = Background([Snippet(text, Place("b.pl", 1))])
    background.check([("p", 1)])
    return background


def values(text):
    return [x for (x,) in load(text).answers("p", None)]


def problem(text):
    return induce.parse(f"concept c\nbackground {{\n{text}\n}}\nabducibles z/0\n")


def swipl(path, goal):
    command = ["swipl", "--on-warning=status", "-g", goal, "-t", "halt", path]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


PROGRAMS = [
    ("name(a, b). length(c, 3). p(X) :- name(X, _) ; length(X, _).", ["a", "c"]),
    ("member(ann, club). p(X) :- member(X, club).", ["ann"]),
    ("n(a, b). n(X, Y) :- n(Y, X). p(X) :- n(X, _).", ["a", "b"]),
    ("e(1,2). e(2,1). r(X,Y) :- r(X,Z), e(Z,Y). r(X,Y) :- e(X,Y). p(X) :- r(1,X).", [1, 2]),
    ("% é\r\np('żółw') .\r\n/* ( */ p(Unused) :- fail.\r\n", ["żółw"]),
    ("p(1). q(0). p(X) :- X = 2, !. p(3).", [1, 2]),
    (":- dynamic q/1, r/1.\np(1) :- \\+ q(_).", [1]),
    ("q(1). q(2). r(1, a). p(X) :- q(X), \\+ r(X, _).", [2]),
    ("q(1). q(2). p(N) :- aggregate_all(sum(X * 2), q(X), N).", [6]),
    ("q(1, a). q(2, b). p(L) :- setof(X, Y^(q(X, Y), X + 0 > 0), L).", [[1, 2]]),
    ("d(X, Y) :- Y is X * 2. p(L) :- maplist(d, [1, 2], L).", [[2, 4]]),
    ("p(L) :- include(<(1), [1, 2, 3], L).", [[2, 3]]),
    ("p(L) :- maplist(maplist(succ), [[1], [2]], L).", [[[2], [3]]]),
    ("q(1). q(2). p(yes) :- forall(q(X), X > 0).", ["yes"]),
    ("p(X) :- member(X, [f(1), g(1)]), X \\= f(_).", [("g", 1)]),
    ("p(X) :- E = 1 + 2, X is E ** 2 + floor(pi).", [12]),
    ("p(X) :- member(Y, [1, 2]), ( Y > 1 -> X = big ; X = small ).", ["small", "big"]),
    ('p(X) :- atom_string(X, "a b").', ["a b"]),
    ("term_expansion(a, (:- halt(7))). a. p(1) :- a, term_expansion(_, _).", [1]),
    ("classify(1, 2). my_classify(2, 3). p(X) :- classify(X, _) ; my_classify(X, _).", [1, 2]),
    ("p(X) :- X = + .", ["+"]),
    ("'?=>'(p(2), true). p(1).", [1]),
    (":- style_check(-discontiguous), use_module(library(lists)).\np(1).", [1]),
    (
        ":- module(m, [op(9, xfx, on)]), op(8, xf, s).\nq(1 on a s). p(X) :- q(X on _).",
        [1],
    ),
    (':- set_prolog_flag(double_quotes, codes).\np("a").', [[97]]),
    (
        ":- use_module(library(clpfd)).\nsum(_, _, _). p(X) :- X in 1..9, X * X #= 9, label([X]).",
        [3],
    ),
    ("q(X, Y) :- \\+ var(Y), !, X >= Y. q(X, X). p(Y) :- q(2, Y), q(3, Y).", [2]),
    ("q(X) :- not(number(X)), X = 1. p(X) :- q(X).", [1]),
    ("p(1). unused :- print(a), missing. also_unused :- unused.", [1]),
    ("e(0). e(N) :- N > 0, M is N - 1, \\+ e(M). p(N) :- between(1, 4, N), e(N).", [2, 4]),
    ("z([X], X). z([_|T], X) :- z(T, X), !. p(X) :- z([1, 2], X).", [2]),
    ("m(X, [X|_]). m(X, [_|T]) :- m(X, T). p(L) :- findall(X, m(X, [c, a, c]), L).", [[*"cac"]]),
    ("u(N, N). u(N, X) :- N < 9, M is N + 1, u(M, X). p(X) :- u(0, X), X > 2, !.", [3]),
    ("last(L, X) :- lists:last(L, X). p(X) :- last([1, 2], X).", [2]),
    ("p(S) :- partition(<(1), [1, 2], A, B), ord_union(A, B, S).", [[1, 2]]),
]


@pytest.mark.parametrize(("text", "expected"), PROGRAMS)
def test_ordinary_prolog_runs(text, expected):
    assert values(text) == expected


@pytest.mark.parametrize(("text", "expected"), PROGRAMS)
def test_the_standalone_text_means_the_same(text, expected, tmp_path):
    (path := tmp_path / "b.pl").write_text(standalone(problem(text)), encoding="utf-8")
    wanted = encode(expected).encode("ascii", "backslashreplace").decode()
    wanted = wanted.replace("\\xf3", "\\u00f3")
    assert swipl(path, f"setof(X, p(X), L), sort({wanted}, L), write(same)") == "same"


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("p(X) :- write(X).", "`write/1` is not allowed"),
        ("p(X) :- assertz(q(X)).", "`assertz/1` is not allowed"),
        ("p(X) :- findall(Y, \\+ (q(Y) -> nl ; true), X).", "`nl/0` is not allowed"),
        ("p(X) :- forall(q(X), maplist(write, [X])).", "`write/1` is not allowed"),
        ("p(X) :- setof(Y, Z^print(Y), X).", "`print/1` is not allowed"),
        ("p(X) :- aggregate_all(count, nl, X).", "`nl/0` is not allowed"),
        ("p(X) :- catch(q(X), _, true).", "`catch/3` is not allowed"),
        ("p(X) :- user:member(X, [1]).", "`:/2` is not allowed"),
        ("p(X) :- X.", "a variable cannot be a goal"),
        ("p(X) :- maplist(call, [X]).", "a variable cannot be a goal"),
        ("p(X) :- call(X, 1).", "a variable cannot be a goal"),
        ("p(X) :- X is random(3).", "`random/1` is not an allowed"),
        ("p(X) :- X is cputime.", "`cputime` is not a number"),
        ("p(X) :- aggregate_all(max(random(9)), q(_), X).", "`random/1` is not an allowed"),
        ("p(X) :- qq(X).", "`qq/1` is not defined"),
        ("p(X) :- q(X, 1).", "there is a `q/1`"),
        (":- table p/1. p(X) :- q(X), \\+ p(X).", "depends on itself"),
        (":- op(700, xfx, user:a).", "directive is not allowed"),
        (":- set_prolog_flag(prefer_rationals, true).", "directive is not allowed"),
        (":- use_module(other).", "directive is not allowed"),
        ("p(X) :- lists:nl.", "`:/2` is not allowed"),
        (":- initialization(true).", "directive is not allowed"),
        ("user:portray(_).", "cannot be defined"),
        ("p(1), p(2).", "end each fact with a full stop"),
        ("p(X) :- X = {|a||b|}.", "quasi-quotations"),
        ("p(X) :- X = _{a: 1}.", "dicts"),
        ("p(1).p(2).", "put a space after a full stop"),
        ("p(1) p(2).", "not valid Prolog"),
        ("p(1)", "full stop"),
        ("p(X) :- X is 1 / 0.", "division by zero, in a rule for `p/1`, on example 3"),
        ("p(X) :- X \\= Y, q(X), q(Y).", "`X\\=Y` is reached before"),
        ("p(X) :- X \\== 1, q(X).", "is reached before"),
        ("p(X) :- \\+ q(X), X = 2.", "is reached before"),
        ("p(X) :- X > 1.", "before it has a value"),
        ("p(X) :- E = cputime, X is E.", "`cputime` is not a number"),
        ("p(X) :- E = random(9), X is E.", "`random(9)` is not a number"),
        ("p(X) :- sum_list([cputime], X).", "`cputime` is not a number"),
    ],
)
def test_a_mistake_is_named_with_its_line(rule, message):
    with pytest.raises(InduceError) as caught:
        load(f"q(1).\n% a comment\n{rule}\n").answers("p", None, about="example 3")
    assert message in str(caught.value)
    assert caught.value.place[:2] == ("b.pl", 3)


@pytest.mark.parametrize(
    "rule",
    [
        "p(X) :- between(1, inf, X), X < 0.",
        "p(X) :- r(0, X). r(N, X) :- M is N + 1, r(M, X).",
        "p(X) :- X is 9 ^ 9 ^ 9.",
        "p(X) :- X is 1 << 10000000000.",
        "p(X) :- r(2, X). r(N, X) :- M is N * N, r(M, X).",
        "p(X) :- r(a, X). r(A, X) :- atom_concat(A, A, B), r(B, X).",
        "p(X) :- length(X, 1000000000).",
        "p(X) :- length(L, 100000), between(1, inf, X), msort(L, _), fail.",
        "p(X) :- r(a, X). r(A, X) :- r(f(A, A), X).",
        "p(X) :- r(60, a, X). r(0, A, A). r(N, A, X) :- N > 0, M is N - 1, r(M, f(A, A), X), !.",
        ":- use_module(library(clpfd)). p(X) :- X #= 9 ^ 9 ^ 9.",
        "p(X) :- X = f(X).",
        "p(" + "f(" * 30_000 + "a" + ")" * 30_001 + ".",
        "p(" + "1+" * 30_000 + "1).",
    ],
    ids=lambda rule: rule[:40],
)
def test_endless_work_meets_a_limit(rule, monkeypatch):
    monkeypatch.setattr(limits, "GOAL_INFERENCES", 200_000)
    monkeypatch.setattr(limits, "GOAL_SECONDS", 0.2)
    monkeypatch.setattr(limits, "PROLOG_TABLE_BYTES", 2**22)
    with pytest.raises(LimitError) as caught:
        values(rule)
    assert caught.value.place.line == 1


def test_ctrl_c_stops_a_running_goal(monkeypatch):
    monkeypatch.setattr(limits, "GOAL_INFERENCES", 10**12)
    background = load("p(X) :- between(1, inf, X), X < 0. q(1).")
    command = ["sh", "-c", f"sleep 0.2; kill -INT {os.getpid()}"]
    with subprocess.Popen(command), pytest.raises(KeyboardInterrupt):
        background.answers("p", None)
    assert background.answers("q", None) == [[1]]


def test_brackets_in_quotes_and_comments_do_not_nest():
    text = "% (\n/* [ */ p('('). p(0'(). p(\"\\\"{\").\n" * 200
    assert values(text) == ["(", 40, PrologString('"{')]


def test_a_place_counts_from_the_start_of_its_block():
    with pytest.raises(InduceError) as caught:
        problem("  a(1).\n  impossible(X) :- a(X), write(X).")
    assert caught.value.place[1:4] == (4, 26, 5)


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (":- nl.\np(X) :- q(X), nl.\nunused :- nl.\nq(X) :- missing(X).", [1, 2, 4]),
        ("a b.\np(X) :- a(X).\n:- nl.\nc(", [1, 3, 4]),
    ],
)
def test_every_mistake_that_matters_is_reported_at_once(text, lines):
    with pytest.raises(InduceError) as caught:
        load(text)
    assert [error.place.line for error in caught.value.errors] == lines


def test_a_rule_with_a_mistake_is_neither_run_nor_exported():
    text = "a(1). b(X) :- a(X). b(X) :- c(X). c(X) :- print(X)."
    with pytest.raises(InduceError, match="`print/1` is not allowed"):
        load(text).answers("b", None)
    with pytest.raises(InduceError, match="`print/1` is not allowed"):
        induce.abduce(problem(text), "z ; b(1)")
    assert "print" not in standalone(problem(text))


def test_operators_and_flags_stay_in_their_background():
    load(":- op(700, xfx, likes), set_prolog_flag(double_quotes, codes).")
    assert values('p("a").') == [PrologString("a")]
    with pytest.raises(InduceError, match="not valid Prolog"):
        load("a likes b.")


def test_backgrounds_do_not_leak_into_each_other():
    first, second = load("p(a)."), load("p(b).")
    assert (first.answers("p", None), second.answers("p", None)) == ([["a"]], [["b"]])


def test_a_background_survives_pickling_and_threads():
    text = pickle.dumps(problem("e(1, 2). e(X, Y) :- e(Y, X)."))
    with ThreadPoolExecutor(2) as pool:
        found = pool.map(lambda n: background_of(pickle.loads(text)).answers("e", n, None), [1, 2])
    assert list(found) == [[[1, 2]], [[2, 1]]]


def test_an_unused_background_is_freed():
    module = load("p(X) :- p(X), X > 0.").module
    gc.collect()
    load("")
    goal = ("findall", "x", ("current_module", module))
    assert bridge.call("bridge", "call", goal) == []


def test_another_process_loads_the_same_background():
    specification = load("name(a, b). name(X, Y) :- name(Y, X).").specification()
    goal = f"load_background({encode(specification)}, M), solve(M, name(b, X)), write(X)"
    assert swipl(folder("prolog") / "background" / "background.pl", goal) == "a"


@pytest.mark.parametrize("seed", range(5))
def test_every_derivation_checks_by_plain_deduction(seed):
    edges = set(random.Random(seed).sample([*product("abcde", repeat=2)], 6))
    facts = "".join(f"e({x}, {y}).\n" for x, y in sorted(edges))
    background = load(f"r(X, Y) :- r(X, Z), r(Z, Y). r(X, Y) :- e(X, Y).\n{facts}")

    def checked(step):
        """Return the pair that a step proves, if it is a fact or follows by one of the rules."""
        name, pair = step.text[0], (step.text[2], step.text[5])
        reasons = [*map(checked, step.because)]
        ways = [[("e", pair)], *([("r", (pair[0], z)), ("r", (z, pair[1]))] for z in "abcde")]
        assert reasons in ways if name == "r" else (pair in edges and not reasons)
        return name, pair

    reached = set(edges)
    for _ in range(3):
        reached |= {(x, y) for x, z in reached for via, y in reached if z == via}
    for pair in product("abcde", repeat=2):
        proof = background.proof(("r", *pair))
        assert (proof and checked(proof)) == (("r", pair) if pair in reached else None)


def test_a_proof_through_a_cycle_is_well_founded():
    text = "r(X, Y) :- r(Y, X). r(X, Y) :- e(X, Y) ; e(X, Z), r(Z, Y). e(a, b). e(b, c)."
    assert list(load(text).proof(("r", "c", "a")).lines()) == [
        "r(c, a)",
        "  r(a, c)",
        "    e(a, b)",
        "    r(b, c)",
        "      e(b, c)",
    ]
