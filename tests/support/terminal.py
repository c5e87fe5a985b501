"""Terminal commands: running one against a box, and making one for a worker to run."""

import sys
from unittest.mock import patch

from click.testing import CliRunner

from threadbox_cli.main import main
from threadbox_cli.server.client import Client


def run_in_box(actor, *arguments):
    with (
        patch.object(Client, "configured", lambda data: Client(actor.place.host.client(actor.token))),
        patch("threadbox_cli.commands.export.interrupt_on_signals"),
    ):
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def python(code):
    return ["--", sys.executable, "-c", code]
