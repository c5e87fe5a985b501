"""threadbox hand-over"""

from pathlib import Path

import click

from threadbox_cli.commands.shared import data_option
from threadbox_cli.machine.places import data_folder
from threadbox_cli.worker.thread_folder import InUse, ThreadFolder


@click.command()
@click.argument("thread_id")
@data_option
def hand_over(thread_id: str, data: Path | None) -> None:
    """Have the worker on this machine end a thread's idle agent, and print its conversation's id.

    Codex opens a conversation in a terminal only for reading while another process has it.
    """
    kept = [each for each in data_folder(data).conversations.glob("*/*/") if each.name == thread_id]
    if not kept:
        raise click.ClickException(f"No worker has had that thread with {data_folder(data).path} as its data folder.")
    thread = ThreadFolder(max(kept, key=lambda path: path.stat().st_mtime))
    try:
        thread.take_from_its_worker()
    except InUse:
        raise click.ClickException(
            "The agent is still working on it. Wait for its round to end, or cancel it."
        ) from None
    click.echo(thread.facts.conversation_id)
