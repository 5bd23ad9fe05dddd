"""Where the package's own files are, and how users' files are written."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import BinaryIO

from induce.errors import InduceError


def folder(name: str) -> Path:
    """Return the `prolog` or `grammar` folder: in the wheel, or else in the checkout."""
    package = Path(__file__).resolve().parent
    return package / name if (package / name).is_dir() else package.parents[1] / name


@cache
def prolog_file(module: str) -> Path:
    """Return the file of one of the package's Prolog modules, whichever folder holds it."""
    return next(folder("prolog").rglob(f"{module}.pl"))


@contextmanager
def replacing(path: str | Path) -> Iterator[BinaryIO]:
    """Write a file whole or not at all: a failed write leaves the old one as it was."""
    import shutil

    target = Path(path).resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe
            with open(path, "wb") as stream:
                yield stream
            return
        try:
            with draft.open("xb") as stream:
                if target.exists():
                    shutil.copymode(target, draft)
                yield stream
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InduceError(f"cannot write `{path}`: {error.strerror or error}") from None
