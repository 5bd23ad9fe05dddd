"""Coverage, generality and membership for hypotheses that a user writes."""

from collections.abc import Iterator

from induce import bits
from induce.domains import domain_of
from induce.errors import InduceError, LimitError
from induce.logic import bridge, notation
from induce.logic.conditions import derive
from induce.logic.coverage import MAY, MUST, Coverage
from induce.logic.custom import CustomSubroutines, has_variable
from induce.logic.order import Order
from induce.logic.terms import Term
from induce.model import instances
from induce.model.attributes import Attribute
from induce.model.hypotheses import Conjunction, Constraint, Disjunction, Hypothesis, Objects
from induce.model.problem import Problem
from induce.model.rows import Rows
from induce.repl.terms import hypothesis_from, instance_from
from induce.version_space.list_then_eliminate import consistent


def covers(problem: Problem, term: Term, row: Rows) -> bool:
    """Tell whether a hypothesis covers every completion of a row."""
    if custom := _custom(problem, term):
        return custom.match([term], row.cells(0), MUST)[0]
    if rest := _left_out(term):
        return not Coverage(problem, row).covered(_read(problem, rest), MAY)
    return bool(Coverage(problem, row).covered(_read(problem, term), MUST))


def more_general(problem: Problem, general: Term, specific: Term) -> bool:
    if custom := _custom(problem, general, specific):
        return custom.more_general([(general, specific)])[0]
    wide, narrow = (_read(problem, _left_out(term) or term) for term in (general, specific))
    if _left_out(general) and _left_out(specific):
        wide, narrow = narrow, wide
    elif _left_out(specific):  # `general` and those instances make up everything
        wide, narrow = Disjunction((*wide.terms, *narrow.terms)), Conjunction()
    elif _left_out(general):  # `specific` covers none of those instances
        rows = instances.encode(problem, [instance_from(problem, x) for x in general[1]])
        return not Coverage(problem, derive(problem, rows)).covered(narrow, MAY)
    return Order(problem).more_general(wide, narrow)


def is_member(problem: Problem, term: Term) -> bool:
    """Tell whether a hypothesis is in the language and fits the examples."""
    if custom := _custom(problem, term):
        cases = zip(
            map(problem.examples.cells, range(len(problem.labels))), problem.positive, strict=True
        )
        return all(
            custom.match([term], x, MAY if label else MUST)[0] == label for x, label in cases
        )
    rest, language = _left_out(term), problem.language
    hypothesis = _read(problem, rest or term)
    if language.of_conjunctions:
        order = Order(problem)
        if rest or len(hypothesis.terms) > language.conjunctions:
            return False
        if not all(_allowed(order, conjunction) for conjunction in hypothesis.terms):
            return False
    inside = bits.pack(~problem.positive if rest else problem.positive)
    misclassified = Coverage(problem, problem.examples).misclassified(hypothesis, inside)
    return misclassified.bit_count() <= problem.tolerate


def members(problem: Problem) -> Iterator[Hypothesis]:
    """Yield the members of the version space, short ones first."""
    help = "give a hypothesis to test, or ask for `s_boundary/1` and `g_boundary/1`"
    if not problem.language.of_conjunctions:
        raise InduceError(f"the members of `language {problem.language}` have no list", help=help)
    if endless := [a.name for a in problem.attributes if not a.cells]:
        raise InduceError(
            f"the members have no list: `{endless[0]}` has infinitely many values", help=help
        )
    try:
        yield from consistent(Order(problem), stop_early=True)
    except LimitError as error:
        raise LimitError(error.message, note=error.note, help=help) from None


def _left_out(term: Term) -> Term:
    """Return `only(Instances)` for `all_but(Instances)`, and else None."""
    complement = isinstance(term, tuple) and term[0] == "all_but" and len(term) == 2
    return ("only", term[1]) if complement else None


def _custom(problem: Problem, *hypotheses: Term) -> CustomSubroutines | None:
    if has_variable([*hypotheses]):
        raise InduceError(
            "the hypothesis has to be given in full", help="a value with a capital needs quotes"
        )
    return CustomSubroutines(problem) if problem.language.method == "subroutines" else None


def _read(problem: Problem, term: Term) -> Hypothesis:
    """Read a hypothesis into the form that `prolog/` expects: every constraint admits a value."""
    hypothesis = hypothesis_from(problem, term)
    order = Order(problem)
    terms = tuple(
        Conjunction(
            tuple(
                c
                for c in conjunction.conditions
                if not order.more_general(Conjunction((c,)), Conjunction())
            )
        )
        for conjunction in hypothesis.terms
        if all(_admits_some(*condition) for condition in conjunction.conditions)
    )
    if len(terms) == len(hypothesis.terms) and not isinstance(hypothesis, Disjunction):
        return Objects(terms) if isinstance(hypothesis, Objects) else terms[0]
    return Disjunction(() if isinstance(hypothesis, Objects) else terms)


def _admits_some(attribute: Attribute, constraint: Constraint) -> bool:
    terms = attribute.domain_term(), notation.constraint_term(attribute, constraint)
    return bool(bridge.call("batches", "truth", ("may_admit", *terms)) == "true")


def _allowed(order: Order, conjunction: Conjunction) -> bool:
    most = order.problem.language.max
    return (most is None or len(conjunction) <= most) and all(
        domain_of(order, order.problem.positions[attribute.name]).allows(constraint)
        for attribute, constraint in conjunction.conditions
    )
