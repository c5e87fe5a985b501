"""An agent for the Agent Client Protocol. A prompt's last word says what it does.

With --strict, the protocol's own library checks every message in both directions. It takes a second or two to load.
"""

import asyncio
import itertools
import json
import os
import subprocess
import sys
import uuid
from pathlib import Path

SESSIONS = Path.home() / "acp-sessions"
KINDS = ["allow_once", "allow_always", "reject_once"]
FORM = {
    "type": "object",
    "properties": {"colour": {"type": "string", "enum": ["Red", "Green"]}, "coats": {"type": "integer"}},
    "required": ["colour", "coats"],
}
COMMAND = {"name": "ship", "description": "Ship it"}
SHAPES = {
    "initialize": ("InitializeRequest", "InitializeResponse"),
    "session/new": ("NewSessionRequest", "NewSessionResponse"),
    "session/load": ("LoadSessionRequest", "LoadSessionResponse"),
    "session/set_mode": ("SetSessionModeRequest", "SetSessionModeResponse"),
    "session/prompt": ("PromptRequest", "PromptResponse"),
    "session/cancel": ("CancelNotification", None),
    "session/update": ("SessionNotification", None),
    "session/request_permission": ("RequestPermissionRequest", "RequestPermissionResponse"),
    "elicitation/create": ("CreateFormSessionElicitationRequest", None),
}


def checked(method, content, is_a_result=False):
    if "--strict" in sys.argv and (shape := SHAPES[method][is_a_result]):
        from acp import schema

        getattr(schema, shape).model_validate(content)
    return content


