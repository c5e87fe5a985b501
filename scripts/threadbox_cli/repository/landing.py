"""Making the person's commit, and moving their branch to it. Nothing here is forced."""

import os
import tempfile
from collections.abc import Collection, Iterable
from pathlib import Path

import anyio

from threadbox_cli.repository import trees
from threadbox_cli.repository.git import Git, GitFailed, joined
from threadbox_cli.repository.trees import Entry, InTheWay

_UNDER_WAY = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")


class HookRefused(Exception):
    def __init__(self, hook: str, output: str) -> None:
        self.hook, self.output = hook, output


async def through_hooks(repository: Git, place: Path, base: str, tree: str, message: str) -> str:
    """Runs the hooks of a commit of `tree` on `base`, and returns the message as they leave it.

    They run in `place`, which has the files and the packages. They are read from the person's own checkout, since an
    agent could have changed those in a worktree.
    """
    hooks = await repository.path_of("hooks")
    common = await repository.line("rev-parse", "--path-format=absolute", "--git-common-dir")
    # Inside the repository, so that settings which depend on its place still apply.
    with tempfile.TemporaryDirectory(dir=common, prefix="threadbox-") as scratch:
        written = Path(scratch, "COMMIT_EDITMSG")
        calls = {"pre-commit": [], "prepare-commit-msg": [str(written), "message"], "commit-msg": [str(written)]}
        if not (present := [name for name in calls if os.access(hooks / name, os.X_OK)]):
            return message
        written.write_bytes(f"{message}\n".encode())
        Path(scratch, "HEAD").write_text(f"{base}\n", encoding="ascii")
        Path(scratch, "commondir").write_text("..\n", encoding="ascii")
        own = {"GIT_DIR": scratch, "GIT_WORK_TREE": str(place), "GIT_INDEX_FILE": f"{scratch}/index", "GIT_EDITOR": ":"}
        git = Git(place, repository.variables).using(**own)
        await git.run("read-tree", tree)
        await git.maybe("update-index", "-q", "--refresh")
        # Hook runners put unstaged edits aside, and lose them if they are stopped. So they are shown none.
        if edited := await git.fields("diff-files", "-z", "--name-only"):
            await git.run("update-index", "--skip-worktree", "-z", "--stdin", given=joined(edited))
        for name in present:
            try:
                await git.slowly("-c", f"core.hooksPath={hooks}", "hook", "run", name, "--", *calls[name])
            except GitFailed as error:
                raise HookRefused(name, str(error)) from None
        if await git.line("write-tree") != tree:
            raise HookRefused("pre-commit", "It changed what was to be committed. Look at the changes again.")
        return written.read_bytes().decode(errors="replace").strip()


async def commit(repository: Git, tree: str, parents: Iterable[str], message: str) -> str:
    """With the person's identity, and signed if their commits are."""
    signing = ["--gpg-sign"] * (await repository.maybe("config", "--type=bool", "commit.gpgsign") == "true")
    flags = [word for parent in parents for word in ("-p", parent)]
    return await repository.line("commit-tree", *signing, *flags, "-F", "-", tree, given=f"{message}\n".encode())


async def checkout_of(repository: Git, branch: str) -> Path | None:
    place = None
    for line in await repository.fields("worktree", "list", "--porcelain", "-z"):
        place = Path(line.removeprefix("worktree ")) if line.startswith("worktree ") else place
        if line == f"branch refs/heads/{branch}":
            return place
    return None


async def fast_forward(repository: Git, branch: str, to: str) -> None:
    """Git refuses if the branch has moved, or if anything that is not committed would be written over."""
    place = await checkout_of(repository, branch)
    safely = ["--ff-only", "--no-overwrite-ignore", "--no-autostash", "--no-squash", "--no-verify-signatures"]
    try:
        with anyio.CancelScope(shield=True):
            if place:
                await Git(place, repository.variables).run("merge", "--quiet", *safely, to)
            else:
                await repository.run("fetch", "--quiet", "--no-write-fetch-head", ".", f"{to}:refs/heads/{branch}")
    except GitFailed:
        # A hook that runs afterwards can fail, or take too long.
        if not await repository.contains(await repository.tip_of(branch), to):
            raise


async def require_nothing_under_way(checkout: Git) -> None:
    for name in _UNDER_WAY:
        if (await checkout.path_of(name)).exists():
            raise GitFailed("A merge, a rebase or the like is under way in your folder. Finish that first.")


async def require_none_staged_otherwise(checkout: Git, changes: Collection[Entry]) -> None:
    """A version that the person has staged exists only in the index."""
    blobs = await trees.staged(checkout)
    if lost := [each.path for each in changes if blobs.get(each.path, each.new_blob) != each.new_blob]:
        raise InTheWay(lost)


async def commit_in_place(checkout: Git, branch: str, to: str) -> None:
    """For a commit of files that the checkout already has. What else is staged or changed there stays so."""
    if await checkout.contains(await checkout.tip_of(branch), to):
        return
    parent = await checkout.commit_of(f"{to}^")
    changes = await trees.entries(checkout, parent, to)
    with anyio.CancelScope(shield=True):
        # The index first: if that is locked nothing has happened, and otherwise it would undo the commit.
        await trees.stage(checkout, changes)
        await checkout.run("update-ref", "-m", "commit: from Threadbox", f"refs/heads/{branch}", to, parent)
