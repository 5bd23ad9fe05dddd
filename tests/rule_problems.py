"""Small problems of every kind for the tests of `rules` and `best-fit`, and an oracle for them."""

import math

import numpy as np
from hypothesis import strategies as st

from induce.model.hypotheses import Is, Not, OneOf
from induce.model.kinds import Derived, Integer, Nominal, Ordered, Real
from induce.model.languages import Conjunctive
from induce.model.problem import Problem
from induce.model.rows import Rows

GROUPS = (("tall", ("van", "suv")), ("low", ("sedan", "coupe")))
KINDS = [
    Nominal("flag", values=("on", "off")),
    Nominal("colour", values=("red", "green", "blue")),
    Nominal("os", values=("mac", "bsd"), open=True),
    Nominal("body", values=("van", "suv", "sedan", "coupe"), groups=GROUPS),
    Ordered("trim", ("base", "comfort", "sport", "luxury")),
    Integer("doors", low=0, high=3),
    Integer("seats"),
    Real("share", low=0, high=3),
    Real("mass"),
    Derived("cheap"),
]


def problem_of(attributes, rows, labels, **fields):
    cells = [[a.encode(value) for a, value in zip(attributes, row, strict=True)] for row in rows]
    examples = Rows.of(attributes, cells)
    return Problem("test", tuple(attributes), examples, np.array(labels, np.int8), **fields)


@st.composite
def problems(draw, most_rows=12, classes=2):
    chosen = draw(st.sets(st.sampled_from(range(len(KINDS))), min_size=1, max_size=3))
    attributes = [KINDS[i] for i in sorted(chosen)]
    random = draw(st.randoms(use_true_random=True))
    gaps, size = draw(st.sampled_from([0, 0.15, 0.5])), random.randint(1, most_rows)
    rows = [
        [
            None if random.random() < gaps else random.choice(a.values or range(4))
            for a in attributes
        ]
        for _ in range(size)
    ]
    language = Conjunctive(sets=draw(st.booleans()), max=draw(st.sampled_from([None, None, 1, 2])))
    names = {"classes": tuple("cab"), "multiclass": True} if classes == 3 else {}
    labels = [random.randrange(classes) for _ in rows]
    return problem_of(attributes, rows, labels, language=language, **names)


def admits(attribute, constraint, value):
    """Whether a known value meets a constraint, worked out without the engine."""
    match constraint:
        case Is(name):
            return value in dict(attribute.groups).get(name, (name,))
        case OneOf(names):
            return value in names
        case Not(inner):
            return not admits(attribute, inner, value)
    rank = attribute.values.index if attribute.values else float
    low = -math.inf if constraint.low is None else rank(constraint.low)
    high = math.inf if constraint.high is None else rank(constraint.high)
    above = rank(value) > low if constraint.low_open else rank(value) >= low
    return above and (rank(value) < high if constraint.high_open else rank(value) <= high)


def values(problem):
    """Each example as a mapping from attribute to value, None for unknown."""
    return [
        {
            a: a.decode(cell)
            for a, cell in zip(problem.attributes, problem.examples.cells(row), strict=True)
        }
        for row in range(len(problem.labels))
    ]