def write(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


class Agent:
    def __init__(self):
        self.cancelled, self.mode = asyncio.Event(), "yolo" if "--yolo" in sys.argv else "default"
        self.calls, self.ids = {}, itertools.count()

    async def run(self):
        async with asyncio.TaskGroup() as tasks:
            while line := await asyncio.to_thread(sys.stdin.readline):
                message = json.loads(line)
                assert message["jsonrpc"] == "2.0"
                if "method" in message:
                    tasks.create_task(self.answer(message["method"], message["params"], message.get("id")))
                else:
                    self.calls.pop(message["id"]).set_result(message["result"])
            os._exit(0)

    async def answer(self, method, params, id):
        if method == "session/new" and "--logged-out" in sys.argv:
            return write(id=id, error={"code": -32000, "message": "Authentication required"})
        try:
            result = await getattr(self, method.removeprefix("session/"))(checked(method, params))
        except Exception as error:
            return write(id=id, error={"code": -32603, "message": repr(error)})
        return id is None or write(id=id, result=checked(method, result, is_a_result=True))

    async def call(self, method, **params):
        self.calls[id := next(self.ids)] = answered = asyncio.get_running_loop().create_future()
        write(id=id, method=method, params=checked(method, params))
        return checked(method, await answered, is_a_result=True)

    def update(self, session_id, kind, /, **update):
        params = {"sessionId": session_id, "update": {"sessionUpdate": kind, **update}}
        write(method="session/update", params=checked("session/update", params))

    async def initialize(self, params):
        can = {"loadSession": "--forgetful" not in sys.argv, "promptCapabilities": {"image": True}}
        return {"protocolVersion": params["protocolVersion"], "agentCapabilities": can}

    async def new(self, params):
        return {"sessionId": (id := uuid.uuid4().hex), **self.offer(id)}

    async def load(self, params):
        self.say(params["sessionId"], "A replayed answer.")
        if "--keeps-its-mode" in sys.argv:
            self.mode = (Path.home() / "acp-mode").read_text()
        return self.offer(params["sessionId"])

    def offer(self, session_id):
        self.update(session_id, "available_commands_update", availableCommands=[COMMAND])
        modes = [{"id": each, "name": each} for each in ("default", "acceptEdits", "plan", "yolo")]
        return {"modes": {"currentModeId": self.mode, "availableModes": modes}}

    async def set_mode(self, params):
        self.mode = params["modeId"]
        (Path.home() / "acp-mode").write_text(self.mode)
        return {}

    async def cancel(self, params):
        self.cancelled.set()

    def say(self, session_id, words):
        self.update(session_id, "agent_message_chunk", content={"type": "text", "text": words})

    async def deed(self, session_id, task):
        """Notes in a ledger that it began, and each decision that it gets."""

        def note(*words):
            with (Path.home() / "ledger").open("a") as ledger:
                print(*words, file=ledger)

        note("began", task)
        call = {"title": "Do it", "kind": "execute", "rawInput": {"command": (command := uuid.uuid4().hex)}}
        note(decision := await self.permission(session_id, call, KINDS, command), command)
        return f"{decision} {os.getpid()}"

    async def permission(self, session_id, call, kinds, id="1"):
        self.update(session_id, "tool_call", toolCallId=id, **call)
        options = [{"optionId": each, "name": each.replace("_", " "), "kind": each} for each in kinds]
        asked = {"sessionId": session_id, "toolCall": {"toolCallId": id}, "options": options}
        return (await self.call("session/request_permission", **asked))["outcome"].get("optionId", "cancelled")

    async def prompt(self, params):
        session_id, prompt = params["sessionId"], params["prompt"]
        SESSIONS.mkdir(exist_ok=True)
        with (SESSIONS / session_id).open("a") as heard:
            print(json.dumps({"cwd": str(Path.cwd()), "blocks": prompt}), file=heard)
        command = {"title": "Run the tests", "kind": "execute", "rawInput": {"command": "npm test"}}
        match "plan" if self.mode == "plan" else prompt[0]["text"].split()[-1]:
            case "run":
                said = await self.permission(session_id, command, KINDS)
            case "forever":
                said = await self.permission(session_id, command, KINDS[1:])
            case "edit":
                edit = {"type": "diff", "path": "a.txt", "oldText": "old\n", "newText": "new\n"}
                said = await self.permission(session_id, {"title": "Edit", "kind": "edit", "content": [edit]}, KINDS)
            case "plan":
                plan = {"title": "Ready?", "kind": "switch_mode", "rawInput": {"plan": "# Paint"}}
                said, self.mode = await self.permission(session_id, plan, KINDS), "default"
            case "delete":
                said = {"type": "content", "content": {"type": "text", "text": "Tidying"}}
                call = {"title": "rm -r old", "kind": "delete", "content": [said], "locations": [{"path": "/srv/old"}]}
                said = await self.permission(session_id, call, KINDS)
            case "tire":
                await self.permission(session_id, command, KINDS)
                return {"stopReason": "max_tokens"}
            case "linger":
                await self.permission(session_id, command, KINDS)
                await self.cancelled.wait()
                return {"stopReason": "cancelled"}
            case "above":
                said = str(Path("../above").write_text("By the agent\n"))
            case "mode":
                said = self.mode
            case "print":
                printed = {"type": "content", "content": {"type": "text", "text": (Path.home() / "output").read_text()}}
                self.update(session_id, "tool_call", toolCallId="1", status="completed", content=[printed], **command)
                said = "printed"
            case "form" | "loose-form" | "open-form" as which:
                required = {"form": FORM["required"], "loose-form": ["colour"], "open-form": []}[which]
                form = {"mode": "form", "sessionId": session_id, "requestedSchema": FORM | {"required": required}}
                said = json.dumps((await self.call("elicitation/create", message="How?", **form)).get("content"))
            case "write":
                said = str(Path("written").write_text("By the agent\n"))
            case "script":
                said = subprocess.run(["sh", Path.home() / "script"], capture_output=True, text=True).stdout
            case "pid":
                said = str(os.getpid())
            case "deed":
                said = await self.deed(session_id, prompt[0]["text"].split()[-2])
            case "seven":
                said = str(len(await asyncio.gather(*(self.deed(session_id, each) for each in range(7)))))
            case "noise":
                chunk = {"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": "Caf@ "}}
                update = {"method": "session/update", "params": {"sessionId": session_id, "update": chunk}}
                line = json.dumps({"jsonrpc": "2.0", **update}).encode().replace(b"@", b"\xe9")
                os.write(1, b"{ level: 'debug' }\n" + b'{"id": 2, "level": "info"}\n\x1b]0;{title}\x07' + line + b"\n")
                said = "through"
            case "flood":
                for _ in range(120):
                    self.say(session_id, "x" * 100_000)
                    sys.stderr.write("y" * 100_000)
                said = "tired"
            case "token":
                said = os.environ["THREADBOX_TOKEN"]
            case "crash":
                print("Out of cheese", file=sys.stderr, flush=True)
                os._exit(3)
            case "wait":
                step = {"content": "Wait", "priority": "high", "status": "in_progress"}
                self.update(session_id, "plan", entries=[step])
                await self.cancelled.wait()
                Path("cancelled").touch()
                return {"stopReason": "cancelled"}
            case _:
                said = "nothing"
        for chunk in ("Got ", said):
            self.say(session_id, chunk)
        return {"stopReason": "end_turn"}


if __name__ == "__main__":
    print("A greeting that is not JSON", flush=True)
    asyncio.run(Agent().run())
