"""One round of a thread with an agent client, from choosing its folder to attaching its diff."""

import re
from contextlib import ExitStack, suppress
from pathlib import Path

import anyio

from threadbox.common import ids, limits, text
from threadbox_cli.asking.prompts import Choice
from threadbox_cli.clients import registry
from threadbox_cli.clients.driver import Ask, AtItsLimit, CannotContinue, Failure, as_a_time
from threadbox_cli.machine.bounded_words import BoundedWords
from threadbox_cli.repository.git import GitFailed
from threadbox_cli.server import api, post_text
from threadbox_cli.server.client import FOR_EVER
from threadbox_cli.terminal.connection import Connection
from threadbox_cli.terminal.conversation import Conversation
from threadbox_cli.worker.changes import preparing, reporting, wording
from threadbox_cli.worker.changes.history import Beginning
from threadbox_cli.worker.folder_turns import take_turn
from threadbox_cli.worker.folders import Folder
from threadbox_cli.worker.progress import Progress
from threadbox_cli.worker.reply import Reply
from threadbox_cli.worker.round import Round
from threadbox_cli.worker.turns import Turns
from threadbox_cli.worker.workshop import Workshop

LONGEST_REQUEST = 60
TO_HAND_IT_ON = "To give it to another agent, choose that as the Assignee under Settings in Details, and then Retry."
STARTED_AFRESH = "The earlier conversation could not be continued here, so a new one began with this thread's history."


