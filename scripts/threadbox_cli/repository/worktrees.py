"""Making a thread's worktree whole, and removing it only when nothing would be lost."""

import filecmp
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from anyio import to_thread

from threadbox_cli.repository import checkpoints
from threadbox_cli.repository.git import Git, GitFailed, joined

INCLUDE = ".worktreeinclude"
MOST_NAMED = 5
_CACHES = {"node_modules", "__pycache__", ".venv", ".next", ".turbo", ".gradle", ".DS_Store"}
"""Tools make these again. So they do any folder that has a CACHEDIR.TAG."""


async def free_branch(repository: Git, name: str) -> str:
    """Git cannot have threadbox/NAME beside a branch that is called threadbox."""
    return f"threadbox-{name}" if await repository.tip_of("threadbox") else f"threadbox/{name}"


async def check_out(repository: Git, place: Path, branch: str, start: str) -> list[str]:
    """Returns notes for the person. Whatever is at `place` is taken for half of a checkout."""
    await remove(repository, place)
    which = [str(place), branch] if await repository.tip_of(branch) else ["--no-track", "-b", branch, str(place), start]
    await repository.slowly("-c", f"core.hooksPath={os.devnull}", "worktree", "add", "--quiet", *which)
    git, notes, hooks = Git(place, repository.variables), [], await repository.path_of("hooks")
    try:
        if (place / ".gitmodules").exists():
            await git.slowly("submodule", "update", "--init", "--recursive")
    except GitFailed as error:
        notes.append(f"Its submodules could not be fetched: {str(error).splitlines()[-1]}")
    try:
        if os.access(hooks / "post-checkout", os.X_OK):
            head = await git.commit_of("HEAD")
            await git.slowly(
                "-c", f"core.hooksPath={hooks}", "hook", "run", "post-checkout", "--", "0" * len(head), head, "1"
            )
    except GitFailed as error:
        notes.append(f"Your post-checkout hook failed, and the work went ahead: {str(error).splitlines()[-1]}")
    return notes


async def copy_included(repository: Git, folder: Path, place: Path) -> list[str]:
    """The ignored files that the project's folder names. Returns their paths."""
    if not (folder / INCLUDE).is_file():
        return []
    listing = ["ls-files", "-z", "--others", "--ignored", "--full-name", f"--exclude-per-directory={INCLUDE}"]
    named = await Git(folder).fields(*listing)
    paths = await repository.fields("check-ignore", "-z", "--stdin", given=joined(named), or_code=1) if named else []
    for path in (each for each in paths if not each.endswith("/") and not os.path.lexists(place / each)):
        (place / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(repository.folder / path, place / path, follow_symlinks=False)
    return paths


async def remove(repository: Git, place: Path) -> None:
    if place.exists():
        await to_thread.run_sync(shutil.rmtree, place)
    # Git goes on listing a worktree whose folder has gone. Pruning would also drop the person's own.
    with suppress(GitFailed):
        await repository.run("worktree", "remove", "--force", "--force", str(place))


async def ignored_files(place: Path) -> dict[str, str]:
    """Each one's size and time, by its path. Caches are left out."""
    ignored = (await checkpoints.status(Git(place))).ignored

    def walk() -> dict[str, str]:
        files = ((each, each.lstat()) for path in ignored for each in _files_in(place / path))
        return {str(each): f"{facts.st_size} {facts.st_mtime_ns}" for each, facts in files}

    return await to_thread.run_sync(walk)


async def only_there(place: Path, original: Path, disposable: Mapping[str, str]) -> list[str]:
    """Some of what would be lost with a worktree. `original` is the checkout that it was made from."""
    git = Git(place)
    listed, ignored = await checkpoints.status(git), await ignored_files(place)
    own = (str(Path(path).relative_to(place)) for path, facts in ignored.items() if disposable.get(path) != facts)
    unlike = (each for each in chain(listed.changed, own) if not _is_same(place / each, original / each))
    found = [*listed.repositories, *islice(unlike, MOST_NAMED)]
    for path in (await git.maybe("submodule", "--quiet", "foreach", 'echo "$sm_path"')).splitlines():
        unpushed = await Git(place / path).maybe("rev-list", "-1", "--all", "--not", "--remotes", "--tags")
        inside = await only_there(place / path, original / path, disposable)
        found += [path] if unpushed else [f"{path}/{each}" for each in inside]
    return list(dict.fromkeys(found))[:MOST_NAMED]


def _files_in(path: Path) -> Iterator[Path]:
    if path.name in _CACHES or (path / "CACHEDIR.TAG").exists():
        return
    if path.is_symlink() or not path.is_dir():
        yield path
    else:
        yield from (each for child in path.iterdir() for each in _files_in(child))


def _is_same(one: Path, other: Path) -> bool:
    with suppress(OSError):
        return one.readlink() == other.readlink() if one.is_symlink() else filecmp.cmp(one, other, shallow=False)
    return False


def size_of(place: Path) -> int:
    total = 0
    for parent, _, names in os.walk(place):
        for name in names:
            with suppress(OSError):
                total += os.lstat(f"{parent}/{name}").st_size
    return total


async def recent_branches(folder: Path, most: int) -> list[str]:
    """The one that is checked out comes first."""
    git = Git(folder)
    listed = await git.maybe("for-each-ref", "--sort=-committerdate", "--format=%(refname:strip=2)", "refs/heads")
    others = (each for each in listed.splitlines() if not each.startswith(("threadbox/", "threadbox-")))
    return [*filter(None, dict.fromkeys([await git.branch(), *others]))][:most]
