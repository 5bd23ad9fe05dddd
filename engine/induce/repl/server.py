"""Answers `prolog/induce_link.pl`: one term a line, each way.

A line starts with the number of its request. A request is `ask(Question)`, or `more(Cursor)` for
a question's later solutions. The reply is `reply(Solutions, Rest)`, where Rest is `done`,
`more(Cursor)`, `error(Status, Text)` or `interrupted`.
"""

import signal
import time
from collections.abc import Iterator
from types import FrameType
from typing import BinaryIO

from induce.errors import InduceError, LimitError
from induce.logic.terms import PrologString, Term, decode, encode
from induce.repl.session import Session

_PAGE = 500
_PAGE_SECONDS = 0.02
_CURSORS = 10_000  # Prolog does not say when it has cut a question short


class Server:
    def __init__(self, session: Session) -> None:
        self._session, self._busy = session, False
        # For each question that is half answered: the next solution, and the rest.
        self._cursors: dict[int, tuple[Term, Iterator[Term]]] = {}

    def survive_interrupts(self) -> None:
        """Let Ctrl-C end only the question that is being answered."""
        signal.signal(signal.SIGINT, self._interrupt)

    def serve(self, requests: BinaryIO, replies: BinaryIO) -> None:
        for line in requests:
            number, _, request = line.decode(errors="replace").rstrip("\r\n").partition(" ")
            replies.write(f"{number} {encode(self._reply(int(number), request))}\n".encode())
            replies.flush()

    def _interrupt(self, _: int, __: FrameType | None) -> None:
        if self._busy:
            self._busy = False
            raise KeyboardInterrupt

    def _reply(self, number: int, request: str) -> Term:
        found: list[Term] = []
        try:
            try:
                self._busy = True
                return ("reply", found, self._fill(found, number, self._solutions(request, found)))
            finally:
                self._busy = False
        except InduceError as error:
            return ("reply", found, _error(error))
        except (MemoryError, RecursionError):
            return ("reply", found, _error(LimitError("this question is too large to answer")))
        except KeyboardInterrupt:
            if signal.getsignal(signal.SIGINT) != self._interrupt:
                raise
            return ("reply", [], "interrupted")

    def _solutions(self, request: str, found: list[Term]) -> Iterator[Term]:
        try:
            kind, argument = decode(request)
        except (ValueError, IndexError):
            raise InduceError(
                "only atoms, integers, floats, lists and compounds can be used"
            ) from None
        if kind == "ask":
            return self._session.solutions(argument)
        if argument not in self._cursors:
            raise LimitError(f"more than {_CURSORS:,} questions were left half answered")
        first, rest = self._cursors.pop(argument)
        found.append(first)
        return rest

    def _fill(self, found: list[Term], number: int, solutions: Iterator[Term]) -> Term:
        """Take a page of solutions. Looking one ahead lets Prolog know the last as the last."""
        due = time.monotonic() + _PAGE_SECONDS
        for solution in solutions:
            if found and (len(found) >= _PAGE or time.monotonic() > due):
                self._cursors[number] = solution, solutions
                if len(self._cursors) > _CURSORS:
                    del self._cursors[next(iter(self._cursors))]
                return ("more", number)
            found.append(solution)
        return "done"


def _error(error: InduceError) -> Term:
    return ("error", error.exit_status, PrologString(error))
