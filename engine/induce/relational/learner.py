"""Learns a logic program from atoms.

The search sees a sample of the examples. Prolog then runs the printed program on all of them, and
any that it gets wrong join the sample.
"""

from contextlib import closing
from typing import NamedTuple

import numpy as np

from induce.bits import Flags
from induce.errors import InduceError, LimitError, did_you_mean
from induce.model.relational import RelationalProblem
from induce.progress import progress
from induce.relational.bottom import twins
from induce.relational.effort import Effort, Stopped
from induce.relational.invention import Invention
from induce.relational.language import ClauseLanguage
from induce.relational.program import HEAD, Clause, Learned, Literal, Program, size
from induce.relational.prover import Prover
from induce.relational.relations import Relations
from induce.relational.result import LearnedProgram
from induce.relational.samples import Sample, random_atoms
from induce.relational.score import Best, Fit, PositiveScore, ProgramScore
from induce.relational.search import ProgramSearch
from induce.words import plural

_SAMPLES = 8
_RUNS = 5  # of the best programs of one search, where Prolog finds more errors than it did
_FEW = 200  # examples, among which an error is always worth tracing to its cause


class _Run(NamedTuple):
    """A program, and what came of running it on every example."""

    cost: float
    program: Program
    clauses: tuple[str, ...]
    wrong: Flags


def clauses(problem: RelationalProblem, time_limit: float | None = None) -> LearnedProgram:
    """Return the best program found that, with the background, explains the examples.

    Ctrl-C, `time_limit` (in seconds) and the limit on work end the search early; the result then
    holds the best program so far and says so in `interrupted`.
    """
    if time_limit is not None and not time_limit > 0:
        raise InduceError(f"the time limit is a number of seconds above 0, not `{time_limit}`")
    prover, (name, arity) = Prover(problem), problem.target
    prover.read(problem.query_atoms)  # a mistake in one should not wait for the search
    with closing(Relations(prover, Effort())) as relations:
        facts = relations.facts(problem.target)
        if problem.target in prover.background.predicates and (facts is None or len(facts)):
            raise InduceError(
                f"the background already defines `{name}/{arity}`",
                problem.bias.head.place,
                help="the first mode names the predicate to learn",
            )
        return LearnedProgram(problem, _Learner(relations).learn(time_limit))


