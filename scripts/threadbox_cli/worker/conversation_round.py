"""One round of a thread with an agent client, from choosing its folder to attaching its diff."""

import re
import shlex
from contextlib import AbstractAsyncContextManager, ExitStack, suppress
from pathlib import Path

import anyio
from anyio.abc import TaskGroup

from threadbox.common import ids, limits
from threadbox_cli.asking.prompts import Answered, Choice
from threadbox_cli.clients import registry
from threadbox_cli.clients.driver import (
    Began,
    CannotContinue,
    Checklist,
    Doing,
    Event,
    Failure,
    Message,
    Opening,
    Planning,
)
from threadbox_cli.machine import places
from threadbox_cli.machine.bounded_words import BoundedWords
from threadbox_cli.machine.notes import Json
from threadbox_cli.repository import changes, git
from threadbox_cli.server import api, post_text
from threadbox_cli.server.async_client import AsyncClient
from threadbox_cli.server.client import FOR_EVER
from threadbox_cli.worker import briefing
from threadbox_cli.worker.folder_turns import take_turn
from threadbox_cli.worker.folders import Folder, folder_for
from threadbox_cli.worker.live_conversations import LiveConversations
from threadbox_cli.worker.options import Options
from threadbox_cli.worker.progress import Progress
from threadbox_cli.worker.round import Round
from threadbox_cli.worker.thread_folder import ThreadFolder

STARTED_AFRESH = "The earlier conversation could not be continued here, so a new one began with this thread's history."


class Conversations:
    """What all the rounds of one worker share."""

    def __init__(
        self, agent: AsyncClient, me: api.ProfileView, options: Options, project_ids: list[str], tasks: TaskGroup
    ) -> None:
        assert options.driver
        self.agent, self.me, self.options, self.driver = agent, me, options, options.driver
        self.folders = [Folder(id, *each) for id, each in zip(project_ids, options.folders.items(), strict=True)]
        self.live = LiveConversations(options.driver, options.command, agent.blocking.environment, tasks)
        self._chosen: dict[str, Folder | None] = {}

    async def takes(self, offer: api.WorkView, thread: ThreadFolder) -> bool:
        """Not if it is in a project that only another worker serves."""
        facts = thread.facts
        project_id = facts.project_id or (offer["project"]["id"] if offer["project"] else None)
        if (folder := folder_for(self.folders, facts.folder, project_id)) is None:
            workers = await self.agent.items(api.list_workers(), FOR_EVER)
            if any(project["id"] == project_id for worker in workers for project in worker["projects"]):
                return False
        self._chosen[thread.thread_id] = folder
        return True

    def take_turn(self, offer: api.WorkView, thread: ThreadFolder, hold: ExitStack) -> str | None:
        folder = self._chosen[thread.thread_id]
        if folder is None or not self.is_shared(folder, thread):
            return None
        return take_turn(folder.path, thread.thread_id, offer["delegated_from"], hold)

    def is_shared(self, folder: Folder, thread: ThreadFolder) -> bool:
        facts = thread.facts
        return facts.worktree is None if facts.folder == str(folder.path) else not self.options.worktrees

    async def work(self, round: Round) -> None:
        with ExitStack() as hold:
            await _ConversationRound(self, round).run(self._chosen.pop(round.thread.thread_id), hold)


