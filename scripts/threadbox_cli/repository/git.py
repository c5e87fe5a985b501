"""Running git, and a thread's worktree. Nothing here removes a file or touches the person's index."""

import os
import subprocess
from contextlib import suppress
from pathlib import Path

import anyio

SECONDS = 120


class GitFailed(Exception):
    pass


async def run(folder: Path, *arguments: str, given: bytes = b"", **variables: str) -> bytes:
    command = ["git", "-c", "core.quotePath=false", "-c", "core.fsmonitor=false", *arguments]
    try:
        with anyio.fail_after(SECONDS):
            done = await anyio.run_process(
                command,
                cwd=folder,
                env=os.environ | variables,
                input=given or None,
                stdin=None if given else subprocess.DEVNULL,
            )
    except subprocess.CalledProcessError as error:
        raise GitFailed(error.stderr.decode(errors="replace").strip()) from None
    except OSError as error:
        raise GitFailed(str(error) or f"git took more than {SECONDS} seconds.") from None
    return done.stdout


async def line(folder: Path, *arguments: str, **variables: str) -> str:
    return os.fsdecode(await run(folder, *arguments, given=b"", **variables)).removesuffix("\n")


async def is_committed(folder: Path) -> bool:
    with suppress(GitFailed):
        return bool(await run(folder, "rev-parse", "--verify", "HEAD:./"))
    return False


async def worktree(folder: Path, place: Path, branch: str, earlier: Path) -> Path:
    """The same folder in the worktree at `place`, which is made if need be. It may once have been at `earlier`."""
    if not (place / ".git").exists():
        is_known = await run(folder, "branch", "--list", branch)
        for gone in [each for each in {place, earlier} if not each.exists()]:
            # Git still lists a worktree whose folder was deleted.
            with suppress(GitFailed):
                await run(folder, "worktree", "remove", str(gone))
        # Half of a checkout would look like deleted files.
        with anyio.CancelScope(shield=True):
            await run(folder, "worktree", "add", *([str(place), branch] if is_known else ["-b", branch, str(place)]))
    return place / await line(folder, "rev-parse", "--show-prefix")
