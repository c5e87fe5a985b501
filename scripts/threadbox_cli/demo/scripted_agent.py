"""The demo's agent. It has no model: whatever it is asked, it adds those words to a list, and shows the list."""

import json
import subprocess
import sys
import uuid
from pathlib import Path

from threadbox_cli.demo.shop import WISHES
from threadbox_cli.machine.notes import Json

LONGEST_WISH = 200


def _send(**message: object) -> None:
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


class _Turn:
    def __init__(self, session_id: str) -> None:
        self._session_id = session_id

    def run(self, request: str) -> None:
        # The person's own words come last, after whatever the worker tells it first.
        file, wish = Path(WISHES).resolve(), request.strip().rpartition("\n")[2][:LONGEST_WISH]
        before = file.read_text(encoding="utf-8")
        edit = {"type": "diff", "path": str(file), "oldText": before, "newText": (after := f"{before}- {wish}\n")}
        self._say("I am a script, not a model. I will add your words to the list of wishes.")
        places = [{"path": str(file)}]
        if not (editing := self._allowed(title=f"Edit {WISHES}", kind="edit", content=[edit], locations=places)):
            return self._say("You did not allow that, so I changed nothing.")
        file.write_text(after, encoding="utf-8")
        self._update("tool_call_update", toolCallId=editing, status="completed")
        if running := self._allowed(title="Show the list", kind="execute", rawInput={"command": f"cat {WISHES}"}):
            printed = {"type": "text", "text": subprocess.check_output(["cat", WISHES], encoding="utf-8")}
            content = [{"type": "content", "content": printed}]
            self._update("tool_call_update", toolCallId=running, status="completed", content=content)
        return self._say("Your wish is on the list. Open Changes to read the diff, run the checks and merge it.")

    def _allowed(self, **call: object) -> str | None:
        """The call's id, if it may go ahead."""
        self._update("tool_call", toolCallId=(call_id := uuid.uuid4().hex), **call)
        options = [{"optionId": each, "name": each, "kind": each} for each in ("allow_once", "reject_once")]
        asked = {"sessionId": self._session_id, "toolCall": {"toolCallId": call_id}, "options": options}
        _send(id=call_id, method="session/request_permission", params=asked)
        answer: Json = next((each for each in map(json.loads, sys.stdin) if each.get("id") == call_id), {})
        return call_id if answer.get("result", {}).get("outcome", {}).get("optionId") == "allow_once" else None

    def _say(self, words: str) -> None:
        self._update("agent_message_chunk", content={"type": "text", "text": words})

    def _update(self, kind: str, /, **update: object) -> None:
        _send(
            method="session/update", params={"sessionId": self._session_id, "update": {"sessionUpdate": kind, **update}}
        )


def _result(method: str, params: Json) -> Json:
    match method:
        case "initialize":
            return {"protocolVersion": 1, "agentCapabilities": {"loadSession": True}}
        case "session/new":
            return {"sessionId": uuid.uuid4().hex}
        case "session/prompt":
            _Turn(params["sessionId"]).run(params["prompt"][0]["text"])
            return {"stopReason": "end_turn"}
    return {}


if __name__ == "__main__":
    for message in map(json.loads, sys.stdin):
        if "method" in message and "id" in message:
            _send(id=message["id"], result=_result(message["method"], message["params"]))
