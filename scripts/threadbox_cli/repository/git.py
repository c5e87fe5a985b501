"""A thread's worktree, and what a round changed. Nothing here removes a file or touches the person's index."""

import os
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

SECONDS = 120


class GitFailed(Exception):
    pass


def _git(folder: Path, *arguments: str, **variables: str) -> bytes:
    command = ["git", "-c", "core.quotePath=false", "-c", "core.fsmonitor=false", *arguments]
    try:
        return subprocess.check_output(
            command, cwd=folder, env=os.environ | variables, input=b"", stderr=subprocess.PIPE, timeout=SECONDS
        )
    except subprocess.CalledProcessError as error:
        raise GitFailed(error.stderr.decode(errors="replace").strip()) from None
    except (OSError, subprocess.TimeoutExpired) as error:
        raise GitFailed(str(error)) from None


def _line(folder: Path, *arguments: str, **variables: str) -> str:
    return os.fsdecode(_git(folder, *arguments, **variables)).removesuffix("\n")


def is_committed(folder: Path) -> bool:
    with suppress(GitFailed):
        return bool(_git(folder, "rev-parse", "--verify", "HEAD:./"))
    return False


def worktree(folder: Path, place: Path, branch: str) -> Path:
    """The same folder in the worktree at `place`, which is made if it is not there."""
    if not (place / ".git").exists():
        is_known = _git(folder, "branch", "--list", branch)
        if not place.exists():
            # Git still lists a worktree whose folder was deleted.
            with suppress(GitFailed):
                _git(folder, "worktree", "remove", str(place))
        _git(folder, "worktree", "add", *([str(place), branch] if is_known else ["-b", branch, str(place)]))
    return place / _line(folder, "rev-parse", "--show-prefix")


def snapshot(folder: Path) -> str | None:
    """Names the repository's files as they are now, untracked ones too. None outside a repository."""
    with tempfile.TemporaryDirectory() as scratch, suppress(GitFailed):
        index = f"{scratch}/index"
        with suppress(FileNotFoundError):
            # Starting from the real index spares reading every file.
            shutil.copy2(folder / _line(folder, "rev-parse", "--git-path", "index"), index)
        with suppress(GitFailed):
            _git(folder, "add", "--all", "--ignore-errors", GIT_INDEX_FILE=index)
        return _line(folder, "write-tree", GIT_INDEX_FILE=index)
    return None


def changes_since(folder: Path, before: str) -> bytes:
    if (now := snapshot(folder)) is None:
        raise GitFailed("git could not read the folder.")
    return _git(folder, "diff-tree", "-r", "--patch", "--find-renames", "--no-ext-diff", "--no-textconv", before, now)
