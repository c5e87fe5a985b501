"""threadbox export"""

import json
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import IO
from urllib.parse import urlsplit

import click

from threadbox_cli.commands.identity import acting_client
from threadbox_cli.commands.shared import data_option, interrupt_on_signals
from threadbox_cli.export_import import archive
from threadbox_cli.export_import.progress import progress
from threadbox_cli.export_import.table_copy import TableCopy
from threadbox_cli.server import api
from threadbox_cli.server.client import BRIEFLY, PATIENTLY, Client, persistently
from threadbox_host.whole_files import replacing


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--thread", "thread_id", metavar="ID", help="Write only this thread, as Markdown.")
@data_option
def export(file: Path, thread_id: str | None, data: Path | None) -> None:
    """Write everything to FILE, a ZIP archive that `threadbox import` reads.

    It needs an admin's token, and works while Threadbox is in use. The archive holds everybody's threads and files:
    keep it as safe as the data folder.
    """
    if thread_id is not None and not thread_id.strip():
        raise click.BadParameter(
            "is blank. Give a thread's id, or leave it out to export everything", param_hint="--thread"
        )
    client = acting_client(data)
    interrupt_on_signals()
    try:
        with replacing(file) as target:
            written = (
                _write_markdown(client, thread_id, target) if thread_id else _write_archive(client, target, file.parent)
            )
    except OSError as error:
        raise click.ClickException(f"Cannot write {file}: {error.strerror}.") from None
    except sqlite3.Error as error:
        raise click.ClickException(f"Cannot write beside {file}: {error}.") from None
    click.echo(f"Wrote {written} to {file}.")


def _write_markdown(client: Client, thread_id: str, target: IO[bytes]) -> str:
    # A link to the thread, or to a post in it, will do too.
    thread_id = urlsplit(thread_id.strip()).path.rstrip("/").rpartition("/")[2].partition(".")[0]
    for page in client.pages(api.get_markdown(thread_id=thread_id)):
        target.write(page["markdown"].encode())
    return "the thread"


def _write_archive(client: Client, target: IO[bytes], folder: Path) -> str:
    started = client.call(api.start_export().with_id(), BRIEFLY)
    if started["keys"] is None:
        started = client.call(api.start_export())
    export_id = started["export_id"]
    with (
        closing(archive.Writer(target)) as writer,
        tempfile.TemporaryDirectory(dir=folder, prefix=".threadbox-") as scratch,
        closing(TableCopy(client, export_id, Path(scratch, "items.sqlite"))) as copy,
    ):
        copy.make()
        files: dict[str, bool] = {}
        writer.add_items(_noting_files(copy.lines(), files))
        with progress("Files", len(files)) as advance:
            for file_id, attached in sorted(files.items()):
                if not _add_file(client, export_id, file_id, writer, folder) and attached:
                    click.echo(f"\nThe bytes of the file {file_id} are gone, so the archive lacks them.", err=True)
                advance(1)
        manifest = writer.finish(dict(started))
    return f"{manifest.items:,} items and {manifest.files:,} files"


def _noting_files(lines: Iterator[bytes], files: dict[str, bool]) -> Iterator[bytes]:
    """Notes for each file whether it has been attached."""
    for line in lines:
        item = json.loads(line)
        if item["kind"] == "file" and not item["data"].get("deleted"):
            files[item["data"]["attachment"]["file_id"]] = bool(item["data"].get("scope_ids"))
        yield line


def _add_file(client: Client, export_id: str, file_id: str, writer: archive.Writer, folder: Path) -> bool:
    def download(into: IO[bytes]) -> bool:
        if url := client.call(api.get_export_file(export_id=export_id, file_id=file_id))["download_url"]:
            client.download(url, into)
        return bool(url)

    # Through a file of its own, so that a download that breaks off can start again.
    with tempfile.TemporaryFile(dir=folder) as content:
        if found := persistently(partial(download, content), PATIENTLY):
            content.seek(0)
            writer.add_file(file_id, iter(partial(content.read, archive.CHUNK), b""))
    return found
