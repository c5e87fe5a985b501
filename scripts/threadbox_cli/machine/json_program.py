"""A program that speaks one JSON message a line."""

import json
import math
import os
from collections import deque
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import ExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import IO

import anyio
from anyio.abc import Process

from threadbox_cli.machine import processes
from threadbox_cli.machine.notes import Json
from threadbox_cli.machine.printed_text import as_shown
from threadbox_cli.machine.tasks import background

SAVING_SECONDS = 5.0
TIDYING_SECONDS = 0.7
LONGEST_LINE_BYTES = 64 * 2**20
"""Room for a message with pictures in it. A longer line is passed over."""


class Exited(Exception):
    pass


@asynccontextmanager
async def started(
    command: Sequence[str], folder: Path, environment: Mapping[str, str] | None = None
) -> AsyncIterator["JsonProgram"]:
    with ExitStack() as files:

        def pipe() -> tuple[IO[bytes], IO[bytes]]:
            reading, writing = os.pipe()
            return files.enter_context(os.fdopen(reading, "rb", 0)), files.enter_context(os.fdopen(writing, "wb", 0))

        # With asyncio's own pipes, a program would not count as ended while a server that it started holds one.
        (its_input, to_it), (output, its_output), (errors, its_errors) = pipe(), pipe(), pipe()
        options = {"stdin": its_input, "stdout": its_output, "stderr": its_errors, "cwd": folder, "env": environment}
        async with processes.watched(command, TIDYING_SECONDS, **options) as process, background() as tasks:
            for each in (its_input, its_output, its_errors):
                each.close()
            for each in (to_it, output, errors):
                os.set_blocking(each.fileno(), False)
            program = JsonProgram(process, output)
            tasks.start_soon(program._write, to_it)
            tasks.start_soon(program._keep_errors, errors)
            try:
                yield program
            finally:
                await program.close()


class JsonProgram:
    def __init__(self, process: Process, output: IO[bytes]) -> None:
        self._process, self._output = process, output
        self._outgoing, self._unwritten = anyio.create_memory_object_stream[bytes](math.inf)
        self._lines, self._partial_line, self._errors = deque[bytes](), bytearray(), bytearray()
        self._errors_ended, self._has_stopped = anyio.Event(), False
        self.patience = SAVING_SECONDS
        """How long it may take to leave by itself."""

    @property
    def is_running(self) -> bool:
        return self._process.returncode is None

    async def send(self, message: Json) -> None:
        """A program that has ended is noticed by whoever receives from it."""
        with suppress(anyio.ClosedResourceError, anyio.BrokenResourceError):
            self._outgoing.send_nowait(json.dumps(message).encode() + b"\n")

    async def receive(self) -> Json | None:
        """None once it has ended."""
        while True:
            while self._lines:
                if (message := _message_in(self._lines.popleft())) is not None:
                    return message
            if not (chunk := await self._read(self._output)) and not self._partial_line:
                return None
            *whole, rest = (chunk or b"\n").split(b"\n")
            if whole:
                self._lines.extend([bytes(self._partial_line + whole[0]), *whole[1:]])
                self._partial_line.clear()
            self._partial_line += rest[: LONGEST_LINE_BYTES - len(self._partial_line)]

    async def close(self) -> None:
        """The end of its input tells it to save and leave."""
        self._outgoing.close()
        if not self._has_stopped:
            with anyio.move_on_after(self.patience, shield=True):
                await self._process.wait()
            await processes.stop_group(self._process, TIDYING_SECONDS)
            self._has_stopped = True

    async def how_it_ended(self, name: str) -> str:
        await self.close()
        with anyio.move_on_after(TIDYING_SECONDS):
            await self._errors_ended.wait()
        return processes.ending(name, await self._process.wait(), self._errors)

    async def _read(self, pipe: IO[bytes]) -> bytes:
        await anyio.sleep(0)
        while True:
            had_ended = not self.is_running
            with suppress(BlockingIOError):
                return os.read(pipe.fileno(), 2**16)
            if had_ended:
                return b""
            with anyio.move_on_after(1):
                await anyio.wait_readable(pipe.fileno())

    async def _keep_errors(self, pipe: IO[bytes]) -> None:
        while chunk := await self._read(pipe):
            self._errors += chunk
            del self._errors[: -processes.MOST_ERROR_BYTES]
        self._errors_ended.set()

    async def _write(self, pipe: IO[bytes]) -> None:
        with pipe, self._unwritten, suppress(BrokenPipeError):
            async for line in self._unwritten:
                rest = memoryview(line)
                while rest:
                    await anyio.wait_writable(pipe.fileno())
                    rest = rest[pipe.write(rest) or 0 :]


def _message_in(line: bytes) -> Json | None:
    """Programs and their wrappers also print greetings, logs and terminal codes."""
    if b"{" not in line:
        return None
    words = line.decode("utf-8-sig", errors="replace")
    try:
        message = json.loads(as_shown(words) if "\x1b" in words else words)
    except (ValueError, RecursionError):
        return None
    return message if isinstance(message, dict) else None
