"""Where a thread's files are, and recording what each round does to them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from threadbox_cli.clients.driver import Failure
from threadbox_cli.machine import places
from threadbox_cli.machine.notes import Note, digest
from threadbox_cli.repository import checkpoints, diffs, round_changes, secret_files, trees, worktrees
from threadbox_cli.repository.checkpoints import Checkpoint
from threadbox_cli.repository.git import Git, GitFailed, joined
from threadbox_cli.repository.project_name import root_of
from threadbox_cli.repository.round_changes import LeftOut
from threadbox_cli.worker.changes.history import Beginning, History, PastRound
from threadbox_cli.worker.thread_folder import ThreadFolder
from threadbox_host.data_folder import DataFolder


class RoundDiff(NamedTuple):
    patch: bytes
    tree: str
    left_out: LeftOut
    brought_in: int
    through: int
    """The last round in it."""


@dataclass(frozen=True)
class ThreadFiles:
    thread: ThreadFolder
    data: DataFolder
    variables: Mapping[str, str]
    """With these, a threadbox command in a hook or a check acts as the agent."""

    @property
    def _note(self) -> Note:
        return Note(self.thread.path / "history.json")

    @property
    def history(self) -> History:
        return History.model_validate(self._note.read() or {})

    @contextmanager
    def changing(self) -> Iterator[History]:
        """Nothing in the block may wait, or another task's change could be lost."""
        yield (history := self.history)
        self._note.write(history.model_dump(mode="json"), durable=True)

    def forget(self) -> None:
        self._note.path.unlink(missing_ok=True)

    @property
    def folder(self) -> Path:
        """The person's own."""
        return Path(self.thread.facts.folder or "")

    @property
    def repository(self) -> Git:
        return Git(root_of(self.folder), self.variables)

    @property
    def worktree(self) -> Path | None:
        if (name := self.thread.facts.worktree) is None:
            return None
        earlier = self.data.worktrees / name
        return earlier if earlier.exists() else places.work_folder("worktrees") / name

    @property
    def place(self) -> Path:
        """Where the agent works."""
        return self.worktree / self.folder.relative_to(self.repository.folder) if self.worktree else self.folder

    @property
    def half_mark(self) -> Path:
        """It is there while the worktree is being made or removed, and so holds nobody's work. Agents share it."""
        return places.work_folder("half") / str(self.thread.facts.worktree)

    @property
    def is_checked_out(self) -> bool:
        return self.worktree is not None and (self.worktree / ".git").exists() and not self.half_mark.exists()

    @property
    def disposable(self) -> Note:
        """The ignored files that making and setting up the worktree put there, each with its size and time."""
        return Note(self.thread.path / "disposable.json")

    async def only_in_the_worktree(self) -> list[str]:
        assert self.worktree
        return await worktrees.only_there(self.worktree, self.repository.folder, self.disposable.read() or {})

    @property
    def store(self) -> Path:
        """One for all the threads of a repository, or each would copy the same untracked files."""
        return self.data.checkpoints / digest(str(self.repository.folder))

    async def git(self) -> Git:
        if self.worktree and not self.is_checked_out:
            raise Failure("This thread's worktree is no longer there. A reply makes it again.")
        return await checkpoints.with_store(self.worktree or self.folder, self.store)

    async def begin_round(self, beginning: Beginning) -> None:
        """Outside a repository it does nothing."""
        try:
            await self.end_round()
            git = await self.git()
        except GitFailed:
            return
        before = await checkpoints.take(git)
        secret = await secret_files.blobs_in(git, before)
        with self.changing() as history:
            history.before, history.beginning = (
                before._replace(tree=self.thread.facts.snapshot or before.tree),
                beginning,
            )
            history.not_its_own = sorted({*history.not_its_own, *(set(before.ignored) - set(history.last_ignored))})
            history.secret_blobs, history.state = sorted({*history.secret_blobs, *secret}), "open"
            history.undone_posts = [(first, min(last, beginning.first_seq - 1)) for first, last in history.undone_posts]
        self.thread.change(snapshot=None)

    async def end_round(self) -> None:
        before, beginning = (known := self.history).before, known.beginning
        if before is None or beginning is None:
            return
        git = await self.git()
        after = await checkpoints.take(git)
        found = await round_changes.between(git, before, after)
        conversation_id, earlier, head = self.thread.facts.conversation_id, known.rounds, next(iter(before.heads), None)
        # A round that was cut off and run again is one round to its person.
        cut = earlier[-1] if earlier and earlier[-1].number > self.thread.facts.shown_through else None
        if cut and cut.beginning.first_seq == beginning.first_seq:
            with suppress(trees.InTheWay):
                start = await trees.merged(git, found.before, cut.after, cut.before)
                found = found._replace(
                    before=start,
                    left_out=cut.left_out | found.left_out,
                    brought_in=cut.brought_in + found.brought_in,
                    conflicts=cut.conflicts + found.conflicts,
                )
                earlier, head = earlier[:-1], cut.head
                if cut.beginning.turn_id or cut.beginning.began_conversation:
                    beginning, conversation_id = cut.beginning, cut.conversation_id
        changed = [each.path for each in await trees.entries(git, found.before, found.after)]
        with self.changing() as history:
            history.serial = max(history.serial, self.thread.facts.shown_through) + 1
            past = PastRound(
                number=history.serial,
                beginning=beginning,
                conversation_id=conversation_id,
                paths=changed,
                head=head,
                **found._asdict(),
            )
            history.rounds, history.undone, history.last_ignored = [*earlier, past], [], after.ignored
            history.before, history.beginning, history.is_reported = None, None, False

    async def unshown(self) -> RoundDiff | None:
        """The last round, with any before it whose diff was never posted."""
        history, shown_through = self.history, self.thread.facts.shown_through
        if not (rounds := [each for each in history.rounds if each.number > shown_through]):
            return None
        git, (*earlier, last) = await self.git(), rounds
        before = last.before
        for each in reversed(earlier):
            with suppress(trees.InTheWay):
                before = await trees.merged(git, before, each.after, each.before)
        secret = await secret_files.among(git, await trees.entries(git, before, last.after), history.secret_blobs)
        shown, paths = await trees.applied(git, last.after, secret, backwards=True), [each.path for each in secret]
        left_out: LeftOut = {path: why for each in rounds for path, why in each.left_out.items()}
        left_out |= dict.fromkeys(paths, "secret")
        patch = await diffs.patch(git, before, shown, paths)
        return RoundDiff(patch, shown, left_out, sum(each.brought_in for each in rounds), last.number)

    async def switch(self, old: str, new: str) -> None:
        """Changes the files from one tree to another, and leaves every other change as it is. It can be done twice."""
        git = await self.git()
        now, wanted = await self.after_switching(git, old, new)
        await trees.write_out(git, now.tree, wanted, now.skipped)
        with suppress(GitFailed):
            await _unstage(Git(git.folder), await trees.entries(git, old, new))

    async def after_switching(self, git: Git, old: str, new: str) -> tuple[Checkpoint, str]:
        """The files as they are, and as they would be. Raises InTheWay."""
        now = await checkpoints.take(git)
        wanted = await trees.merged(git, now.tree, old, new)
        await trees.require_room(git, now.tree, wanted, now.skipped)
        return now, wanted


async def _unstage(checkout: Git, taken_back: list[trees.Entry]) -> None:
    """What a round had staged would otherwise go into the person's next commit."""
    staged = await trees.staged(checkout)
    if paths := [each.path for each in taken_back if staged.get(each.path) == each.old_blob]:
        literally = checkout.using(GIT_LITERAL_PATHSPECS="1")
        await literally.run("reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul", given=joined(paths))
