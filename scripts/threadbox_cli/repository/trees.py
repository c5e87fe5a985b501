"""Comparing, merging and writing out git's trees. Only `write_out` changes a file, and only `stage` an index."""

import os
import tempfile
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import anyio

from threadbox_cli.repository.git import Git, joined

SUBMODULE = "160000"
_OURSELVES = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in [("NAME", "Threadbox"), ("EMAIL", "threadbox@localhost")]
}


class Entry(NamedTuple):
    """How one path differs between two trees."""

    old_mode: str
    new_mode: str
    old_blob: str
    new_blob: str
    status: str
    path: str


class InTheWay(Exception):
    """These files have other changes, so nothing was done."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.paths = sorted(set(paths))


async def empty(git: Git) -> str:
    return await git.line("mktree")


async def entries(git: Git, old: str, new: str) -> list[Entry]:
    raw = await git.fields("diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", old, new)
    return [Entry._make([*facts[1:].split(), path]) for facts, path in zip(raw[::2], raw[1::2], strict=True)]


async def staged(checkout: Git) -> dict[str, str]:
    """The index's blob for each path in which it differs from the last commit."""
    raw = await checkout.fields("diff-index", "--cached", "-z", "--no-renames", "HEAD")
    return {path: facts.split()[3] for facts, path in zip(raw[::2], raw[1::2], strict=True)}


async def stage(git: Git, changes: Collection[Entry], *, backwards: bool = False) -> None:
    sides = [(*((e.old_mode, e.old_blob) if backwards else (e.new_mode, e.new_blob)), e.path) for e in changes]
    # Removals sort first, so that a file can take a folder's place.
    lines = (f"{mode} {blob}\t{path}" for mode, blob, path in sorted(sides))
    await git.run("update-index", "-z", "--index-info", given=joined(lines))


async def applied(git: Git, tree: str, changes: Collection[Entry], *, backwards: bool = False) -> str:
    """The tree with each of these paths as it is on its new side, or on its old one."""
    if not changes:
        return await git.line("rev-parse", f"{tree}^{{tree}}")
    with git.scratch_index() as scratch:
        await scratch.run("read-tree", tree)
        await stage(scratch, changes, backwards=backwards)
        return await scratch.line("write-tree")


async def note_commit(git: Git, tree: str, parents: Iterable[str], message: str = "A checkpoint") -> str:
    """A commit of Threadbox's own, which is never landed, and so needs no identity or signature."""
    flags = [word for parent in dict.fromkeys(filter(None, parents)) for word in ("-p", parent)]
    return await git.using(**_OURSELVES).line("commit-tree", "--no-gpg-sign", *flags, "-m", message, f"{tree}^{{tree}}")


async def merged_anyhow(git: Git, onto: str, old: str, new: str) -> tuple[str, list[str]]:
    """`onto` with what changed from `old` to `new`, and the files that conflict. Those hold git's markers."""
    onto, old, new = (await git.line("rev-parse", *(f"{each}^{{tree}}" for each in (onto, old, new)))).split()
    if old in (onto, new) or onto == new:
        return new if onto == old else onto, []
    await git.require_recent()
    base = await note_commit(git, old, [])
    sides = [await note_commit(git, each, [base]) for each in (onto, new)]
    tree, *conflicts = await git.fields(
        "merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", *sides, or_code=1
    )
    return tree, conflicts


async def merged(git: Git, onto: str, old: str, new: str) -> str:
    tree, conflicts = await merged_anyhow(git, onto, old, new)
    if conflicts:
        raise InTheWay(conflicts)
    return tree


async def copy_into(repository: Git, store: Git, tree: str) -> None:
    """Gives the repository itself whatever of this tree is only in the store of checkpoints."""
    with tempfile.TemporaryFile() as pack:
        await store.run(
            "pack-objects", "--quiet", "--revs", "--local", "--stdout", given=f"{tree}\n".encode(), into=pack
        )
        pack.seek(0)
        await repository.run("unpack-objects", "-q", given=pack)


async def require_room(git: Git, now: str, wanted: str, untouchable: Collection[str]) -> list[Entry]:
    """What `write_out` would change. Raises if a file that is not in `now`, such as an ignored one, would be lost."""
    changes = [each for each in await entries(git, now, wanted) if SUBMODULE not in (each.old_mode, each.new_mode)]
    leaving = {git.folder / each.path for each in changes if each.status == "D"}
    lost = [each.path for each in changes if each.path in untouchable]
    lost += [each.path for each in changes if each.status == "A" and _is_taken(git.folder, each.path, leaving)]
    if lost:
        raise InTheWay(lost)
    return changes


def _is_taken(root: Path, path: str, leaving: set[Path]) -> bool:
    for parent in reversed([root / each for each in PurePosixPath(path).parents[:-1]]):
        if parent.is_symlink() or parent.is_file():
            return parent not in leaving
    if (place := root / path).is_symlink() or not place.is_dir():
        return os.path.lexists(place)
    return any(each not in leaving for each in place.rglob("*") if each.is_symlink() or not each.is_dir())


async def write_out(git: Git, now: str, wanted: str, untouchable: Collection[str]) -> None:
    """Makes the folder, which holds `now`, hold `wanted`."""
    changes = await require_room(git, now, wanted, untouchable)
    with git.scratch_index() as scratch, anyio.CancelScope(shield=True):
        await scratch.run("read-tree", wanted)
        for path in (PurePosixPath(each.path) for each in changes if each.status == "D"):
            (git.folder / path).unlink(missing_ok=True)
            with suppress(OSError):
                for parent in path.parents[:-1]:
                    (git.folder / parent).rmdir()
        if written := [each.path for each in changes if each.status != "D"]:
            await scratch.run("checkout-index", "--force", "-z", "--stdin", given=joined(written))
