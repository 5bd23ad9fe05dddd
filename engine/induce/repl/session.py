"""What the predicates of `prolog/induce.pl` ask. Each public method yields its solutions."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from induce import limits
from induce.documents.report import heading, report
from induce.documents.style import Style
from induce.errors import InduceError, LimitError, Place, did_you_mean, one_of
from induce.learners.result import on_rows
from induce.logic import bridge, conditions
from induce.logic.order import End
from induce.logic.standalone import standalone_name
from induce.logic.terms import Encoded, PrologString, Term
from induce.model import instances
from induce.model.answers import VERDICTS, Answer
from induce.model.hypotheses import Hypothesis
from induce.model.problem import Problem, Snippet
from induce.model.relational import RelationalProblem
from induce.model.rows import Rows
from induce.registry import learn
from induce.relational.prover import Prover
from induce.relational.result import bottom_clause
from induce.repl import membership
from induce.repl.state import State
from induce.repl.terms import hypothesis_term, instance_from, instance_term, knowing, shown
from induce.version_space.space import Space

Solutions = Iterator[Term]
Loader = Callable[[str, list[str]], State]  # from a file and command-line options


class Session:
    """The loaded problem, and the way back from each added example."""

    def __init__(self, load: Loader, notice: Callable[[str], None], first: State | None) -> None:
        self._load, self._notice = load, notice
        self._state = first
        # For each added example, the state before it, or None if dropping the example restores it.
        self._earlier: list[State | None] = []

    def solutions(self, question: Term) -> Solutions:
        name, *arguments = question if isinstance(question, tuple) else (question,)
        method: Callable[..., Solutions] = getattr(self, f"ask_{name}")
        yield from method(*arguments)

    @property
    def _now(self) -> State:
        if self._state is None:
            raise InduceError("no problem is loaded", help="call `load_concept(File)` first")
        return self._state

    @property
    def _tabular(self) -> Problem:
        if self._now.relational:
            raise InduceError(
                "`language clauses` learns one program, and has no version space",
                help="`report` shows it; `classify/2`, `why/1` and the target's own name run it",
            )
        if not self._now.problem.attributes:
            raise InduceError(
                f"`{self._now.problem.name}` has no attributes to learn from",
                help="`abduce/2` and the background's own predicates work without them",
            )
        return self._now.problem

    def ask_load(self, folder: str, path: Term, options: Term) -> Solutions:
        if not isinstance(path, str):
            raise InduceError("the name of a file is written in quotes, as in `'runs.csv'`")
        os.chdir(folder)
        given = options if isinstance(options, list) else [options]
        self._state, self._earlier = self._load(str(path), [*map(_flag, given)]), []
        yield "true"

    def ask_heading(self) -> Solutions:
        yield PrologString(Style.of_output().text(heading(self._now.problem)).rstrip())

    def ask_report(self) -> Solutions:
        yield PrologString(Style.of_output().text(report(self._now.result)))

    def ask_example(self, number: Term) -> Solutions:
        problem = self._now.problem
        rows = range(len(problem.labels))
        if number is not None:
            rows = rows[number - 1 : number] if isinstance(number, int) and number > 0 else range(0)
        for row in rows:
            if isinstance(problem, RelationalProblem):
                instance = bridge.call(
                    "writing", "text_term", PrologString(problem.atoms[row].text)
                )
            else:
                instance = instance_term(instances.instance_json(problem, problem.examples, row))
            yield ("example", row + 1, instance, _labels(problem)[problem.labels[row]])

    def ask_classify(self, instance: Term) -> Solutions:
        state, problem = self._now, self._now.problem
        if state.relational or problem.multiclass:
            answer = self._answer(instance)
        else:
            answer = on_rows(state.result).answers(_row(problem, instance), votes=False)[0]
        doubt = [] if "doubt" in problem.classes else "doubt"
        yield answer.verdict or (doubt if answer.prediction is None else answer.prediction)

    def ask_vote(self, instance: Term) -> Solutions:
        answer = self._answer(instance)
        share = answer.confidence if answer.verdict is None else answer.vote
        if share is not None:
            yield ("about", share, *answer.interval) if answer.interval else share

    def ask_why(self, instance: Term) -> Solutions:
        state = self._now
        yield PrologString(state.result.explain(instance_from(state.problem, instance)))

    def ask_instances(self) -> Solutions:
        yield "atoms" if self._state and self._state.relational else "rows"

    def ask_learned(self) -> Solutions:
        return map(PrologString, self._now.program.clauses)

    def ask_misclassified(self) -> Solutions:
        return iter(self._now.result.misclassified)

    def ask_bottom_clause(self, atom: Term) -> Solutions:
        if not isinstance(problem := self._now.problem, RelationalProblem):
            raise InduceError("only an atom of `language clauses` has a bottom clause")
        yield PrologString(bottom_clause(problem, shown(atom)))

    def ask_covers(self, hypothesis: Term, instance: Term) -> Solutions:
        problem, hypothesis = self._of_class(hypothesis, instance)
        yield from ["true"] * membership.covers(problem, hypothesis, _row(problem, instance))

    def ask_more_general(self, general: Term, specific: Term) -> Solutions:
        _, narrow = self._of_class(specific)
        yield from ["true"] * membership.more_general(*self._of_class(general, narrow), narrow)

    def ask_find_s(self) -> Solutions:
        def most_specific(name: str, problem: Problem) -> Solutions:
            positives = replace(problem.take(problem.positive), tolerate=0)
            return _boundary(learn(positives).version_spaces()[""], "specific")

        return self._for_each_class(most_specific)

    def ask_boundary(self, end: End) -> Solutions:
        return self._for_each_class(
            lambda name, _: _boundary(self._now.spaces.version_spaces()[name], end)
        )

    def ask_members(self) -> Solutions:
        return self._for_each_class(
            lambda _, problem: map(hypothesis_term, membership.members(problem))
        )

    def ask_is_member(self, term: Term) -> Solutions:
        problem, hypothesis = self._of_class(term)
        if problem.multiclass:
            raise InduceError("with several classes, a member is written Class-Hypothesis")
        yield from ["true"] * membership.is_member(problem, hypothesis)

    def ask_next_question(self) -> Solutions:
        from induce.learners.questions import propose

        _ = self._tabular
        for question in propose(self._now.spaces).as_json():
            yield instance_term(question["instance"])

    def ask_add_example(self, term: Term, name: Term) -> Solutions:
        problem, options = self._now.problem, self._now.options
        instance, label = instance_from(problem, term), _label(problem, name)
        if isinstance(instance, str):
            assert isinstance(problem, RelationalProblem)
            atoms = (*problem.atoms, Snippet(instance, Place("<atom>", 1, source=instance)))
            Prover(problem).check(atoms[-1:])
            labels = np.append(problem.labels, label)
            lines = None if problem.lines is None else np.append(problem.lines, 0)
            problem = replace(problem, atoms=atoms, labels=labels, lines=lines)
        else:
            problem = instances.widened(self._tabular, instance)
            row = instances.encode(problem, [instance])
            if not conditions.possible(problem, row)[0]:
                raise InduceError("this example is impossible, says the background")
            problem = problem.plus(conditions.derive(problem, row), label)
        same_domains = problem.attributes == self._now.problem.attributes
        self._earlier.append(None if self._earlier and same_domains else self._now)
        self._state = State(problem, options)
        yield "true"

    def ask_undo(self) -> Solutions:
        if not self._earlier:
            raise InduceError("there is no added example to take back")
        problem, options = self._now.problem, self._now.options
        others = np.arange(len(problem.labels) - 1)
        self._state = self._earlier.pop() or State(problem.take(others), options)
        yield "true"

    def ask_abduce(self, goal: Term) -> Solutions:
        from induce.logic.abduction import abduce

        found = abduce(self._now.problem, str(goal))
        for explanation in found.explanations:
            yield [*map(Encoded, explanation)]
        for atom in found.unexplored:
            self._notice(f"nothing was assumed for `{atom}`, so an explanation may be missing")

    def ask_predicates(self, taken: Term) -> Solutions:
        """Yield the background's predicates, each with the name that it can safely have."""
        problem = self._now.problem
        for key in sorted(self._now.predicates):
            yield ("predicate", *key, standalone_name(problem, key, [t[1:] for t in taken]))

    def ask_background(self) -> Solutions:
        yield self._now.background.specification()

    def ask_mistake(self, stopped: Term) -> Solutions:
        """Give its place to a mistake that the other process met in running the background."""
        raise self._now.background.mistake(stopped)

    def _answer(self, instance: Term) -> Answer:
        return self._now.result.classify(instance_from(self._now.problem, instance))

    def _of_class(self, term: Term, *others: Term) -> tuple[Problem, Term]:
        """Split Class-Hypothesis into that class's problem and the hypothesis."""
        problem = knowing(self._tabular, term, *others)
        if problem.multiclass and isinstance(term, tuple) and term[0] == "-" and len(term) == 3:
            return problem.against_rest(_label(problem, term[1])), term[2]
        return problem, term

    def _for_each_class(self, find: Callable[[str, Problem], Solutions]) -> Solutions:
        problem = self._tabular
        if not problem.multiclass:
            yield from find("", problem)
            return
        for label, name in enumerate(problem.classes):
            yield from (("-", name, found) for found in find(name, problem.against_rest(label)))


