"""Where the package's own files are, and how users' files are written."""

import codecs
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import BinaryIO, Literal

from induce.errors import InduceError


def folder(name: str) -> Path:
    """Return the `prolog` or `grammar` folder: in the wheel, or else in the checkout."""
    package = Path(__file__).resolve().parent
    return package / name if (package / name).is_dir() else package.parents[1] / name


@cache
def prolog_file(module: str) -> Path:
    """Return the file of one of the package's Prolog modules, whichever folder holds it."""
    return next(folder("prolog").rglob(f"{module}.pl"))


def runs_folder(path: str) -> Path:
    """Return the folder, beside a user's file, that keeps what its runs leave behind."""
    return Path(f"{path}.induce")


def check_not_linked(path: str) -> None:
    """Refuse a file in a `runs_folder` that leads elsewhere, as a stranger's might."""
    for link in filter(os.path.islink, (path, os.path.dirname(path))):
        raise InduceError(f"`{link}` is a link", help="put a copy in its place")


def check_output(path: str | os.PathLike[str], inputs: Iterable[str]) -> None:
    """Refuse to write over one of the `inputs`, under whatever name, or over a read-only file."""
    if not os.path.isfile(path):
        return
    if any(os.path.isfile(source) and os.path.samefile(path, source) for source in inputs):
        raise InduceError(
            f"the output would replace `{path}`, which is an input", help="name another file"
        )
    # The superuser has access to everything, but a file that nobody may write is meant to stay.
    if not (os.access(path, os.W_OK) and os.stat(path).st_mode & 0o222):
        raise InduceError(f"cannot write `{path}`: it is read-only")


@contextmanager
def replacing(path: str | os.PathLike[str], inputs: Iterable[str]) -> Iterator[BinaryIO]:
    """Write a file that is none of the `inputs`. The old one stays until the new one is whole.

    Its permissions, owner and links are kept.
    """
    import shutil

    check_output(path, inputs)
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    with writing(path):
        if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe
            with open(path, "wb") as stream:
                yield stream
            return
        try:
            with draft.open("xb") as stream:
                if target.exists():
                    shutil.copystat(target, draft)
                    os.utime(draft)
                yield stream
            if target.exists() and _ownership(target) != _ownership(draft):
                shutil.copyfile(draft, target)
            else:
                draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def locked(path: str, mode: Literal["a+b", "r+b"]) -> Iterator[BinaryIO]:
    """Open a file, unbuffered, to add to it while no other induce does."""
    import fcntl

    check_output(path, ())
    with writing(path), open(path, mode, buffering=0) as stream:
        fcntl.flock(stream, fcntl.LOCK_EX)
        stream.seek(0)
        yield stream


def insert(stream: BinaryIO, offset: int, content: bytes) -> None:
    """Put bytes into a `locked` file, all or none. In mode `a+b` they go to the end."""
    stream.seek(offset)
    tail = b"" if "a" in stream.mode else stream.read()
    stream.seek(offset)
    written = stream.write(content + tail)
    if written < len(content + tail):
        stream.seek(-written, os.SEEK_CUR)
        stream.write(tail)
        stream.truncate()
        raise OSError("there is no room for it")


def exact_codec(content: bytes, encoding: str | None) -> str:
    """Return the codec that keeps a file's byte order, and adds or drops no mark for it."""
    name = codecs.lookup(encoding or "utf-8").name.removesuffix("-sig")
    if name in ("utf-16", "utf-32"):
        return name + ("-be" if content.startswith("\ufeff".encode(f"{name}-be")) else "-le")
    return name


@contextmanager
def writing(path: str | os.PathLike[str]) -> Iterator[None]:
    """Turn a failure to write into an error that names the file."""
    try:
        yield
    except OSError as error:
        raise InduceError(f"cannot write `{path}`: {error.strerror or error}") from None


def _ownership(path: Path) -> tuple[int, int, int]:
    """Return what renaming another file over this one would lose."""
    status = path.stat()
    return status.st_uid, status.st_gid, status.st_nlink
