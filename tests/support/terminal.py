"""Terminal commands: running one against a box, and making one for a worker to run."""

import sys
from unittest.mock import patch

from click.testing import CliRunner

from threadbox_cli.client import Client
from threadbox_cli.main import main


def run_in_box(actor, *arguments):
    with (
        patch.object(Client, "configured", lambda data: Client(actor.place.host.client(actor.token))),
        patch("threadbox_cli.moves.export_command.interrupt_on_signals"),
    ):
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def python(code):
    return ["--", sys.executable, "-c", code]
