"""What a round changed, without the text of any file that it did not change or that may hold secrets."""

import os
import re
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from threadbox_cli.repository import git
from threadbox_cli.repository.project_name import printable

_SECRET_NAME = re.compile(
    r"\.env(?:rc|[._-].*)?|.*\.(?:env|key|p12|pfx|jks|keystore|ppk|tfvars|tfstate)|id_(?:rsa|dsa|ecdsa|ed25519)"
    r"|\.(?:netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|dev\.vars)"
    r"|(?:credentials|secrets?)(?:\.(?:json|ya?ml|toml))?",
    re.IGNORECASE,
)
_EXAMPLES = (".example", ".sample", ".template", ".dist")
_PRIVATE_KEY = r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY( BLOCK)?-----([[:space:]]*$|\\n[A-Za-z0-9+/]{20})"
NOT_SHOWN = "It may hold secrets, so its text is not shown."


class Snapshot(NamedTuple):
    tree: str
    ignored: list[str]
    """The files and folders that were there, and that the tree leaves out."""


class Changes(NamedTuple):
    diff: bytes
    secret: list[str]
    """Changed, and named without their text."""
    uncompared: list[str]
    """Ignored before or after, so there is nothing to compare."""


class _Entry(NamedTuple):
    old_mode: str
    new_mode: str
    old_blob: str
    new_blob: str
    status: str
    path: str


async def snapshot(folder: Path) -> Snapshot | None:
    """Names the repository's files as they are now, untracked ones too. None outside a repository."""
    with tempfile.TemporaryDirectory() as scratch, suppress(git.GitFailed):
        root, index = await _root_of(folder), f"{scratch}/index"
        with suppress(FileNotFoundError):
            # Starting from the real index spares reading every file.
            shutil.copy2(root / await git.line(root, "rev-parse", "--git-path", "index"), index)
        with suppress(git.GitFailed):
            await git.run(root, "add", "--all", "--ignore-errors", GIT_INDEX_FILE=index)
        listing = ["status", "--porcelain", "-z", "--no-renames", "--ignored=matching", "--untracked-files=normal"]
        states = _fields(await git.run(root, *listing, "--ignore-submodules", GIT_INDEX_FILE=index))
        ignored = [each.removeprefix("!! ").rstrip("/") for each in states if each.startswith("!! ")]
        return Snapshot(await git.line(root, "write-tree", GIT_INDEX_FILE=index), ignored)
    return None


async def since(folder: Path, before: Snapshot) -> Changes:
    if (now := await snapshot(folder)) is None:
        raise git.GitFailed("git could not read the folder.")
    root, was_ignored = await _root_of(folder), set(before.ignored)
    compare = ["diff-tree", "-r", "--no-ext-diff", "--no-textconv", before.tree]
    raw = _fields(await git.run(root, *compare, now.tree, "-z"))
    entries = [_Entry._make([*facts[1:].split(), path]) for facts, path in zip(raw[::2], raw[1::2], strict=True)]
    with_keys = set(_fields(await git.run(root, *compare, now.tree, "-z", "--name-only", f"-G{_PRIVATE_KEY}")))

    def is_uncompared(entry: _Entry) -> bool:
        """It only seems to have come or gone, because the rules for ignoring have changed."""
        path = PurePosixPath(entry.path)
        if entry.status == "D":
            return (root / path).is_file() or (root / path).is_symlink()
        return entry.status == "A" and not was_ignored.isdisjoint(map(str, [path, *path.parents]))

    uncompared = set(filter(is_uncompared, entries))
    secret = {each for each in entries if each.path in with_keys or looks_secret(each.path)}
    # Moving or copying such a file does not make its text fit to show.
    blobs = {blob for each in secret for blob in (each.old_blob, each.new_blob) if blob.strip("0")}
    secret = {each for each in entries if each in secret or each.new_blob in blobs} - uncompared
    shown = await _as_before(root, now.tree, secret | uncompared)
    names = sorted(printable(each.path) for each in secret)
    named = "".join(f"diff --git a/{name} b/{name}\n{NOT_SHOWN}\n" for name in names)
    diff = await git.run(root, *compare, shown, "--patch", "--find-renames") + named.encode()
    return Changes(diff, names, sorted(printable(each.path) for each in uncompared))


def looks_secret(path: str) -> bool:
    return bool(_SECRET_NAME.fullmatch(PurePosixPath(path).name)) and not path.lower().endswith(_EXAMPLES)


async def _as_before(root: Path, tree: str, entries: set[_Entry]) -> str:
    """The tree with these changes taken back."""
    if not entries:
        return tree
    with tempfile.TemporaryDirectory() as scratch:
        index = f"{scratch}/index"
        lines = "".join(f"{each.old_mode} {each.old_blob}\t{each.path}\0" for each in entries)
        await git.run(root, "read-tree", tree, GIT_INDEX_FILE=index)
        await git.run(root, "update-index", "-z", "--index-info", given=os.fsencode(lines), GIT_INDEX_FILE=index)
        return await git.line(root, "write-tree", GIT_INDEX_FILE=index)


async def _root_of(folder: Path) -> Path:
    return Path(await git.line(folder, "rev-parse", "--show-toplevel"))


def _fields(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]
