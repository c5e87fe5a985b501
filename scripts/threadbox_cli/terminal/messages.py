"""Posting in a conversation's thread."""

from threadbox_cli.server.client import Client, Refused
from threadbox_cli.terminal.connection import Json


def send_message(agent: Client, message: Json) -> str:
    """Returns the post's id. A task keeps its thread for ever, so an archived one is followed by another task's."""
    while True:
        try:
            return str(agent.post("/api/messages", **message)["post_id"])
        except Refused as refusal:
            if message.get("reply_to") and refusal.code in ("archived", "not_found", "forbidden"):
                message = message | {"reply_to": None}
            elif refusal.code == "archived":
                message = message | {"task_id": message["task_id"] + "+"}
            else:
                raise
