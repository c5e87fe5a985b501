"""Driving any agent that speaks the Agent Client Protocol."""

import itertools
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from anyio.abc import TaskGroup

from threadbox import __version__
from threadbox_cli.asking import prompts
from threadbox_cli.asking.prompts import Answered, Approval, Choice
from threadbox_cli.clients import plans
from threadbox_cli.clients.acp import dialects, requests
from threadbox_cli.clients.acp.options import ASKING, SessionOptions
from threadbox_cli.clients.driver import (
    PLAN,
    Ask,
    Began,
    CannotContinue,
    Checklist,
    ContextFill,
    CostSoFar,
    Driver,
    Failure,
    Listener,
    Message,
    NoRound,
    NotLoggedIn,
    Offers,
    Opening,
    Step,
    Used,
    Wanted,
)
from threadbox_cli.machine.bounded_words import BoundedWords
from threadbox_cli.machine.json_program import Exited, JsonProgram
from threadbox_cli.machine.json_rpc import Incoming, JsonRpc
from threadbox_cli.machine.notes import Json
from threadbox_cli.server import api

PROTOCOL_VERSION, AUTHENTICATION_REQUIRED = 1, -32000
NO_COMMAND = "(Plain text, not a command.)\n"
_MALFORMED = (LookupError, TypeError, AttributeError, ValueError)
_CUT_SHORT = {
    "max_tokens": "It ran out of tokens.",
    "max_turn_requests": "It reached its limit of requests for one turn.",
    "refusal": "It refused to go on.",
}


class _Transport(NamedTuple):
    program: JsonProgram

    async def send(self, message: Json) -> None:
        await self.program.send({"jsonrpc": "2.0", **message})

    async def receive(self) -> Json | None:
        while (message := await self.program.receive()) is not None and "jsonrpc" not in message:
            continue
        return message


class _Refused(Failure):
    pass


def speaking_it(name: str, program: list[str], package: str = "") -> Driver:
    return Driver(name, program, partial(_open, name), package=package)


async def _open(
    name: str, program: JsonProgram, opening: Opening, listener: Listener, tasks: TaskGroup
) -> "_Conversation":
    conversation = _Conversation(name, program, opening, listener)
    tasks.start_soon(conversation.listen, tasks)
    await conversation.begin()
    return conversation


