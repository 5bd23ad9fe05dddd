"""`induce classify`: a table with an answer added to every row, or atoms with their verdicts."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, count

import numpy as np

from induce.cli import options as shared
from induce.documents.report import notices
from induce.errors import InduceError
from induce.files import check_output, replacing
from induce.learners.result import Result, on_rows
from induce.model.answers import DOUBT, VERDICTS, Answer, Answers, Shares, Votes
from induce.model.instances import instance_json
from induce.model.problem import Problem
from induce.model.relational import RelationalProblem
from induce.read.tables.cells import Numbers, Words, name_key
from induce.read.tables.formats import is_delimited
from induce.read.tables.instances import Instances, open_instances
from induce.read.tables.writing import csv_blocks
from induce.registry import learn


def arguments(parser: ArgumentParser) -> None:
    shared.add_problem(parser)
    parser.add_argument("table", metavar="TABLE", help="the rows, or a file of atoms, to classify")
    parser.add_argument("--no-votes", dest="votes", action="store_false", help="only the verdicts")
    parser.add_argument("-o", "--output", metavar="OUT", help="write to a file")
    shared.add_json(parser)
    shared.add_learner(parser)


def run(options: Namespace) -> int:
    problem = shared.read_problem(options)
    inputs = (*problem.inputs, options.table)
    if options.output:
        check_output(options.output, inputs)
        _check_name(options.output, options.json)
    answered = _of_atoms if isinstance(problem, RelationalProblem) else _of_rows
    result, blocks = answered(problem, options)
    if options.output:
        with replacing(options.output, inputs) as stream:
            stream.writelines(blocks)
    else:
        sys.stdout.buffer.writelines(blocks)
        sys.stdout.buffer.flush()
    for text in _cautions(result):  # last, so that the rows do not scroll them away
        shared.notice(text)
    return result.interrupted


def _of_rows(problem: Problem, options: Namespace) -> tuple[Result, Iterable[bytes]]:
    result = on_rows(learn(problem, **shared.learning_options(options)))
    problem = result.problem
    instances = open_instances(problem, options.table, options.header, options.encoding)
    for text in instances.notices:
        shared.notice(text)
    # Among several classes the votes decide, even if they are not written.
    answers = result.answers(rows := instances.rows, options.votes or problem.multiclass)
    if options.json:
        found = ((instance_json(problem, rows, row), answers[row]) for row in range(len(rows)))
        return result, _json(found)
    added = _added(answers, options.votes)
    header = _header(problem, instances)
    header += [_unused(name, header) for name in added]
    return result, csv_blocks(header, [*instances.table.columns, *added.values()])


def _of_atoms(problem: Problem, options: Namespace) -> tuple[Result, Iterable[bytes]]:
    from induce.read.atoms import any_atoms
    from induce.read.prolog_files import open_source
    from induce.relational.prover import Prover

    assert isinstance(problem, RelationalProblem)
    found = any_atoms(open_source(options.table, options.encoding))
    atoms, labels = tuple(atom for atom, _ in found), [label for _, label in found]
    Prover(problem).check(atoms)
    result = learn(problem, **shared.learning_options(options))
    verdicts = [VERDICTS[label] for label in result.predict(replace(problem, atoms=atoms))]
    columns = {"atom": [atom.text.strip() for atom in atoms]}
    if options.json:
        return result, _json(zip(columns["atom"], map(Answer, verdicts), strict=True))
    if set(labels) - {DOUBT}:
        columns["label"] = ["" if label == DOUBT else VERDICTS[label] for label in labels]
    columns["verdict"] = verdicts
    return result, csv_blocks(list(columns), [*map(Words.of, columns.values())])


def _check_name(path: str, as_json: bool) -> None:
    if as_json and path.lower().endswith(".json"):
        return
    if not is_delimited(path) or path.lower().endswith((".tsv", ".concept", *[".csv"] * as_json)):
        raise InduceError(
            f"`{path}` is no name for what `classify` writes",
            help="end it in `.csv`, or in `.json` with `--json`",
        )


def _cautions(result: Result) -> Iterable[str]:
    yield from notices(result)
    if not (result.entailed or result.collapsed):
        yield "these answers are predictions: they do not follow from the examples"


def _added(answers: Answers, votes: bool) -> dict[str, Words]:
    """Return the new columns by name."""
    several = answers.classes is not None
    label, vote = ("prediction", "confidence") if several else ("verdict", "vote")
    texts = list(VERDICTS) if answers.classes is None else [*answers.classes, ""]
    added = {label: Words(texts, answers.labels.astype(np.int32) % len(texts))}
    if votes:
        share, low, high = rounded(answers.votes)
        added[vote] = _shares(share)
        if answers.votes.estimated:
            added |= {f"{vote}_low": _shares(low), f"{vote}_high": _shares(high)}
    return added


def rounded(votes: Votes) -> Votes:
    """Round each estimate to the second digit of its interval's width, and its bounds outwards."""
    estimated = votes.high > votes.low
    if not estimated.any():
        return votes
    share, low, high = votes.take(estimated)
    scale = 10 ** np.clip(1 - np.floor(np.log10(high - low)), 2, 15)
    found = Votes(*(part.copy() for part in votes))
    ends = np.floor(low * scale) / scale, np.ceil(high * scale) / scale
    found.put(estimated, Votes(np.round(share * scale) / scale, *ends))
    return found


def _shares(shares: Shares) -> Words:
    return Numbers(shares).words()


def _header(problem: Problem, instances: Instances) -> list[str]:
    """Return the table's own header, or make one from the attributes' names."""
    table = instances.table
    if table.header is not None:
        return list(table.header)
    names = dict(zip(instances.positions, (a.name for a in problem.given), strict=True))
    taken = list(names.values())
    return [names.get(i) or _unused(name, taken) for i, name in enumerate(table.names)]


def _unused(name: str, taken: Sequence[str]) -> str:
    """Return a name for a new column that none of the user's has."""
    keys = set(map(name_key, taken))
    names = chain([name], (f"{name}_{number}" for number in count(2)))
    return next(name for name in names if name not in keys)


def _json(answered: Iterable[tuple[object, Answer]]) -> Iterable[bytes]:
    yield b'{"queries": ['
    for row, (instance, answer) in enumerate(answered):
        query = {"instance": instance} | answer.as_json()
        yield (", " * bool(row) + json.dumps(query, ensure_ascii=False)).encode()
    yield b"]}\n"
