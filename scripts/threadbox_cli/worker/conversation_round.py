"""One round of a thread with an agent client, from choosing its folder to attaching its diff."""

import re
import shlex
from contextlib import AbstractAsyncContextManager, ExitStack, suppress
from pathlib import Path

import anyio

from threadbox.common import ids, limits, text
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
    TurnBegan,
)
from threadbox_cli.machine import places
from threadbox_cli.machine.bounded_words import BoundedWords
from threadbox_cli.machine.notes import Json
from threadbox_cli.repository.git import GitFailed
from threadbox_cli.server import api, post_text
from threadbox_cli.worker import briefing
from threadbox_cli.worker.changes import preparing, reporting, wording
from threadbox_cli.worker.changes.history import Beginning
from threadbox_cli.worker.folder_turns import take_turn
from threadbox_cli.worker.folders import Folder
from threadbox_cli.worker.progress import Progress
from threadbox_cli.worker.reply import Reply
from threadbox_cli.worker.round import Round
from threadbox_cli.worker.workshop import Workshop

LONGEST_REQUEST = 60
STARTED_AFRESH = "The earlier conversation could not be continued here, so a new one began with this thread's history."


class ConversationRound:
    def __init__(self, shared: Workshop, round: Round, delegated_from: str | None) -> None:
        self._shared, self._me, self._round, self._thread = shared, shared.me, round, round.thread
        self._inputs = [each for each in round.claimed["inputs"] if each["post_id"] not in round.claimed["from_others"]]
        self._claimed: api.RoundView = {**round.claimed, "inputs": self._inputs}
        self._progress, self._place, self._notes = Progress(round), Path(), list[str]()
        self._files, self._delegated_from, self._news_told = shared.files_of(round.thread), delegated_from, 0

    async def run(self, folder: Folder | None, hold: ExitStack) -> None:
        if not self._inputs:
            person = self._me["person"]
            # Where somebody else queued the person's own words, a failure keeps them for the person's Retry.
            is_theirs = any(post["author"]["id"] == person["id"] for post in self._round.claimed["inputs"])
            words = f"Nothing was started. This agent takes work only from {person['name']}."
            self._round.end_with(words, failed=is_theirs)
            return
        posts = await post_text.earlier_posts(self._round.agent, self._claimed)
        await self._prepare(folder or await self._wait_for_turn(await self._ask_for_folder(), hold))
        await self._files.begin_round(self._beginning())
        undone = self._files.history.undone_posts
        posts = [post for post in posts if not any(first <= post["seq"] <= last for first, last in undone)]
        try:
            words, failed = await self._converse(posts), False
        except Failure as failure:
            words, failed = str(BoundedWords(str(failure))), True
        body = "\n\n".join(filter(None, [words, *(f"*{each}*" for each in self._notes)]))
        # A turn that failed may not have passed on what it was given, so the next one is told again.
        reply = self._round.end_with(body, failed=failed, facts={} if failed else self._told())
        await self._add_changes(reply)
        await self._progress.close()

    def _beginning(self) -> Beginning:
        first, facts = self._inputs[0], self._thread.facts
        request = text.cut(text.one_line(briefing.without_plan(post_text.said_in(first))), LONGEST_REQUEST)
        return Beginning(first_seq=first["seq"], request=request, planning=facts.planning, news_told=facts.news_told)

    async def _add_changes(self, reply: Reply) -> None:
        try:
            await self._files.end_round()
            if diff := await self._files.unshown():
                pictures = await reporting.pictures_in(reply.body, await self._files.git(), diff.tree, self._place)
                notes = wording.left_out(diff.left_out, "Changed, and not shown")
                notes += [wording.brought_in(diff.brought_in)] * bool(diff.brought_in)
                self._round.amend(reply.with_diff(diff.patch, pictures, notes, diff.through))
        except (GitFailed, OSError, Failure) as error:
            self._round.amend(reply.without_diff(str(error)))
        if not self._files.history.is_reported:
            await reporting.report(self._round.agent, self._files)

    def _told(self) -> Json:
        answered = [*self._thread.facts.answered, *self._round.answered][-post_text.MOST_EARLIER_POSTS :]
        through = self._claimed["thread"]["post_count"]
        return {"told_through": through, "answered": answered, "news_told": self._news_told}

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
        is_shared = self._shared.is_shared(folder, self._thread, self._delegated_from)
        while is_shared and take_turn(folder.path, self._thread.thread_id, None, hold):
            self._progress.doing(f"Waiting until another thread has finished its round in {folder.name}")
            await anyio.sleep(1)
        return folder

    async def _prepare(self, folder: Folder) -> None:
        files, thread = self._files, self._claimed["thread"]
        self._thread.files.mkdir(parents=True, exist_ok=True)
        if self._thread.facts.folder != str(folder.path):
            words = "-".join(re.findall(r"[a-z0-9]+", thread["title"].lower().removeprefix("/plan")))[:40].strip("-")
            name = f"{words or 'thread'}-{ids.digest(thread['thread_id'], folder.project_id)[:6]}"
            worktree = None if self._shared.is_shared(folder, self._thread, self._delegated_from) else name
            files.forget()
            where = {"folder": str(folder.path), "project_id": folder.project_id, "worktree": worktree}
            self._thread.change(**where, conversation_id=None, rewind_before=None, snapshot=None, news_told=0)
        if files.worktree:
            parent = self._shared.parent_in(folder, self._delegated_from)
            delegated_at = (parent.worktree if parent else None) or (folder.path if self._delegated_from else None)
            base = parent.history.base if parent else ""
            self._notes += await preparing.make_worktree(files, thread["base_branch"], delegated_at, base)
            self._notes += await preparing.set_up(files, self._round, self._progress)
        elif not files.history.serial and thread["base_branch"] not in (None, await files.repository.branch()):
            raise Failure("Nothing was started. Only a worker with `--worktree` can start from another branch.")
        self._place = files.place

    async def _converse(self, posts: list[api.PostView]) -> str:
        if any(map(briefing.asks_for_a_plan, self._inputs)):
            self._thread.change(planning=True)
        mine = (post["outcome"] for post in posts if post["author"]["id"] == self._me["id"])
        had_one = any(outcome and not outcome["failed"] for outcome in mine)
        if self._thread.facts.conversation_id:
            with suppress(CannotContinue):
                return await self._turn(posts)
            had_one = True
            self._thread.change(conversation_id=None, rewind_before=None)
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
        news, was_cut_off = self._files.history.news, bool(self._round.follows_a_cut and facts.conversation_id)
        words, self._news_told = (
            briefing.framed(words, files, news[facts.news_told :], was_cut_off=was_cut_off),
            len(news),
        )
        if facts.conversation_id is None:
            self._note_beginning(began_conversation=True)
        options = self._shared.options
        private = places.private_paths(options.data, registry.connection_folders(), options.folders.values())
        opening = Opening(
            self._place, facts.conversation_id, self._thread.files, facts.planning, private, facts.rewind_before
        )
        return str(await self._shared.live.turn(self._thread, opening, Message(words, files, facts.planning), self))

    def tell(self, event: Event) -> None:
        match event:
            case Began(conversation_id):
                self._thread.change(conversation_id=conversation_id, rewind_before=None)
                if self._shared.driver.resume:
                    self._progress.opens_with(self._opening_command(conversation_id))
            case TurnBegan(turn_id):
                self._note_beginning(turn_id=turn_id)
            case Doing(what):
                self._progress.doing(what)
            case Checklist(steps):
                self._progress.checklist(steps)
            case Planning(is_on):
                self._thread.change(planning=is_on)

    def _note_beginning(self, *, began_conversation: bool = False, turn_id: str | None = None) -> None:
        """What Undo goes back to is the round's first turn."""
        if self._files.history.beginning:
            with suppress(OSError), self._files.changing() as history:
                if began := history.beginning:
                    began.began_conversation |= began_conversation
                    began.turn_id = began.turn_id or turn_id

    def _opening_command(self, conversation_id: str) -> str:
        driver, hand_over = self._shared.driver, self._shared.options.command_line("hand-over", self._thread.thread_id)
        which = f'"$({hand_over})"' if driver.is_exclusive else shlex.quote(conversation_id)
        return f"cd {shlex.quote(str(self._place))} && {shlex.join(driver.resume)} {which}"

    def asking(
        self, questions: list[api.QuestionArguments], context: str = ""
    ) -> AbstractAsyncContextManager[Answered | None]:
        return self._round.asking(questions, context)
