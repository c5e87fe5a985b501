"""Answering a hook's event, in the form that Claude Code and Codex share."""

import json

from threadbox_cli.machine.notes import Json


def respond(event: Json, output: Json | None) -> None:
    if output:
        print(json.dumps({"hookSpecificOutput": {"hookEventName": event["hook_event_name"], **output}}), flush=True)
