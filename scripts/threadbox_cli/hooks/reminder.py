"""Telling the person of a prompt that only its terminal can answer, for as long as it is open."""

from pathlib import Path

from threadbox_cli.asking import prompts
from threadbox_cli.asking.request import ANSWERED_IN_THE_TERMINAL, CONVERSATION_ENDED, ask
from threadbox_cli.terminal.connection import Connection, Json
from threadbox_cli.terminal.conversation import Conversation, is_running

LEAST_GRACE_SECONDS = 3
"""Time for a Codex companion that is only now starting to take the prompt over."""


def remind(connection: Connection, event: Json) -> None:
    conversation = Conversation(connection, event["client"], event)

    def ended() -> str | None:
        if not is_running(event["pid"]):
            return CONVERSATION_ENDED
        if event["client"] == "codex" and conversation.is_watched:
            return "It is asked again, with its action."
        return None if Path(event["prompt"]).exists() else ANSWERED_IN_THE_TERMINAL

    question = prompts.only_in_the_terminal(f"It wants to use {event['tool_name']}.") | {"options": ["OK"]}
    answered = ask(conversation, [question], ended, grace=max(connection.grace_seconds, LEAST_GRACE_SECONDS))
    if answered and any(each["text"] for each in answered.answers.values()):
        conversation.say("Those words cannot reach the agent, which still waits in its terminal.")
