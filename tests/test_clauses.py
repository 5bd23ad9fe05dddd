import itertools
import json
import pickle
import random
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import induce
from induce import limits
from induce.errors import InduceError
from induce.relational.effort import Effort
from induce.relational.score import Best

EXAMPLES = Path(__file__).parents[1] / "examples"


def text(modes, background, labels, head="language clauses max=4"):
    examples = "\n".join(f"{'+' if label else '-'} {atom}" for atom, label in labels.items())
    modes = "\n".join(modes.split("; "))
    return (
        f"concept c\n{head}\nmodes {{\n{modes}\n}}\nbackground {{\n{background}\n}}\n"
        f"examples {{\n{examples}\n}}\n"
    )


def learn(*parts, **options):
    return induce.learn(induce.parse(text(*parts)), **options)


def facts(name, rows):
    return " ".join(f"{name}({', '.join(map(str, row))})." for row in rows) + "\n"


def swipl(result, goal, folder):
    (path := folder / "program.pl").write_text(result.standalone(), encoding="utf-8")
    done = subprocess.run(["swipl", "-g", goal, "-t", "halt", path], capture_output=True, text=True)
    assert done.stderr == ""
    return done.stdout.split()


# Every clause of up to three literals over e(+n, -n), r(+n) and ne(+n, +n), by brute force.
NODES = range(4)


def bodies(length, count=1):
    if not length:
        yield ()
        return
    known = range(count)
    literals = [("r", x) for x in known] + [("ne", x, y) for x in known for y in known]
    for literal in literals + [("e", x, y) for x in known for y in range(count + 1)]:
        for rest in bodies(length - 1, max(count, literal[-1] + 1)):
            yield (literal, *rest)


def covered(body, world):
    bindings = [(node,) for node in NODES]
    for name, *variables in body:
        if bindings and max(variables) == len(bindings[0]):
            bindings = [(*binding, node) for binding in bindings for node in NODES]
        bindings = [b for b in bindings if tuple(b[v] for v in variables) in world[name]]
    return frozenset(binding[0] for binding in bindings)


def fewest_literals(world, positives, tolerate):
    cost = {}
    for length in range(4):
        for body in bodies(length):
            cost.setdefault(covered(body, world), length + 1)
    programs = (p for count in range(5) for p in itertools.combinations(cost, count))
    fitting = (p for p in programs if len(set().union(*p) ^ positives) <= tolerate)
    return min((sum(map(cost.get, program)) for program in fitting), default=None)


NODE = st.sampled_from(NODES)


@settings(max_examples=70)
@given(
    st.sets(st.tuples(NODE, NODE), min_size=2, max_size=7),
    st.sets(st.tuples(NODE), min_size=1, max_size=2),
    st.sets(NODE, min_size=1, max_size=3),
    st.sampled_from([0, 0, 1]),
)
def test_the_program_is_as_short_as_brute_force_finds(edges, red, positives, tolerate):
    world = {"e": edges, "r": red, "ne": set(itertools.permutations(NODES, 2))}
    background = facts("e", edges) + facts("r", red) + "ne(X, Y) :- X \\= Y."
    labels = {f"t({node})": node in positives for node in NODES}
    head = f"language clauses max=3\ntolerate {tolerate}"
    result = learn("t(+n); e(+n, -n); r(+n); ne(+n, +n)", background, labels, head)
    found = result.literals + len(result.clauses) if result.fits else None
    assert found == fewest_literals(world, positives, tolerate)
    assert result.shortest == result.fits
    wrong = [(result.classify(a).verdict == "positive") != label for a, label in labels.items()]
    assert sum(wrong) == result.errors


def molecules(count):
    """Active: a nitrogen bonded to an oxygen, or a charged carbon."""
    chance, background, labels = random.Random(1), "", {}
    for m in range(count):
        atoms = {f"a{m}_{i}": chance.choice("cccnoh") for i in range(6)}
        bonds = [tuple(chance.sample(list(atoms), 2)) for _ in range(5)]
        charged = [a for a in atoms if chance.random() < 0.1]
        background += facts("atom_of", [(f"m{m}", a) for a in atoms]) + facts("bond", bonds)
        background += facts("element", atoms.items()) + facts("charged", zip(charged))
        labels[f"active(m{m})"] = any(atoms[a] + atoms[b] == "no" for a, b in bonds) or any(
            atoms[a] == "c" for a in charged
        )
    modes = "active(+m); atom_of(+m, -a); bond(+a, -a); element(+a, =kind); charged(+a)"
    return modes, background, labels, 7


