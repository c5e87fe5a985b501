"""All that a thread has changed against its base. What is measured here is what is shown, and what lands."""

from typing import NamedTuple

from threadbox_cli.machine.notes import digest
from threadbox_cli.repository import checkpoints, round_changes, secret_files, trees
from threadbox_cli.repository.checkpoints import Checkpoint
from threadbox_cli.repository.git import Git, GitFailed
from threadbox_cli.repository.round_changes import LeftOut
from threadbox_cli.repository.trees import Entry
from threadbox_cli.worker.changes import wording
from threadbox_cli.worker.changes.history import History
from threadbox_cli.worker.changes.thread_files import ThreadFiles


class Measured(NamedTuple):
    git: Git
    now: Checkpoint
    base_branch: str
    base: str
    """A commit, or the empty tree where there is none yet."""
    tree: str
    entries: list[Entry]
    notes: list[str]
    content: str
    """Names the changes alone, where `revision` also tells rounds apart."""
    revision: str


async def measure(files: ThreadFiles) -> Measured:
    await files.end_round()
    git, history = await files.git(), files.history
    now, notes = await checkpoints.take(git), list[str]()
    if files.worktree:
        branch, base = history.base, await _fork_point(git, history, now)
        changes, skipped = await trees.entries(git, base, now.tree), now.skipped
    else:
        branch, base = await git.branch(), now.heads[0] if now.heads else await trees.empty(git)
        own = {path for each in history.rounds for path in [*each.paths, *each.left_out]}
        changes = [each for each in await trees.entries(git, base, now.tree) if each.path in own]
        skipped = {path: each for path, each in now.skipped.items() if path in own}
        notes += await _changed_by_others_too(git, history, base, now, changes)
    left_out: LeftOut = {path: each.why for path, each in skipped.items()}
    others = set(history.not_its_own)
    left_out |= {each.path: "ignored" for each in changes if round_changes.only_came_or_went(git, each, others)}
    changes = [each for each in changes if each.path not in left_out]
    left_out |= {each.path: "secret" for each in await secret_files.among(git, changes, history.secret_blobs)}
    shown = [each for each in changes if each.path not in left_out]
    notes += wording.left_out(left_out, "Neither shown nor merged")
    tree, content = await trees.applied(git, base, shown), digest(branch, shown)[:16]
    return Measured(git, now, branch, base, tree, shown, notes, content, f"{history.serial}-{content}")


async def _fork_point(git: Git, history: History, now: Checkpoint) -> str:
    """The latest commit of the base that the worktree has, also where the agent has pulled or rebased."""
    names = [f"refs/heads/{history.base}", f"{history.base}@{{upstream}}", f"refs/remotes/origin/{history.base}"]
    bases = [history.start, *filter(None, [await git.commit_of(each) for each in names if history.base])]
    forks = [*filter(None, [await git.maybe("merge-base", head, *bases) for head in now.heads])]
    return (await git.line("merge-base", "--independent", *forks)).split()[0] if forks else history.start


async def _changed_by_others_too(git: Git, history: History, base: str, now: Checkpoint, own: list[Entry]) -> list[str]:
    """In a shared folder a file is committed whole, with whatever else has been done to it."""
    if not own:
        return []
    befores, afters = [each.before for each in history.rounds], [each.after for each in history.rounds]
    gaps = [pair for pair in zip([base, *afters], [*befores, now.tree], strict=True) if pair[0] != pair[1]]
    try:
        others = {each.path for old, new in gaps for each in await trees.entries(git, old, new)}
    except GitFailed:
        return ["*Its rounds are too old to tell whether these files were also changed outside this thread.*"]
    both = others & {each.path for each in own}
    return [f"*Also changed outside this thread, and merged whole:* {wording.named(both)}"] if both else []
