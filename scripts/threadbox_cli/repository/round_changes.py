"""What one round did to the files, apart from what git brought in and what only came into view."""

import os
import re
from collections.abc import Collection
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from threadbox_cli.repository import trees
from threadbox_cli.repository.checkpoints import Checkpoint, Why
from threadbox_cli.repository.git import Git
from threadbox_cli.repository.trees import Entry

LeftOut = dict[str, Why | Literal["ignored", "secret"]]
"""By path: why its change is not shown."""
_MAKES_A_COMMIT = re.compile(
    r"(?:commit|cherry-pick|revert|am)\b|[^:]*\((?:pick|continue|reword|squash|fixup|edit)\)|.*: Merge made by"
)
MOST_STEPS = 1_000


class RoundChanges(NamedTuple):
    before: str
    after: str
    """Two trees, which differ in just what the round changed."""
    left_out: LeftOut
    brought_in: int
    """How many commits of others."""
    conflicts: list[str]
    """Where those met earlier changes. There `before` has git's markers, so it is fit to show and not to restore."""


async def between(git: Git, before: Checkpoint, after: Checkpoint) -> RoundChanges:
    theirs, start = await _others_commits(git, before.heads, after.heads), before.tree
    conflicts = list[str]()
    for tip in await _tips(git, theirs):
        if fork := await git.maybe("merge-base", tip, *before.heads):
            start, more = await trees.merged_anyhow(git, start, fork, tip)
            conflicts += more
    changes, skipped = await trees.entries(git, start, after.tree), before.skipped | after.skipped
    was_ignored = set(before.ignored)
    left_out: LeftOut = {each.path: "ignored" for each in changes if only_came_or_went(git, each, was_ignored)}
    left_out |= {
        path: each.why for path, each in skipped.items() if before.skipped.get(path) != after.skipped.get(path)
    }
    unknown = [each for each in changes if each.path in left_out or is_within(each.path, skipped)]
    end = await trees.applied(git, after.tree, unknown, backwards=True)
    return RoundChanges(start, end, left_out, len(theirs), conflicts)


def only_came_or_went(git: Git, change: Entry, once_ignored: Collection[str]) -> bool:
    """Because the rules for ignoring have changed."""
    if change.status == "D":
        place = git.folder / change.path
        return os.path.lexists(place) and (place.is_symlink() or not place.is_dir())
    return change.status == "A" and is_within(change.path, once_ignored)


def is_within(path: str, places: Collection[str]) -> bool:
    return bool(places) and (path in places or any(str(each) in places for each in PurePosixPath(path).parents))


async def _others_commits(git: Git, before: list[str], after: list[str]) -> list[str]:
    """The new ones that were not made in this checkout, the latest first."""
    if not before or not after or before == after:
        return []
    steps = (await git.maybe("log", "--walk-reflogs", f"-{MOST_STEPS}", "--format=%H %gs", "HEAD")).splitlines()
    own = {commit for commit, _, how in (each.partition(" ") for each in steps) if _MAKES_A_COMMIT.match(how)}
    # Without a reflog nothing can be told apart, and showing too much is the smaller harm.
    new = (await git.maybe("rev-list", "--topo-order", *after, "--not", *before)).split() if steps else []
    return [each for each in new if each not in own]


async def _tips(git: Git, commits: list[str]) -> list[str]:
    return (await git.maybe("merge-base", "--independent", *commits[:MOST_STEPS])).split() if commits else []
