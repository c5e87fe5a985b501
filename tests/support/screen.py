"""A program on a terminal of its own: type at it, and read what it shows."""

import fcntl
import os
import pty
import re
import struct
import subprocess
import termios
import threading
import time
from contextlib import suppress

import pyte

COLUMNS, LINES = 140, 50
ENTER, ESCAPE, UP, DOWN, CLEAR_LINE = "\r", "\x1b", "\x1b[A", "\x1b[B", "\x15"
# Requests for newer keyboard modes, which pyte would print as text.
_UNKNOWN_TO_PYTE = re.compile(rb"\x1b\[[<>=][0-9;]*[a-z]|\x1b\[\?[0-9;]*(?:u|n|\$p)")


class Screen:
    def __init__(self, command, *, cwd, env):
        self._keyboard, terminal = pty.openpty()
        fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("HHHH", LINES, COLUMNS, 0, 0))
        self.process = subprocess.Popen(command, cwd=cwd, env=env, preexec_fn=lambda: os.login_tty(terminal))
        os.close(terminal)
        self._screen, self._lock = pyte.Screen(COLUMNS, LINES), threading.Lock()
        self._screen.write_process_input = self.press
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        stream = pyte.ByteStream(self._screen)
        with suppress(OSError):
            while printed := os.read(self._keyboard, 65536):
                with self._lock:
                    stream.feed(_UNKNOWN_TO_PYTE.sub(b"", printed))

    @property
    def text(self):
        with self._lock:
            return "\n".join(line.rstrip() for line in self._screen.display).strip()

    def shows(self, words, seconds=60):
        deadline = time.monotonic() + seconds
        while words not in self.text:
            assert time.monotonic() < deadline, f"{words!r} never showed on:\n{self.text}"
            time.sleep(0.1)

    def press(self, keys):
        os.write(self._keyboard, keys.encode())

    def say(self, words):
        # A client drops the keys of its first moments. A slow one only shows them late, so a repeat clears the line.
        for attempt in range(5):
            self.press(CLEAR_LINE * bool(attempt) + words)
            with suppress(AssertionError):
                self.shows(words, seconds=8)
                break
        self.shows(words, seconds=8)
        # Both clients take an Enter that follows fast typing for part of a paste.
        time.sleep(0.5)
        self.press(ENTER)

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self._keyboard)
