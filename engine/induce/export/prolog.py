"""A classifier as one Prolog file that needs nothing but SWI-Prolog.

The file holds the decisions as facts, then the text of the rules in `prolog/` that decide coverage.
"""

import re
from collections.abc import Iterator

from induce import limits
from induce.errors import printable
from induce.export.decisions import caveat, decisions
from induce.export.form import Cell, Covers, Every, Fails, Some, Test, loose_spellings
from induce.files import folder
from induce.learners.result import Result
from induce.logic import bridge, notation
from induce.logic.terms import Term
from induce.model.answers import DOUBT, VERDICTS
from induce.model.attributes import Attribute
from induce.model.hypotheses import Conjunction, Hypothesis, Objects
from induce.model.problem import Problem

_BATCH = 2_000


def prolog_program(result: Result) -> str:
    """Return a program whose `classify/2` gives a result's answers."""
    problem = result.problem
    if problem.language.family == "clauses":
        from induce.clauses.result import Learned

        assert isinstance(result, Learned)
        return result.standalone()
    cases, default = decisions(result)
    declarations, _, rules = _source("classifier").partition("\n\n")
    rules += f"\n{_source('coverage')}\n{_source('generality').partition('%!  extremes')[0]}"
    facts = [
        _facts([*_attributes(problem)]),
        *(
            f"decision({_texts([answer_term(problem, label)])[0]},\n    {_test(problem, test)}).\n"
            for test, label in [*cases, (Every([]), default)]
        ),
    ]
    spellings = ((a.name, *pair) for a in problem.given for pair in loose_spellings(a).items())
    facts.append(_facts([("spelling", *fact) for fact in spellings]))
    if problem.condition_places:
        from induce.logic.background import background_of
        from induce.logic.standalone import standalone

        names = set(re.findall(r"\w+", f"{declarations} {rules}"))
        taken = [key for key in sorted(background_of(problem).predicates) if key[0] in names]
        facts += [_facts([*_unseen(problem)]), standalone(problem, taken)]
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
    if not problem.several:
        return VERDICTS[label]
    if label == DOUBT:
        return [] if "doubt" in problem.classes else "doubt"
    return problem.classes[label]


def _source(module: str) -> str:
    """Return a file of `prolog/` from the end of its heading."""
    text = (folder("prolog") / f"{module}.pl").read_text(encoding="utf-8")
    return text.partition("*/\n\n")[2]


def _texts(terms: list[Term]) -> list[str]:
    batches = (terms[start : start + _BATCH] for start in range(0, len(terms), _BATCH))
    return [text for batch in batches for text in bridge.call("writing", "texts", batch)]


def _facts(terms: list[Term]) -> str:
    return "".join(f"{text}.\n" for text in _texts(terms))


def _attributes(problem: Problem) -> Iterator[Term]:
    if problem.language.family == "objects":
        yield ("objects", problem.language.count)
    for attribute in problem.attributes:
        yield ("attribute", attribute.name, notation.domain_term(attribute))


def _unseen(problem: Problem) -> Iterator[Term]:
    from induce.logic.decide import Reading

    for name in problem.condition_places:
        reading = Reading(problem, name)
        for a in reading.attributes:
            if a.open:
                yield ("unseen_fillings", name, a.name, reading.fillings(a, unseen=True))


def _test(problem: Problem, test: Test) -> str:
    """Write a test, with a line for each part of its outermost list."""
    match test:
        case Fails(inner):
            return f"fails({_test(problem, inner)})"
        case Every(parts) | Some(parts) if len(parts) > 1:
            lines = ",\n        ".join(_texts([_term(problem, part) for part in parts]))
            return f"{type(test).__name__.lower()}([\n        {lines}\n    ])"
    return _texts([_term(problem, test)])[0]


def _term(problem: Problem, test: Test) -> Term:
    match test:
        case Fails(inner):
            return ("fails", _term(problem, inner))
        case Every([only]) | Some([only]):
            return _term(problem, only)
        case Every(parts) | Some(parts):
            return (type(test).__name__.lower(), [_term(problem, part) for part in parts])
        case Covers(hypothesis, gaps):
            return (f"{gaps}_cover", _short(hypothesis))
    part, at = divmod(test.column, len(problem.attributes))
    attribute = problem.attributes[at]
    return ("among", part + 1, attribute.name, [_value(attribute, cell) for cell in test.cells])


def _short(hypothesis: Hypothesis) -> Term:
    if isinstance(hypothesis, Conjunction):
        return [("=", a.name, notation.constraint_term(a, c)) for a, c in hypothesis.conditions]
    terms = [_short(term) for term in hypothesis.terms]
    return ("objects" if isinstance(hypothesis, Objects) else "or", terms) if terms else "bottom"


def _value(attribute: Attribute, cell: Cell) -> Term:
    if cell is None:
        return ("unknown", "value")
    if attribute.numeric and cell == int(cell) and abs(cell) < limits.INTEGER:
        return int(cell)
    return cell if attribute.numeric else notation.value_term(attribute, cell)
