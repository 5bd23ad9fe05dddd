"""What the search for clauses can learn: recursion, noise, thresholds, negation and invention."""

import random
import re
from dataclasses import replace
from itertools import combinations, product
from math import factorial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import induce
from test_clauses import facts, learn, molecules, text

LISTS = "first([X|_], X). rest([_|T], T). nil([]). push(X, T, [X|T]). even(N) :- N mod 2 =:= 0."
NEQ = r"neq(A, B) :- A \== B."


def learn_with(parts, **bias):
    problem = induce.parse(text(*parts))
    return induce.learn(replace(problem, bias=replace(problem.bias, **bias)))


def test_a_count_of_errors_is_that_of_the_printed_program():
    background = "w(a, 1). w(b, 2). w(c, 3). gteq(X, Y) :- nonvar(Y), X >= Y. gteq(X, X)."
    labels = {"p(a)": False, "p(b)": True, "p(c)": False}
    result = learn("p(+o); w(+o, -n); gteq(+n, =n)", background, labels)
    wrong = [(result.classify(a).verdict == "positive") != label for a, label in labels.items()]
    assert result.errors == sum(wrong) == 1
    assert not result.shortest


def test_a_head_may_repeat_a_variable():
    labels = {"p(a, a)": True, "p(b, b)": True, "p(a, b)": False, "p(b, c)": False}
    assert learn("p(+x, +x); q(+x)", "q(a). q(b). q(c).", labels).clauses == ["p(A, A)."]


def test_length_is_learned_from_lists_that_are_no_parts_of_each_other():
    background = "tail([_|T], T). empty([]). zero(0). inc(A, B) :- B is A + 1."
    lists = {2: "[a, b]", 5: "[a, b, c, d, e]", 7: "[q, r, s, t, u, v, w]"}
    labels = {f"f({x}, {n + d})": not d for n, x in lists.items() for d in (-1, 0, 1)}
    modes = "f(+l, -n); tail(+l, -l); empty(+l); zero(-n); inc(+n, -n); f(+l, -n)"
    assert learn(modes, background, labels).clauses == [
        "f(A, B) :- empty(A), zero(B).",
        "f(A, B) :- tail(A, C), f(C, D), inc(D, B).",
    ]


def test_a_filter_takes_three_clauses():
    chance, labels = random.Random(0), {}
    for _ in range(12):
        items = chance.sample(range(20), chance.randint(2, 5))
        kept = [x for x in items if x % 2 == 0]
        labels |= {f"f({items}, {x})": x == kept for x in (items, kept[1:], kept[:-1], kept)}
    modes = "f(+l, -l); first(+l, -n); rest(+l, -l); nil(-l); push(+n, +l, -l); f(+l, -l)"
    background = LISTS + " odd(N) :- N mod 2 =:= 1."
    result = learn(f"{modes}; even(+n); odd(+n)", background, labels, "language clauses max=5")
    assert (len(result.clauses), result.errors) == (3, 0)
    assert (
        result.classify("f([31, 32, 34, 35, 37, 38, 40], [32, 34, 38, 40])").verdict == "positive"
    )


def proves(result, *atoms):
    return [result.classify(atom).verdict == "positive" for atom in atoms]


def test_a_recursive_call_may_only_feed_a_test():
    chance, labels = random.Random(0), {}
    for _ in range(10):
        items = chance.sample(range(30), chance.randint(1, 6))
        labels |= {f"f({items}, {x})": x == max(items) for x in items}
    modes = "f(+l, -n); first(+l, -n); rest(+l, -l); nil(+l); >=(+n, +n); f(+l, -n)"
    result = learn(modes, LISTS, labels)
    items = [41, 47, 40, 43, 49, 42, 48, 44]
    assert proves(result, *(f"f({items}, {x})" for x in items)) == [x == 49 for x in items]


def test_counting_takes_two_guards_that_pay_only_together():
    chance, labels = random.Random(0), {}
    for _ in range(10):
        items = chance.choices(range(1, 4), k=chance.randint(0, 7))
        x = chance.randint(1, 3)
        labels |= {f"f({items}, {x}, {max(0, items.count(x) + d)})": not d for d in (-1, 1, 0)}
    modes = "f(+l, +e, -n); first(+l, -e); rest(+l, -l); nil(+l); zero(-n); succ(+n, -n)"
    result = learn(f"{modes}; neq(+e, +e); f(+l, +e, -n)", f"{LISTS} zero(0). {NEQ}", labels)
    atoms = (f"f([7, 8, 7, 7, 9, 7, 8, 7, 7], 7, {n})" for n in (0, 5, 6, 7))
    assert proves(result, *atoms) == [False, False, True, False]


