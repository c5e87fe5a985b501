"""python -m threadbox_cli.hooks JOB FOLDER, where FOLDER holds a client's connection to Threadbox."""

import json
import sys
from pathlib import Path

from threadbox_cli.terminal.connection import Connection, hooks_are_off


def main(job: str, folder: str) -> int:
    if (connection := Connection.read(Path(folder))) is None:
        return 0
    if job == "headers":
        # For settings that name the server's /mcp, and ask a program for the token.
        print(json.dumps({"Authorization": f"Bearer {connection.token}"}))
    elif job == "outbox":
        from threadbox_cli.hooks.outbox import send_all

        send_all(connection)
    elif not hooks_are_off():
        return _handle(job, connection)
    return 0


def _handle(job: str, connection: Connection) -> int:
    event = json.loads(sys.stdin.buffer.read())
    if job == "claude-wake":
        from threadbox_cli.clients.claude.wake_hook import wake_for_replies

        return wake_for_replies(connection, event)
    if job == "codex-companion":
        from threadbox_cli.clients.codex.companion import accompany

        accompany(connection, event)
        return 0
    if job == "reminder":
        from threadbox_cli.hooks.reminder import remind

        remind(connection, event)
        return 0
    if job == "codex":
        from threadbox_cli.clients.codex.hooks import handle
    else:
        from threadbox_cli.clients.claude.hooks import handle
    if output := handle(connection, event):
        print(json.dumps({"hookSpecificOutput": {"hookEventName": event["hook_event_name"], **output}}))
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
