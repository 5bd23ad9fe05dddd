"""Finds the subcommand, runs it, and turns what happens into an exit status."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from induce.errors import InduceError, InternalError, LimitError

# Each is a module of this package with `arguments(parser)` and `run(options)`, which may
# return an exit status.
COMMANDS = {
    "learn": "show what explains the examples: the concepts that fit, or short rules",
    "classify": "write a table as CSV with a verdict for every row",
    "explain": "say why an instance gets its verdict",
    "diagnose": "name every cause of failure in some runs, and make more if asked",
    "next": "propose the most informative instances to label",
    "ask": "ask you, or a command, until one concept remains",
    "repl": "open the SWI-Prolog top level with the problem loaded",
    "abduce": "find the minimal sets of assumptions that prove a goal",
    "export": "write a standalone classifier, or the problem as a .concept file",
    "theory": "give the sizes of the spaces, their capacity and the examples needed",
    "compare": "compare learners by cross-validation and learning curves",
    "report": "write one self-contained page with the pictures",
}


def main(arguments: Sequence[str]) -> int:
    """Run a command line and return its exit status."""
    parser = argparse.ArgumentParser(
        prog="induce",
        description="From labelled cases: every explanation that fits, and what is certain.",
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    try:
        for name, purpose in COMMANDS.items():
            command = commands.add_parser(name, help=purpose, description=purpose)
            if name in arguments[:1]:
                module = import_module(f"induce.cli.{name}")
                module.arguments(command)
                command.set_defaults(subcommand=module.run)
        options, status = parser.parse_args(arguments), 0
        if options.version:
            print("induce", import_module("importlib.metadata").version("induce"))
        elif "subcommand" in options:
            status = options.subcommand(options) or 0
        else:
            parser.print_help(sys.stderr)
            return 2
        sys.stdout.flush()
    except InduceError as error:
        print(error, file=sys.stderr)
        return error.exit_status
    except InternalError as error:
        print(
            InduceError(f"internal error: {error}", note="this is a fault in induce"),
            file=sys.stderr,
        )
        return error.exit_status
    except MemoryError:
        print(LimitError("there is not enough memory for this input"), file=sys.stderr)
        return LimitError.exit_status
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 0
    except OSError as error:  # such as a full disk behind standard output
        print(InduceError(str(error)), file=sys.stderr)
        return InduceError.exit_status
    return status


def run() -> NoReturn:
    """The entry point of the `induce` command."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads only slow the start
    gc.set_threshold(100_000)  # imports make many objects, and no garbage
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    status = main(sys.argv[1:])
    try:
        sys.stdout.flush()
    except OSError:  # keep the interpreter from trying again
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    gc.freeze()  # or the interpreter would search them all for cycles as it ends
    sys.exit(status)
