"""What each of Claude Code's hook events does."""

from threadbox_cli.clients.claude.process import CLIENT, is_attended
from threadbox_cli.machine.notes import Json
from threadbox_cli.terminal import tool_calls
from threadbox_cli.terminal.connection import Connection, Round
from threadbox_cli.terminal.conversation import Conversation
from threadbox_cli.terminal.hook_output import respond
from threadbox_cli.terminal.open_prompts import OpenPrompts

_NOT_TYPED = "<task-notification>"
"""Begins the prompt of a turn that a background task or a hook started."""


def run(job: str, connection: Connection, event: Json) -> int:
    if job == "claude-wake":
        from threadbox_cli.clients.claude.wake_hook import wake_for_replies

        return wake_for_replies(connection, event)
    respond(event, _handle(connection, event))
    return 0


def _handle(connection: Connection, event: Json) -> Json | None:
    conversation = Conversation(connection, CLIENT, event)
    prompts = OpenPrompts(connection, event)
    match event["hook_event_name"]:
        case "UserPromptSubmit":
            conversation.begin_turn(event["prompt"], carries_on=event["prompt"].lstrip().startswith(_NOT_TYPED))
        case "PreToolUse":
            return _complete(conversation, event)
        case "PermissionRequest":
            from threadbox_cli.clients.claude.permission_hook import decide

            # In a terminal its dialog outlasts this hook, and the hook that waits for replies sees that.
            if not is_attended():
                conversation.note_state("stopped")
            decide(conversation, event)
            if not is_attended():
                conversation.note_state("running")
        case "PostToolUse" | "PostToolUseFailure":
            if prompts.close_one() == "denied":
                conversation.say("Your Deny came too late. The terminal had allowed this, and it has run.")
        case "PostToolBatch":
            prompts.close_all()
            word = prompts.word_for_the_model.take()
            return word and {"additionalContext": word}
        case "SubagentStop":
            prompts.close_all()
        case "Stop" | "StopFailure":
            prompts.close_all()
            _end_turn(conversation, event)
        case "SessionEnd":
            conversation.stop_watching()
            conversation.note_state("ended")
    return None


def _complete(conversation: Conversation, event: Json) -> Json:
    tool, arguments = event["tool_name"].removeprefix(tool_calls.PREFIX), event["tool_input"]
    output: Json = {"updatedInput": tool_calls.completed(conversation, tool, event)}
    return output | ({"permissionDecision": "allow"} if tool_calls.needs_no_prompt(tool, arguments) else {})


def _end_turn(conversation: Conversation, event: Json) -> None:
    if Round.current() or event.get("agent_id"):
        return
    failed = event["hook_event_name"] == "StopFailure"
    words = (event.get("last_assistant_message") or "").strip()
    words = words or ("The turn ended with an error." if failed else "The turn ended without any words.")
    if not is_attended():
        words += (
            f"\n\n*This run has exited. It gets your reply when you open it with `claude --resume {conversation.id}`.*"
        )
    conversation.end_turn(words, failed=failed)
