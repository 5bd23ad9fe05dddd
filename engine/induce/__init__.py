"""induce: every explanation that fits some labelled cases, and what follows from them."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from induce.stored.released import Finder

if TYPE_CHECKING:
    from induce.api import from_data, load, parse
    from induce.comparison.confusion import score
    from induce.comparison.running import compare
    from induce.diagnosis.api import diagnose
    from induce.errors import InduceError, LimitError
    from induce.export.formats import export_text
    from induce.learning_theory.summary import theory
    from induce.logic.abduction import abduce
    from induce.model.problem import Problem
    from induce.registry import learn

__all__ = [
    "InduceError",
    "LimitError",
    "Problem",
    "abduce",
    "compare",
    "diagnose",
    "export_text",
    "from_data",
    "learn",
    "load",
    "parse",
    "score",
    "theory",
]

# Imported on first use, so that the command line starts quickly.
_HOMES = {
    "InduceError": "errors",
    "LimitError": "errors",
    "Problem": "model.problem",
    "export_text": "export.formats",
    "compare": "comparison.running",
    "diagnose": "diagnosis.api",
    "abduce": "logic.abduction",
    "from_data": "api",
    "learn": "registry",
    "load": "api",
    "parse": "api",
    "score": "comparison.confusion",
    "theory": "learning_theory.summary",
}

Finder.install()

if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    from induce.notebook.display import show_results

    show_results(_shell)


def load_ipython_extension(shell: Any) -> None:
    """Run by `%load_ext induce`."""
    from induce.notebook import display, magic

    display.show_results(shell)
    magic.register(shell)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'induce' has no attribute {name!r}")
    return getattr(import_module(f"induce.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
