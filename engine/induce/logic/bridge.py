"""The one way to call SWI-Prolog, which `embedding` runs in this process.

Every query runs to its end under one lock, and terms cross as text (see `terms`). So the bridge
is safe with any text, from any thread and after a fork.
"""

from collections.abc import Iterable
from functools import cache

from induce.errors import InduceError, InternalError, LimitError
from induce.files import prolog_file
from induce.logic.embedding import Embedded, lock
from induce.logic.terms import Encoded, PrologString, Term, decode, encode

_BATCH = 2_000  # cases in one call, since Ctrl-C waits for it
_SMALL = 500  # characters
_REMEMBERED = 5_000

_remembered: dict[tuple[str, Encoded], Term] = {}


def call(module: str, predicate: str, *arguments: Term) -> Term:
    """Call a predicate of a module of `prolog/` with one more argument, and return that argument.

    Prolog may throw `refused(Message)` or `limit(Message)` to raise an error for the user.
    """
    goal = encode((":", module, (predicate, *arguments)))
    with lock():
        load(module)
        reply = _prolog().query(f"bridge:answer({goal}, Reply)")["Reply"]
    match decode(reply.decode()):
        case ("true", answer):
            return answer
        case ("thrown", ("refused", message)):
            raise InduceError(str(message))
        case ("thrown", ("limit", message)):
            raise LimitError(str(message))
        case outcome:
            raise InternalError(f"{module}:{predicate}: {outcome}")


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


@cache
def load(module: str) -> None:
    """Load a module of `prolog/`, once."""
    if module != "bridge":
        load("bridge")
    path = PrologString(prolog_file(module))
    with lock():
        _prolog().query(encode(("load_files", path, [("if", "not_loaded"), ("imports", [])])))


_prolog = cache(Embedded)
