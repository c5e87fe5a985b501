"""Ports that no other test has had.

The system soon gives a freed port out again. A server that still calls an ended test's fake would then reach another
test's, and a server that restarts could find its own port taken.
"""

import fcntl
import os
import socket
import tempfile
from contextlib import suppress
from pathlib import Path

PORTS = range(10_000, 32_000)
"""Below those that the system gives out."""
_TALLY = Path(tempfile.gettempdir(), f"threadbox-test-ports-{os.getuid()}")
"""It grows by a byte for each port, and all runs on this machine share it."""


def unused_port():
    with _TALLY.open("ab", buffering=0) as tally:
        fcntl.flock(tally, fcntl.LOCK_EX)
        while True:
            tally.write(b".")
            with suppress(OSError), socket.create_server(("127.0.0.1", port := PORTS[tally.tell() % len(PORTS)])):
                return port
