"""What several commands share."""

import shlex
import shutil
import signal
import sys
from pathlib import Path

import click

from threadbox_cli.machine.places import DEFAULT_DATA, data_folder

data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="THREADBOX_DATA",
    help=f"The local server's data folder. Default: $THREADBOX_DATA, else {DEFAULT_DATA}.",
)


def interrupt_on_signals() -> None:
    """Being stopped, or losing the terminal, tidies up as Ctrl+C does. Under nohup the latter stays ignored."""
    for each in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(each) is not signal.SIG_IGN:
            signal.signal(each, signal.default_int_handler)


def command_line(*arguments: str, data: Path | None = None) -> str:
    """A threadbox command as it can be pasted here: from a checkout, the program is not on PATH."""
    program = Path(sys.argv[0]).resolve()
    on_path = (found := shutil.which("threadbox")) and Path(found).resolve() == program
    folder = ["--data", str(data_folder(data).path)] if data else []
    # A service runs it as a module.
    start = [sys.executable, "-P", "-m", "threadbox_cli"] if program.suffix == ".py" else [str(program)]
    return shlex.join([*(["threadbox"] if on_path else start), *arguments, *folder])
