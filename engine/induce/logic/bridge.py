"""The one place that talks to SWI-Prolog, through pyswip.

Every query runs to its end under one lock, and terms cross as text (see `terms`). So the bridge
is safe with any text, from any thread and after a fork.
"""

import atexit
import os
import sys
import threading
from collections.abc import Iterable
from functools import cache
from typing import Any

from induce import limits
from induce.errors import InduceError, LimitError
from induce.files import prolog_file
from induce.logic.terms import Encoded, Term, Text, decode, encode

INSTALL_HELP = (
    "install SWI-Prolog 9.0.4 or newer: `sudo apt install swi-prolog-nox`, "
    "`brew install swi-prolog`, or see https://www.swi-prolog.org/download/stable"
)

_BATCH = 2_000  # cases in one call, since Ctrl-C waits for it
_SMALL = 500  # characters
_REMEMBERED = 5_000

_remembered: dict[tuple[str, Encoded], Term] = {}
_lock = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=lambda: _lock.acquire(),
        after_in_parent=lambda: _lock.release(),
        after_in_child=lambda: globals().update(_lock=threading.RLock()),
    )


class PrologFault(RuntimeError):
    """One of induce's own rules failed or threw: a bug, never the user's doing."""


def call(module: str, predicate: str, *arguments: Term) -> Term:
    """Call a predicate of a module of `prolog/` with one more argument, and return that argument.

    Prolog may throw `refused(Message)` or `limit(Message)` to raise an error for the user.
    """
    goal = encode((":", module, (predicate, *arguments)))
    with _lock:
        load(module)
        reply = _query(f"bridge:answer({goal}, Reply)")["Reply"]
    match decode(reply.decode()):
        case ("true", answer):
            return answer
        case ("thrown", ("refused", message)):
            raise InduceError(str(message))
        case ("thrown", ("limit", message)):
            raise LimitError(str(message))
        case outcome:
            raise PrologFault(f"{module}:{predicate}: {outcome}")


def call_each(module: str, predicate: str, cases: Iterable[Term]) -> list[Term]:
    """Call a pure predicate that maps a list of cases to a list of answers.

    Each distinct case is asked once, and the answers to small ones are remembered.
    """
    keys = [(predicate, encode(case)) for case in cases]
    found = {key: _remembered.get(key) for key in keys}
    new = [key for key, answer in found.items() if answer is None]
    for start in range(0, len(new), _BATCH):
        batch = new[start : start + _BATCH]
        answers = call(module, predicate, [case for _, case in batch])
        found.update(zip(batch, answers, strict=True))
        if len(_remembered) > _REMEMBERED:
            _remembered.clear()
        _remembered.update((key, found[key]) for key in batch if len(key[1]) < _SMALL)
    return [found[key] for key in keys]


def _query(goal: str) -> dict[str, Any]:
    answers = _prolog().query(goal, maxresult=1)
    try:
        answer: dict[str, Any] = next(answers)
    finally:
        answers.close()
    return answer


@cache
def load(module: str) -> None:
    """Load a module of `prolog/`, once."""
    if module != "bridge":
        load("bridge")
    path = Text(prolog_file(module))
    with _lock:
        _query(encode(("load_files", path, [("if", "not_loaded"), ("imports", [])])))


@cache
def _prolog() -> Any:
    exit_function = sys.exit
    try:
        from pyswip import Prolog, core
    except Exception as error:  # pyswip raises no ImportError when the library is missing
        raise InduceError("SWI-Prolog was not found", note=str(error), help=INSTALL_HELP) from None
    finally:
        sys.exit = exit_function
    atexit.unregister(core.cleanupProlog)  # it is slow, and warns once a thread has asked
    # Prolog's collector thread would hang a forked child.
    stack = encode(("set_prolog_flag", "stack_limit", limits.PROLOG_STACK_BYTES))
    list(Prolog.query(f"set_prolog_gc_thread(false), {stack}"))
    return Prolog