def kinship(count):
    """An uncle is a parent's brother, who is not that parent."""
    chance = random.Random(2)
    parent = {child: chance.randrange(max(0, child - 25), child - 4) for child in range(8, 120)}
    male = {person for person in range(120) if chance.random() < 0.5}

    def uncle(a, b):
        p = parent.get(b)
        return a in male and a != p and p in parent and parent.get(a) == parent[p]

    pairs = list(itertools.product(range(120), repeat=2))
    near = [(a, b) for a, b in pairs if parent.get(a, -1) == parent.get(parent.get(b))]
    chosen = near + chance.sample(pairs, count - len(near))
    chance.shuffle(chosen)
    background = facts("child", parent.items()) + facts("male", zip(male))
    background += "sibling(X, Y) :- child(X, P), child(Y, P), X \\= Y."
    modes = "uncle(+p, +p); child(+p, -p); sibling(+p, -p); male(+p)"
    return modes, background, {f"uncle({a}, {b})": uncle(a, b) for a, b in chosen}, 3


def routes(count):
    """Reachable by road or rail, in a graph with cycles."""
    chance = random.Random(3)
    road, rail = ([tuple(chance.sample(range(16), 2)) for _ in range(9)] for _ in range(2))
    reach = set(road + rail)
    for _ in range(5):
        reach |= {(a, d) for a, b in reach for c, d in reach if b == c}
    pairs = chance.sample(list(itertools.product(range(16), repeat=2)), min(count, 256))
    modes = "reach(+t, +t); road(+t, -t); rail(+t, -t); reach(+t, -t)"
    labels = {f"reach({a}, {b})": (a, b) in reach for a, b in pairs}
    return modes, facts("road", road) + facts("rail", rail), labels, 4


def lengths(count):
    """The length of a list, which needs a literal after the recursive call."""
    chance = random.Random(4)
    background = "empty([]). tail([_|T], T). zero(0). next(N, M) :- M is N + 1."
    lists = [[chance.randrange(9) for _ in range(i % 5)] for i in range(count)]
    labels = {f"len({x}, {n})": n == len(x) for x in lists for n in range(5)}
    modes = "len(+l, -n); empty(+l); tail(+l, -l); zero(-n); next(+n, -n); len(+l, -n)"
    return modes, background, labels, 5


