"""The app server's requests as approvals and questions, and the results that answer them."""

import shlex
from collections.abc import Callable
from typing import Any, NamedTuple

from threadbox_cli.asking import prompts
from threadbox_cli.asking.prompts import Answered, Approval, Choice, Grant
from threadbox_cli.machine.json_rpc import Incoming
from threadbox_cli.machine.notes import Json
from threadbox_cli.server import api

_FILE_CHANGE = "item/fileChange/requestApproval"
_DECLINE = {"decision": "decline"}


class Response(NamedTuple):
    result: Json
    denial: str | None = None


class Request(NamedTuple):
    questions: list[api.QuestionArguments]
    response_to: Callable[[dict[str, api.Answer]], Response]
    declined: Json

    def response(self, answered: Answered) -> Response:
        denial = answered.denial_in_place
        return Response(self.declined, denial) if denial else self.response_to(answered.answers)


def read(message: Incoming, cwd: str, edits: dict[str, list[Json]]) -> Request | None:
    """None for a request that is not a prompt. One to approve an edit names only its item, which `edits` are by."""
    method, params = message.method, message.params
    changes = edits.get(params.get("itemId", ""))
    if method == "item/commandExecution/requestApproval":
        return _approval(_command(params, cwd), {"decision": "accept"}, _DECLINE)
    if method == _FILE_CHANGE and changes:
        arguments = {"diff": "\n".join(map(_diff, changes))} | _given(params, "grantRoot")
        approval = Approval(
            params.get("reason") or "Make these edits?", prompts.action("edit", "apply_patch", arguments, cwd)
        )
        return _approval(approval, {"decision": "accept"}, _DECLINE)
    if method == _FILE_CHANGE:
        return _only_in_the_terminal("Codex did not say which edits it wants to make.", _DECLINE)
    if method == "item/permissions/requestApproval":
        wanted = _given(params["permissions"], *params["permissions"])
        action = prompts.action("other", "request_permissions", wanted, params["cwd"])
        approval = Approval(f"Grant this until the turn ends? {params.get('reason') or ''}", action)
        return _approval(approval, {"permissions": wanted, "scope": "turn"}, {"permissions": {}, "scope": "turn"})
    if method == "item/tool/requestUserInput":
        return _questions(params["questions"])
    if method == "mcpServer/elicitation/request":
        return _tool_call(params, cwd)
    return None


def _approval(approval: Approval, allowed: Json, declined: Json) -> Request:
    def response_to(answers: dict[str, api.Answer]) -> Response:
        [answer] = answers.values()
        if not approval.is_allowed_by(answer):
            return Response(declined, prompts.denial(answer))
        return Response(grant.value if (grant := approval.grant_in(answer)) else allowed)

    return Request([approval.question()], response_to, declined)


def _only_in_the_terminal(why: str, declined: Json) -> Request:
    return Request([prompts.only_in_the_terminal(why)], lambda answers: Response(declined), declined)


def _command(params: Json, cwd: str) -> Approval:
    arguments = _given(params, "command", "networkApprovalContext", "additionalPermissions")
    tool = "shell" if params.get("kind", "command") == "command" else params["kind"]
    action = prompts.action("command", tool, arguments, params.get("cwd") or cwd)
    grants = filter(None, map(_grant, params.get("availableDecisions") or []))
    return Approval(params.get("reason") or "Run this command?", action, tuple(grants))


def _grant(decision: Any) -> Grant | None:
    match decision:
        case {"acceptWithExecpolicyAmendment": {"execpolicy_amendment": [_, *_] as words}}:
            detail = f"Also allows every command that starts with {shlex.join(words)}, from now on in every project."
            return Grant("Always allow", detail, {"decision": decision})
        case {"applyNetworkPolicyAmendment": {"network_policy_amendment": {"action": "allow", "host": host}}}:
            return Grant("Always allow this host", f"Also allows reaching {host}, from now on.", {"decision": decision})
    return None


def _diff(change: Json) -> str:
    """For a file that is added or deleted, Codex gives its content in place of a diff."""
    path, kind = change["path"], change["kind"]
    if kind["type"] == "update":
        return f"--- {path}\n+++ {kind.get('move_path') or path}\n{change['diff']}".removesuffix("\n")
    sign, old, new = ("+", "/dev/null", path) if kind["type"] == "add" else ("-", path, "/dev/null")
    lines = change["diff"].removesuffix("\n").split("\n")
    return "\n".join([f"--- {old}", f"+++ {new}", *(sign + line for line in lines)])


def _questions(questions: list[Json]) -> Request:
    if any(each.get("isSecret") for each in questions):
        return _only_in_the_terminal("It asks for a secret, which a thread would keep.", {"answers": {}})
    choices = {
        each["id"]: Choice(f"q{number}", each["question"], each.get("options") or [])
        for number, each in enumerate(questions, start=1)
    }

    def response_to(answers: dict[str, api.Answer]) -> Response:
        return Response(
            {"answers": {id: {"answers": each.said_in(answers.get(each.key))} for id, each in choices.items()}}
        )

    return Request([each.question() for each in choices.values()], response_to, {"answers": {}})


def _tool_call(params: Json, cwd: str) -> Request:
    about, declined = params.get("_meta") or {}, {"action": "decline", "content": None, "_meta": None}
    if about.get("codex_approval_kind") != "mcp_tool_call" or (params.get("requestedSchema") or {}).get("properties"):
        return _only_in_the_terminal(f"The MCP server {params['serverName']} wants something from you.", declined)
    # Only the message names the tool, and a row or a push may cut a prompt but never an action.
    call = {"request": params["message"], "arguments": about.get("tool_params") or {}}
    approval = Approval(
        f"Use a tool of {params['serverName']}?", prompts.action("other", params["serverName"], call, cwd)
    )
    return _approval(approval, {"action": "accept", "content": {}, "_meta": None}, declined)


def _given(params: Json, *names: str) -> Json:
    return {name: params[name] for name in names if params.get(name) is not None}