class ConversationRound:
    def __init__(self, shared: Workshop, round: Round, delegated_from: str | None) -> None:
        self._shared, self._me, self._round, self._thread = shared, shared.me, round, round.thread
        self._inputs = [each for each in round.claimed["inputs"] if each["post_id"] not in round.claimed["from_others"]]
        self._claimed: api.RoundView = {**round.claimed, "inputs": self._inputs}
        self._progress, self._notes = Progress(round), list[str]()
        self._files, self._delegated_from = shared.files_of(round.thread), delegated_from

    async def run(self, folder: Folder | None, hold: ExitStack) -> None:
        if not self._inputs:
            person = self._me["person"]
            # Where somebody else queued the person's own words, a failure keeps them for the person's Retry.
            is_theirs = any(post["author"]["id"] == person["id"] for post in self._round.claimed["inputs"])
            words = f"Nothing was started. This agent takes work only from {person['name']}."
            self._round.end_with(words, failed=is_theirs)
            return
        posts = await post_text.earlier_posts(self._round.agent, self._claimed)
        was_chosen, folder = folder is not None, folder or await self._ask_for_folder()
        began_as = await self._ended_in_a_terminal(folder)
        is_shared = self._shared.is_shared(folder, self._thread, self._delegated_from)
        # The claim has taken the turn only where it knew of the need.
        if (is_shared and not was_chosen) or (began_as and not is_shared):
            await self._wait_for_turn(folder, hold)
        await self._prepare(folder, began_as, posts)
        await self._files.begin_round(self._beginning())
        undone = self._files.history.undone_posts
        posts = [post for post in posts if not any(first <= post["seq"] <= last for first, last in undone)]
        turns, resets_at = Turns(self._shared, self._round, self._progress, self._files, folder.name), None
        try:
            words, failed = await self._converse(turns, posts), False
        except Failure as failure:
            words, failed = str(BoundedWords(str(failure))), True
            resets_at = as_a_time(failure.resets_at) if isinstance(failure, AtItsLimit) else None
        body = "\n\n".join(filter(None, [words, *(f"*{each}*" for each in [*self._notes, *turns.notes])]))
        # A turn that failed may not have passed on what it was given, so the next one is told again.
        answered = [*self._thread.facts.answered, *self._round.answered][-post_text.MOST_EARLIER_POSTS :]
        facts = {} if failed else turns.told | {"answered": answered}
        reply = self._round.end_with(body, failed=failed, facts=facts, resets_at=resets_at)
        await self._add_changes(reply)
        await self._progress.close()

    def _beginning(self) -> Beginning:
        first, facts = self._inputs[0], self._thread.facts
        request = text.cut(text.one_line(text.without_plan(post_text.said_in(first))), LONGEST_REQUEST)
        return Beginning(first_seq=first["seq"], request=request, planning=facts.planning, news_told=facts.news_told)

    async def _add_changes(self, reply: Reply) -> None:
        try:
            await self._files.end_round()
            if diff := await self._files.unshown():
                pictures = await reporting.pictures_in(
                    reply.body, await self._files.git(), diff.tree, self._files.place
                )
                notes = wording.left_out(diff.left_out, "Changed, and not shown")
                notes += [wording.brought_in(diff.brought_in)] * bool(diff.brought_in)
                self._round.amend(reply.with_diff(diff.patch, pictures, notes, diff.through))
        except (GitFailed, OSError, Failure) as error:
            self._round.amend(reply.without_diff(str(error)))
        if not self._files.history.is_reported:
            await reporting.report(self._round.agent, self._files)

    async def _ask_for_folder(self) -> Folder:
        folders = self._shared.folders
        options = [{"label": each.name} for each in folders[: limits.OPTIONS]]
        why = "This thread is in none of the worker's projects. If it is for another agent, dismiss this."
        if before := self._thread.facts.folder:
            why = f"This thread began in {Path(before).name}, which no worker serves now. Dismiss this to retry later."
        choice = Choice("folder", f"{why} Where should it work?", options)
        async with self._round.asking(Ask([choice.question()])) as answered:
            said = choice.said_in(answered.answers.get(choice.key) if answered else None)[0].strip().casefold()
        if chosen := next((each for each in folders if each.name.casefold() == said), None):
            return chosen
        served = ", ".join(each.name for each in folders)
        raise Failure(f"Nothing was started. This worker works only in: {served}. {TO_HAND_IT_ON}")

    async def _wait_for_turn(self, folder: Folder, hold: ExitStack) -> None:
        while take_turn(folder.path, self._thread.thread_id, None, hold):
            self._progress.doing(f"Waiting until another thread has finished its round in {folder.name}")
            await anyio.sleep(1)

    async def _ended_in_a_terminal(self, folder: Folder) -> str | None:
        """The id of the conversation that began the thread, if this machine's own notes say that it can go on here."""
        client, started_by = self._shared.driver.terminal_name, self._claimed["thread"]["started_by"]
        if self._thread.facts.folder or not (client and started_by and started_by["kind"] == "agent"):
            return None
        began_as = (await self._round.look(FOR_EVER, with_origin=True))["began_as"]
        for connection in filter(None, map(Connection.read, registry.connection_folders())):
            known = Conversation.known(connection, began_as) if began_as else None
            if known and known.client == client and known.has_ended and Path(known.cwd).is_relative_to(folder.path):
                return began_as
        return None

    async def _prepare(self, folder: Folder, began_as: str | None, posts: list[api.PostView]) -> None:
        files, thread = self._files, self._claimed["thread"]
        self._thread.files.mkdir(parents=True, exist_ok=True)
        if self._thread.facts.folder != str(folder.path):
            words = "-".join(re.findall(r"[a-z0-9]+", thread["title"].lower()))[:40].strip("-")
            name = f"{words or 'thread'}-{ids.digest(thread['thread_id'], folder.project_id)[:6]}"
            worktree = None if began_as or self._shared.is_shared(folder, self._thread, self._delegated_from) else name
            files.forget()
            where = {"folder": str(folder.path), "project_id": folder.project_id, "worktree": worktree}
            self._thread.change(**where, conversation_id=began_as, rewind_before=None, snapshot=None, news_told=0)
            if began_as:
                its_own = (each["seq"] for each in posts if each["author"]["kind"] == "agent")
                self._thread.change(told_through=max(its_own, default=0), cost_usd=None)
        if files.worktree:
            parent = self._shared.parent_in(folder, self._delegated_from)
            delegated_at = (parent.worktree if parent else None) or (folder.path if self._delegated_from else None)
            base = parent.history.base if parent else ""
            self._notes += await preparing.make_worktree(files, thread["base_branch"], delegated_at, base)
            self._notes += await preparing.set_up(files, self._round, self._progress)
        elif not files.history.serial and thread["base_branch"] not in (None, await files.repository.branch()):
            raise Failure("Nothing was started. Only a worker with `--worktree` can start from another branch.")

    async def _converse(self, turns: Turns, posts: list[api.PostView]) -> str:
        mine = (post["outcome"] for post in posts if post["author"]["id"] == self._me["id"])
        had_one = any(outcome and not outcome["failed"] for outcome in mine)
        if self._thread.facts.conversation_id:
            with suppress(CannotContinue):
                return await turns.run(self._claimed, posts)
            had_one = True
            self._thread.change(conversation_id=None, rewind_before=None)
        if had_one:
            self._notes.append(STARTED_AFRESH)
        return await turns.run(self._claimed, posts)
