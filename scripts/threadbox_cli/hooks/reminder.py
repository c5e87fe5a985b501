"""Telling the person of a prompt that only its terminal can answer, for as long as it is open."""

from pathlib import Path

from threadbox_cli.asking import prompts
from threadbox_cli.machine.notes import Json
from threadbox_cli.terminal.connection import Connection
from threadbox_cli.terminal.conversation import Conversation, is_running
from threadbox_cli.terminal.racing import ANSWERED_IN_THE_TERMINAL, CONVERSATION_ENDED, race

LEAST_GRACE_SECONDS = 3
"""Time for a watcher that is only now starting to take the prompt over."""


async def remind(connection: Connection, event: Json) -> None:
    conversation = Conversation(connection, event["client"], event)

    def ended() -> str | None:
        if not is_running(event["pid"]):
            return CONVERSATION_ENDED
        if event["until_watched"] and conversation.is_watched:
            return "It is asked again, with its action."
        return None if Path(event["prompt"]).exists() else ANSWERED_IN_THE_TERMINAL

    question = prompts.only_in_the_terminal(f"It wants to use {event['tool_name']}.")
    question["options"] = ["OK"]
    grace = max(connection.grace_seconds, LEAST_GRACE_SECONDS)
    async with race(conversation, [question], ended, grace=grace) as answered:
        if answered and any(each["text"] for each in answered.answers.values()):
            conversation.say("Those words cannot reach the agent, which still waits in its terminal.")