def test_a_descent_that_has_no_end_of_its_own_is_given_a_test():
    background = "zero(0). one(1). less(A, B) :- B is A - 1. times(A, B, C) :- C is A * B."
    labels = {f"f({n}, {x})": x == factorial(n) for n in range(7) for x in (1, n, factorial(n))}
    modes = "f(+n, -n); zero(-n); one(-n); less(+n, -n); times(+n, +n, -n); >(+n, +n); f(+n, -n)"
    result = learn(modes, background, labels, "language clauses max=5")
    assert proves(result, "f(9, 362880)", "f(9, 40320)", "f(-1, 1)") == [True, False, False]


def test_a_predicate_that_never_ends_is_only_a_bad_candidate():
    background = "up(N, M) :- between(N, inf, M). small(1)."
    result = learn("t(+n); up(+n, -n); small(+n); t(+n)", background, {"t(1)": True, "t(2)": False})
    assert (result.clauses, result.shortest) == (["t(A) :- small(A)."], False)


def test_noise_is_left_unexplained_unless_an_exact_fit_is_asked_for():
    names = range(60)
    background = facts("good", zip(names[::2])) + facts("named", zip(names, names, strict=True))
    labels = {f"t({n})": n % 2 == 0 or n in (7, 21, 33, 45) for n in names}
    modes = "t(+n); good(+n); named(+n, =n)"
    result = learn(modes, background, labels | {"t(8)": False, "t(10)": False})
    assert (result.clauses, result.misclassified) == (["t(A) :- good(A)."], [8, 9, 11, 22, 34, 46])
    assert learn(modes, background, labels, "language clauses\ntolerate 0").errors == 0


def test_positive_examples_alone_are_enough():
    modes, background, labels, literals = molecules(150)
    result = learn(modes, background, {atom: True for atom, label in labels.items() if label})
    assert (result.literals, result.errors, result.shortest) == (literals, 0, False)


@pytest.mark.parametrize("head", ["f(+p, +p)", "f(+p, +p, +p)"])
def test_a_sparse_relation_is_learned_from_positive_examples(head):
    chance, people = random.Random(0), range(600)
    parents = {c: chance.sample(range(max(0, c - 200), c), 2) for c in people[40:]}
    male = set(chance.sample(people, 300))
    lines = [
        (a, c, b) for c in parents for b in parents[c] for a in parents.get(b, ()) if a in male
    ]
    labels = {f"f{line[: head.count('+')]}": True for line in chance.sample(lines, 50)}
    background = facts("parent", [(b, c) for c in parents for b in parents[c]])
    background += facts("male", zip(male))
    result = learn(f"{head}; parent(+p, -p); male(+p)", background, labels)
    [clause] = result.clauses
    assert (result.literals, result.errors, "male(A)" in clause) == (3, 0, True)


@pytest.mark.parametrize(
    ("modes", "expected"),
    [
        ("gteq(+n, =n); lteq(+n, =n)", [r"gteq\(., 37\)", r"lteq\(., 122\)"]),
        (">=(+n, =n); =<(+n, =n)", [" >= 37", " =< 122"]),
    ],
)
def test_thresholds_come_from_the_data(modes, expected):
    chance = random.Random(5)
    points = [(chance.randrange(200), chance.randrange(200)) for _ in range(300)]
    points += [(37, 122), (36, 50), (50, 123)]
    background = "".join(f"x({i}, {x}). y({i}, {y}).\n" for i, (x, y) in enumerate(points))
    for name, sign in (("gteq", ">="), ("lteq", "=<")):
        background += f"{name}(X, Y) :- \\+ var(Y), !, X {sign} Y. {name}(X, X).\n"
    labels = {f"t({i})": x >= 37 and y <= 122 for i, (x, y) in enumerate(points)}
    (clause,) = learn(f"t(+o); x(+o, -n); y(+o, -n); {modes}", background, labels).clauses
    assert all(re.search(literal, clause) for literal in expected)


def test_a_literal_may_be_negated():
    background = "bird(a). bird(b). bird(c). bird(d). swims(c, sea). swims(d, lake)."
    labels = {f"flies({x})": x in "ab" for x in "abcde"}
    result = learn("flies(+x); bird(+x); not swims(+x, -w)", background, labels)
    assert result.clauses == ["flies(A) :- bird(A), \\+ swims(A, _)."]


