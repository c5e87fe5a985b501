"""The difference between two trees as a person is shown it, in bounded memory."""

import tempfile
from collections.abc import Collection, Iterator
from typing import IO, NamedTuple

from threadbox_cli.repository.checkpoints import LARGEST_FILE
from threadbox_cli.repository.git import Git
from threadbox_cli.repository.project_name import printable

MOST_BYTES, MOST_BYTES_OF_A_FILE = 8_000_000, 3_000_000
NOT_SHOWN = "It may hold secrets, so its text is not shown."
TOO_LONG = b"Its changes are too long to show.\n"
_HEADER = b"diff --git "
_COMPARE = ["-c", f"core.bigFileThreshold={LARGEST_FILE}", "diff-tree", "-r", "-M", "--no-ext-diff", "--no-textconv"]


class Counted(NamedTuple):
    path: str
    added: int
    removed: int


async def patch(git: Git, old: str, new: str, secret: Collection[str] = ()) -> bytes:
    """`secret` are further paths, which it only names."""
    with tempfile.TemporaryFile() as whole:
        await git.run(*_COMPARE, "--patch", "--ignore-submodules=none", old, new, into=whole)
        whole.seek(0)
        shown = b"".join(_fitted(whole))
    return shown + "".join(f"diff --git a/{n} b/{n}\n{NOT_SHOWN}\n" for n in sorted(map(printable, secret))).encode()


def _fitted(whole: IO[bytes]) -> Iterator[bytes]:
    header, lines, size, room = b"", list[bytes](), 0, MOST_BYTES
    for line in whole:
        if line.startswith(_HEADER):
            yield header + (b"".join(lines) if (fits := size <= min(room, MOST_BYTES_OF_A_FILE)) else TOO_LONG)
            header, lines, size, room = line, [], 0, room - size * fits
        elif (size := size + len(line)) <= MOST_BYTES_OF_A_FILE:
            lines.append(line)
    yield header + (b"".join(lines) if size <= min(room, MOST_BYTES_OF_A_FILE) else TOO_LONG)


async def counts(git: Git, old: str, new: str) -> list[Counted]:
    fields, found = iter(await git.fields(*_COMPARE, "--numstat", "-z", "--ignore-submodules=none", old, new)), []
    for added, removed, path in (each.split("\t", 2) for each in fields):
        # A file that was renamed has its two names in the next fields.
        name = path or [next(fields), next(fields)][1]
        found.append(Counted(name, *(int(each) if each.isdigit() else 0 for each in (added, removed))))
    return found


async def file_in(git: Git, tree: str, path: str, most_bytes: int) -> bytes | None:
    """None unless it is a plain file of that tree, so never a link's target or anything that is ignored."""
    listed = await git.using(GIT_LITERAL_PATHSPECS="1").maybe("ls-tree", "--long", "-z", tree, "--", path)
    facts, _, name = listed.removesuffix("\0").partition("\t")
    if name != path or not facts.startswith("100") or int(facts.split()[3]) > most_bytes:
        return None
    return await git.run("cat-file", "blob", facts.split()[2])
