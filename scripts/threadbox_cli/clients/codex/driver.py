"""Driving Codex through an app server of its own."""

import math
import re
from contextlib import suppress
from pathlib import Path

import anyio
from anyio.abc import TaskGroup

from threadbox.common.text import path_from
from threadbox_cli.clients import plans
from threadbox_cli.clients.codex import profile, requests
from threadbox_cli.clients.codex.app_server import (
    CLOSED,
    PROGRAM,
    AppServer,
    Failed,
    Gone,
    Refused,
    as_input,
)
from threadbox_cli.clients.codex.events import Events
from threadbox_cli.clients.codex.hooks import CLIENT
from threadbox_cli.clients.codex.menu import COMPACT, Offered, offered
from threadbox_cli.clients.driver import (
    DISMISSED,
    PLAN,
    Ask,
    AtItsLimit,
    Began,
    CannotContinue,
    Driver,
    Failure,
    InUse,
    Listener,
    Message,
    NoRound,
    NotLoggedIn,
    Offers,
    Opening,
    TurnBegan,
    Wanted,
)
from threadbox_cli.clients.transcript import Transcript
from threadbox_cli.machine.bounded_words import BoundedWords
from threadbox_cli.machine.json_program import Exited, JsonProgram
from threadbox_cli.machine.json_rpc import Incoming, RequestId
from threadbox_cli.machine.notes import Json

NAME = "Codex"
_WITH_CHECKLIST = {"tools.update_plan.enabled": True}
_QUOTED = re.compile(r"(?m)^>.*")
_LOG_IN = "Run `codex login` there."


async def _open(program: JsonProgram, opening: Opening, listener: Listener, tasks: TaskGroup) -> "_Conversation":
    try:
        server = await AppServer.greeted(program, tasks)
        account = await server.call("account/read")
        if account["requiresOpenaiAuth"] and account["account"] is None:
            raise NotLoggedIn(NAME, _LOG_IN)
        offers = await offered(server, opening)
        opened = await _start_or_resume(server, opening, _WITH_CHECKLIST | offers.modes.config)
    except Failed as failed:
        raise _as_ours(failed) from None
    conversation = _Conversation(server, opened, offers, opening.folder, listener, tasks)
    tasks.start_soon(conversation.listen)
    listener.tell(Offers(offers.menu))
    listener.tell(Began(opened["thread"]["id"]))
    return conversation


async def _start_or_resume(server: AppServer, opening: Opening, config: Json) -> Json:
    where: Json = {"cwd": str(opening.folder), "config": config}
    if opening.conversation_id is None:
        return await server.call("thread/start", **where)
    try:
        where |= {"threadId": opening.conversation_id, "excludeTurns": True}
        if opening.rewind_before:
            return await server.call("thread/fork", beforeTurnId=opening.rewind_before, **where)
        return await server.call("thread/resume", **where)
    except Refused as refusal:
        if "active writer" in str(refusal):
            raise Failure(
                "This conversation is open in a terminal. Quit Codex there, wait a minute, and retry."
            ) from None
        raise CannotContinue from None


