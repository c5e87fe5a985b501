"""One round of a thread, from choosing its folder to posting its diff."""

import re
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click

from threadbox.common import ids, limits
from threadbox_cli.asking.prompts import Choice
from threadbox_cli.clients.driver import CannotContinue, Failure, Turn
from threadbox_cli.repository import git
from threadbox_cli.server import post_text
from threadbox_cli.server.client import Refused, persistently
from threadbox_cli.terminal.connection import Json
from threadbox_cli.worker import briefing
from threadbox_cli.worker.folders import Folder
from threadbox_cli.worker.lease import Lease
from threadbox_cli.worker.live_conversations import ClientTurn
from threadbox_cli.worker.options import Setting
from threadbox_cli.worker.thread_folder import Kept

STARTED_AFRESH = "The earlier conversation could not be continued here, so a new one began with this thread's history."


class Outcome(NamedTuple):
    words: str
    failed: bool = False
    file_ids: tuple[str, ...] = ()


class ConversationRound:
    def __init__(
        self, setting: Setting, claimed: Json, kept: Kept, folder: Folder | None, stopping: threading.Event
    ) -> None:
        self._setting, self._claimed, self._kept, self._folder = setting, claimed, kept, folder
        self._agent, self._me, self._stopping = setting.agent, setting.profile, stopping
        self._lease = Lease(setting.agent, claimed, setting.lease_seconds)
        self._client = ClientTurn(setting, kept, self._lease.round_id, self._lease.thread_id)
        self._inputs = [post for post in claimed["inputs"] if post["post_id"] not in claimed["from_others"]]
        self._cut_off_round, self._notes = kept.facts.round_id, list[str]()

    def run(self) -> None:
        self._kept.change(round_id=self._lease.round_id)
        pool = ThreadPoolExecutor(1)
        with suppress(KeyboardInterrupt), self._lease.taken():
            try:
                work = pool.submit(self._work)
                self._lease.hold(lambda: work.done() or self._stopping.is_set())
                if not work.done():
                    raise KeyboardInterrupt
            finally:
                self._client.end()
                pool.shutdown(wait=False)
            words, failed, file_ids = work.result()
            body = "\n\n".join(filter(None, [words, *(f"*{each}*" for each in self._notes)]))
            self._keep(self._lease.finish(body, failed=failed, attachment_ids=file_ids), failed=failed)

    def _keep(self, ended_at: int, *, failed: bool) -> None:
        """A turn that failed may not have passed on what it was given, so the next one is told again."""
        facts: Json = {"snapshot": None} if self._inputs else {}
        if self._inputs and not failed:
            answered = [*self._kept.facts.answered, *self._client.answered][-post_text.MOST_EARLIER_POSTS :]
            facts |= {"told_through": self._claimed["thread"]["post_count"], "answered": answered, "ended_at": ended_at}
        self._kept.change(round_id=None, **facts)

    def _work(self) -> Outcome:
        if not self._inputs:
            person = self._me["person"]
            # Where somebody else queued the person's own words, a failure keeps them for the person's Retry.
            is_theirs = any(post["author"]["id"] == person["id"] for post in self._claimed["inputs"])
            return Outcome(f"Nothing was started. This agent takes work only from {person['name']}.", failed=is_theirs)
        place: Path | None = None
        try:
            posts = persistently(
                partial(post_text.earlier_posts, self._agent, self._claimed | {"inputs": self._inputs})
            )
            self._withdraw_dead_questions(posts)
            place = self._place(self._folder or self._ask_for_folder())
            self._kept.change(snapshot=self._kept.facts.snapshot or git.snapshot(place))
            outcome = Outcome(self._converse(place, posts))
        except Failure as failure:
            outcome = Outcome(str(failure), failed=True)
        except Exception as error:
            # One thread's trouble must reach its person, and leave the other threads running.
            traceback.print_tb(error.__traceback__)
            outcome = Outcome(f"The worker could not do this: {error or type(error).__name__}", failed=True)
        return outcome._replace(file_ids=self._diff(place)) if place and not self._client.has_ended else outcome

    def _withdraw_dead_questions(self, posts: list[Json]) -> None:
        for post in posts if self._cut_off_round else []:
            is_leased = any(each["state"] == "open" and each["lease_seconds"] for each in post["questions"])
            if is_leased and self._is_mine(post):
                with suppress(Refused):
                    path = f"/api/posts/{post['post_id']}/close-question"
                    self._agent.command(path, patient=True, reason="The worker stopped. It asks again if need be.")

    def _ask_for_folder(self) -> Folder:
        folders = self._setting.folders
        options = [{"label": each.name} for each in folders[: limits.OPTIONS]]
        why = "This thread is in none of the worker's projects."
        if before := self._kept.facts.folder:
            why = f"This thread began in {Path(before).name}, which no worker serves now. Dismiss this to retry later."
        choice = Choice("folder", f"{why} Where should it work?", options)
        answered = self._client.ask([choice.question()])
        said = [
            each.strip().casefold() for each in choice.said_in(answered.answers.get(choice.key) if answered else None)
        ]
        if chosen := next((each for each in folders if each.name.casefold() == said[0]), None):
            return chosen
        raise Failure(f"Nothing was started. This worker works only in: {', '.join(each.name for each in folders)}.")

    def _place(self, folder: Folder) -> Path:
        facts, thread = self._kept.facts, self._claimed["thread"]
        if facts.folder != str(folder.path):
            words = "-".join(re.findall(r"[a-z0-9]+", thread["title"].lower().removeprefix("/plan")))[:40].strip("-")
            ending = ids.digest(thread["thread_id"], folder.project_id)[:6]
            name = f"{words or 'thread'}-{ending}" if self._setting.worktrees else None
            place = {"folder": str(folder.path), "project_id": folder.project_id, "worktree": name}
            self._kept.change(**place, conversation_id=None, snapshot=None)
        if (name := self._kept.facts.worktree) is None:
            return folder.path
        if facts.worktree != name:
            self._notes.append(f"It works on the branch threadbox/{name}.")
        return git.worktree(folder.path, self._setting.data.worktrees / name, f"threadbox/{name}")

    def _converse(self, place: Path, posts: list[Json]) -> str:
        if any(map(briefing.asks_for_a_plan, self._inputs)):
            self._kept.change(planning=True)
        had_one = any(post["outcome"] and not post["outcome"]["failed"] and self._is_mine(post) for post in posts)
        if self._kept.facts.conversation_id:
            with suppress(CannotContinue):
                return self._client.take(self._turn(place, posts))
            had_one = True
            self._kept.change(conversation_id=None)
        if had_one:
            self._notes.append(STARTED_AFRESH)
        return self._client.take(self._turn(place, posts))

    def _is_mine(self, post: Json) -> bool:
        return bool(post["author"]["id"] == self._me["id"])

    def _turn(self, place: Path, posts: list[Json]) -> Turn:
        facts = self._kept.facts
        earlier = briefing.untold(posts, facts, self._me)
        # Somebody else's files stay on the server.
        own = [post for post in earlier if post["author"]["id"] == self._me["person"]["id"] and not post["forwarded"]]
        files = briefing.fetch_files(self._agent, [*own, *self._inputs], self._kept.files_folder)
        words = briefing.words(self._claimed, self._inputs, earlier, self._me, facts.conversation_id is None)
        was_cut_off = bool(self._cut_off_round and facts.conversation_id)
        words = briefing.framed(words, files, was_cut_off=was_cut_off)
        return Turn(place, facts.conversation_id, words, files, self._kept.files_folder, facts.planning)

    def _diff(self, place: Path) -> tuple[str, ...]:
        try:
            if (before := self._kept.facts.snapshot) and (changes := git.changes_since(place, before)):
                upload = partial(self._agent.create_file, changes, name="changes.diff", media_type="text/x-diff")
                return (persistently(upload)["file_id"],)
        except (git.GitFailed, click.ClickException) as error:
            self._notes.append(f"Its changes could not be attached: {error}")
        return ()