def test_a_predicate_is_invented_for_either_parent():
    parents = {child: (2 * child, 2 * child + 1) for child in range(1, 32)}
    background = facts("mother", [(m, c) for c, (m, _) in parents.items()])
    background += facts("father", [(f, c) for c, (_, f) in parents.items()])
    labels = {f"t({a}, {b})": a // 8 == b for a in range(2, 24) for b in (1, 2)}
    parts = "t(+p, +p); mother(+p, -p); father(+p, -p)", background, labels
    result = learn_with(parts, invention=True)
    assert (len(result.clauses), result.literals, result.errors) == (3, 5, 0)


def test_clauses_that_differ_in_one_literal_are_folded():
    rows = list(product((0, 1), repeat=6))
    background = "".join(
        f"{name}(X) :- member(X, {[i for i, row in enumerate(rows) if row[k]]}).\n"
        for k, name in enumerate("abcdef")
    )
    labels = {f"t({i})": all(row[:4]) and any(row[4:]) for i, row in enumerate(rows)}
    modes = "t(+n); " + "; ".join(f"{name}(+n)" for name in "abcdef")
    result = learn_with(
        (modes, background, labels, "language clauses max=5\ntolerate 0"), invention=True
    )
    assert result.clauses[0] == "t(A) :- a(A), b(A), c(A), d(A), inv1(A)."
    assert (sorted(result.clauses[1:]), result.errors) == (
        ["inv1(A) :- e(A).", "inv1(A) :- f(A)."],
        0,
    )


def test_an_example_outside_the_first_sample_is_fitted_too(monkeypatch):
    monkeypatch.setattr("induce.relational.samples._EXAMPLES", 40)
    background = facts("common", zip(range(300))) + facts("rare", zip(range(300, 304)))
    labels = {f"t({n})": n < 304 for n in range(600)}
    result = learn("t(+n); common(+n); rare(+n)", background, labels)
    assert (result.clauses, result.shortest) == (["t(A) :- common(A).", "t(A) :- rare(A)."], True)


# Every program over e(+n, -n), r(+n) and t(+n) with two literals in a body, by brute force.
NODES = range(5)
FIRSTS = [("r", 0), ("t", 0), ("e", 0, 0)]
SECONDS = [*FIRSTS, ("r", 1), ("t", 1), *(("e", a, b) for a in (0, 1) for b in (0, 1, 2))]
BODIES = [
    (),
    *((literal,) for literal in [*FIRSTS, ("e", 0, 1)]),
    *combinations(FIRSTS, 2),
    *((("e", 0, 1), literal) for literal in SECONDS),
]


def least_model(program, world):
    proved = set()
    while True:
        known = world | {"t": {(node,) for node in proved}}
        found = {
            binding[0]
            for body in program
            for binding in product(NODES, repeat=3)
            if all(tuple(binding[v] for v in variables) in known[p] for p, *variables in body)
        }
        if found == proved:
            return proved
        proved = found


def programs(literals, start=0):
    if not literals:
        yield ()
    for i, body in enumerate(BODIES[start:], start):
        if len(body) < literals:
            yield from ((body, *rest) for rest in programs(literals - len(body) - 1, i + 1))


NODE = st.sampled_from(NODES)


@settings(max_examples=25)
@given(
    st.sets(st.tuples(NODE, NODE), min_size=3, max_size=5),
    st.sets(st.tuples(NODE), min_size=1, max_size=1),
    st.sampled_from(BODIES[1:]),
    st.sampled_from([(("e", 0, 1), ("t", 1)), *BODIES[-3:]]),
)
def test_a_recursive_program_is_as_short_as_brute_force_finds(edges, red, base, step):
    world = {"e": edges, "r": red}
    positives = least_model([base, step], world)
    labels = {f"t({node})": node in positives for node in NODES} | {"t(none)": False}
    head = "language clauses max=2\ntolerate 0"
    result = learn(
        "t(+n); e(+n, -n); r(+n); t(+n)", facts("e", edges) + facts("r", red), labels, head
    )
    fewest = next(
        n
        for n in range(7)
        if any(() not in p and least_model(p, world) == positives for p in programs(n))
    )
    assert (result.errors, result.literals + len(result.clauses)) == (0, fewest)
    assert result.shortest
