"""An agent for the Agent Client Protocol, on the protocol's own library. A prompt's last word says what it does."""

import asyncio
import json
import os
import subprocess
import sys
import uuid
from pathlib import Path

import acp
from acp import schema

SESSIONS = Path.home() / "acp-sessions"
KINDS = ["allow_once", "allow_always", "reject_once"]
FORM = {
    "type": "object",
    "properties": {"colour": {"type": "string", "enum": ["Red", "Green"]}, "coats": {"type": "integer"}},
    "required": ["colour", "coats"],
}
COMMAND = {"name": "ship", "description": "Ship it"}


class Agent:
    def on_connect(self, client):
        self.client, self.cancelled, self.mode = client, asyncio.Event(), "yolo" if "--yolo" in sys.argv else "default"

    async def initialize(self, protocol_version, **_):
        can = {"loadSession": "--forgetful" not in sys.argv, "promptCapabilities": {"image": True}}
        return schema.InitializeResponse.model_validate({"protocolVersion": protocol_version, "agentCapabilities": can})

    async def new_session(self, cwd, **_):
        if "--logged-out" in sys.argv:
            raise acp.RequestError.auth_required()
        return schema.NewSessionResponse.model_validate({"sessionId": (id := uuid.uuid4().hex), **await self.offer(id)})

    async def load_session(self, cwd, session_id, **_):
        await self.say(session_id, "A replayed answer.")
        if "--keeps-its-mode" in sys.argv:
            self.mode = (Path.home() / "acp-mode").read_text()
        return schema.LoadSessionResponse.model_validate(await self.offer(session_id))

    async def offer(self, session_id):
        commands = {"sessionUpdate": "available_commands_update", "availableCommands": [COMMAND]}
        await self.client.session_update(session_id, schema.AvailableCommandsUpdate.model_validate(commands))
        modes = [{"id": each, "name": each} for each in ("default", "acceptEdits", "plan", "yolo")]
        return {"modes": {"currentModeId": self.mode, "availableModes": modes}}

    async def set_session_mode(self, session_id, mode_id, **_):
        self.mode = mode_id
        (Path.home() / "acp-mode").write_text(mode_id)

    async def cancel(self, session_id, **_):
        self.cancelled.set()

    async def say(self, session_id, words):
        chunk = {"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": words}}
        await self.client.session_update(session_id, schema.AgentMessageChunk.model_validate(chunk))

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
        start = schema.ToolCallStart.model_validate({"sessionUpdate": "tool_call", "toolCallId": id, **call})
        await self.client.session_update(session_id, start)
        options = [schema.PermissionOption(option_id=each, name=each.replace("_", " "), kind=each) for each in kinds]
        given = await self.client.request_permission(session_id, schema.ToolCallUpdate(tool_call_id=id), options)
        return getattr(given.outcome, "option_id", "cancelled")

    async def prompt(self, session_id, prompt, **_):
        SESSIONS.mkdir(exist_ok=True)
        with (SESSIONS / session_id).open("a") as heard:
            print(json.dumps({"cwd": str(Path.cwd()), "blocks": [each.model_dump() for each in prompt]}), file=heard)
        command = {"title": "Run the tests", "kind": "execute", "rawInput": {"command": "npm test"}}
        match "plan" if self.mode == "plan" else prompt[0].text.split()[-1]:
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
                return schema.PromptResponse(stop_reason="max_tokens")
            case "linger":
                await self.permission(session_id, command, KINDS)
                await self.cancelled.wait()
                return schema.PromptResponse(stop_reason="cancelled")
            case "above":
                said = str(Path("../above").write_text("By the agent\n"))
            case "mode":
                said = self.mode
            case "print":
                printed = {"type": "content", "content": {"type": "text", "text": (Path.home() / "output").read_text()}}
                call = {"sessionUpdate": "tool_call", "toolCallId": "1", "status": "completed", "content": [printed]}
                await self.client.session_update(session_id, schema.ToolCallStart.model_validate(call | command))
                said = "printed"
            case "form" | "loose-form" | "open-form" as which:
                required = {"form": FORM["required"], "loose-form": ["colour"], "open-form": []}[which]
                form = schema.ElicitationFormSessionMode.model_validate(
                    {"sessionId": session_id, "requestedSchema": FORM | {"required": required}}
                )
                said = json.dumps((await self.client.create_elicitation("How?", form)).content)
            case "write":
                said = str(Path("written").write_text("By the agent\n"))
            case "script":
                said = subprocess.run(["sh", Path.home() / "script"], capture_output=True, text=True).stdout
            case "pid":
                said = str(os.getpid())
            case "deed":
                said = await self.deed(session_id, prompt[0].text.split()[-2])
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
                    await self.say(session_id, "x" * 100_000)
                    sys.stderr.write("y" * 100_000)
                said = "tired"
            case "token":
                said = os.environ["THREADBOX_TOKEN"]
            case "crash":
                print("Out of cheese", file=sys.stderr, flush=True)
                os._exit(3)
            case "wait":
                step = {"content": "Wait", "priority": "high", "status": "in_progress"}
                await self.client.session_update(
                    session_id, schema.AgentPlanUpdate(session_update="plan", entries=[step])
                )
                await self.cancelled.wait()
                Path("cancelled").touch()
                return schema.PromptResponse(stop_reason="cancelled")
            case _:
                said = "nothing"
        for chunk in ("Got ", said):
            await self.say(session_id, chunk)
        return schema.PromptResponse(stop_reason="end_turn")


if __name__ == "__main__":
    print("A greeting that is not JSON", flush=True)
    asyncio.run(acp.run_agent(Agent(), use_unstable_protocol=True))
