import json
import math
from itertools import combinations, combinations_with_replacement, product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import induce
from brute import UNSEEN, cases
from induce import limits
from induce.learning_theory.counting import Tally
from induce.learning_theory.dimension import by_formula

CASES = Path(__file__).parent / "cases"
FAMILIES = ["conjunctive", "dnf", "objects", "unbiased"]


def problem(*domains, rest=""):
    attributes = "".join(f"x{i}: {domain}\n" for i, domain in enumerate(domains))
    return induce.parse(f"concept c\nattributes {{\n{attributes}}}\n{rest}")


def numbers(*domains, rest="", **options):
    return induce.theory(problem(*domains, rest=rest), **options).as_dict()


def instances_of(case):
    objects = list(product(*case.domains))
    return [sum(some, ()) for some in combinations_with_replacement(objects, case.objects)]


def is_shattered(concepts, points):
    points = frozenset(points)
    return len({concept & points for concept in concepts}) == 2 ** len(points)


def dimension(concepts, instances):
    """Grow shattered sets point by point: every subset of one is shattered too."""
    level, size = [()], 0
    while level := [
        (*some, i)
        for some in level
        for i in range(some[-1] + 1 if some else 0, len(instances))
        if is_shattered(concepts, [instances[j] for j in (*some, i)])
    ]:
        size += 1
    return size


def test_enjoy_sport(cli):
    found = json.loads(cli("theory", CASES / "enjoy_sport.concept", "--json").out)
    keys = "instances syntactic_hypotheses semantic_hypotheses log2_functions vc_dimension"
    assert [found[key] for key in keys.split()] == [96, 5120, 973, 96, 6]
    assert found["pac_examples"] == math.ceil((math.log(973) + math.log(20)) / 0.1)


def test_ten_boolean_attributes():
    found = numbers(*["no, yes"] * 10)
    assert (found["instances"], found["log2_functions"]) == (1024, 1024)
    assert (found["syntactic_hypotheses"], found["semantic_hypotheses"]) == (4**10, 3**10 + 1)
    assert found["amounts"]["functions"]["value"] == 2**1024


@pytest.mark.parametrize(("width", "examples"), [(1, 74), (2, 176), (3, 288)])
def test_rectangles(width, examples):
    found = numbers(*["real"] * width, epsilon=0.1, delta=0.05)
    assert (found["vc_dimension"], found["pac_examples"]) == (2 * width, examples)
    assert found["instances"] is found["semantic_hypotheses"] is None


def test_several_classes_each_in_its_own_language():
    found = numbers("a, b", "a, b", rest="classes p, q, r\nlanguage unbiased for r")
    assert found["amounts"]["functions"]["value"] == 3**4
    assert found["log2_functions"] == pytest.approx(math.log2(81))
    assert [part["semantic_hypotheses"] for part in found["classes"].values()] == [10, 10, 16]
    assert (found["semantic_hypotheses"], found["vc_dimension"]) == (1600, 4)


@pytest.mark.parametrize("family", FAMILIES)
@settings(max_examples=25)
@given(data=st.data())
def test_counts_and_dimension_agree_with_brute_force(family, data):
    case = data.draw(cases(family, tolerant=False))
    concepts, instances = set(case.hypotheses()), instances_of(case)
    if len(instances) > (21 if family == "objects" else 16):
        return
    parsed, vc = induce.parse(case.text()), dimension(concepts, instances)
    found = induce.theory(parsed).as_dict()
    assert (found["instances"], found["semantic_hypotheses"]) == (len(instances), len(concepts))
    assert found["vc_dimension"] == vc
    if family != "unbiased":  # the bounds that stand alone when a language is too large to search
        low, high = by_formula(Tally(parsed))
        assert low <= vc <= high


@pytest.mark.parametrize("family", FAMILIES)
@settings(max_examples=25)
@given(data=st.data())
def test_shattering_agrees_with_brute_force(family, data):
    case = data.draw(cases(family))
    seen = [x for x in instances_of(case) if UNSEEN not in x]
    points = data.draw(st.lists(st.sampled_from(seen), max_size=4, unique=True))
    case.examples = [(point, True) for point in points]
    concepts = set(case.hypotheses())
    found = induce.theory(induce.parse(case.text())).shatters()
    assert found.shattered == is_shattered(concepts, points)
    if not found.shattered:
        inside, outside = ({points[n - 1] for n in some} for some in found[2:])
        assert not any(inside <= concept and concept.isdisjoint(outside) for concept in concepts)


