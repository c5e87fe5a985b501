"""python -m threadbox_cli.hooks JOB FOLDER, where FOLDER holds a client's connection to Threadbox.

A job is the outbox, the reporter, a reminder, or one of a client's own, which start with that client's name.
"""

import json
import sys
from pathlib import Path

from threadbox_cli.clients import registry
from threadbox_cli.terminal.connection import Connection, hooks_are_off


def main(job: str, folder: str) -> int:
    if (connection := Connection.read(Path(folder))) is None:
        return 0
    if job == "outbox":
        import anyio

        from threadbox_cli.terminal.outbox import send_all

        anyio.run(send_all, connection)
        return 0
    if job == "reporter":
        import anyio

        from threadbox_cli.hooks.reporter import report

        anyio.run(report, connection.folder)
        return 0
    client = job.partition("-")[0]
    if job != "reminder" and client not in registry.having("hooks"):
        print(f"Threadbox has no hook called {job}. Run threadbox connect --install again.", file=sys.stderr)
        return 1
    if hooks_are_off():
        return 0
    event = json.loads(sys.stdin.buffer.read())
    if job == "reminder":
        import anyio

        from threadbox_cli.hooks.reminder import remind

        anyio.run(remind, connection, event)
        return 0
    return registry.hooks(client)(job, connection, event)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
