"""A learned program, and its predictions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from induce import limits
from induce.errors import InduceError, LimitError, Place
from induce.learners.result import Part, Result
from induce.logic.background import background_of
from induce.logic.terms import PrologString, Term, encode
from induce.model.answers import Answer
from induce.model.explanations import Explanation, Step
from induce.model.hypotheses import Json
from induce.model.instances import Instance
from induce.model.problem import Problem, Snippet
from induce.model.relational import RelationalProblem
from induce.model.rows import Indices
from induce.relational.bottom import bottom
from induce.relational.program import Learned
from induce.relational.prover import Prover

_ATTEMPTS = 3  # that an explanation shows, at a literal that fails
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

    def __init__(self, problem: RelationalProblem, learned: Learned) -> None:
        super().__init__(problem)
        self.learned = learned
        self.clauses, self.directives = list(learned.clauses), list(learned.directives)
        self.shortest = learned.shortest  # it is proven that no program with fewer literals fits
        self.stopped_by, self.interrupted = learned.stopped_by, learned.interrupted
        self.twins = dict(learned.twins)  # examples, each with one that no clause tells from it
        self.alternatives = list(map(list, learned.alternatives))
        self.alternatives += [[] for _ in self.clauses[len(self.alternatives) :]]
        self.recursive = any(text.startswith(":- table") for text in self.directives)
        if learned.misclassified is not None:
            self.misclassified = list(learned.misclassified)

    @property
    def fits(self) -> bool:
        """Whether the errors are within the tolerance, which is none unless one is given."""
        return len(self.misclassified) <= (self.problem.tolerate or 0)

    @cached_property
    def literals(self) -> int:
        """The number of literals in the clauses' bodies."""
        return sum(self._prover.body_lengths(self.clauses))

    @cached_property
    def _prover(self) -> Prover:
        return Prover(self.problem)

    def classify(self, instance: Instance) -> Answer:
        return self._answers([_snippet(instance)])[0]

    def explain(self, instance: Instance) -> Explanation:
        atom, name = self._atom(instance), self.problem.target[0]
        answer, text = self.classify(instance), self._text(atom)
        if answer.verdict == "positive":
            proof = background_of(self.whole).proof((name, *atom) if atom else name)
            reason = Step(
                f"predicted positive: the learned program proves {text}", (proof,) if proof else ()
            )
        else:
            failures = filter(None, (self._failure(clause, text) for clause in self.clauses))
            reason = Step(f"predicted negative: no learned clause proves {text}", (*failures,))
        return Explanation(answer, (reason,))

    def _failure(self, clause: str, atom: str) -> Step | None:
        """Say at which literal a clause of the target fails, with the values that were tried."""
        found = background_of(self.whole).run(
            "clauses_failure", "failure", PrologString(clause), PrologString(atom), _ATTEMPTS + 1
        )
        if isinstance(found, str):
            return Step(clause, (Step("its head does not match"),)) if found == "head" else None
        _, literal, attempts = found
        tried = [
            f"{', '.join(held)}, but not {failed}" if held else f"{failed} is false"
            for *held, failed in attempts
        ]
        tried[_ATTEMPTS:] = ["and so on"] * (len(tried) > _ATTEMPTS)
        return Step(clause, (Step(f"fails at {literal}", tuple(map(Step, tried))),))

    def bottom_clause(self, instance: str) -> str:
        """Return the most specific clause, within the modes, that covers an atom."""
        return bottom_clause(self.problem, instance)

    @cached_property
    def predictions(self) -> list[tuple[str, Answer]]:
        """The file's queries, each with its answer."""
        atoms = self.problem.query_atoms
        return list(zip((x.text.strip() for x in atoms), self._answers(atoms), strict=True))

    def standalone(self) -> str:
        """Return the background and the clauses as one Prolog text that defines `classify/2`."""
        from induce.logic.standalone import standalone, standalone_name

        name, arity = self.problem.target
        outer = encode(standalone_name(self.whole, (name, arity), _TAKEN))
        classify = _CLASSIFY.format(name=encode(name), outer=outer, arity=arity)
        return f"{standalone(self.whole, _TAKEN)}\n{classify}"

    def summary(self, limit: int = limits.LISTED) -> dict[str, Json]:
        return {
            "clauses": self.clauses,
            "directives": self.directives,
            "errors": self.errors,
            "misclassified": self.misclassified,
            "alternatives": [found[:limit] for found in self.alternatives],
            "shortest": self.shortest,
            "interrupted": bool(self.interrupted),
            "notes": list(self.learned.notes),
        }

    def queries(self) -> Iterator[tuple[str, Instance, Answer]]:
        return ((text, text, answer) for text, answer in self.predictions)

    def predict(self, problem: Problem) -> Indices:
        assert isinstance(problem, RelationalProblem)
        return self._prover.proves(self.clauses, self.recursive, problem.atoms).astype(np.intp)

    @property
    def length(self) -> int:
        return self.literals

    def _parts(self) -> Iterator[Part]:
        """A clause covers the examples whose proof can start with it."""
        problem, head = self.problem, self._text([])
        wrong = np.isin(np.arange(len(problem.atoms)) + 1, self.misclassified)
        proved = np.flatnonzero(problem.positive != wrong)
        atoms = [problem.atoms[i] for i in proved.tolist()]
        for first, text in enumerate(self.clauses):
            if re.match(rf"{re.escape(head)}\W", text):
                covered = proved[self._prover.proves(self.clauses, self.recursive, atoms, first)]
                yield Part("clause", text, covered + 1, covered[wrong[covered]] + 1)

    def headline(self) -> str:
        return " ".join(self.clauses) or "no clause"

    def _answers(self, atoms: Sequence[Snippet]) -> list[Answer]:
        proved = self._prover.proves(self.clauses, self.recursive, atoms)
        return [Answer("positive" if flag else "negative") for flag in proved]

    def _atom(self, instance: Instance) -> Term:
        return self._prover.read([_snippet(instance)])[0]

    def _text(self, atom: Term) -> str:
        literal = ("l", self.problem.target[0], [("c", argument) for argument in atom])
        return self._prover.written([[literal]])[0][:-1]

    @cached_property
    def whole(self) -> Problem:
        """The problem with the learned clauses added to its background."""
        empty = [f":- dynamic({encode(('/', *self.problem.target))})."]
        lines = [*self.directives, *self.clauses] or empty
        text = Snippet("\n".join(lines), Place("<learned>", 1))
        return replace(self.problem, background=(*self.problem.background, text))


def bottom_clause(problem: RelationalProblem, atom: str) -> str:
    """Return the most specific clause, within the modes, that covers an atom."""
    prover = Prover(problem)
    clause = bottom(prover, prover.read([_snippet(atom)])[0])
    if clause is None:
        raise LimitError(f"the bottom clause of `{atom}` is too long to list")
    return prover.written([clause])[0]


def _snippet(instance: Instance) -> Snippet:
    if not isinstance(instance, str):
        raise InduceError("an instance of `language clauses` is the text of an atom")
    return Snippet(instance, Place("<atom>", 1, source=instance.partition("\n")[0]))