class _Conversation:
    """It offers no files and no terminal, so the agent uses its own, under its own rules.

    The protocol's library is not used: its shapes drop the fields in which published agents differ, and
    take a second to load.
    """

    def __init__(self, name: str, program: JsonProgram, opening: Opening, listener: Listener) -> None:
        self._name, self._opening, self._listener = name, opening, listener
        self._wire = _Transport(program)
        self._agent = JsonRpc(self._wire)
        self._id, self._greeting, self._options, self._wanted = "", Json(), SessionOptions({}), Wanted()
        self._calls: dict[str, Json] = {}
        self._reasons: list[str] = []
        self._words, self._speeches = BoundedWords(), itertools.count()
        self._speech: str | None = None
        """The key of the step that its words are being added to."""
        self._is_in_a_turn = self._is_choosing = False
        self._expected_modes: Collection[str] = ()
        """Those that its last call can have moved it to, if it has said nothing since."""

    async def listen(self, tasks: TaskGroup) -> None:
        def hear(incoming: Incoming) -> None:
            if incoming.request_id is not None:
                tasks.start_soon(self._answer, incoming)
            elif incoming.method == "session/update":
                with suppress(*_MALFORMED):
                    self._note(incoming.params["update"])

        await self._agent.read(hear)

    async def _call(self, method: str, **params: Any) -> Json:
        match await self._agent.call(method, params):
            case {"error": {"code": code}} if code == AUTHENTICATION_REQUIRED:
                raise NotLoggedIn(self._name, "Log in with its own command there.")
            case {"error": dict(error)}:
                said = f"{error.get('message', '')} {error.get('data') or ''}".strip()
                raise _Refused(f"{self._name} stopped with an error: {said}")
            case {"result": result}:
                return dict(result or {})
        raise Exited

    async def begin(self) -> None:
        self._greeting = await self._call(
            "initialize",
            protocolVersion=PROTOCOL_VERSION,
            clientCapabilities={"elicitation": {"form": {}}},
            clientInfo={"name": "threadbox", "version": __version__},
        )
        opened = await self._start_or_resume(self._greeting.get("agentCapabilities") or {})
        self._id, commands = self._opening.conversation_id or opened["sessionId"], self._options.commands
        self._options = SessionOptions(opened)
        self._offer(commands)
        self._listener.tell(Began(self._id))

    async def _start_or_resume(self, can: Json) -> Json:
        where: Json = {"cwd": str(self._opening.folder), "mcpServers": []}
        if (known := self._opening.conversation_id) is None:
            return await self._call("session/new", **where)
        resumes = "resume" in (can.get("sessionCapabilities") or {})
        if resumes or can.get("loadSession"):
            with suppress(_Refused):
                return await self._call("session/resume" if resumes else "session/load", sessionId=known, **where)
        raise CannotContinue

    @property
    def menu(self) -> api.Menu:
        return self._options.menu

    def _offer(self, commands: list[Json]) -> None:
        self._options.commands = commands
        if self._id:
            self._listener.tell(Offers(self.menu))

    async def choose(self, wanted: Wanted) -> None:
        self._wanted, self._is_choosing = wanted, True
        try:
            for category, value, method, params in self._options.changes(wanted):
                changed = await self._call(method, sessionId=self._id, **params)
                self._options.is_now(category, value)
                self._options.note(changed)
        finally:
            self._is_choosing = False
        self._listener.tell(self._options.in_use)

    async def steer(self, message: Message) -> None:
        """The protocol has no way to."""

    async def turn(self, message: Message) -> BoundedWords:
        self._words, self._calls, self._is_in_a_turn = BoundedWords(), {}, True
        try:
            blocks = self._blocks(message)
            while blocks:
                await self._prompt(blocks)
                if self._has_made_a_plan and not await plans.decide(
                    self._listener, str(self._words), self._opening.folder, self._go_on
                ):
                    return BoundedWords(plans.DISMISSED)
                # A refused permission has no room for a reason, so that follows as a message.
                blocks = [_text("\n\n".join(self._reasons))] if self._reasons and self._is_in_a_turn else []
            return self._words
        finally:
            self._is_in_a_turn = False

    @property
    def _has_made_a_plan(self) -> bool:
        is_planning = self._is_in_a_turn and self._options.in_use.mode == PLAN and not self._reasons
        return is_planning and bool(str(self._words)) and dialects.never_asks_to_leave_plan_mode(self._greeting)

    async def _go_on(self, words: str, planning: bool) -> None:
        await self.choose(self._wanted._replace(planning=planning))
        self._reasons.append(words)

    async def interrupt(self) -> None:
        self._is_in_a_turn = False
        await self._wire.send({"method": "session/cancel", "params": {"sessionId": self._id}})

    def went_on_elsewhere(self) -> bool:
        """The protocol cannot tell, and no thread offers a command that opens such a conversation."""
        return False

    async def _prompt(self, blocks: list[Json]) -> None:
        self._reasons, self._speech = [], None
        ended = await self._call("session/prompt", sessionId=self._id, prompt=blocks)
        if usage := ended.get("usage"):
            given = sum(usage.get(each) or 0 for each in ("inputTokens", "cachedReadTokens", "cachedWriteTokens"))
            self._listener.tell(Used(given, usage.get("outputTokens") or 0))
        if why := _CUT_SHORT.get(ended.get("stopReason", "")):
            raise Failure(f"{self._name} stopped early. {why}\n\n{self._words}".strip())

    def _blocks(self, message: Message) -> list[Json]:
        can = (self._greeting.get("agentCapabilities") or {}).get("promptCapabilities") or {}
        files = [
            {"type": "image", "mimeType": picture.media_type, "data": picture.base64}
            if picture and can.get("image")
            else {"type": "resource_link", "name": path.name, "uri": path.as_uri()}
            for path, picture in message.attached
        ]
        # The protocol has no other mark for a command, and these words may quote somebody else.
        looks_like_one = not message.command and message.words.lstrip().startswith("/")
        return [_text(NO_COMMAND * looks_like_one + message.as_typed), *files]

    async def _answer(self, request: Incoming) -> None:
        params, result = request.params, None
        with suppress(*_MALFORMED):
            if request.method == "session/request_permission":
                result = await self._permit(self._known(params["toolCall"]), params["options"])
            elif request.method == "elicitation/create":
                result = await self._fill_in(params["message"], params.get("requestedSchema") or {})
        await (self._agent.refuse(request) if result is None else self._agent.respond(request, result))

    def _note(self, update: Json) -> None:
        tell, before = self._listener.tell, self._options.in_use
        match update:
            case {"sessionUpdate": "available_commands_update", "availableCommands": commands}:
                self._offer(commands)
            case {"sessionUpdate": "current_mode_update", "currentModeId": mode}:
                self._options.is_now("mode", mode)
            case {"sessionUpdate": "config_option_update"}:
                self._options.note(update)
            case _ if not self._is_in_a_turn:
                # It is replaying the conversation.
                return
            case {"sessionUpdate": "agent_message_chunk", "content": {"text": words}} if words:
                mode, expected, self._expected_modes = dialects.mode_in(words), self._expected_modes, ()
                if not (mode and self._options.hear_of_mode(mode, expected)):
                    self._say(words)
            case {"sessionUpdate": "tool_call" | "tool_call_update" as what}:
                self._speech = None if what == "tool_call" else self._speech
                tell(requests.step(self._known(update), self._opening.folder))
            case {"sessionUpdate": "plan", "entries": entries}:
                tell(Checklist([(each["content"], each["status"]) for each in entries]))
            case {"sessionUpdate": "usage_update", "used": int(tokens)}:
                tell(ContextFill(tokens, update.get("size")))
                if (cost := update.get("cost")) and cost["currency"] == "USD":
                    tell(CostSoFar(cost["amount"]))
        if self._options.in_use != before and self._is_in_a_turn and not self._is_choosing:
            tell(self._options.in_use)

    def _say(self, words: str) -> None:
        if self._speech is None:
            self._words, self._speech = BoundedWords(), f"words {next(self._speeches)}"
        self._words.add(words)
        self._listener.tell(Step(self._speech, "words", status="done", more_title=words))

    def _known(self, call: Json) -> Json:
        """An update names only what has changed."""
        if dialects.enters_plan_mode(call):
            self._expected_modes = [PLAN]
        known = self._calls.pop(call["toolCallId"], {}) | {
            name: each for name, each in call.items() if each is not None
        }
        if known.get("status") not in ("completed", "failed"):
            self._calls[call["toolCallId"]] = known
        return known

    async def _permit(self, call: Json, offered: list[Json]) -> Json:
        asked, approval = dialects.questions_in(call), requests.approval(call, offered, self._opening.folder)
        questions = [each.question() for each in asked] or [
            approval.question() if approval else requests.UNREADABLE_PLAN
        ]
        with suppress(NoRound):
            async with self._listener.asking(Ask(questions, step=call["toolCallId"])) as answered:
                if asked and answered and not answered.denial_in_place:
                    return _outcome(offered, "allow_once") | dialects.with_answers(asked, answered)
                return self._decided(approval, offered, answered)
        return _outcome([], "")

    def _decided(self, approval: Approval | None, offered: list[Json], answered: Answered | None) -> Json:
        answer = next(iter(answered.answers.values())) if answered else None
        if not (answer and approval and approval.is_allowed_by(answer)):
            self._reasons += [prompts.denial(answer)] if answer and answer["text"] else []
            return _outcome(offered, "reject_once")
        if approval.action["kind"] == "plan" and self._options.leave_plan_mode():
            self._listener.tell(self._options.in_use)
        kind, grant = approval.action["kind"], approval.grant_in(answer)
        if kind == "plan" or (grant and kind == "edit"):
            self._expected_modes = ASKING
        if grant:
            return {"outcome": {"outcome": "selected", "optionId": grant.value}}
        # Allow is for once. Where the agent offers no such choice, it must not become one that is for ever.
        return _outcome(offered, "allow_once")

    async def _fill_in(self, message: str, form: Json) -> Json:
        fields, required = form.get("properties") or {}, form.get("required") or []
        if asked := requests.choices(message, fields, required):
            optional = frozenset(each.key for each, name in zip(asked, fields, strict=True) if name not in required)
            with suppress(NoRound):
                async with self._listener.asking(
                    Ask([each.question() for each in asked], optional=optional)
                ) as answered:
                    if answered and not answered.denial_in_place:
                        return {"action": "accept", "content": self._filled_in(asked, fields, answered)}
        return {"action": "decline"}

    def _filled_in(self, asked: list[Choice], fields: Json, answered: Answered) -> Json:
        content: Json = {}
        for choice, (name, field) in zip(asked, fields.items(), strict=True):
            if said := choice.key in answered.answers and choice.said_in(answered.answers[choice.key]):
                try:
                    content[name] = requests.filled_in(field, said)
                except ValueError:
                    self._reasons.append(f'To "{choice.prompt}" your person said: {" ".join(said)}')
        return content


def _text(words: str) -> Json:
    return {"type": "text", "text": words}


def _outcome(offered: list[Json], kind: str) -> Json:
    chosen = next((each["optionId"] for each in offered if each["kind"] == kind), None)
    return {"outcome": {"outcome": "selected", "optionId": chosen} if chosen else {"outcome": "cancelled"}}


DRIVER = speaking_it("The agent", [])
