"""A learned program, and its predictions."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from induce import limits
from induce.errors import InduceError, LimitError, Place
from induce.learners.result import Part, Result, numbers
from induce.logic.background import background_of
from induce.logic.terms import Term, encode
from induce.model.answers import Answer
from induce.model.explanations import Explanation, Step
from induce.model.hypotheses import Json
from induce.model.instances import Instance
from induce.model.problem import Problem, Snippet
from induce.model.relational import RelationalProblem
from induce.model.rows import Indices
from induce.relational.bottom import bottom
from induce.relational.cover import Fit
from induce.relational.tester import Clause, Program, Tester

_TAKEN = (("classify", 2),)
_CLASSIFY = """\
%!  classify(+Atom, -Verdict) is det.
%
%   Verdict is the program's prediction, `positive` or `negative`, for a ground atom.

classify(Atom, Verdict) :-
    (   ground(Atom), Atom =.. [{name}|Arguments], length(Arguments, {arity})
    ->  Goal =.. [{outer}|Arguments],
        ( call(Goal) -> Verdict = positive ; Verdict = negative )
    ;   throw(error(domain_error(ground_atom_of({name}/{arity}), Atom), _))
    ).
"""


class LearnedProgram(Result):
    """Horn clauses for the target. An instance is the text of an atom: "eastbound(t1)"."""

    view = "program"
    problem: RelationalProblem

    def __init__(self, tester: Tester) -> None:
        super().__init__(tester.problem)
        self._tester = tester
        self.stopped_by = ""  # what ended the search early
        self.shortest = False  # no program of the language is known to have fewer literals
        self.rivals: list[list[Clause]] = []
        self.twins: dict[int, int] = {}  # examples, each with one that no clause tells from it

    def settle(self, fit: Fit, queries: list[Term]) -> None:
        """Take the program that the search ended with."""
        tester = self._tester
        self._program: Program = fit.program
        self._queries = queries
        self.clauses: list[str] = self._written(fit.program)
        self.alternatives = [self._written(tuple(found)) for found in self.rivals]
        self.alternatives += [[] for _ in fit.program[len(self.rivals) :]]
        self.misclassified = tester.numbers(fit.wrong)
        self.fits = len(self.misclassified) <= (self.problem.tolerate or 0)
        self.literals = sum(len(clause.body) for clause in fit.program)
        self.recursive = tester.recurs(fit.program)
        name, arity = self._text([]), tester.target[1]
        self.declarations = [f":- table {name}/{arity}."] if self.recursive else []

    def classify(self, instance: Instance) -> Answer:
        return self._answer(self._atom(instance), str(instance))

    def explain(self, instance: Instance) -> Explanation:
        atom, name = self._atom(instance), self._tester.target[0]
        answer, text = self._answer(atom, str(instance)), self._text(atom)
        if answer.verdict == "positive":
            proof = background_of(self._whole).proof((name, *atom) if atom else name)
            reason = Step(
                f"predicted positive: the learned program proves {text}", (proof,) if proof else ()
            )
        else:
            reason = Step(
                f"predicted negative: no learned clause proves {text}",
                tuple(map(Step, self.clauses)),
            )
        return Explanation(answer, (reason,))

    def bottom_clause(self, instance: str) -> str:
        """Return the most specific clause, within the modes, that covers an atom."""
        clause = bottom(self._tester, self._atom(instance))
        if clause is None:
            raise LimitError(f"the bottom clause of `{instance}` is too long to list")
        return self._tester.written([clause])[0]

    @cached_property
    def predictions(self) -> list[tuple[str, Answer]]:
        """The file's queries, each with its answer."""
        texts = [snippet.text.strip() for snippet in self.problem.query_atoms]
        pairs = zip(texts, self._queries, strict=True)
        return [(text, self._answer(atom, text)) for text, atom in pairs]

    def standalone(self) -> str:
        """Return the background and the clauses as one Prolog text that defines `classify/2`."""
        from induce.logic.standalone import standalone, standalone_name

        name, arity = self._tester.target
        outer = encode(standalone_name(self._whole, (name, arity), _TAKEN))
        classify = _CLASSIFY.format(name=encode(name), outer=outer, arity=arity)
        return f"{standalone(self._whole, _TAKEN)}\n{classify}"

    def summary(self, limit: int = limits.LISTED) -> dict[str, Json]:
        return {
            "clauses": self.clauses,
            "errors": self.errors,
            "misclassified": self.misclassified,
            "alternatives": [found[:limit] for found in self.alternatives],
            "shortest": self.shortest,
            "interrupted": bool(self.interrupted),
        }

    def queries(self) -> Iterator[tuple[str, Instance, Answer]]:
        return ((text, text, answer) for text, answer in self.predictions)

    def predict(self, problem: Problem) -> Indices:
        assert isinstance(problem, RelationalProblem)
        proved = [self.classify(atom.text).verdict == "positive" for atom in problem.atoms]
        return np.array(proved, np.intp)

    @property
    def length(self) -> int:
        return self.literals

    def _parts(self) -> Iterator[Part]:
        """A clause covers the examples that it proves, beside the clauses that it calls."""
        tester, problem = self._tester, self.problem
        examples = [*zip(tester.read(problem.atoms), problem.atoms, strict=True)]
        for clause, text in zip(self._program, self.clauses, strict=True):
            program = self._program if tester.recurs((clause,)) else (clause,)
            proved = np.array([tester.follows(program, a, x.text) for a, x in examples], np.bool_)
            yield Part("clause", text, numbers(proved), numbers(proved & ~problem.positive))

    def headline(self) -> str:
        return " ".join(self.clauses) or "no clause"

    def _answer(self, atom: Term, text: str) -> Answer:
        follows = self._tester.follows(self._program, atom, text)
        return Answer("positive" if follows else "negative")

    def _atom(self, instance: Instance) -> Term:
        if not isinstance(instance, str):
            raise InduceError("an instance of `language clauses` is the text of an atom")
        place = Place("<atom>", 1, source=instance.partition("\n")[0])
        return self._tester.read([Snippet(instance, place)])[0]

    def _text(self, atom: Term) -> str:
        return self._tester.written([("clause", [("c", a) for a in atom], [])])[0][:-1]

    def _written(self, program: Program) -> list[str]:
        return self._tester.written(list(map(self._tester.term, program)))

    @cached_property
    def _whole(self) -> Problem:
        """The problem with the learned clauses added to its background."""
        declaration = f":- dynamic({encode(('/', *self._tester.target))})."
        text = Snippet("\n".join([declaration, *self.clauses]), Place("<learned>", 1))
        return replace(self.problem, background=(*self.problem.background, text))

    def __getstate__(self) -> dict[str, Any]:
        return {k: v for k, v in vars(self).items() if k != "_tester"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        problem: RelationalProblem = state["problem"]
        vars(self).update(state, _tester=Tester(problem))
