"""Driving Codex through an app server of its own."""

import threading
from contextlib import suppress

from threadbox_cli.asking import prompts
from threadbox_cli.clients.codex import requests
from threadbox_cli.clients.codex.app_server import CLOSED, AppServer, Failed, Unanswered
from threadbox_cli.clients.driver import (
    DISMISSED,
    CannotContinue,
    Driver,
    Failure,
    Listener,
    Turn,
    at_its_limit,
    not_logged_in,
)
from threadbox_cli.machine.json_program import ClientProcess
from threadbox_cli.terminal.connection import Json

NAME = "Codex"
_WITH_CHECKLIST = {"tools.update_plan.enabled": True}
_LOG_IN = "Run `codex login` there."


def _converse(process: ClientProcess, turn: Turn, listener: Listener) -> str | None:
    try:
        return _Conversation(process, turn, listener).run()
    except Failed as failed:
        if failed.has_exited:
            return None
        raise Failure(str(failed) if isinstance(failed, Unanswered) else f"{NAME} refused the work: {failed}") from None


class _Conversation:
    """To Codex, a conversation is a thread."""

    def __init__(self, process: ClientProcess, turn: Turn, listener: Listener) -> None:
        self._process, self._turn, self._listener = process, turn, listener
        self._server = AppServer(process)
        self._changes: dict[str, list[Json]] = {}
        self._resolved: set[int | str] = set()
        self._words, self._plan = "", ""
        account = self._server.call("account/read")
        if account["requiresOpenaiAuth"] and account["account"] is None:
            raise not_logged_in(NAME, _LOG_IN)
        self._opened = self._open()
        self._id: str = self._opened["thread"]["id"]

    def _open(self) -> Json:
        folder, known = str(self._turn.folder), self._turn.conversation_id
        if known is None:
            return self._server.call("thread/start", cwd=folder, config=_WITH_CHECKLIST)
        try:
            return self._server.call(
                "thread/resume", threadId=known, cwd=folder, config=_WITH_CHECKLIST, excludeTurns=True
            )
        except Failed as failed:
            if failed.has_exited or isinstance(failed, Unanswered):
                raise
            raise CannotContinue from None

    def run(self) -> str | None:
        self._listener.began(self._id)
        pictures = [{"type": "localImage", "path": str(each.path)} for each in self._turn.attached if each.image_type]
        given, planning = [*_message(self._turn.words), *pictures], self._turn.planning
        while self._take_turn(given, planning=planning):
            if not self._plan:
                return self._words
            # Codex ends its turn with a plan, and its terminal then asks whether to go ahead.
            action = {"kind": "plan", "tool": "plan", "input": {"plan": self._plan}, "cwd": str(self._turn.folder)}
            approval = prompts.Approval("Go ahead with this plan?", action)
            if (answered := self._listener.ask([approval.question()], context=self._words)) is None:
                return "The plan was dismissed, so nothing was done."
            [answer] = answered.answers.values()
            planning = not approval.is_allowed_by(answer)
            self._listener.is_planning(planning)
            given = _message(prompts.denial(answer) if planning else "Your person allowed the plan. Carry it out.")
        return None

    def _take_turn(self, given: list[Json], *, planning: bool) -> bool:
        """Returns whether Codex is still there."""
        self._words, self._plan = "", ""
        settings = {"model": self._opened["model"], "reasoning_effort": self._opened["reasoningEffort"]}
        mode = {"mode": "plan" if planning else "default", "settings": settings | {"developer_instructions": None}}
        turn_id = self._server.call("turn/start", threadId=self._id, input=given, collaborationMode=mode)["turn"]["id"]
        self._process.interrupt = lambda: self._server.start("turn/interrupt", threadId=self._id, turnId=turn_id)
        while (message := self._server.incoming.get())["method"] != CLOSED:
            method, params = message["method"], message.get("params") or {}
            if "id" in message:
                threading.Thread(target=self._answer, args=(message["id"], method, params), daemon=True).start()
            elif method == "turn/completed" and params["turn"]["id"] == turn_id:
                if error := params["turn"]["error"]:
                    raise _failure(error)
                return True
            else:
                self._note(method, params)
        return False

    def _note(self, method: str, params: Json) -> None:
        is_the_main_agent = params.get("threadId") == self._id
        match method, params.get("item"):
            case "serverRequest/resolved", _:
                self._resolved.add(params["requestId"])
            case "turn/plan/updated", _ if is_the_main_agent:
                steps = [(each["step"], each["status"].replace("inProgress", "in_progress")) for each in params["plan"]]
                self._listener.has_checklist(steps)
            case "error", _ if params["willRetry"]:
                self._listener.is_doing(f"Waiting to try its model again ({params['error']['message']})")
            case "item/started", {"type": "commandExecution", "command": command}:
                self._listener.is_doing(f"Running {command}")
            case "item/started", {"type": "fileChange", "id": item_id, "changes": changes}:
                self._changes[item_id] = changes
                self._listener.is_doing(f"Editing {', '.join(each['path'] for each in changes)}")
            case "item/started", {"type": "mcpToolCall", "tool": tool}:
                self._listener.is_doing(f"Using {tool}")
            case "item/completed", {"type": "agentMessage", "text": words} if is_the_main_agent:
                self._words = words
                self._listener.is_doing(words)
            case "item/completed", {"type": "plan", "text": plan} if is_the_main_agent:
                self._plan = plan

    def _answer(self, request_id: int | str, method: str, params: Json) -> None:
        request = requests.read(method, params, str(self._turn.folder), self._changes.get(params.get("itemId", "")))
        if request is None:
            self._server.refuse(request_id)
            return
        answered = self._listener.ask(
            request.questions, lambda: f"{NAME} no longer waits for it." if request_id in self._resolved else None
        )
        denial = answered.denial_in_place if answered else DISMISSED
        response = request.response_to(answered.answers) if answered and not denial else None
        result, denial = response or (request.declined, denial)
        if denial:
            with suppress(Failed):
                turn = {"threadId": params["threadId"], "expectedTurnId": params["turnId"]}
                self._server.call("turn/steer", **turn, input=_message(denial))
        self._server.respond(request_id, result)


def _message(words: str) -> list[Json]:
    return [{"type": "text", "text": words}]


def _failure(error: Json) -> Failure:
    kind = str(error.get("codexErrorInfo"))
    if kind == "unauthorized" or "401" in kind:
        return not_logged_in(NAME, _LOG_IN)
    if kind.endswith("LimitExceeded") or "429" in kind:
        return at_its_limit(NAME, error["message"])
    return Failure(f"{NAME} stopped with an error: {error['message']}")


DRIVER = Driver(NAME, ["codex", "app-server"], _converse, resume=["codex", "resume"])
