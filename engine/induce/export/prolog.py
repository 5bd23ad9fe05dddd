"""A classifier as one Prolog file that needs nothing but SWI-Prolog.

The file holds the decisions as facts, then the text of the rules in `prolog/` that decide coverage.
"""

import re
from collections.abc import Iterator

from induce import limits
from induce.errors import printable
from induce.export.sql_words import loose_spellings
from induce.files import prolog_file
from induce.learners.decision_builders import caveat
from induce.learners.decision_list import Always, Cell, Covers, Every, Fails, Some, Test
from induce.learners.result import Result, on_rows
from induce.logic import bridge, notation
from induce.logic.terms import Term
from induce.model.answers import DOUBT, VERDICTS
from induce.model.attributes import Attribute
from induce.model.hypotheses import Combination, Conjunction, Disjunction, Hypothesis
from induce.model.kinds import Nominal
from induce.model.problem import Problem

_BATCH = 2_000


def prolog_program(result: Result) -> str:
    """Return a program whose `classify/2` gives a result's answers."""
    problem = result.problem
    if program := result.standalone():
        return program
    cases, default, fractions = on_rows(result).decisions()
    declarations, _, rules = _source("classifier").partition("\n\n")
    generality = _source("generality").partition("%!  extremes")[0]
    rules = "\n".join(
        [rules, _source("textual"), _source("coverage"), generality + _source("background_truth")]
    )
    read = {name for test, _ in cases for name in _names(problem, test)}
    background = []
    if problem.condition_places:
        names = set(re.findall(r"\w+", f"{declarations} {rules}"))
        background = _background(problem, names, read)
    facts = [
        _facts([*_attributes(problem, read), *["no_fractions"] * (not fractions)]),
        *(
            f"decision({_texts([answer_term(problem, label)])[0]},\n    {_test(problem, test)}).\n"
            for test, label in [*cases, (Every([]), default)]
        ),
        _facts([*_spellings(problem, read)]),
        *background,
    ]
    (module,) = _texts([f"induce_{problem.name}"])
    return "\n".join(
        [
            f":- encoding(utf8).\n:- module({module}, [classify/2]).\n",
            f"% {printable(problem.name)}, as learned by induce.\n% {caveat(result)}\n",
            f"{declarations}\n",
            *facts,
            rules.rstrip() + "\n",
        ]
    )


def answer_term(problem: Problem, label: int) -> Term:
    """Return a verdict or a class. Doubt is `[]` where a class has the name `doubt`."""
    if not problem.multiclass:
        return VERDICTS[label]
    if label == DOUBT:
        return [] if "doubt" in problem.classes else "doubt"
    return problem.classes[label]


def _source(module: str) -> str:
    """Return a file of `prolog/` from the end of its heading, with the files that it includes."""
    text = prolog_file(module).read_text(encoding="utf-8").partition("*/\n\n")[2]
    included = r"^:- include\(\w+/(\w+)\)\.$"
    return re.sub(included, lambda m: prolog_file(m[1]).read_text("utf-8"), text, flags=re.M)


def _texts(terms: list[Term]) -> list[str]:
    batches = (terms[start : start + _BATCH] for start in range(0, len(terms), _BATCH))
    return [text for batch in batches for text in bridge.call("writing", "texts", batch)]


def _facts(terms: list[Term]) -> str:
    return "".join(f"{text}.\n" for text in _texts(terms))


def _names(problem: Problem, test: Test) -> Iterator[str]:
    """Yield the attributes that a test reads."""
    match test:
        case Fails(inner) | Always(inner):
            yield from _names(problem, inner)
        case Every(parts) | Some(parts):
            yield from (name for part in parts for name in _names(problem, part))
        case Covers(hypothesis):
            yield from (a.name for term in hypothesis.terms for a, _ in term.conditions)
        case _:
            yield problem.attributes[test.column % len(problem.attributes)].name


def _attributes(problem: Problem, read: set[str]) -> Iterator[Term]:
    if problem.language.nested:
        yield problem.language.shape
    for a in problem.attributes:
        any_word = a.open and a.name not in read  # its values, maybe a million, do not matter
        domain = (Nominal(a.name, open=True) if any_word else a).domain_term()
        yield ("attribute", a.name, domain)
    yield from (("line", a.name, line) for a in problem.given if (line := a.line_term()))


def _spellings(problem: Problem, read: set[str]) -> Iterator[Term]:
    for a in problem.given:
        if a.name in read or not a.open:
            yield from (("spelling", a.name, *pair) for pair in loose_spellings(a).items())


def _background(problem: Problem, names: set[str], read: set[str]) -> list[str]:
    """Write the conditions and their rules, clear of `names`. Add what they read to `read`."""
    from induce.logic.background import background_of
    from induce.logic.decide import Reading
    from induce.logic.standalone import standalone, standalone_name

    taken = [key for key in sorted(background_of(problem).predicates) if key[0] in names]
    facts: list[Term] = []
    for name in problem.condition_places:
        reading, test = Reading(problem, name), standalone_name(problem, (name, 1), taken)
        read.update(a.name for a in reading.attributes)
        missing = [("-", a.name, reading.completions(a)) for a in reading.attributes]
        unseen = [("-", a.name, reading.completions(a, True)) for a in reading.attributes if a.open]
        facts.append(("condition", name, test, reading.whole, missing, unseen, limits.COMPLETIONS))
    return [_facts(facts), standalone(problem, taken)]


def _test(problem: Problem, test: Test) -> str:
    """Write a test, with a line for each part of its outermost list."""
    match test:
        case Always(inner):
            text = _test(problem, inner)
            return f"always({text})" if problem.condition_places else text
        case Fails(inner):
            return f"fails({_test(problem, inner)})"
        case Every(parts) | Some(parts) if len(parts) > 1:
            lines = ",\n        ".join(_texts([_term(problem, part) for part in parts]))
            return f"{type(test).__name__.lower()}([\n        {lines}\n    ])"
    return _texts([_term(problem, test)])[0]


def _term(problem: Problem, test: Test) -> Term:
    match test:
        case Always(inner):
            term = _term(problem, inner)
            return ("always", term) if problem.condition_places else term
        case Fails(inner):
            return ("fails", _term(problem, inner))
        case Covers(Disjunction([term]), missing):
            return _term(problem, Covers(term, missing))
        case Every([only]) | Some([only]):
            return _term(problem, only)
        case Every(parts) | Some(parts):
            return (type(test).__name__.lower(), [_term(problem, part) for part in parts])
        case Covers(hypothesis, missing):
            return (f"{missing}_cover", _short(hypothesis))
    part, at = divmod(test.column, len(problem.attributes))
    attribute = problem.attributes[at]
    return ("among", part + 1, attribute.name, [_value(attribute, cell) for cell in test.cells])


def _short(hypothesis: Hypothesis) -> Term:
    if isinstance(hypothesis, Conjunction):
        return [("=", a.name, notation.constraint_term(a, c)) for a, c in hypothesis.conditions]
    terms = [_short(term) for term in hypothesis.terms]
    return ((hypothesis if isinstance(hypothesis, Combination) else Disjunction).functor, terms)


def _value(attribute: Attribute, cell: Cell) -> Term:
    return ("unknown", "value") if cell is None else attribute.exported_term(cell)
