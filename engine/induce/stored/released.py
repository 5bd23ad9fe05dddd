"""Opens the pickles of release 0.1.0, which hold its modules' names and its objects' insides.

`pickle.load` imports each module by name, makes an empty object of each class, and gives it its
state. `Finder` supplies the modules and names that have gone since, and `Migrated` turns a state
into the fields of today's class.
"""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType, SimpleNamespace
from typing import Any

from induce.stored.classes import Fields, build, class_named

# What those pickles name, with the packages above it.
_MODULES = {
    "induce.model.answers": "Answer",
    "induce.model.attributes": "Attribute",
    "induce.model.hypotheses": "Is OneOf Not Range Conjunction Disjunction Objects Opaque",
    "induce.model.problem": "Problem Language Origin Snippet Mode",
    "induce.model.rows": "Rows",
    "induce.read.tables.numbers": "Spelling",
    "induce.read.dsl.numbers": "Spellings",
    "induce.learners.version_space": "version_space",
    "induce.learners.chosen": "Chosen",
    "induce.learners.classes": "OneAgainstRest",
    "induce.learners.decisions": "Decider",
    "induce.learners.rote": "Rote",
    "induce.learners.rules": "",
    "induce.learners.rules.result": "RuleList Rule",
    "induce.learners.clauses": "",
    "induce.learners.clauses.result": "Learned",
    "induce.learners.clauses.tester": "Clause Literal",
}


def _some(state: Fields, names: str) -> Fields:
    return {name: state[name] for name in names.split()}


def _attribute(state: Fields) -> Any:
    fields = _some(state, "name values groups open low high spelling")
    return build(f"Attribute {state['kind']}", fields)


def _language(state: Fields) -> Any:
    return build(f"Language {state['family']}", _some(state, "sets max terms count"))


def _problem(state: Fields) -> Any:
    fields = _some(
        state,
        """name attributes examples labels classes language class_languages tolerate queries
        query_spellings background condition_places abducibles lines origin""",
    )
    if state["origin"].path is None:  # no column of data in memory was left out
        columns = tuple(attribute.name for attribute in state["attributes"])
        fields["origin"] = build("Origin", vars(state["origin"]) | {"columns": columns})
    if modes := state["modes"]:
        fields["bias"] = build("Bias", {"head": modes[0], "body": modes[1:]})
        return build("RelationalProblem", fields | _some(state, "atoms query_atoms"))
    return build("Problem", fields | {"multiclass": state["several"]})


def _combination(name: str, state: Any) -> Any:
    return build(name, {"terms": state[0]})


def _single_hypothesis(state: Fields) -> Any:
    if state["title"] == "most specific hypothesis":
        return build("MostSpecific", _some(state, "problem hypotheses exact"))
    return build("SingleHypothesis", _some(state, "problem hypotheses title exact gap"))


def _one_against_rest(state: Fields) -> Any:
    return build("OneAgainstRest", _some(state, "problem results threshold"))


def _rote(state: Fields) -> Any:
    return build("Rote", _some(state, "problem"))


def _rule_list(state: Fields) -> Any:
    rules = [(conjunction, label) for conjunction, label, *_ in state["rules"]]
    return build("RuleList", _some(state, "problem default penalty") | {"rules": rules})


def _program(state: Fields) -> Any:
    fields = _some(state, "shortest stopped_by") | {
        "clauses": tuple(state["clauses"]),
        "directives": tuple(state["declarations"]),
        "alternatives": tuple(map(tuple, state["alternatives"])),
        "twins": tuple(state["twins"].items()),
        "interrupted": state.get("interrupted", 0),
    }
    learned = build("Learned", fields)
    return build("LearnedProgram", {"problem": state["problem"], "learned": learned})


def _estimator(cls: type, state: Fields) -> Any:
    fields = {k: v for k, v in state.items() if k not in ("_decider", "_theirs", "_relevant")}
    if "result_" in state:
        fields |= {"_predictor": state["_decider"].result, "_positions": state["_theirs"]}
        fields["_left_out"] = {}
    return build(cls, {"positive_index": None} | fields)


_MIGRATIONS: dict[str, Callable[[Fields], Any]] = {
    "Attribute": _attribute,
    "Language": _language,
    "Problem": _problem,
    "Disjunction": partial(_combination, "Disjunction"),
    "Objects": partial(_combination, "Objects"),
    "Chosen": _single_hypothesis,
    "OneAgainstRest": _one_against_rest,
    "Rote": _rote,
    "RuleList": _rule_list,
    "Learned": _program,
}


class Migrated:
    """An object that becomes what a released state describes. Later pickles set no state."""

    def __setstate__(self, state: Fields) -> None:
        cls = type(self)
        migration = _MIGRATIONS.get(cls.__name__)
        today = migration(state) if migration else _estimator(cls, state)
        object.__setattr__(self, "__class__", type(today))
        object.__setattr__(self, "__dict__", vars(today))


def _missing(module: str, name: str) -> Any:
    """Return what stands for a name that a module had in the release."""
    if name not in _MODULES[module].split():
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    if name in _MIGRATIONS:
        return type(name, (Migrated,), {})
    if name == "Decider":
        return SimpleNamespace
    if name in ("Rule", "Clause", "Literal"):  # named tuples, of which only the items matter
        return type(name, (), {"__new__": lambda _, *items: items})
    if name == "version_space":
        return class_named("VersionSpace").restored
    return class_named(name)


class _Loader(SourceFileLoader):
    """Loads a module, or an empty one if it has gone, with the names that it had in the release."""

    def exec_module(self, module: ModuleType) -> None:
        if self.path:
            super().exec_module(module)
        vars(module).setdefault("__getattr__", partial(_missing, self.name))


class Finder:
    """Imports the modules that the release's pickles name. It leaves all others alone."""

    @classmethod
    def install(cls) -> None:
        sys.meta_path.insert(0, cls())

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in _MODULES:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec is None or spec.origin is None:
            return ModuleSpec(name, _Loader(name, ""), is_package=True)
        if isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.origin)
        return spec
