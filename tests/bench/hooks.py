"""What Claude Code's installed hooks add to a tool call when they have nothing to do."""

import json
import statistics
import subprocess
from functools import partial

from tests.bench.timing import timed
from threadbox_cli.clients import registry
from threadbox_cli.terminal import connection as connections
from threadbox_cli.terminal.connection import Connection
from threadbox_host.whole_files import write_privately

AFTER_EACH_CALL = ("PostToolUse", "PostToolBatch")


def measure(scratch):
    connection = Connection(scratch / "claude" / "threadbox", "http://127.0.0.1:1", "token", "agent")
    write_privately(connection.folder / connections.FILE, connection.as_json())
    groups = registry.setup("claude").files(connection)[0].entries.hooks.groups
    event = {"session_id": "one", "cwd": str(scratch), "tool_name": "Read", "tool_response": "x" * 20_000}
    run = partial(subprocess.run, shell=True, check=True, text=True)

    def one_call():
        for name in AFTER_EACH_CALL:
            run(groups[name]["hooks"][0]["command"], input=json.dumps(event | {"hook_event_name": name}))

    return statistics.median(timed(one_call) for _ in range(50))
