"""A round's turns with its client: under which options, with which messages, and what is sent while they run."""

import shlex
from collections import deque
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, suppress
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import anyio

from threadbox_cli.asking.prompts import Answered
from threadbox_cli.clients.driver import (
    PLAN,
    Ask,
    Began,
    Checklist,
    Conversation,
    Doing,
    Event,
    Failure,
    Heard,
    InUse,
    Limits,
    Message,
    Offers,
    Opening,
    Step,
    TurnBegan,
    Wanted,
)
from threadbox_cli.machine.notes import Json
from threadbox_cli.machine.tasks import background
from threadbox_cli.server import api, post_text
from threadbox_cli.server.client import FOR_EVER
from threadbox_cli.worker import briefing, menus
from threadbox_cli.worker.changes.thread_files import ThreadFiles
from threadbox_cli.worker.progress import Progress
from threadbox_cli.worker.round import Round
from threadbox_cli.worker.workshop import Workshop

ASKS_AGAIN = "An agent wrote this request, so the thread went back to a mode that asks."


class _Turn(NamedTuple):
    message: Message
    posts: Sequence[api.PostView] = ()


class Turns:
    """It is also the driver's listener."""

    def __init__(self, shop: Workshop, round: Round, progress: Progress, files: ThreadFiles, project: str) -> None:
        self._shop, self._round, self._progress, self._files, self._project = shop, round, progress, files, project
        self._thread, self._is_new = round.thread, False
        self._menu: api.Menu = {"models": [], "modes": []}
        self._wanted, self._mode_version = Wanted(), self._thread.facts.mode_version
        self._waiting, self._unheard, self._steering = deque[_Turn](), dict[str, Message](), anyio.Lock()
        self._usual_mode: str | None = None
        """Set where a resumed conversation takes another for its usual one."""
        self.notes: list[str] = []
        self.told: Json = {}
        """The facts that hold once the turns have ended well."""

    async def run(self, claimed: api.RoundView, posts: list[api.PostView]) -> str:
        """Raises Failure or CannotContinue."""
        self._take_up_a_chosen_mode(await self._round.look(FOR_EVER))
        if any(map(briefing.asks_for_a_plan, claimed["inputs"])):
            self._thread.change(planning=True)
        if self._thread.facts.planning and self._thread.facts.mode in self._shop.driver.start_only_modes:
            self._thread.change(mode=None)
        facts = self._thread.facts
        if is_new := facts.conversation_id is None:
            self._note_beginning(began_conversation=True)
            self._thread.change(cost_usd=0, joined=[], finished=[])
        self._is_new, mode = is_new, None if facts.planning else facts.mode
        opening = Opening(
            self._files.place, facts.conversation_id, self._thread.files, self._shop.private, facts.rewind_before, mode
        )
        earlier = briefing.untold(posts, facts, self._shop.me)

        async def talk(conversation: Conversation) -> str:
            self._read_menu(conversation.menu)
            self._waiting, self._unheard = deque(await self._turns(claimed, earlier)), {}
            if any(post["author"]["kind"] != "human" for post in claimed["inputs"]):
                self._leave_a_mode_that_does_not_ask()
            return await self._take_turns(conversation)

        return await self._shop.live.talk(self._thread, opening, talk, self)

    def _read_menu(self, menu: api.Menu) -> None:
        """A resumed conversation can start in the mode that it last had, which must not pass for the usual one."""
        usual = self._shop.presence.menu_of(self._project).get("usual", {}).get("mode")
        if usual and not self._is_new and usual != menu["usual"].get("mode"):
            self._usual_mode, menu = usual, {**menu, "usual": {**menu["usual"], "mode": usual}}
        self._menu = self._shop.offered(menu)

    def _leave_a_mode_that_does_not_ask(self) -> None:
        """Or an agent that must ask could have this one run its commands."""
        if (mode := menus.one_that_asks(self._menu, self._thread.facts.mode)) != self._thread.facts.mode:
            self._thread.change(mode=mode)
            self.notes.append(ASKS_AGAIN)

    def _is_a_command(self, post: api.PostView) -> bool:
        """A client may list its commands only a moment after it has opened."""
        known = [*self._menu.get("commands", []), *self._shop.presence.menu_of(self._project).get("commands", [])]
        return briefing.command_in(post) in [each["name"] for each in known]

    async def _turns(self, claimed: api.RoundView, earlier: list[api.PostView]) -> list[_Turn]:
        """A command is a turn by itself. What else there is to tell waits for a message that is none."""
        agent, folder, turns = self._round.agent, self._thread.files, list[_Turn]()
        has_news = bool(earlier or self._files.history.news[self._thread.facts.news_told :])
        self.told, self.notes = {} if has_news else {"told_through": claimed["thread"]["post_count"]}, []
        is_told, finished = False, self._thread.facts.finished
        if (inputs := [each for each in claimed["inputs"] if each["current_revision_id"] not in finished]) != claimed[
            "inputs"
        ]:
            self.notes.append("What it had already finished of this request was not run again.")
        for are_commands, grouped in groupby(inputs, self._is_a_command):
            posts = list(grouped)
            if are_commands:
                for post in posts:
                    files = await briefing.fetch_files(agent, [post], folder)
                    turns.append(_Turn(briefing.as_a_command(post, files), [post]))
                continue
            unknown = filter(None, map(briefing.command_in, posts))
            self.notes += [
                f"/{name} is none of this agent's commands, so it got that as plain text." for name in unknown
            ]
            message = await (self._plain(posts) if is_told else self._briefed({**claimed, "inputs": posts}, earlier))
            turns.append(_Turn(message, posts))
            is_told = True
        return turns

    async def _briefed(self, claimed: api.RoundView, earlier: list[api.PostView]) -> Message:
        me, news = self._shop.me, self._files.history.news
        # Somebody else's files stay on the server.
        own = [post for post in earlier if post["author"]["id"] == me["person"]["id"] and not post["forwarded"]]
        files = await briefing.fetch_files(self._round.agent, [*own, *claimed["inputs"]], self._thread.files)
        words = briefing.words(claimed, earlier, me, is_new=self._is_new)
        self.told = {"told_through": claimed["thread"]["post_count"], "news_told": len(news)}
        was_cut_off = self._round.follows_a_cut and not self._is_new
        return Message(
            briefing.framed(words, files, news[self._thread.facts.news_told :], was_cut_off=was_cut_off), files
        )

    async def _plain(self, posts: list[api.PostView]) -> Message:
        files = await briefing.fetch_files(self._round.agent, posts, self._thread.files)
        words = briefing.words({**self._round.claimed, "inputs": posts}, [], self._shop.me, is_new=False)
        return Message(briefing.with_files(words, files), files)

    async def _take_turns(self, conversation: Conversation) -> str:
        said = list[str]()
        async with background() as tasks:
            while True:
                async with self._steering:
                    self._waiting += map(_Turn, self._unheard.values())
                    self._unheard.clear()
                    if self._round.is_ending or not self._waiting:
                        tasks.cancel_scope.cancel()
                        break
                    await self._choose(conversation, is_in_a_turn=False)
                if not said:
                    tasks.start_soon(self._follow, conversation)
                self._hear((turn := self._waiting.popleft()).message)
                try:
                    said.append(str(await conversation.turn(turn.message)))
                except Failure as failure:
                    failure.args = ("\n\n".join(filter(None, [str(failure), *said])),)
                    raise
                if self._waiting or turn.message.command:
                    self._note_finished(turn.posts)
        return "\n\n".join(filter(None, said))

    def _note_finished(self, posts: Sequence[api.PostView]) -> None:
        finished = [*self._thread.facts.finished, *(each["current_revision_id"] for each in posts)]
        with suppress(OSError):
            self._thread.change(finished=finished[-post_text.MOST_EARLIER_POSTS :])

    def _take_up_a_chosen_mode(self, now: api.RoundNow) -> None:
        if now["mode_version"] != self._thread.facts.mode_version:
            mode = now["agent_options"]["mode"]
            chosen = {"planning": True} if mode == PLAN else {"planning": False, "mode": mode}
            self._thread.change(mode_version=now["mode_version"], **chosen)

    async def _choose(self, conversation: Conversation, *, is_in_a_turn: bool) -> None:
        """A turn keeps its model and its effort."""
        now = self._round.now
        assert now
        self._take_up_a_chosen_mode(now)
        facts, options = self._thread.facts, now["agent_options"]
        if facts.planning and not menus.has_mode(self._menu, PLAN):
            self._thread.change(planning=False)
            raise Failure("This agent has no plan mode. Send the message again without /plan.")
        model, effort = self._wanted[:2] if is_in_a_turn else (options["model"], options["effort"])
        self._wanted = menus.checked(self._menu, Wanted(model, effort, facts.mode or self._usual_mode, facts.planning))
        before, self._mode_version = self._mode_version, facts.mode_version
        try:
            await conversation.choose(self._wanted)
        except Failure:
            self._mode_version = before
            raise

    async def _follow(self, conversation: Conversation) -> None:
        """What cannot be done now is left as it is, for the next round."""
        looked_at = set[str]()
        while True:
            has_news, now = self._round.has_news, self._round.now
            assert now
            async with self._steering:
                if now["mode_version"] != self._mode_version and self._shop.driver.changes_mode_in_a_turn:
                    with suppress(Failure):
                        await self._choose(conversation, is_in_a_turn=True)
                # No message runs under a mode that the person has left.
                if now["mode_version"] == self._mode_version and self._menu.get("can_steer"):
                    for post_id in [each for each in now["steering"] if each not in looked_at]:
                        looked_at.add(post_id)
                        await self._steer(conversation, post_id)
            await has_news.wait()

    async def _steer(self, conversation: Conversation, post_id: str) -> None:
        agent = self._round.agent
        post = (await agent.call(api.get_post(post_id=post_id), FOR_EVER))["post"]
        if briefing.asks_for_a_plan(post) or self._is_a_command(post):
            return
        if (await agent.call(api.take_input(round_id=self._round.id, post_id=post_id).with_id(), FOR_EVER))["taken"]:
            # It may have been edited in between.
            post = (await agent.call(api.get_post(post_id=post_id), FOR_EVER))["post"]
            self._unheard[post_id] = message = (await self._plain([post]))._replace(post_id=post_id)
            await conversation.steer(message)

    def _hear(self, message: Message | None) -> None:
        if message and message.post_id:
            self._progress.note(Step(message.post_id, "input", message.words, "done"))
            with suppress(OSError):
                self._thread.change(
                    joined=[*self._thread.facts.joined, message.post_id][-post_text.MOST_EARLIER_POSTS :]
                )

    def tell(self, event: Event) -> None:
        match event:
            case Began(conversation_id):
                self._thread.change(conversation_id=conversation_id, rewind_before=None)
                if self._shop.driver.resume:
                    self._progress.opens_with(self._opening_command(conversation_id))
            case TurnBegan(turn_id):
                self._note_beginning(turn_id=turn_id)
            case Doing(what):
                self._progress.doing(what)
            case Step():
                self._progress.note(event)
            case Checklist(items):
                self._progress.checklist(items)
            case Offers(menu):
                # One that was resumed starts with what it last used, which is not what is usual.
                if self._is_new and menu.get("commands"):
                    self._shop.presence.offer(self._project, self._shop.offered(menu))
            case InUse():
                self._keep_mode(event.mode)
                self._progress.in_use(event, self._mode_version)
            case Heard(post_id):
                self._hear(self._unheard.pop(post_id, None))
            case Limits(limits):
                self._shop.presence.note_limits(limits)
            case _:
                self._progress.count(event)

    def _keep_mode(self, mode: str | None) -> None:
        """An approval can change it too. One that the worker does not offer lasts only for this turn."""
        facts = self._thread.facts
        if facts.mode_version == self._mode_version:
            is_new = mode not in (PLAN, facts.mode or self._menu["usual"].get("mode")) and menus.has_mode(
                self._menu, mode
            )
            with suppress(OSError):
                self._thread.change(planning=mode == PLAN, mode=mode if is_new else facts.mode)

    def _note_beginning(self, *, began_conversation: bool = False, turn_id: str | None = None) -> None:
        """What Undo goes back to is the round's first turn."""
        if self._files.history.beginning:
            with suppress(OSError), self._files.changing() as history:
                if began := history.beginning:
                    began.began_conversation |= began_conversation
                    began.turn_id = began.turn_id or turn_id

    def _opening_command(self, conversation_id: str) -> str:
        driver, hand_over = self._shop.driver, self._shop.options.command_line("hand-over", self._thread.thread_id)
        which = f'"$({hand_over})"' if driver.is_exclusive else shlex.quote(conversation_id)
        return f"cd {shlex.quote(str(self._files.place))} && {shlex.join(driver.resume)} {which}"

    def asking(self, ask: Ask) -> AbstractAsyncContextManager[Answered | None]:
        for action in filter(None, (each.get("action") for each in ask.questions)):
            action["in_worktree"] = bool(self._files.worktree) and Path(action.get("cwd") or "") == self._files.place
        return self._progress.asking(ask)