@pytest.mark.parametrize("language", ["conjunctive", "conjunctive sets", "conjunctive sets max=2"])
def test_the_count_is_that_of_the_version_space_before_any_example(language):
    domains = ["integer -5..1000", "a < b < c < d", "g(a, b), h(c, d), e", "a, b, ..."] * 2
    blank = problem(*domains, rest=f"language {language}")
    assert induce.theory(blank).whole.semantic.value == induce.learn(blank).size


def test_what_is_too_large_to_search_is_marked_as_bounds(cli, monkeypatch):
    monkeypatch.setattr(limits, "THEORY_UNIONS", 0)
    file = CASES / "enjoy_sport.concept"
    found = json.loads(cli("theory", file, "--language", "dnf terms=4", "--json").out)
    low, high = found["vc_bounds"]
    assert found["vc_dimension"] is found["semantic_hypotheses"] is None
    assert 15 <= low < high <= found["amounts"]["semantic_hypotheses"]["log2"]
    text = cli("theory", file, "--language", "dnf terms=4").out
    assert f"between {low} and {high}" in text and "at most 3" in text


@pytest.mark.parametrize("language", ["unbiased", "dnf terms=3", "conjunctive max=900"])
@pytest.mark.parametrize("domain", ["a, b", "real"])
def test_vast_spaces_stay_printable(language, domain):
    found = induce.theory(problem(*[domain] * 3_500, rest=f"language {language}"))
    assert json.loads(json.dumps(found.as_dict(), allow_nan=False))["instances"] is None
    assert len(str(found)) < 1_000


def test_the_background_removes_instances_and_merges_concepts():
    rules = "impossible(X) :- value(X, x0, b), value(X, x1, b).\nfirst(X) :- value(X, x0, a)."
    found = numbers("a, b", "a, b", rest=f"background {{\n{rules}\n}}\nconditions first")
    # aa, ab and ba are left, and no conjunction covers just ab and ba.
    assert (found["instances"], found["semantic_hypotheses"], found["vc_dimension"]) == (3, 7, 2)


def test_a_custom_language_is_counted_through_its_subroutines(monkeypatch):
    text = (CASES.parents[1] / "examples" / "night_outage.concept").read_text()
    rules = text[text.index("background {") : text.index("examples {")]
    rules = rules.replace("24", "6").replace("23", "5")
    clock = induce.parse(
        f"concept c\nattributes {{ hour: integer 0..5 }}\nlanguage custom\n{rules}"
    )
    found = induce.theory(clock).as_dict()
    assert (found["semantic_hypotheses"], found["vc_dimension"]) == (6 * 5 + 2, 3)  # arcs
    monkeypatch.setattr(limits, "THEORY_MOVES", 30)
    assert induce.theory(clock).as_dict()["vc_bounds"] == [1, 6]


def test_points_in_the_plane(cli):
    file = CASES / "rectangle.concept"
    diamond = ["1, 5", "5, 1", "9, 5", "5, 9"]
    assert "4 distinct points: shattered" in cli("theory", file, "--shatter", *diamond, "1, 5").out
    found = json.loads(cli("theory", file, "--json", "--shatter", *diamond, "5, 5").out)["shatter"]
    assert found == {"shattered": False, "points": 5, "positive": [1, 2, 3, 4], "negative": [5]}
    for some in combinations(diamond, 3):
        assert induce.theory(induce.load(file)).shatters(x.split(",") for x in some).shattered


def test_too_many_labellings_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "LABELLINGS", 8)
    found = induce.theory(problem("integer 0..9", rest="language dnf terms=2"))
    with pytest.raises(induce.LimitError, match="all fit"):
        found.shatters([[1], [3], [5], [7]])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--epsilon", "0"], "epsilon is a share"),
        (["--delta", "nan"], "delta is a share"),
        (["--delta", "1"], "delta is a share"),
        (["--shatter", "1, ?"], "point 1 has an unknown value"),
    ],
)
def test_bad_options(cli, options, message):
    outcome = cli("theory", CASES / "rectangle.concept", *options)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err