class _Conversation:
    """To Codex, a conversation is a thread."""

    def __init__(
        self,
        server: AppServer,
        opened: Json,
        offers: Offered,
        folder: Path,
        listener: Listener,
        tasks: TaskGroup,
    ) -> None:
        self._server, self._folder, self._listener, self._tasks = server, str(folder), listener, tasks
        self.menu, self._modes, self._skills = offers
        self._id: str = opened["thread"]["id"]
        self._transcript = Transcript(Path(path) if (path := opened["thread"].get("path")) else None)
        self._turn_ids: list[str] = []
        self._ending, self._ended = anyio.create_memory_object_stream[Json](math.inf)
        self._changes: dict[str, list[Json]] = {}
        self._asking: dict[RequestId | None, anyio.CancelScope] = {}
        self._words, self._plan = "", ""
        self._events, self._wanted, self._is_in_a_turn = Events(self._id, self._folder), Wanted(), False

    @property
    def _mode(self) -> profile.Mode:
        return self._modes.by_value[self._wanted.mode or self._modes.usual]

    @property
    def _in_use(self) -> InUse:
        usual, wanted = self.menu["usual"], self._wanted
        model, mode = wanted.model or usual["model"], PLAN if wanted.planning else self._mode.listed["value"]
        return InUse(model, wanted.effort or (usual["effort"] if model == usual["model"] else None), mode)

    async def choose(self, wanted: Wanted) -> None:
        self._wanted = wanted
        self._listener.tell(self._in_use)

    async def turn(self, message: Message) -> BoundedWords:
        async def go_on(words: str, planning: bool) -> None:
            await self.choose(self._wanted._replace(planning=planning))
            await self._start(as_input(words))

        await self._start(None if message.command == COMPACT else self._input(message))
        while await self._ends_with_a_plan():
            if not await plans.decide(self._listener, self._plan, Path(self._folder), go_on, self._words):
                return BoundedWords(plans.DISMISSED)
        return BoundedWords(self._words)

    async def steer(self, message: Message) -> None:
        if self._is_in_a_turn:
            with suppress(Failed, IndexError):
                turn = {"threadId": self._id, "expectedTurnId": self._turn_ids[-1]}
                await self._server.call(
                    "turn/steer", **turn, input=self._input(message), clientUserMessageId=message.post_id
                )

    def _input(self, message: Message) -> list[Json]:
        pictures = [{"type": "localImage", "path": str(each.path)} for _, each in message.attached if each]
        if skill := self._skills.get(message.command or ""):
            used = {"type": "skill", "name": skill["name"], "path": skill["path"]}
            return [*as_input(f"${message.command} {message.words}"), used, *pictures]
        return [*as_input(_QUOTED.sub(self._without_skills, message.as_typed)), *pictures]

    def _without_skills(self, quoted: re.Match[str]) -> str:
        """It runs any skill whose name follows a $, also in somebody else's words. A word joiner parts the two."""
        return re.sub(r"\$(?=([\w:-]+))", lambda sign: "$\u2060" if sign[1] in self._skills else "$", quoted[0])

    async def interrupt(self) -> None:
        with suppress(Failed, IndexError):
            await self._server.call("turn/interrupt", threadId=self._id, turnId=self._turn_ids[-1])

    def went_on_elsewhere(self) -> bool:
        turns = (each["payload"] for each in self._transcript.new_entries() if each.get("type") == "turn_context")
        return any(each.get("turn_id") not in self._turn_ids for each in turns)

    async def _start(self, given: list[Json] | None) -> None:
        """With no input, the turn compacts the conversation."""
        self._words, self._plan, self._is_in_a_turn, in_use = "", "", True, self._in_use
        settings = {"model": in_use.model, "reasoning_effort": in_use.effort, "developer_instructions": None}
        mode = {"mode": "plan" if self._wanted.planning else "default", "settings": settings}
        turn = {"input": given, "collaborationMode": mode, **self._mode.during_a_turn}
        try:
            await self._server.call(
                "turn/start" if given else "thread/compact/start", threadId=self._id, **(turn if given else {})
            )
        except Failed as failed:
            self._is_in_a_turn = False
            raise _as_ours(failed) from None

    async def _ends_with_a_plan(self) -> bool:
        async for turn in self._ended:
            if self._mode.between_turns:
                with suppress(Failed):
                    await self._server.call("thread/settings/update", threadId=self._id, **self._mode.between_turns)
            if turn["error"]:
                raise _failure(turn["error"], self._events.resets_at)
            return bool(self._plan)
        raise Exited

    async def listen(self) -> None:
        with self._ending:
            while (message := await self._server.incoming.receive()).method != CLOSED:
                if message.request_id is None:
                    self._note(message.method, message.params)
                else:
                    self._asking[message.request_id] = scope = anyio.CancelScope()
                    self._tasks.start_soon(self._answer, message, scope)

    def _note(self, method: str, params: Json) -> None:
        is_the_main_agent = params.get("threadId") == self._id
        is_replayed = is_the_main_agent and params.get("turnId") not in self._turn_ids
        for event in self._events.of(method, params, is_replayed=is_replayed):
            self._listener.tell(event)
        match method, params.get("item"):
            case "turn/started", _ if is_the_main_agent:
                self._turn_ids.append(params["turn"]["id"])
                self._listener.tell(TurnBegan(self._turn_ids[-1]))
            case "turn/completed", _ if is_the_main_agent and self._is_in_a_turn:
                self._is_in_a_turn = False
                self._ending.send_nowait(params["turn"])
            case "serverRequest/resolved", _ if params["requestId"] in self._asking:
                self._asking.pop(params["requestId"]).cancel()
            case "item/started", {"type": "fileChange", "id": item_id, "changes": changes}:
                self._changes[item_id] = [each | {"path": path_from(self._folder, each["path"])} for each in changes]
            case "item/completed", {"type": "fileChange", "id": item_id}:
                self._changes.pop(item_id, None)
            case "item/completed", {"type": "agentMessage", "text": words} if is_the_main_agent:
                self._words = words
            case "item/completed", {"type": "plan", "text": plan} if is_the_main_agent:
                self._plan = plan

    async def _answer(self, message: Incoming, scope: anyio.CancelScope) -> None:
        request = requests.read(message, self._folder, self._changes)
        with scope:
            with suppress(NoRound):
                if request:
                    async with self._listener.asking(
                        Ask(request.questions, step=message.params.get("itemId"))
                    ) as answered:
                        response = request.response(answered) if answered else (request.declined, DISMISSED)
                        await self._server.respond(message, response[0], with_words=response[1])
                    return
            await self._server.refuse(message)


def _as_ours(failed: Failed) -> Exception:
    if isinstance(failed, Gone):
        return Exited()
    return Failure(f"{NAME} refused the work: {failed}" if isinstance(failed, Refused) else str(failed))


def _failure(error: Json, resets_at: float | None) -> Failure:
    kind = str(error.get("codexErrorInfo"))
    if kind == "unauthorized" or "401" in kind:
        return NotLoggedIn(NAME, _LOG_IN)
    if kind.endswith("LimitExceeded") or "429" in kind:
        return AtItsLimit(NAME, error["message"], resets_at)
    return Failure(f"{NAME} stopped with an error: {error['message']}")


DRIVER = Driver(
    NAME,
    PROGRAM,
    _open,
    resume=["codex", "resume"],
    is_exclusive=True,
    changes_mode_in_a_turn=False,
    package="@openai/codex",
    terminal_name=CLIENT,
)
