"""What each of Codex's hook events does."""

from threadbox_cli.clients.codex import guard
from threadbox_cli.machine.notes import Json, Note
from threadbox_cli.terminal import tool_calls
from threadbox_cli.terminal.connection import Connection, Round
from threadbox_cli.terminal.conversation import Conversation, client_pid
from threadbox_cli.terminal.hook_output import respond
from threadbox_cli.terminal.open_prompts import OpenPrompts

CLIENT = "codex"


def run(job: str, connection: Connection, event: Json) -> int:
    conversation = Conversation(connection, CLIENT, event)
    if job == "codex-companion":
        from threadbox_cli.clients.codex.companion import accompany

        accompany(conversation)
    else:
        respond(event, _handle(conversation, event))
    return 0


def _handle(conversation: Conversation, event: Json) -> Json | None:
    connection = conversation.connection
    is_the_main_agent = not (Round.current() or event.get("agent_id"))
    match event["hook_event_name"]:
        case "UserPromptSubmit" if is_the_main_agent:
            # A message that steers a running turn, such as a denial's reason, comes here too.
            turn = Note(conversation.folder / "turn-id")
            conversation.begin_turn(event["prompt"], carries_on=turn.read() == event["turn_id"])
            turn.write(event["turn_id"])
            connection.start("codex-companion", {name: event[name] for name in ("session_id", "cwd")})
        case "PreToolUse" if not event["tool_name"].startswith(tool_calls.PREFIX):
            if refusal := guard.refusal(event, connection.private):
                return {"permissionDecision": "deny", "permissionDecisionReason": refusal}
        case "PreToolUse":
            tool = event["tool_name"].removeprefix(tool_calls.PREFIX)
            arguments = tool_calls.completed(conversation, tool, event)
            # To Codex this word only accepts the new arguments. Its own settings still decide whether it asks.
            return {"permissionDecision": "allow", "updatedInput": arguments}
        case "PermissionRequest" if not conversation.is_watched:
            # Started with --profile or -c, Codex has no app server for a companion to join.
            conversation.remind_of(OpenPrompts(connection, event).open(), event, client_pid(), until_watched=True)
            conversation.note_state("stopped")
        case "PostToolUse" | "Interrupt" as name:
            conversation.note_state("idle" if name == "Interrupt" else "running")
            OpenPrompts(connection, event).close_all()
        case "Stop" if is_the_main_agent:
            OpenPrompts(connection, event).close_all()
            conversation.end_turn(event.get("last_assistant_message"))
    return None