def _row(problem: Problem, instance: Term) -> Rows:
    return conditions.derive(problem, instances.encode(problem, [instance_from(problem, instance)]))


def _boundary(space: Space | None, end: End) -> Solutions:
    """Yield a boundary's members, listing more of them as they are needed."""
    limit, given = limits.LISTED, set[Hypothesis]()
    while space:
        members, complete = space.boundary(end, limit)
        yield from (hypothesis_term(member) for member in members if member not in given)
        if complete:
            return
        if len(members) < limit or limit >= limits.ENUMERATED:
            name = "S" if end == "specific" else "G"
            raise LimitError(
                f"{name} cannot be listed{' any further' * bool(members)}",
                help="verdicts do not need it, and `report` shows what is known",
            )
        limit, given = limit * 10, given | set(members)


def _labels(problem: Problem) -> tuple[str, ...]:
    return problem.classes if problem.multiclass else VERDICTS[:2]


def _label(problem: Problem, term: Term) -> int:
    name = str(term) if isinstance(term, str | int) else shown(term)
    for names in (_labels(problem), problem.classes, () if problem.multiclass else ("-", "+")):
        if name in names:
            return names.index(name)
    raise InduceError(
        f"`{name}` is not a label",
        note=f"expected {one_of(_labels(problem))}",
        help=did_you_mean(name, _labels(problem)),
    )


def _flag(option: Term) -> str:
    """Write an option such as `label(result)` or `header(false)` as the command line does."""
    if not (isinstance(option, tuple) and len(option) == 2):
        raise InduceError(f"`{shown(option)}` is not an option such as `label(result)`")
    name, value = option[0].replace("_", "-"), option[1]
    if name in ("header", "negation") and value in ("true", "false"):
        return f"--{'no-' * (value == 'false')}{name}"
    return f"--{name}={value if isinstance(value, str) else shown(value)}"