@pytest.mark.parametrize(
    ("domain", "count"), [(molecules, 300), (kinship, 300), (routes, 256), (lengths, 30)]
)
def test_a_planted_program_is_right_on_fresh_examples(domain, count, tmp_path):
    modes, background, labels, literals = domain(count)
    seen = dict(list(labels.items())[: len(labels) * 2 // 3])
    result = learn(modes, background, seen)
    assert (result.errors, result.literals, result.interrupted) == (0, literals, 0)
    goal = f"forall(member(A, [{', '.join(labels)}]), (classify(A, V), writeln(V)))"
    verdicts = ["positive" if label else "negative" for label in labels.values()]
    assert swipl(result, goal, tmp_path) == verdicts
    assert [result.classify(atom).verdict for atom in labels] == verdicts


def test_a_wrong_label_is_tolerated_and_named():
    modes, background, labels, literals = molecules(120)
    labels["active(m7)"] ^= True
    result = learn(modes, background, labels, "language clauses max=4\ntolerate 1")
    assert (result.literals, result.misclassified) == (literals, [8])


def test_the_nearest_program_shows_the_wrong_labels():
    modes, background, labels, literals = molecules(400)
    wrong = [atom for atom, label in labels.items() if label][:40:4]
    result = learn(modes, background, labels | dict.fromkeys(wrong, False))
    assert (result.fits, result.literals) == (False, literals)
    assert [list(labels)[n - 1] for n in result.misclassified] == wrong


def test_recursion_is_learned_from_a_deep_tree():
    chance = random.Random(0)
    parent = {child: chance.randrange(max(0, child - 30), child) for child in range(1, 300)}
    above = {0: []}
    for child in parent:
        above[child] = [parent[child], *above[parent[child]]]
    pairs = [(chance.choice(among), c) for c in parent for among in (above[c], range(300))]
    labels = {f"anc({a}, {b})": a in above[b] for a, b in pairs}
    background = facts("up", [(p, child) for child, p in parent.items()])
    result = learn("anc(+p, +p); up(+p, -p); anc(+p, -p)", background, labels)
    assert (result.errors, result.literals, result.recursive) == (0, 3, True)


def test_the_order_of_examples_and_a_higher_max_change_nothing():
    modes, background, labels, _ = molecules(60)
    backwards = dict(reversed(labels.items()))
    first = learn(modes, background, labels)
    assert learn(modes, background, backwards, "language clauses max=9").clauses == first.clauses


SMALL = "t(+n); a(+n); b(+n); c(+n)", "a(1). b(1). c(1). c(2). a(3). b(3). c(3)."


def test_clauses_that_fit_as_well_are_listed():
    result = learn(*SMALL, {"t(1)": True, "t(2)": False})
    assert (result.clauses, result.alternatives) == (["t(A) :- a(A)."], [["t(A) :- b(A)."]])


def test_a_constant_in_the_head():
    labels = {"k(1, x)": True, "k(2, x)": False, "k(2, y)": True, "k(3, y)": False}
    result = learn("k(+n, =c); a(+n); b(+n)", "a(1). b(2).", labels)
    assert result.clauses == ["k(A, x) :- a(A).", "k(A, y) :- b(A)."]


def test_when_nothing_fits_the_report_says_why(cli, tmp_path):
    (path := tmp_path / "c.concept").write_text(text(*SMALL, {"t(1)": True, "t(3)": False}))
    status, out, _ = cli("learn", path)
    assert status == 0
    assert "example 1  + t(1)  the modes cannot tell it from example 2" in out
    assert "longer clauses" not in out


def test_the_bottom_clause_says_all_that_the_modes_can():
    result = induce.learn(induce.load(EXAMPLES / "trains.concept"))
    assert result.bottom_clause("eastbound(t4)") == (
        "eastbound(A) :- has_car(A, B), short(B), closed(B), wheels(B, 2), load(B, square)."
    )


def test_a_clause_covers_the_examples_whose_proof_starts_with_it():
    base, step = induce.learn(induce.load(EXAMPLES / "family.concept")).parts
    assert len(base.covered) and len(step.covered)
    assert sorted([*base.covered, *step.covered]) == [1, 2, 3, 4, 5, 6]


def test_a_result_pickles_and_explains():
    result = pickle.loads(pickle.dumps(induce.learn(induce.load(EXAMPLES / "family.concept"))))
    assert str(result.explain("ancestor(ada, dan)")).splitlines()[1:] == [
        "  ancestor(ada, dan)",
        "    parent(ada, bea)",
        "    ancestor(bea, dan)",
        "      parent(bea, dan)",
    ]


def test_a_target_may_have_the_name_of_a_built_in(tmp_path):
    result = learn("atom(+n); var(+n)", "var('é').", {"atom('é')": True, "atom(b)": False})
    assert result.clauses == ["atom(A) :- var(A)."]
    assert swipl(result, "classify(atom(b), V), write(V)", tmp_path) == ["negative"]


@pytest.mark.parametrize(
    ("modes", "background", "atom", "message"),
    [
        ("t(+n); a(+n)", "a(1). t(1).", "t(1)", "already defines `t/1`"),
        ("t(+n); a(+n)", "a(1).", "u(1)", "expected an atom of `t/1`"),
        ("t(+n); a(+n)", "a(1).", "t(X)", "cannot hold a variable"),
        ("t(+n); a(+n)", "a(1).", "t(a b)", "not valid Prolog"),
    ],
)
def test_mistakes(modes, background, atom, message):
    with pytest.raises(InduceError) as caught:
        learn(modes, background, {"t(5)": False, atom: True})
    assert message in str(caught.value)
    assert caught.value.place


@pytest.mark.parametrize(
    ("mode", "note"),
    [("aa(+n)", "does not define `aa/1`; did you mean `a`"), ("a(+n)", "division by zero")],
)
def test_a_mode_that_cannot_be_used_is_named(mode, note):
    background = "a(X) :- 1 / X > 0. b(0)."
    result = learn(f"t(+n); b(+n); {mode}", background, {"t(5)": False, "t(0)": True})
    assert result.clauses == ["t(A) :- b(A)."]
    assert note in result.learned.notes[0]


def test_a_search_that_is_cut_short_gives_its_best(cli, monkeypatch, tmp_path):
    (path := tmp_path / "c.concept").write_text(text(*molecules(60)[:3]))
    status, out, _ = cli("learn", path, "--time-limit", "1e-9", "--json")
    assert (status, json.loads(out)["interrupted"]) == (3, True)

    spend, offer, offered = Effort.spend, Best.offer, []

    def noted(self, program, *errors):
        offer(self, program, *errors)
        offered.extend(self.fit.program)

    def impatient(self, amount):
        if offered:
            raise KeyboardInterrupt
        spend(self, amount)

    with monkeypatch.context() as patch:
        patch.setattr(Effort, "spend", impatient)
        patch.setattr(Best, "offer", noted)
        status, out, _ = cli("learn", path)
    assert status == 130
    assert "Stopped by Ctrl-C. The best program so far" in out
    assert "active(A) :- " in out

    monkeypatch.setattr(limits, "CLAUSE_WORK", 1_000)
    assert cli("learn", path).status == 3
