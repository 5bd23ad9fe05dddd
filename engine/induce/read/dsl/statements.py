"""Puts a file's statements together as a problem, and checks that they agree."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from lark import Token

from induce.errors import InduceError, Place
from induce.model.languages import Conjunctive, Language
from induce.model.problem import Origin, Problem, Snippet
from induce.model.relational import RelationalProblem
from induce.model.rows import Rows
from induce.read.dsl import paths
from induce.read.dsl.bias import biased, class_of, read_language
from induce.read.dsl.domains import read_attributes
from induce.read.dsl.examples import with_atoms, with_rows
from induce.read.dsl.mistakes import unclosed
from induce.read.dsl.modes import read_bias
from induce.read.dsl.rows import inside
from induce.read.dsl.source import ParseTree, Source
from induce.read.dsl.syntax import parse_file

_NEXT_BLOCK = re.compile(r"^(attributes|examples|queries|modes|background) *\{ *$", re.MULTILINE)


class ConceptReader:
    """One reading of one text. The files that it names are looked for in `folder`."""

    def __init__(
        self, source: Source, folder: str, path: str | None, options: Mapping[str, Any]
    ) -> None:
        self.source, self.folder, self.path = source, folder, path
        self.options = {
            name: value for name, value in options.items() if value not in (None, [], ())
        }
        self.order: list[ParseTree] = parse_file(source).children
        self.statements: Mapping[str, list[ParseTree]] = defaultdict(list)
        for statement in self.order:
            self.statements[str(statement.data)].append(statement)

    def problem(self) -> Problem:
        source = self.source
        problem = self._declarations()
        source.check()
        self._check_company(problem)
        source.check()
        problem = self._with_table(problem)
        for name, place in problem.condition_places.items():
            if name in problem.positions:
                message = f"`{name}` is both a condition and an attribute"
                source.report(InduceError(message, place, help="rename one of them"))
        for bias in sorted(self._parts("language"), key=lambda bias: class_of(bias) is not None):
            with source.reporting():
                before, problem = problem, biased(source, problem, bias)
                target = class_of(bias)
                if target and before.class_languages.keys() == problem.class_languages.keys():
                    raise source.error(target, "the language of this class is given twice")
        if problem.language.family == "clauses":
            problem = with_atoms(
                source, self._relational(problem), self._parts("examples"), self._parts("queries")
            )
        elif problem.attributes:
            problem = with_rows(source, problem, self._parts("examples"), self._parts("queries"))
        source.check()
        notices = (*problem.origin.notices, *source.notices)
        return replace(problem, origin=replace(problem.origin, notices=notices))

    def _parts(self, kind: str) -> list[Any]:
        """Return what all the statements of a kind hold."""
        return [part for statement in self.statements[kind] for part in statement.children]

    def _line(self, statement: ParseTree) -> Place | None:
        """Return the line that a statement's first word is on, if it has any."""
        for token in statement.scan_values(lambda token: token is not None):
            return self.source.place(token)._replace(column=0)
        return None

    def _once(self, statements: list[ParseTree], what: str) -> None:
        for again in statements[1:]:
            first = self._line(statements[0])
            note = f"first given on line {first.line}" if first else ""
            self.source.report(InduceError(f"{what} is given twice", self._line(again), note))

    def _declarations(self) -> Problem:
        """Read everything but the examples and queries."""
        source = self.source
        for kind in ("classes", "tolerate", "examples_from"):
            self._once(self.statements[kind], f"`{kind.replace('_', ' ')}`")
        attributes = read_attributes(source, self._parts("attributes"))
        conditions = source.distinct(self._parts("conditions"), "condition")
        abducibles = (part.children for part in self._parts("abducibles"))
        classes = self._classes()
        language = self._language()
        nothing = Rows(tuple(np.zeros(0, a.dtype) for a in attributes * language.count))
        return Problem(
            name=source.word(self._parts("concept")[0]),
            attributes=attributes,
            examples=nothing,
            labels=np.zeros(0, np.int8),
            classes=classes or Problem.classes,
            multiclass=bool(classes),
            language=language,
            tolerate=sum(map(source.count, self._parts("tolerate"))),
            background=self._background(),
            condition_places={name: source.place(token) for name, token in conditions.items()},
            abducibles=tuple(
                dict.fromkeys((source.word(n), source.count(a)) for n, a in abducibles)
            ),
            origin=Origin(self.path, self.path),
        )

    def _classes(self) -> tuple[str, ...]:
        tokens = [token for first in self.statements["classes"][:1] for token in first.children]
        if len(tokens) == 1:
            help = "name the others too; for one concept, label the examples `+` and `-`"
            self.source.report(self.source.error(tokens[0], "there is only one class", help=help))
        return tuple(self.source.distinct(tokens, "class"))

    def _language(self) -> Language:
        """Check every `language` statement, and return the one that is for no single class."""
        general = [bias for bias in self._parts("language") if class_of(bias) is None]
        self._once(general, "`language`")
        language: Language = Conjunctive()
        for bias in self._parts("language"):
            with self.source.reporting():
                read = read_language(self.source, bias)
                language = language if class_of(bias) else read
        return language

    def _relational(self, declared: Problem) -> RelationalProblem:
        return RelationalProblem(
            name=declared.name,
            labels=declared.labels,
            language=declared.language,
            tolerate=declared.tolerate if self.statements["tolerate"] else None,
            background=declared.background,
            abducibles=declared.abducibles,
            bias=read_bias(self.source, self._parts("modes"), self._parts("clause_bias")),
            origin=declared.origin,
        )

    def _background(self) -> tuple[Snippet, ...]:
        readers = {"background": self._inline_prolog, "background_from": self._prolog_file}
        snippets: list[Snippet] = []
        size = 0
        for statement in self.order:
            if statement.data in readers:
                with self.source.reporting():
                    snippets.append(readers[statement.data](statement.children[0]))
                    size += len(snippets[-1].text)
                    paths.check_size("the background", size)
        return tuple(snippets)

    def _inline_prolog(self, block: Token) -> Snippet:
        line, text = inside(block)
        if swallowed := _NEXT_BLOCK.search(text):
            help = f"add `}}`, alone on its line, before `{swallowed[1]}`"
            raise unclosed(self.source, block, help)
        head, newline, rest = text.partition("\n")
        if newline and not head.partition("#")[0].strip():
            return Snippet(rest.rstrip(" \t"), self.source.span(line + 1, 1))
        column = len(text) - len(text.lstrip()) + 1
        return Snippet(text.strip(), self.source.span(line, column))

    def _prolog_file(self, token: Token) -> Snippet:
        path = paths.named_file(self.source, self.folder, token, paths.PROLOG)
        content = paths.read_bytes(path)
        text = Source(path, paths.decoded(path, content, self.options.get("encoding"))).text
        return Snippet(text, Place(path, 1, 1, 1, text.partition("\n")[0]))

    def _check_company(self, problem: Problem) -> None:
        """Report each statement that lacks another, or cannot stand beside another."""
        family = problem.language.family
        only_abduces = problem.abducibles and not self._parts("examples") + self._parts("queries")

        def refuse(kind: str, message: str, help: str = "") -> None:
            if statements := self.statements[kind]:
                self.source.report(InduceError(message, self._line(statements[0]), help=help))

        if family == "clauses":
            for kind in ("attributes", "classes", "examples_from"):
                message = f"language `clauses` takes no `{kind.replace('_', ' ')}`"
                refuse(kind, message, "its examples are atoms, such as `+ eastbound(t1)`")
            if not self._parts("modes"):
                help = "list the target, then what a clause may call: `modes { eastbound(+train) }`"
                refuse("language", "language `clauses` needs `modes`", help)
        elif self._parts("modes"):
            refuse("modes", "`modes` go with language `clauses`", "add `language clauses`")
        elif self._parts("clause_bias"):
            refuse("clause_bias", "`bias` goes with language `clauses`", "add `language clauses`")
        elif not (problem.attributes or self.statements["examples_from"] or only_abduces):
            help = "declare them, as in `attributes { sky: sunny, rainy }`, or read a table"
            refuse("concept", f"concept `{problem.name}` has no attributes", help)
        if problem.language.nested:
            refuse("examples_from", "objects cannot come from a table", "write them in `examples`")
        if not problem.background:
            for kind in ("conditions", "abducibles"):
                refuse(kind, f"`{kind}` need a background", "add the rules in `background { … }`")

    def _with_table(self, problem: Problem) -> Problem:
        """Read the table of `examples from`. The caller's options win over the file's."""
        if not self.statements["examples_from"]:
            for name in sorted(self.options.keys() - {"encoding"}):
                raise InduceError(
                    f"`{name}` is an option for tables, and `{self.source.file}` reads none",
                    help="a `.concept` file declares its own attributes and labels",
                )
            return problem
        from induce.read.table import load_table

        name, *settings = self._parts("examples_from")
        for kind in ("label", "positive"):
            self._once([setting for setting in settings if setting.data == kind], f"`{kind}`")
        options: dict[str, Any] = {str(s.data): self.source.word(s.children[0]) for s in settings}
        options |= self.options
        if problem.multiclass and "positive" in options:
            help = "keep `classes` to learn each class, or `positive` to learn one"
            raise self.source.error(name, "`positive` and `classes` exclude each other", help=help)
        self.source.check()
        path = paths.named_file(self.source, self.folder, name, paths.TABLES)
        classes = problem.classes if problem.multiclass else None
        try:
            table = load_table(path, declared=problem.attributes, classes=classes, **options)
        except InduceError as error:
            raise (error if error.place else error.at(self.source.place(name))) from None
        return replace(
            problem,
            attributes=table.attributes,
            examples=table.examples,
            labels=table.labels,
            classes=table.classes,
            multiclass=table.multiclass,
            weights=table.weights,
            lines=table.lines,
            messages=table.messages,
            origin=replace(table.origin, path=self.path, examples_path=path, table=None),
        )
