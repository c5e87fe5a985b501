"""A thread's worktree, and what a round changed. Nothing here removes a file or touches the person's index."""

import os
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import anyio

SECONDS = 120


class GitFailed(Exception):
    pass


async def _git(folder: Path, *arguments: str, **variables: str) -> bytes:
    command = ["git", "-c", "core.quotePath=false", "-c", "core.fsmonitor=false", *arguments]
    try:
        with anyio.fail_after(SECONDS):
            done = await anyio.run_process(command, cwd=folder, env=os.environ | variables, stdin=subprocess.DEVNULL)
    except subprocess.CalledProcessError as error:
        raise GitFailed(error.stderr.decode(errors="replace").strip()) from None
    except OSError as error:
        raise GitFailed(str(error) or f"git took more than {SECONDS} seconds.") from None
    return done.stdout


async def _line(folder: Path, *arguments: str, **variables: str) -> str:
    return os.fsdecode(await _git(folder, *arguments, **variables)).removesuffix("\n")


async def is_committed(folder: Path) -> bool:
    with suppress(GitFailed):
        return bool(await _git(folder, "rev-parse", "--verify", "HEAD:./"))
    return False


async def worktree(folder: Path, place: Path, branch: str) -> Path:
    """The same folder in the worktree at `place`, which is made if it is not there."""
    if not (place / ".git").exists():
        is_known = await _git(folder, "branch", "--list", branch)
        if not place.exists():
            # Git still lists a worktree whose folder was deleted.
            with suppress(GitFailed):
                await _git(folder, "worktree", "remove", str(place))
        # Half of a checkout would look like deleted files.
        with anyio.CancelScope(shield=True):
            await _git(folder, "worktree", "add", *([str(place), branch] if is_known else ["-b", branch, str(place)]))
    return place / await _line(folder, "rev-parse", "--show-prefix")


async def snapshot(folder: Path) -> str | None:
    """Names the repository's files as they are now, untracked ones too. None outside a repository."""
    with tempfile.TemporaryDirectory() as scratch, suppress(GitFailed):
        index = f"{scratch}/index"
        with suppress(FileNotFoundError):
            # Starting from the real index spares reading every file.
            shutil.copy2(folder / await _line(folder, "rev-parse", "--git-path", "index"), index)
        with suppress(GitFailed):
            await _git(folder, "add", "--all", "--ignore-errors", GIT_INDEX_FILE=index)
        return await _line(folder, "write-tree", GIT_INDEX_FILE=index)
    return None


async def changes_since(folder: Path, before: str) -> bytes:
    if (now := await snapshot(folder)) is None:
        raise GitFailed("git could not read the folder.")
    return await _git(
        folder, "diff-tree", "-r", "--patch", "--find-renames", "--no-ext-diff", "--no-textconv", before, now
    )
