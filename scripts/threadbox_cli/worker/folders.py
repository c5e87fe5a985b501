"""The folders that a worker serves. A thread can choose among them, and can never name another."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import anyio
import click

from threadbox.common import limits, names
from threadbox_cli.repository.git import Git
from threadbox_cli.repository.project_name import project_of


class Folder(NamedTuple):
    project_id: str
    name: str
    path: Path


def named(paths: Sequence[Path], *, worktrees: bool) -> dict[str, Path]:
    """By project. A repository is called what the hooks call it, so that its threads are listed together."""
    found: dict[str, Path] = {}
    for path in dict.fromkeys(paths):
        try:
            # macOS lets a service see that Documents is there, and not what is in it.
            os.scandir(path).close()
        except OSError as error:
            raise click.ClickException(f"Cannot read {path}: {error.strerror}.") from None
        name = project_of(path) if (path / ".git").exists() else project_of(Path("/", path.name))
        if same := next((other for other in found if names.fold(other) == names.fold(name)), None):
            raise click.UsageError(f'{found[same]} and {path} would both be the project "{name}". Serve only one.')
        if worktrees and not anyio.run(Git(path).maybe, "rev-parse", "--verify", "HEAD:./"):
            raise click.UsageError(f"Worktrees need a git repository with a commit that has {path} in it.")
        found[name] = path
    if len(found) > limits.WORKER_FOLDERS:
        raise click.UsageError(f"A worker serves at most {limits.WORKER_FOLDERS} folders.")
    return found


def folder_for(folders: Sequence[Folder], kept_path: str | None, project_id: str | None) -> Folder | None:
    """A conversation stays where it began. A thread with no project goes to the only folder there is."""
    kept = [each for each in folders if str(each.path) == kept_path]
    asked_for = [each for each in folders if each.project_id == project_id]
    only = folders if len(folders) == 1 and project_id is None and kept_path is None else []
    return next(iter([*kept, *asked_for, *only]), None)
