"""An independent brute force: a hypothesis is the set of instances that it covers.

Nothing here comes from induce. A domain is a list of values; a constraint, a set of them.

A real range is held as its quarters. Examples fall on whole numbers and queries on halves, so each
odd quarter stands for all the reals between two of those, which nothing tells apart.
"""

from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, permutations, product

from hypothesis import strategies as st

UNSEEN = "other"

# Each declaration with its values and its groups; None for an order.
DECLARATIONS = {
    "a": (["a"], []),
    "a, b": (["a", "b"], []),
    "a, b, c": (["a", "b", "c"], []),
    "a, ...": (["a", UNSEEN], []),
    "a, b, ...": (["a", "b", UNSEEN], []),
    "g(a, b), c": (["a", "b", "c"], {"g": "ab"}),
    "t(g(a, b), h(c), d)": (["a", "b", "c", "d"], {"g": "ab", "h": "c", "t": "abcd"}),
    "a < b < c": (["a", "b", "c"], None),
    "integer 0..3": ([0, 1, 2, 3], None),
}
WITH_REALS = {
    "conjunctive": [["real 0..4"], ["real 0..3", "a, b"], ["real 0..2", "real 0..1"]],
    "dnf": [["real 0..2"], ["real 0..1"], ["real 0..1", "a, b"]],
    "objects": [["real 0..1"]],
}


def subsets(items):
    return [frozenset(some) for n in range(len(items) + 1) for some in combinations(items, n)]


def domain_of(declaration):
    if declaration in DECLARATIONS:
        return DECLARATIONS[declaration]
    top = int(declaration.partition("0..")[2])
    if declaration.startswith("real"):
        return [quarter / 4 for quarter in range(4 * top + 1)], None
    return list(range(top + 1)), None


def falls_on(step, instance):
    return all(value % step == 0 for value in instance if isinstance(value, float))


def constraints(declaration, sets):
    values, groups = domain_of(declaration)
    if groups is None:
        spans = combinations(range(len(values) + 1), 2)
        return {frozenset(values[start:stop]) for start, stop in spans}
    if sets:
        return set(subsets(values)[1:])
    return {frozenset(s) for s in [values, *([v] for v in values), *dict(groups).values()]}


