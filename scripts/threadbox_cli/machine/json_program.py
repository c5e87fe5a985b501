"""An agent client that speaks one JSON message a line, and never outlives the worker."""

import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from threadbox_cli.machine import processes

TIDYING_SECONDS = 0.7
_WATCHDOG = 'read _; kill -s TERM -- "-$0" && sleep 1 && kill -s KILL -- "-$0"'
"""Its input ends when the worker does, also by kill -9. A client left behind would work with nobody watching."""


class ClientProcess:
    def __init__(self, command: Sequence[str], folder: Path, environment: Mapping[str, str]) -> None:
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        self._process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=self._errors, cwd=folder, env=environment, start_new_session=True
        )
        watchdog = ["/bin/sh", "-c", _WATCHDOG, str(self._process.pid)]
        self._watchdog = subprocess.Popen(watchdog, stdin=pipe, stdout=nowhere, stderr=nowhere, start_new_session=True)
        self._writing, self._stopping, self._has_stopped = threading.Lock(), threading.Lock(), False
        self.interrupt: Callable[[], object] = lambda: None
        """Asks the client to end its turn, which lets it stop the commands that it started."""

    def send(self, line: str, /) -> None:
        """A client that has ended is noticed by whoever reads from it."""
        assert self._process.stdin
        with self._writing, suppress(OSError, ValueError):
            self._process.stdin.write(line.encode() + b"\n")
            self._process.stdin.flush()

    def __iter__(self) -> Iterator[bytes]:
        assert self._process.stdout
        # A wrapper script may print a greeting first.
        return (line for line in self._process.stdout if line.startswith(b"{") and line.rstrip().endswith(b"}"))

    def stop(self, *, patience: float = TIDYING_SECONDS) -> None:
        """The end of its input tells it to save and leave."""
        with self._stopping:
            if self._has_stopped:
                return
            threading.Thread(target=self._end_input, daemon=True).start()
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(patience)
            processes.stop_group(self._process, TIDYING_SECONDS)
            self._watchdog.kill()
            self._watchdog.communicate()
            self._has_stopped = True

    def _end_input(self) -> None:
        assert self._process.stdin
        with self._writing, suppress(OSError):
            self._process.stdin.close()

    def how_it_ended(self, name: str) -> str:
        return f"{processes.ending(name, self._process.returncode)}\n\n{processes.tail(self._errors)}".strip()
