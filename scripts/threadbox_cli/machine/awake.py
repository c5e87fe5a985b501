"""Keeping the machine from going to sleep for being idle. Closing its lid still does."""

import subprocess
import sys
from contextlib import suppress

# Each holds until its `cat` reads the end of its input, and so never outlives this process.
_MACOS = ["caffeinate", "-i", "cat"]
_LINUX = ["systemd-inhibit", "--what=idle", "--who=Threadbox", "--why=An agent is working", "cat"]


class Awake:
    def __init__(self) -> None:
        self._holder: subprocess.Popen[bytes] | None = None

    def set(self, wanted: bool) -> None:
        if wanted and self._holder is None:
            command, nowhere = _MACOS if sys.platform == "darwin" else _LINUX, subprocess.DEVNULL
            # A system that lacks the program has no such sleep either.
            with suppress(OSError):
                self._holder = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere)
        elif not wanted and self._holder:
            self._holder.terminate()
            self._holder.communicate()
            self._holder = None
