"""Recording a folder's files as they are. What git does not have already goes to a store apart from the repository."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from threadbox_cli.machine.notes import digest
from threadbox_cli.repository.git import Git, GitFailed, joined
from threadbox_host.whole_files import replacing

LARGEST_FILE = 10_000_000
MOST_BYTES, MOST_FILES = 100_000_000, 20_000
MOST_REFUSED = 50
KEPT_DAYS = 30
Why = Literal["large", "repository", "refused"]
_FIELDS_BEFORE_THE_PATH = {"1": 8, "u": 10, "?": 1, "!": 1}


class Skipped(NamedTuple):
    why: Why
    signature: str
    """It differs once the file has changed."""


class Checkpoint(NamedTuple):
    tree: str
    heads: list[str]
    """The commit that is checked out, and the other one while a merge is under way."""
    ignored: list[str]
    skipped: dict[str, Skipped]
    """For these the tree has what git's index has, if anything."""


async def with_store(folder: Path, store: Path) -> Git:
    """Git at the root of the folder's repository, reading its objects and writing new ones to `store`."""
    root = Git(Path(await Git(folder).line("rev-parse", "--show-toplevel")))
    borrowed, listed = os.fsencode(await root.path_of("objects")) + b"\n", store / "info/alternates"
    if not listed.exists() or listed.read_bytes() != borrowed:
        listed.parent.mkdir(parents=True, exist_ok=True)
        with replacing(listed) as file:
            file.write(borrowed)
    return root.using(GIT_OBJECT_DIRECTORY=str(store))


def forget_old(stores: Path) -> None:
    """Git touches an object whenever a checkpoint has it again, so this takes only what none has had lately."""
    for each in stores.glob("*/??/*"):
        if time.time() - each.stat().st_mtime > KEPT_DAYS * 24 * 60 * 60:
            each.unlink()


async def take(git: Git) -> Checkpoint:
    own_folder = Path(await git.line("rev-parse", "--absolute-git-dir"))
    with git.scratch_index() as scratch:
        with suppress(FileNotFoundError):
            # Starting from the real index spares reading every file.
            shutil.copy2(own_folder / "index", scratch.variables["GIT_INDEX_FILE"])
        listed = await status(scratch)
        skipped = {path: Skipped("repository", _signature_of_folder(git.folder / path)) for path in listed.repositories}
        to_add, room = list[str](), MOST_BYTES
        for size, modified, path in sorted(_sizes(git.folder, listed.changed)):
            if size > min(LARGEST_FILE, room) or len(to_add) == MOST_FILES:
                skipped[path] = Skipped("large", f"{size} {modified}")
            else:
                to_add.append(path)
                room -= size
        if listed.deleted:
            await scratch.run("update-index", "--force-remove", "-z", "--stdin", given=joined(listed.deleted))
        await _add(scratch, to_add, refused := list[str]())
        skipped |= {path: Skipped("refused", f"{size} {at}") for size, at, path in _sizes(git.folder, refused)}
        tree = await scratch.line("write-tree")
    merging = own_folder / "MERGE_HEAD"
    heads = [*listed.head, *(merging.read_text(encoding="ascii").split() if merging.exists() else [])]
    return Checkpoint(tree, heads, listed.ignored, skipped)


class Status(NamedTuple):
    """How the files differ from the index."""

    head: list[str]
    changed: list[str]
    deleted: list[str]
    repositories: list[str]
    ignored: list[str]


async def status(git: Git) -> Status:
    found = Status([], [], [], [], [])
    listing = ["--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "--ignore-submodules=none"]
    for line in await git.fields(
        "--no-optional-locks", "status", *listing, "--untracked-files=all", "--ignored=matching"
    ):
        if line.startswith("#"):
            found.head.extend(line.split()[2:] * (line.startswith("# branch.oid") and "(" not in line))
            continue
        kind, *facts, path = line.split(" ", _FIELDS_BEFORE_THE_PATH[line[0]])
        if kind == "!":
            found.ignored.append(path.rstrip("/"))
        elif kind == "1" and facts[0][1] == ".":
            continue
        elif (kind == "1" and facts[0][1] == "D") or not os.path.lexists(git.folder / path):
            found.deleted.append(path)
        else:
            is_a_repository = path.endswith("/") or (bool(facts) and facts[1].startswith("S"))
            (found.repositories if is_a_repository else found.changed).append(path.rstrip("/"))
    return found


async def _add(git: Git, paths: list[str], refused: list[str]) -> None:
    """Git stops at the first file that it will not take, as with core.safecrlf. Halving finds those."""
    try:
        if paths:
            await git.run("update-index", "--add", "--remove", "--replace", "-z", "--stdin", given=joined(paths))
    except GitFailed:
        if len(paths) == 1 or len(refused) >= MOST_REFUSED:
            refused += paths
        else:
            await _add(git, paths[: len(paths) // 2], refused)
            await _add(git, paths[len(paths) // 2 :], refused)


def _sizes(root: Path, paths: list[str]) -> Iterator[tuple[int, int, str]]:
    for path in paths:
        with suppress(OSError):
            yield (facts := (root / path).lstat()).st_size, facts.st_mtime_ns, path


def _signature_of_folder(folder: Path) -> str:
    """Without git, which would run whatever the settings of a repository that an agent made tell it to."""

    def paths() -> Iterator[str]:
        for parent, folders, names in os.walk(folder):
            folders[:] = sorted(each for each in folders if each != ".git")
            yield from (f"{parent}/{name}" for name in sorted(names))

    return digest(list(_sizes(folder, list(islice(paths(), MOST_FILES)))))