class _ConversationRound:
    def __init__(self, shared: Conversations, round: Round) -> None:
        self._shared, self._me, self._round, self._thread = shared, shared.me, round, round.thread
        self._inputs = [each for each in round.claimed["inputs"] if each["post_id"] not in round.claimed["from_others"]]
        self._claimed: api.RoundView = {**round.claimed, "inputs": self._inputs}
        self._progress, self._place, self._notes = Progress(round), Path(), list[str]()

    async def run(self, folder: Folder | None, hold: ExitStack) -> None:
        if not self._inputs:
            person = self._me["person"]
            # Where somebody else queued the person's own words, a failure keeps them for the person's Retry.
            is_theirs = any(post["author"]["id"] == person["id"] for post in self._round.claimed["inputs"])
            words = f"Nothing was started. This agent takes work only from {person['name']}."
            self._round.end_with(words, failed=is_theirs)
            return
        posts = await post_text.earlier_posts(self._round.agent, self._claimed)
        self._place = await self._prepare(folder or await self._wait_for_turn(await self._ask_for_folder(), hold))
        if self._thread.facts.snapshot is None and (taken := await changes.snapshot(self._place)):
            self._thread.change(snapshot=taken.tree, ignored=taken.ignored)
        try:
            words, failed = await self._converse(posts), False
        except Failure as failure:
            words, failed = str(BoundedWords(str(failure))), True
        body = "\n\n".join(filter(None, [words, *(f"*{each}*" for each in self._notes)]))
        # A turn that failed may not have passed on what it was given, so the next one is told again.
        reply = self._round.end_with(body, failed=failed, facts={} if failed else self._told())
        try:
            if tree := self._thread.facts.snapshot:
                before = changes.Snapshot(tree, self._thread.facts.ignored)
                self._round.amend(reply.with_diff(await changes.since(self._place, before)))
        except (git.GitFailed, OSError) as error:
            self._round.amend(reply.without_diff(str(error)))
        await self._progress.close()

    def _told(self) -> Json:
        answered = [*self._thread.facts.answered, *self._round.answered][-post_text.MOST_EARLIER_POSTS :]
        return {"told_through": self._claimed["thread"]["post_count"], "answered": answered}

    async def _ask_for_folder(self) -> Folder:
        folders = self._shared.folders
        options = [{"label": each.name} for each in folders[: limits.OPTIONS]]
        why = "This thread is in none of the worker's projects."
        if before := self._thread.facts.folder:
            why = f"This thread began in {Path(before).name}, which no worker serves now. Dismiss this to retry later."
        choice = Choice("folder", f"{why} Where should it work?", options)
        async with self.asking([choice.question()]) as answered:
            said = choice.said_in(answered.answers.get(choice.key) if answered else None)[0].strip().casefold()
        if chosen := next((each for each in folders if each.name.casefold() == said), None):
            return chosen
        raise Failure(f"Nothing was started. This worker works only in: {', '.join(each.name for each in folders)}.")

    async def _wait_for_turn(self, folder: Folder, hold: ExitStack) -> Folder:
        """For a folder that was chosen only after the round had been claimed."""
        while self._shared.is_shared(folder, self._thread) and take_turn(
            folder.path, self._thread.thread_id, None, hold
        ):
            self._progress.doing(f"Waiting until another thread has finished its round in {folder.name}")
            await anyio.sleep(1)
        return folder

    async def _prepare(self, folder: Folder) -> Path:
        """Returns where the client runs."""
        facts, thread, options = self._thread.facts, self._claimed["thread"], self._shared.options
        self._thread.files.mkdir(parents=True, exist_ok=True)
        if facts.folder != str(folder.path):
            words = "-".join(re.findall(r"[a-z0-9]+", thread["title"].lower().removeprefix("/plan")))[:40].strip("-")
            ending = ids.digest(thread["thread_id"], folder.project_id)[:6]
            name = f"{words or 'thread'}-{ending}" if options.worktrees else None
            where = {"folder": str(folder.path), "project_id": folder.project_id, "worktree": name}
            self._thread.change(**where, conversation_id=None, snapshot=None)
        if (name := self._thread.facts.worktree) is None:
            return folder.path
        if facts.worktree != name:
            self._notes.append(f"It works on the branch threadbox/{name}.")
        earlier, place = options.data.worktrees / name, places.work_folder("worktrees") / name
        return await git.worktree(folder.path, earlier if earlier.exists() else place, f"threadbox/{name}", earlier)

    async def _converse(self, posts: list[api.PostView]) -> str:
        if any(map(briefing.asks_for_a_plan, self._inputs)):
            self._thread.change(planning=True)
        mine = (post["outcome"] for post in posts if post["author"]["id"] == self._me["id"])
        had_one = any(outcome and not outcome["failed"] for outcome in mine)
        if self._thread.facts.conversation_id:
            with suppress(CannotContinue):
                return await self._turn(posts)
            had_one = True
            self._thread.change(conversation_id=None)
        if had_one:
            self._notes.append(STARTED_AFRESH)
        return await self._turn(posts)

    async def _turn(self, posts: list[api.PostView]) -> str:
        facts = self._thread.facts
        earlier = briefing.untold(posts, facts, self._me)
        # Somebody else's files stay on the server.
        own = [post for post in earlier if post["author"]["id"] == self._me["person"]["id"] and not post["forwarded"]]
        files = await briefing.fetch_files(self._round.agent, [*own, *self._inputs], self._thread.files)
        words = briefing.words(self._claimed, earlier, self._me, is_new=facts.conversation_id is None)
        words = briefing.framed(words, files, was_cut_off=bool(self._round.follows_a_cut and facts.conversation_id))
        options = self._shared.options
        private = places.private_paths(options.data, registry.connection_folders(), options.folders.values())
        opening = Opening(self._place, facts.conversation_id, self._thread.files, facts.planning, private)
        return str(await self._shared.live.turn(self._thread, opening, Message(words, files, facts.planning), self))

    def tell(self, event: Event) -> None:
        match event:
            case Began(conversation_id):
                self._thread.change(conversation_id=conversation_id)
                if self._shared.driver.resume:
                    self._progress.opens_with(self._opening_command(conversation_id))
            case Doing(what):
                self._progress.doing(what)
            case Checklist(steps):
                self._progress.checklist(steps)
            case Planning(is_on):
                self._thread.change(planning=is_on)

    def _opening_command(self, conversation_id: str) -> str:
        driver, hand_over = self._shared.driver, self._shared.options.command_line("hand-over", self._thread.thread_id)
        which = f'"$({hand_over})"' if driver.is_exclusive else shlex.quote(conversation_id)
        return f"cd {shlex.quote(str(self._place))} && {shlex.join(driver.resume)} {which}"

    def asking(
        self, questions: list[api.QuestionArguments], context: str = ""
    ) -> AbstractAsyncContextManager[Answered | None]:
        return self._round.asking(questions, context)
