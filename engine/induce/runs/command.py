"""The user's shell command, run once for each configuration, as with `git bisect run`."""

import os
import re
import signal
import subprocess
import time
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from induce.errors import InduceError, one_of
from induce.files import writing

Outcome = bool | str | None  # a failure, a pass, a failure of some kind, or a skip

_SKIP, _CANNOT_RUN = 125, (126, 127)
_GRACE_SECONDS = 1.0  # between asking a run to end, and killing it
_NOTED_BYTES = 300  # of the output of a command that could not be run


def variables(names: Sequence[str]) -> dict[str, str]:
    """Return each setting's environment variable. Shells drop those that are not ASCII."""
    found = {}
    for name in names:
        letters = unicodedata.normalize("NFKD", name.upper())
        plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
        found[name] = "INDUCE_" + re.sub(r"[^A-Z0-9]", "_", plain.upper())
    for variable in found.values():
        if len(twins := [name for name in names if found[name] == variable]) > 1:
            raise InduceError(f"`{variable}` could mean {one_of(twins)}", help="rename one of them")
    return found


class Process:
    """One run in a process group of its own. Its output goes to a new file in `folder`.

    Values reach it in the `environment`, so none is ever read as shell syntax.
    """

    def __init__(
        self, command: str, environment: Mapping[str, str], folder: Path, timeout: float | None
    ) -> None:
        self.timed_out = False
        self._deadline = time.monotonic() + (timeout or float("inf"))
        with writing(folder):
            folder.mkdir(exist_ok=True)
            self.log = _new_log(folder)
        with self.log.open("ab") as output:
            lines = (f"# {name}={value}\n" for name, value in environment.items())
            output.write("".join(lines).encode(errors="replace"))
            output.flush()
            self._header = output.tell()
            try:
                self._process = subprocess.Popen(
                    command,
                    shell=True,
                    env={**os.environ, **environment},
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    start_new_session=True,
                )
            except ValueError as error:
                raise InduceError(f"a value cannot go in the environment: {error}") from None

    @property
    def status(self) -> int | None:
        """The exit status as a shell gives it, or None while the run goes on."""
        status = self._process.poll()
        return status if status is None or status >= 0 else 128 - status

    def has_ended(self) -> bool:
        """Say whether the run is over, after ending it if its time is up."""
        if self.status is None and time.monotonic() > self._deadline:
            self.timed_out = True
            end([self])
        return self.status is not None

    @property
    def killed(self) -> bool:
        """Whether something other than the time limit ended the run from outside."""
        signals = (signal.SIGHUP, signal.SIGKILL, signal.SIGTERM)
        return not self.timed_out and self.status in [128 + number for number in signals]

    @property
    def has_result(self) -> bool:
        """Whether the run has ended in a way that says something of its configuration."""
        stopped = self.status in (None, 128 + signal.SIGINT, *_CANNOT_RUN)
        return self.timed_out or not (stopped or self.killed)

    def outcome(self) -> Outcome:
        """Return the result of a run that has ended."""
        if self.timed_out:
            return "timeout"
        if self.status == 128 + signal.SIGINT:
            raise KeyboardInterrupt
        if self.status in _CANNOT_RUN:
            with self.log.open("rb") as output:
                output.seek(max(self._header, self.log.stat().st_size - _NOTED_BYTES))
                said = output.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise InduceError(
                f"the command could not be run (status {self.status}); this run is not saved",
                note=said,
            )
        return None if self.status == _SKIP else bool(self.status)

    def send(self, number: int) -> bool:
        """Signal every process of the run, and say whether there is any."""
        self._process.poll()
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, number)
            return True
        return False


def end(processes: Sequence[Process]) -> None:
    """End runs with all that they started: first politely, then by force."""
    deadline = time.monotonic() + _GRACE_SECONDS
    try:
        for process in processes:
            process.send(signal.SIGTERM)
        while time.monotonic() < deadline and any(process.send(0) for process in processes):
            time.sleep(0.01)
    finally:
        for process in processes:
            process.send(signal.SIGKILL)


def _new_log(folder: Path) -> Path:
    """Create the next numbered log, even if another induce does so too."""
    stems = (path.stem for path in folder.glob("*.log"))
    number = count(1 + max((int(stem) for stem in stems if stem.isdecimal()), default=0))
    while True:
        with suppress(FileExistsError):
            (path := folder / f"{next(number)}.log").touch(exist_ok=False)
            return path
