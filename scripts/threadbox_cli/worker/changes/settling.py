"""What follows landing and discarding: keeping what is taken away, and removing a worktree that holds nothing more."""

from contextlib import suppress

from threadbox_cli.repository import trees, worktrees
from threadbox_cli.repository.git import Git, GitFailed
from threadbox_cli.worker.changes import wording
from threadbox_cli.worker.changes.history import ChangesState, History
from threadbox_cli.worker.changes.thread_files import ThreadFiles
from threadbox_cli.worker.live_conversations import LiveConversations
from threadbox_host.whole_files import write_privately


def ref_for(files: ThreadFiles, what: str) -> str:
    return f"refs/threadbox/{what}/{files.thread.facts.worktree or files.thread.thread_id}-{files.history.serial}"


async def keep(files: ThreadFiles, ref: str, left: str, taken: str) -> None:
    """Under `ref`, as one commit whose change leads from the files that are left back to those that were taken.

    Only the paths that differ are copied into the repository. A worktree's commits and index are its ancestors.
    """
    git, repository = await files.git(), files.repository
    changes, head = await trees.entries(git, left, taken), await git.commit_of("HEAD")
    parents = [head]
    if files.worktree:
        parents.append(await repository.tip_of(files.history.branch))
        with suppress(GitFailed):
            parents.append(
                await trees.note_commit(repository, await Git(git.folder).line("write-tree"), [head], "Staged")
            )
    for backwards, message in [(True, "What was left"), (False, "Kept by Threadbox")]:
        tree = await trees.applied(git, head or await trees.empty(git), changes, backwards=backwards)
        await trees.copy_into(repository, git, tree)
        parents = [await trees.note_commit(repository, tree, parents, message)]
    await repository.run("update-ref", ref, parents[0])


async def tidy_worktree(files: ThreadFiles, live: LiveConversations, shown: str, onto: str) -> str:
    """Takes a worktree from the tree that was `shown` to the commit `onto`. Returns words for the person."""
    if (place := files.worktree) is None:
        return ""
    repository, history = files.repository, files.history
    await live.close(files.thread.thread_id)
    if files.is_checked_out:
        try:
            await files.switch(shown, onto)
            await Git(place).run("symbolic-ref", "HEAD", f"refs/heads/{history.branch}")
            await Git(place).run("reset", "--quiet", onto, "--")
            holds = await files.only_in_the_worktree()
        except trees.InTheWay as in_the_way:
            holds = in_the_way.paths
        except (GitFailed, OSError) as error:
            return f"The worktree stays, since it could not be tidied: {error}"
        if holds:
            return f"The worktree stays, since it has what exists nowhere else: {wording.named(holds)}."
        write_privately(files.half_mark, "")
    elif place.exists() and not files.half_mark.exists():
        return "The worktree stays, since git no longer knows it."
    try:
        await worktrees.remove(repository, place)
    except OSError as error:
        return f"The worktree could not be removed whole: {error.strerror}."
    await repository.maybe("branch", "--delete", "--force", history.branch)
    files.half_mark.unlink(missing_ok=True)
    return ""


def settled(history: History, state: ChangesState, start: str, news: str) -> None:
    history.state, history.start, history.rounds, history.undone = state, start, [], []
    history.news, history.is_reported = [*history.news, news], False
