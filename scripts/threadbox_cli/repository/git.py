"""Running git."""

import os
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

import anyio

from threadbox_cli.machine import processes

SECONDS, SLOW_MINUTES = 120, 20
OLDEST = (2, 38)
"""It is the first that can merge without a checkout."""
_GIT = ["git", "-c", "core.quotePath=false", "-c", "core.fsmonitor=false", "-c", "core.splitIndex=false"]


class GitFailed(Exception):
    pass


@dataclass(frozen=True)
class Git:
    folder: Path
    variables: Mapping[str, str] = field(default_factory=dict)

    def using(self, **variables: str) -> "Git":
        return Git(self.folder, {**self.variables, **variables})

    @property
    def environment(self) -> dict[str, str]:
        """Without the person's token, since a hook may run code that an agent wrote."""
        own = {name: value for name, value in os.environ.items() if name != "THREADBOX_TOKEN"}
        return {**own, "GIT_TERMINAL_PROMPT": "0", **self.variables}

    @contextmanager
    def scratch_index(self) -> Iterator["Git"]:
        with tempfile.TemporaryDirectory() as scratch:
            yield self.using(GIT_INDEX_FILE=f"{scratch}/index")

    async def run(
        self, *arguments: str, given: bytes | IO[bytes] = b"", into: IO[bytes] | None = None, or_code: int = 0
    ) -> bytes:
        """`or_code` is an exit code that is an answer and no failure."""
        is_piped = isinstance(given, bytes)
        try:
            with anyio.fail_after(SECONDS):
                done = await anyio.run_process(
                    [*_GIT, *arguments],
                    cwd=self.folder,
                    env=self.environment,
                    check=False,
                    input=given if isinstance(given, bytes) and given else None,
                    stdin=(None if given else subprocess.DEVNULL) if is_piped else given,  # type: ignore[arg-type]
                    stdout=into or subprocess.PIPE,
                )
        except anyio.BrokenResourceError:
            raise GitFailed(f"git {arguments[0]} ended early.") from None
        except OSError as error:
            raise GitFailed(str(error) or f"git took more than {SECONDS} seconds.") from None
        if done.returncode not in (0, or_code):
            raise GitFailed(done.stderr.decode(errors="replace").strip())
        return done.stdout or b""

    async def line(self, *arguments: str, given: bytes = b"") -> str:
        return os.fsdecode(await self.run(*arguments, given=given)).removesuffix("\n")

    async def maybe(self, *arguments: str) -> str:
        """Empty if it fails."""
        with suppress(GitFailed):
            return await self.line(*arguments)
        return ""

    async def fields(self, *arguments: str, given: bytes = b"", or_code: int = 0) -> list[str]:
        """Of a command that was given -z."""
        return os.fsdecode(await self.run(*arguments, given=given, or_code=or_code)).split("\0")[:-1]

    async def slowly(self, *arguments: str) -> None:
        """For what runs hooks or uses the network. It ends with this process."""
        ran = await processes.run_to_its_end([*_GIT, *arguments], self.folder, self.environment, SLOW_MINUTES)
        if ran.code:
            raise GitFailed(ran.output[-processes.ERROR_TAIL_LENGTH :] or f"It ended with exit code {ran.code}.")

    async def commit_of(self, name: str) -> str:
        """Empty if there is none."""
        return await self.maybe("rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}")

    async def tip_of(self, branch: str) -> str:
        return await self.maybe("show-ref", "--verify", "--hash", f"refs/heads/{branch}")

    async def branch(self) -> str:
        """The one that is checked out, if any."""
        return await self.maybe("branch", "--show-current")

    async def contains(self, commit: str, ancestor: str) -> bool:
        return bool(ancestor) and await self.maybe("merge-base", commit, ancestor) == ancestor

    async def path_of(self, name: str) -> Path:
        return Path(await self.line("rev-parse", "--path-format=absolute", "--git-path", name))

    async def require_recent(self) -> None:
        version = (await self.line("version")).split()[2]
        if tuple(map(int, version.split(".")[:2])) < OLDEST:
            raise GitFailed(f"This needs git {OLDEST[0]}.{OLDEST[1]} or newer, and the worker has {version}.")


def joined(paths: Iterable[str]) -> bytes:
    """As git reads them with -z."""
    return os.fsencode("".join(f"{each}\0" for each in paths))
