"""What a worker does between rounds: following pull requests, listing its worktrees, and dropping old checkpoints."""

import time
from collections.abc import Callable
from contextlib import suppress

import anyio
import click
from anyio import to_thread

from threadbox.common import limits
from threadbox_cli.clients.driver import Failure
from threadbox_cli.machine import waiting_times
from threadbox_cli.repository import checkpoints, pull_requests, worktrees
from threadbox_cli.repository.git import GitFailed
from threadbox_cli.repository.project_name import printable
from threadbox_cli.server import api
from threadbox_cli.server.agents import MACHINE
from threadbox_cli.server.client import FOR_EVER
from threadbox_cli.worker.changes import reporting, settling
from threadbox_cli.worker.changes.history import PullRequest
from threadbox_cli.worker.changes.measuring import measure
from threadbox_cli.worker.changes.thread_files import ThreadFiles
from threadbox_cli.worker.thread_folder import InUse
from threadbox_cli.worker.workshop import Workshop

SECONDS = waiting_times.seconds("upkeep", 60)
AFTER_WORK_SECONDS = 1.0
DAY_SECONDS = 24 * 60 * 60
_EXPECTED = (InUse, GitFailed, OSError, Failure, click.ClickException)


class Upkeep:
    def __init__(self, workshop: Workshop) -> None:
        self._shop, self._wanted = workshop, anyio.Event()
        self._seen: dict[str, tuple[float, api.WorktreeArguments]] = {}
        self._told: tuple[float, list[api.WorktreeArguments]] | None = None

    def soon(self) -> None:
        self._wanted.set()

    async def run(self, on_done: Callable[[], object]) -> None:
        """`on_done` is called when a thread that was kept busy here is free again."""
        tidied_at = 0.0
        while True:
            await anyio.sleep(AFTER_WORK_SECONDS)
            self._wanted = anyio.Event()
            every = [self._shop.files_of(each) for each in self._shop.threads]
            for files in every:
                with suppress(*_EXPECTED):
                    await self._follow(files, on_done)
            with suppress(*_EXPECTED):
                await self._list([each for each in every if each.worktree and each.worktree.exists()])
            if time.time() - tidied_at > DAY_SECONDS:
                tidied_at = time.time()
                with suppress(OSError):
                    await to_thread.run_sync(checkpoints.forget_old, self._shop.options.data.checkpoints)
            with anyio.move_on_after(SECONDS):
                await self._wanted.wait()

    async def _follow(self, files: ThreadFiles, on_done: Callable[[], object]) -> None:
        pull = files.history.pull_request
        if not (pull and pull.tool and pull.state in ("pushed", "open") and self._shop.serves(files)):
            return
        found = await pull_requests.find(files.repository, pull.tool, pull.branch)
        if found is None or (news := pull.model_copy(update=found._asdict())) == pull:
            return
        try:
            with files.thread.busy(), files.thread.held():
                if files.history.pull_request == pull:
                    await self._take(files, news)
        finally:
            on_done()

    async def _take(self, files: ThreadFiles, pull: PullRequest) -> None:
        words, start, shown = f"The pull request was {pull.state}.", "", ""
        if pull.state == "merged" and files.history.state == "open":
            measured = await measure(files)
            if measured.content == pull.content:
                await files.repository.slowly("fetch", "--quiet", pull.remote, f"refs/heads/{measured.base_branch}")
                start, shown = await files.repository.commit_of("FETCH_HEAD"), measured.tree
                await settling.keep(files, settling.ref_for(files, "landed"), measured.base, shown)
        # Before the worktree goes. If the worker is killed in between, that only stays.
        with files.changing() as history:
            history.pull_request, history.is_reported = pull, False
            if start:
                settling.settled(history, "landed", start, "Your changes so far were merged, through a pull request.")
        stays = await settling.tidy_worktree(files, self._shop.live, shown, start) if start else ""
        if pull.state in ("merged", "closed"):
            post = api.create_post(thread_id=files.thread.thread_id, body=f"{words} {stays}".strip()).with_id()
            with suppress(click.ClickException):
                await self._shop.agent.call(post, FOR_EVER)
        await reporting.report(self._shop.agent, files)

    async def _list(self, kept: list[ThreadFiles]) -> None:
        listed = sorted([await self._described(each) for each in kept], key=lambda each: -each["size"])
        told_at, told = self._told or (0, None)
        never_had_any = told is None and not any(each.facts.worktree for each in self._shop.threads)
        if not never_had_any and (listed != told or (listed and time.time() - told_at > DAY_SECONDS)):
            await self._shop.agent.call(api.report_worktrees(machine=MACHINE, worktrees=listed[: limits.WORKTREES]))
            self._told = time.time(), listed

    async def _described(self, files: ThreadFiles) -> api.WorktreeArguments:
        """Measured again only once something has happened in its thread."""
        thread, place, history = files.thread, files.worktree, files.history
        assert place
        changed_at, seen = thread.path.stat().st_mtime, self._seen.get(thread.thread_id)
        if seen and (seen[0] == changed_at or thread.is_busy):
            return seen[1]
        size, holds = await to_thread.run_sync(worktrees.size_of, place, abandon_on_cancel=True), list[str]()
        if history.state != "open":
            with suppress(GitFailed, OSError):
                holds = await files.only_in_the_worktree()
        described: api.WorktreeArguments = {
            "thread_id": thread.thread_id,
            "path": printable(str(place)),
            "size": size,
            "holds": [printable(each)[-limits.TITLE :] for each in holds],
        }
        self._seen[thread.thread_id] = changed_at, described
        return described
