"""Driving Codex through an app server of its own."""

import math
from contextlib import suppress
from pathlib import Path

import anyio
from anyio.abc import TaskGroup

from threadbox_cli.asking import prompts
from threadbox_cli.clients.codex import profile, requests
from threadbox_cli.clients.codex.app_server import (
    CLOSED,
    PROGRAM,
    AppServer,
    Failed,
    Gone,
    Incoming,
    Refused,
    RequestId,
    as_input,
)
from threadbox_cli.clients.driver import (
    DISMISSED,
    Began,
    CannotContinue,
    Checklist,
    Doing,
    Driver,
    Failure,
    Listener,
    Message,
    NoRound,
    NotLoggedIn,
    Opening,
    Planning,
    TurnBegan,
    at_its_limit,
)
from threadbox_cli.clients.transcript import Transcript
from threadbox_cli.machine.bounded_words import BoundedWords
from threadbox_cli.machine.json_program import Exited, JsonProgram
from threadbox_cli.machine.notes import Json

NAME = "Codex"
_WITH_CHECKLIST = {"tools.update_plan.enabled": True}
_LOG_IN = "Run `codex login` there."


async def _open(program: JsonProgram, opening: Opening, listener: Listener, tasks: TaskGroup) -> "_Conversation":
    try:
        server = await AppServer.greeted(program, tasks)
        account = await server.call("account/read")
        if account["requiresOpenaiAuth"] and account["account"] is None:
            raise NotLoggedIn(NAME, _LOG_IN)
        denial = await profile.denying(server, opening.folder, opening.private)
        opened = await _start_or_resume(server, opening, _WITH_CHECKLIST | denial.config)
    except Failed as failed:
        raise _as_ours(failed) from None
    conversation = _Conversation(server, opened, denial, opening.folder, listener, tasks)
    tasks.start_soon(conversation.listen)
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
        denial: profile.Denial,
        folder: Path,
        listener: Listener,
        tasks: TaskGroup,
    ) -> None:
        self._server, self._opened, self._folder = server, opened, str(folder)
        self._denial, self._listener, self._tasks = denial, listener, tasks
        self._id: str = opened["thread"]["id"]
        self._transcript = Transcript(Path(path) if (path := opened["thread"].get("path")) else None)
        self._turn_ids: list[str] = []
        self._ending, self._ended = anyio.create_memory_object_stream[Json](math.inf)
        self._changes: dict[str, list[Json]] = {}
        self._asking: dict[RequestId | None, anyio.CancelScope] = {}
        self._words, self._plan = "", ""

    async def turn(self, message: Message) -> BoundedWords:
        pictures = [{"type": "localImage", "path": str(each.path)} for each in message.attached if each.image_type]
        turn_id = await self._start([*as_input(message.words), *pictures], planning=message.planning)
        while await self._ends_with_a_plan(turn_id):
            # Its terminal would now ask whether to go ahead.
            plan = {"plan": self._plan}
            approval = prompts.Approval("Go ahead with this plan?", prompts.action("plan", "plan", plan, self._folder))
            async with self._listener.asking([approval.question()], self._words) as answered:
                if answered is None:
                    return BoundedWords("The plan was dismissed, so nothing was done.")
                [answer] = answered.answers.values()
                planning = not approval.is_allowed_by(answer)
                self._listener.tell(Planning(planning))
                words = prompts.denial(answer) if planning else "Your person allowed the plan. Carry it out."
                turn_id = await self._start(as_input(words), planning=planning)
        return BoundedWords(self._words)

    async def interrupt(self) -> None:
        with suppress(Failed, IndexError):
            await self._server.call("turn/interrupt", threadId=self._id, turnId=self._turn_ids[-1])

    def went_on_elsewhere(self) -> bool:
        turns = (each["payload"] for each in self._transcript.new_entries() if each.get("type") == "turn_context")
        return any(each.get("turn_id") not in self._turn_ids for each in turns)

    async def _start(self, given: list[Json], *, planning: bool) -> str:
        self._words, self._plan = "", ""
        settings = {"model": self._opened["model"], "reasoning_effort": self._opened["reasoningEffort"]}
        mode = {"mode": "plan" if planning else "default", "settings": settings | {"developer_instructions": None}}
        try:
            started = await self._server.call(
                "turn/start", threadId=self._id, input=given, collaborationMode=mode, **self._denial.during_a_turn
            )
        except Failed as failed:
            raise _as_ours(failed) from None
        self._turn_ids.append(started["turn"]["id"])
        self._listener.tell(TurnBegan(self._turn_ids[-1]))
        return self._turn_ids[-1]

    async def _ends_with_a_plan(self, turn_id: str) -> bool:
        async for turn in self._ended:
            if turn["id"] == turn_id and self._denial.between_turns:
                with suppress(Failed):
                    await self._server.call("thread/settings/update", threadId=self._id, **self._denial.between_turns)
            if turn["id"] == turn_id and turn["error"]:
                raise _failure(turn["error"])
            if turn["id"] == turn_id:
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
        is_the_main_agent, tell = params.get("threadId") == self._id, self._listener.tell
        match method, params.get("item"):
            case "turn/completed", _ if is_the_main_agent:
                self._ending.send_nowait(params["turn"])
            case "serverRequest/resolved", _ if params["requestId"] in self._asking:
                self._asking.pop(params["requestId"]).cancel()
            case "turn/plan/updated", _ if is_the_main_agent:
                steps = [(each["step"], each["status"].replace("inProgress", "in_progress")) for each in params["plan"]]
                tell(Checklist(steps))
            case "error", _ if params["willRetry"]:
                tell(Doing(f"Waiting to try its model again ({params['error']['message']})"))
            case "item/started", {"type": "commandExecution", "command": command}:
                tell(Doing(f"Running {command}"))
            case "item/started", {"type": "fileChange", "id": item_id, "changes": changes}:
                self._changes[item_id] = changes
                tell(Doing(f"Editing {', '.join(each['path'] for each in changes)}"))
            case "item/completed", {"type": "fileChange", "id": item_id}:
                self._changes.pop(item_id, None)
            case "item/started", {"type": "mcpToolCall", "tool": tool}:
                tell(Doing(f"Using {tool}"))
            case "item/completed", {"type": "agentMessage", "text": words} if is_the_main_agent:
                self._words = words
                tell(Doing(words))
            case "item/completed", {"type": "plan", "text": plan} if is_the_main_agent:
                self._plan = plan

    async def _answer(self, message: Incoming, scope: anyio.CancelScope) -> None:
        request = requests.read(message, self._folder, self._changes)
        with scope:
            with suppress(NoRound):
                if request:
                    async with self._listener.asking(request.questions) as answered:
                        response = request.response(answered) if answered else (request.declined, DISMISSED)
                        await self._server.respond(message, response[0], with_words=response[1])
                    return
            await self._server.refuse(message)


def _as_ours(failed: Failed) -> Exception:
    if isinstance(failed, Gone):
        return Exited()
    return Failure(f"{NAME} refused the work: {failed}" if isinstance(failed, Refused) else str(failed))


def _failure(error: Json) -> Failure:
    kind = str(error.get("codexErrorInfo"))
    if kind == "unauthorized" or "401" in kind:
        return NotLoggedIn(NAME, _LOG_IN)
    if kind.endswith("LimitExceeded") or "429" in kind:
        return at_its_limit(NAME, error["message"])
    return Failure(f"{NAME} stopped with an error: {error['message']}")


DRIVER = Driver(NAME, PROGRAM, _open, resume=["codex", "resume"], is_exclusive=True)
