"""Starts SWI-Prolog inside this process, so that neither changes the other.

Prolog reads no init file and no pack, runs under a locale of its own, and frees a thread's engine
when the thread ends.
"""

import atexit
import ctypes
import locale
import os
import sys
import threading
from contextlib import ExitStack
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from typing import Any
from weakref import finalize

from induce import limits
from induce.errors import InduceError

INSTALL_HELP = (
    "install SWI-Prolog 9.0.4 or newer: `sudo apt install swi-prolog-nox`, "
    "`brew install swi-prolog`, or see https://www.swi-prolog.org/download/stable"
)
ISOLATED = ("-q", "-f", "none", "--no-packs")  # options of `swipl`

_STACK = limits.PROLOG_STACK_BYTES
_FIRST_CATEGORIES = 0b111  # includes LC_CTYPE_MASK in every C library; the rest stay "C"

_lock = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=lambda: _lock.acquire(),
        after_in_parent=lambda: _lock.release(),
        after_in_child=lambda: globals().update(_lock=threading.RLock()),
    )


def lock() -> "threading.RLock":
    """Return the lock under which Prolog is used. A forked child has a new one."""
    return _lock


class Embedded:
    """The process's Prolog. Make it and use it under `lock()`."""

    def __init__(self) -> None:
        try:
            self._pyswip = _import_pyswip()
        except Exception as error:  # pyswip raises no ImportError when the library is missing
            note = str(error)
            raise InduceError("SWI-Prolog was not found", note=note, help=INSTALL_HELP) from None
        atexit.unregister(self._pyswip.core.cleanupProlog)  # it is slow, and warns after threads
        self._c = c = ctypes.CDLL(None)  # pyswip loads libswipl's symbols globally
        c.newlocale.restype = c.uselocale.restype = ctypes.c_void_p
        names = (b"C.UTF-8", b"en_US.UTF-8")
        found = (c.newlocale(_FIRST_CATEGORIES, name, None) for name in names)
        self._locale = ctypes.c_void_p(next(filter(None, found), None))
        self._thread = threading.local()
        # Prolog's collector thread would hang a forked child.
        self.query("set_prolog_gc_thread(false), set_prolog_flag(encoding, utf8)")
        self.query(f"set_prolog_flag(stack_limit, {_STACK})")  # in case the host started Prolog

    def query(self, goal: str) -> dict[str, Any]:
        """Return the first answer to a goal."""
        if self._c.PL_thread_self() < 0:  # pyswip gives this thread an engine, and never frees it
            self._thread.token = token = _Token()
            finalize(token, self._free_engine, threading.get_ident()).atexit = False
        host_locale = ctypes.c_void_p(self._c.uselocale(self._locale))
        answers = self._pyswip.Prolog.query(goal, maxresult=1)
        try:
            answer: dict[str, Any] = next(answers)
        finally:
            answers.close()
            self._c.uselocale(host_locale)
        return answer

    def _free_engine(self, owner: int) -> None:
        # After a fork, the child drops the tokens of threads that it does not have.
        if threading.get_ident() == owner and not sys.is_finalizing():
            with lock():
                self._c.PL_thread_destroy_engine()


class _Token:
    """Something that a thread holds until it ends."""


def _import_pyswip() -> Any:
    """Import pyswip, which starts Prolog with fixed options unless it has been started already."""
    spec = None if "pyswip" in sys.modules else find_spec("pyswip")
    if spec is None or spec.loader is None or not spec.submodule_search_locations:
        return import_module("pyswip")
    package = sys.modules["pyswip"] = module_from_spec(spec)
    with ExitStack() as undo:
        undo.callback(setattr, sys, "exit", sys.exit)
        undo.callback(locale.setlocale, locale.LC_ALL, locale.setlocale(locale.LC_ALL))
        try:
            core = import_module("pyswip.core")
            home = [f"--home={core.SWI_HOME_DIR}"] if core.SWI_HOME_DIR else []
            options = ["./", *ISOLATED, "--nosignals", f"--stack-limit={_STACK}", *home]
            core.PL_initialise(len(options), options)
            spec.loader.exec_module(package)
        except BaseException:
            del sys.modules["pyswip"]
            raise
    return package
