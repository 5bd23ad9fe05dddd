"""`induce repl`: SWI-Prolog has the terminal, and this process answers its questions."""

import os
import subprocess
import sys
from argparse import SUPPRESS, Action, ArgumentParser, Namespace
from contextlib import suppress
from typing import Any, NoReturn

from induce.api import parse
from induce.cli import options as shared
from induce.errors import InduceError
from induce.files import folder, prolog_file
from induce.logic.embedding import INSTALL_HELP, ISOLATED
from induce.registry import DEFAULT
from induce.repl.server import Server
from induce.repl.session import Session
from induce.repl.state import State


def arguments(parser: ArgumentParser) -> None:
    shared.add_problem(parser)
    shared.add_learner(parser)
    help = "print the folder of library(induce), for a plain swipl"
    parser.add_argument("--library", action=_Library, nargs=0, help=help)
    parser.add_argument("--serve", action=_Serve, nargs=0, help=SUPPRESS)


def run(options: Namespace) -> int:
    server = Server(Session(_load, shared.notice, _state(options)))
    interactive = sys.stdin.isatty()
    (requests, asking), (hearing, replies) = os.pipe(), os.pipe()
    goal = f"induce_top:{'interactive' if interactive else 'piped'}({asking}, {hearing})"
    command = ["swipl", *ISOLATED, "-t", goal, str(prolog_file("induce_top"))]
    if interactive:
        server.survive_interrupts()
    try:
        prolog = subprocess.Popen(command, pass_fds=(asking, hearing))
    except FileNotFoundError:
        raise InduceError("the command `swipl` was not found", help=INSTALL_HELP) from None
    finally:
        os.close(asking)
        os.close(hearing)
    try:
        if interactive:
            _warm_up()
        with suppress(BrokenPipeError), open(requests, "rb") as asked, open(replies, "wb") as out:
            server.serve(asked, out)
        status = prolog.wait()
        return status if status >= 0 else 128 - status
    finally:
        prolog.terminate()
        prolog.wait()


def _warm_up() -> None:
    """Rehearse on a tiny problem while SWI-Prolog starts, so that no first query has to load."""
    problem = parse("concept c\nattributes {\na: x, y\n}\nexamples {\n+ x\n- y\n}")
    for examples in ([0, 1], [1]):  # without a positive, the solver answers
        session = Session(_load, shared.notice, State(problem.take(examples), {}))
        for question in (("why", [("=", "a", "y")]), ("boundary", "general")):
            next(session.solutions(question))


def _state(options: Namespace) -> State:
    state = State(shared.read_problem(options), shared.learning_options(options))
    if state.options != {"learner": DEFAULT}:
        _ = state.result  # so that a wrong option shows at once
    return state


def _load(path: str, flags: list[str]) -> State:
    """Serve `load_concept/2`, whose options are this command's."""
    parser = _Strict(add_help=False, allow_abbrev=False)
    shared.add_problem(parser)
    shared.add_learner(parser)
    return _state(parser.parse_args([*flags, "--", path]))


class _Strict(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InduceError(message)


class _Library(Action):
    def __call__(self, parser: ArgumentParser, *_: Any, **__: Any) -> NoReturn:
        print(folder("prolog"), flush=True)
        parser.exit()


class _Serve(Action):
    """Answer a plain `swipl`, which starts this process, on standard input and output."""

    def __call__(self, parser: ArgumentParser, *_: Any, **__: Any) -> NoReturn:
        server = Server(Session(_load, shared.notice, None))
        server.survive_interrupts()
        server.serve(sys.stdin.buffer, sys.stdout.buffer)
        parser.exit()