@dataclass
class Case:
    declarations: list
    examples: list  # (instance, is positive); an instance is a flat tuple, with None for unknown
    queries: list
    family: str = "conjunctive"
    size: int = 1  # terms or objects
    sets: bool = False
    most: int | None = None
    tolerate: int = 0

    def __post_init__(self):
        self.options = [constraints(d, self.sets) for d in self.declarations]
        self.domains = [sorted(max(options, key=len)) for options in self.options]
        self.reals = [i for i, d in enumerate(self.declarations) if d.startswith("real")]
        self.objects = self.size if self.family == "objects" else 1

    def __repr__(self):
        return self.text()

    def text(self):
        language = self.family + {
            "dnf": f" terms={self.size}",
            "objects": f" count={self.size}",
        }.get(self.family, "")
        language += " sets" * self.sets + (f" max={self.most}" if self.most else "")
        return "\n".join(
            [
                "concept random\nattributes {",
                *(f"x{i}: {d}" for i, d in enumerate(self.declarations)),
                f"}}\nlanguage {language}\ntolerate {self.tolerate}\nexamples {{",
                *(f"{'-+'[label]} {self.row(x)}" for x, label in self.examples),
                "}\nqueries {",
                *map(self.row, self.queries),
                "}\n",
            ]
        )

    def parts(self, instance):
        width = len(self.domains)
        return [instance[i : i + width] for i in range(0, len(instance), width)]

    def row(self, instance):
        parts = [", ".join("?" if v is None else str(v) for v in p) for p in self.parts(instance)]
        return " ".join(f"({part})" for part in parts) if self.family == "objects" else parts[0]

    def completions(self, instance):
        domains = self.domains * self.objects
        return set(
            product(*(d if v is None else [v] for d, v in zip(domains, instance, strict=True)))
        )

    def extension(self, terms):
        """The instances that some conjunctions, each a set of objects, cover together."""
        if self.family != "objects":
            return frozenset().union(*terms)
        return frozenset(sum(some, ()) for order in permutations(terms) for some in product(*order))

    def hypotheses(self):
        """Every hypothesis's extension; for dnf, once for each formula."""
        if self.family == "unbiased":
            return subsets(list(product(*self.domains)))
        terms = [
            frozenset(product(*chosen))
            for chosen in product(*self.options)
            if sum(len(c) < len(d) for c, d in zip(chosen, self.domains, strict=True))
            <= (self.most or 99)
        ]
        if self.family == "dnf":
            formulas = combinations_with_replacement([frozenset(), *terms], self.size)
            return [self.extension(some) for some in formulas]
        return list(
            {frozenset(), *map(self.extension, combinations_with_replacement(terms, self.size))}
        )

    def members(self, rows=None):
        examples = self.examples if rows is None else [self.examples[row] for row in rows]
        filled = [(self.completions(x), label) for x, label in examples]
        return [
            h
            for h in self.hypotheses()
            if sum(h.isdisjoint(xs) if label else xs <= h for xs, label in filled) <= self.tolerate
        ]

    def answer(self, members, query):
        filled = self.completions(query)
        vote = Fraction(sum(filled <= h for h in members), len(members))
        if vote == 1:
            return "positive", 1
        return "negative" if all(h.isdisjoint(filled) for h in members) else "doubt", vote

    def vote_by_volume(self, members, query):
        """A conjunction's vote over reals, or None if its members have no volume.

        Both ends of an interval are spread evenly. An end between two halves is held by the odd
        quarter there, and two ends between the same halves are in order half of the time.
        """

        def volume(hypothesis):
            sides = [{x[i] for x in hypothesis} for i in self.reals]
            if not hypothesis or any(0 in (min(s) % 0.5, max(s) % 0.5) for s in sides):
                return 0
            return Fraction(1, 2 ** sum(len(side) == 1 for side in sides))

        whole = sum(map(volume, members))
        return sum(volume(h) for h in members if query in h) / whole if whole else None

    def meaning(self, hypothesis):
        """The extension of a hypothesis given as JSON."""
        if hypothesis is None:
            return frozenset()
        terms = hypothesis if isinstance(hypothesis, list) else [hypothesis]
        count = range(len(self.domains))
        return self.extension(
            [set(product(*(self.admitted(i, t.get(f"x{i}")) for i in count))) for t in terms]
        )

    def admitted(self, i, constraint):
        domain = self.domains[i]
        if constraint is None:
            return domain
        if isinstance(constraint, list):
            return constraint
        if isinstance(constraint, str):
            return list(dict(DECLARATIONS[self.declarations[i]][1]).get(constraint, [constraint]))
        if "not" in constraint:
            return [v for v in domain if v not in self.admitted(i, constraint["not"])]
        low, high = constraint.get("min", domain[0]), constraint.get("max", domain[-1])
        left_out = [constraint[end] for end in ("min", "max") if constraint.get(f"{end}_open")]
        return [v for v in domain if low <= v <= high and v not in left_out]


def minimal(sets):
    found = set()
    for one in sorted(set(sets), key=len):
        if not any(other < one for other in found):
            found.add(one)
    return found


def maximal(sets):
    everything = frozenset().union(*sets)
    return {everything - rest for rest in minimal(everything - one for one in sets)}


@st.composite
def cases(
    draw, family="conjunctive", tolerant=True, kinds=tuple(DECLARATIONS), sets=True, reals=False
):
    """Small problems, most of them labelled by a planted concept so that they do not collapse."""
    size = 2 if family in ("dnf", "objects") else 1
    width = 3 if family == "conjunctive" else 2
    if family == "unbiased":
        kinds = ("a", "a, b", "a, ...", "a < b < c")
    declarations = draw(st.lists(st.sampled_from(kinds), min_size=1, max_size=width))
    if reals:
        declarations = draw(st.permutations(draw(st.sampled_from(WITH_REALS[family]))))
    plain = family in ("objects", "unbiased")
    case = Case(
        declarations,
        [],
        [],
        family,
        size,
        sets=sets and not plain and draw(st.booleans()) and (size == 1 or len(declarations) == 1),
        most=None if plain else draw(st.sampled_from([None, None, 1, 2])),
        tolerate=draw(st.sampled_from([0, 0, 1, 2])) if tolerant else 0,
    )
    random, gaps = draw(st.randoms(use_true_random=False)), draw(st.sampled_from([0, 0.25]))
    target = random.choice(sorted(case.hypotheses(), key=sorted))

    def blurred(instance):
        return tuple(None if random.random() < gaps else value for value in instance)

    domains = case.domains * case.objects
    seen = [x for x in product(*domains) if UNSEEN not in x and falls_on(1, x)]
    for _ in range(draw(st.integers(0, 7))):
        inside = [x for x in seen if x in target]
        instance = random.choice(inside if inside and random.random() < 0.4 else seen)
        case.examples.append((blurred(instance), (instance in target) != (random.random() > 0.9)))
    askable = [[value for value in domain if falls_on(0.5, [value])] for domain in domains]
    case.queries += [blurred([random.choice(d) for d in askable]) for _ in range(4)]
    return case