class _Learner:
    def __init__(self, relations: Relations) -> None:
        self.relations, self.prover, self.effort = relations, relations.prover, relations.effort
        self.problem = problem = self.prover.problem
        self.language = ClauseLanguage(problem, relations)
        self.invention = Invention(self.language) if problem.bias.invention else None
        self._writer = self.invention.language if self.invention else self.language
        self.sample = Sample(problem)
        positives = int(problem.positive.sum())
        self._score = ProgramScore(positives, len(problem.labels) - positives, problem.tolerate)
        self._search: ProgramSearch | None = None
        self._runs: dict[Program, _Run | None] = {}

    def learn(self, time_limit: float | None) -> Learned:
        learned = Learned(())
        self.effort.begin(time_limit)
        try:
            with progress(self._title) as self.effort.advance:
                run = self._best_run()
                learned = self._remarks(run)
        except (KeyboardInterrupt, Stopped) as reason:
            stopped = isinstance(reason, Stopped)
            status = LimitError.exit_status if stopped else 130
            learned = Learned(
                (), stopped_by=str(reason) if stopped else "Ctrl-C", interrupted=status
            )
            run = self._run_best(self._search.best.history if self._search else [])
        predicate = (
            self._written([Clause(Literal(HEAD, ()))])[0][:-1] + f"/{self.problem.target[1]}"
        )
        directive = (
            "table" if self.language.recurs(run.program) else "" if run.program else "dynamic"
        )
        return learned._replace(
            clauses=run.clauses,
            directives=(f":- {directive} {predicate}.",) if directive else (),
            misclassified=tuple((np.flatnonzero(run.wrong) + 1).tolist()),
            notes=tuple(self._notes()),
        )

    def _best_run(self) -> _Run:
        sample, run = self.sample, None
        for _ in range(_SAMPLES):
            self._search = search = self._new_search()
            if search.best.score.positives:
                search.run()
            before, run = run, self._run_best(search.best.history)
            inside, outside = run.wrong[sample.chosen], run.wrong[~sample.chosen]
            # Errors that are no more common outside the sample than inside it are noise.
            if run is before or not outside.any() or outside.mean() < 2 * inside.mean():
                break
            sample.add(run.wrong, sample.most // 8)
        assert run is not None
        return run

    def _new_search(self) -> ProgramSearch:
        problem, members = self.problem, self.sample.members
        atoms = self.relations.atoms([problem.atoms[i] for i in members])
        positives = int(problem.positive[members].sum())
        score = ProgramScore(positives, len(members) - positives, problem.tolerate)
        if positives and not self._score.negatives:
            others, space = random_atoms(self.language, atoms)
            atoms = np.concatenate([atoms, others])
            score = PositiveScore(positives, len(others), problem.tolerate, space)
        best = Best(score, self.effort, self.language.max_clauses)
        return ProgramSearch(self.language, self.invention, atoms, best)

    def _run_best(self, history: list[Fit]) -> _Run:
        """Run a search's best program and, if it does worse than was thought, those before it."""
        for fit in history[: -_RUNS - 1 : -1]:
            run = self._run(fit.program)
            if run and not self._score.negatives:
                return run
            if run and run.wrong[self.sample.chosen].sum() <= fit.missed + fit.false:
                break
        if not any(self._runs.values()):
            self._run(())
        return min(filter(None, self._runs.values()), key=lambda run: run.cost)

    def _run(self, program: Program) -> _Run | None:
        """Run a program on every example. Return None if it raises or does not end."""
        if program not in self._runs:
            problem, texts = self.problem, self._written(program)
            try:
                proved = self.prover.proves(texts, self.language.recurs(program), problem.atoms)
            except InduceError:
                self.prover.read(problem.atoms)  # unless the mistake is in an example
                self._runs[program] = None
                return None
            wrong = proved != problem.positive
            missed, false = int((wrong & ~proved).sum()), int((wrong & proved).sum())
            cost = self._score.cost(size(program), missed, false)
            self._runs[program] = _Run(cost, program, texts, wrong)
        return self._runs[program]

    def _remarks(self, run: _Run) -> Learned:
        """Return what else is known of a program: its rivals, or why it makes errors."""
        search, errors = self._search, int(run.wrong.sum())
        assert search is not None
        if errors > (self.problem.tolerate or 0):
            traced = self.problem.tolerate is not None or (len(run.wrong) <= _FEW and errors <= 3)
            return Learned((), twins=twins(self.language, run.wrong) if traced else ())
        if not (search.shortest and run.program == search.best.fit.program):
            return Learned((), shortest=not run.program)
        alternatives = []
        for i, rivals in enumerate(search.rivals if self.sample.chosen.all() else ()):
            terms = list(map(self.language.term, [run.program[i], *rivals]))
            kept = (
                self.prover.background.run("clauses_order", "distinct_clauses", terms)
                if rivals
                else []
            )
            alternatives.append(self._written([rivals[n - 1] for n in kept[1:]]))
        return Learned((), shortest=True, alternatives=tuple(alternatives))

    def _notes(self) -> list[str]:
        names = sorted(name for name, _ in self.prover.background.predicates)
        modes = {mode.predicate for mode in self.problem.bias.body} - {self.problem.target}
        notes = [
            f"the background does not define `{name}/{arity}`"
            + (f"; {hint}" if (hint := did_you_mean(name, names)) else "")
            for name, arity in sorted(modes)
            if not self.relations.defines((name, arity))
        ]
        return notes + [
            f"`{name}/{arity}` was left out wherever this happened: {mistake.message}"
            for (name, arity), mistake in self.relations.mistakes.items()
            if self.language.directed or isinstance(mistake, LimitError)
        ]

    def _title(self) -> str:
        if self._search is None:
            return "searching"
        _, program, missed, false = self._search.best.fit
        literals = size(program) - len(program)
        counts = (len(program), "clause"), (literals, "body literal"), (missed + false, "error")
        return "best so far: " + ", ".join(plural(*count) for count in counts)

    def _written(self, clauses: Program | list[Clause]) -> tuple[str, ...]:
        return tuple(self.prover.written(list(map(self._writer.term, clauses))))
