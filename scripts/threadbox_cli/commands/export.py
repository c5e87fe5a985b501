"""threadbox export"""

import json
import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import IO
from urllib.parse import quote, urlsplit

import click

from threadbox_cli.export_import import archive
from threadbox_cli.export_import.progress import progress
from threadbox_cli.export_import.table_copy import TableCopy
from threadbox_cli.server.client import PATIENT_SECONDS, Client, data_option, interrupt_on_signals, persistently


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
    client = Client.configured(data)
    interrupt_on_signals()
    try:
        with _replacing(file) as target:
            written = (
                _write_markdown(client, thread_id, target) if thread_id else _write_archive(client, target, file.parent)
            )
    except OSError as error:
        raise click.ClickException(f"Cannot write {file}: {error.strerror}.") from None
    except sqlite3.Error as error:
        raise click.ClickException(f"Cannot write beside {file}: {error}.") from None
    click.echo(f"Wrote {written} to {file}.")


@contextmanager
def _replacing(file: Path) -> Iterator[IO[bytes]]:
    """An export that fails leaves an earlier file of that name as it was."""
    with tempfile.NamedTemporaryFile(dir=file.parent, prefix=f".{file.name[:100]}.", delete=False) as draft:
        try:
            yield draft
            draft.flush()
            os.fsync(draft.fileno())
            Path(draft.name).replace(file)
        finally:
            Path(draft.name).unlink(missing_ok=True)


def _write_markdown(client: Client, thread_id: str, target: IO[bytes]) -> str:
    # A link to the thread, or to a post in it, will do too.
    thread_id = urlsplit(thread_id.strip()).path.rstrip("/").rpartition("/")[2].partition(".")[0]
    for page in client.pages(f"/api/threads/{quote(thread_id, safe='')}/markdown"):
        target.write(page["markdown"].encode())
    return "the thread"


def _write_archive(client: Client, target: IO[bytes], folder: Path) -> str:
    started = client.command("/api/exports")
    if started["keys"] is None:
        started = client.post("/api/exports")
    path = f"/api/exports/{started['export_id']}"
    with (
        closing(archive.Writer(target)) as writer,
        tempfile.TemporaryDirectory(dir=folder, prefix=".threadbox-") as scratch,
        closing(TableCopy(client, path, Path(scratch, "items.sqlite"))) as copy,
    ):
        copy.make()
        files: dict[str, bool] = {}
        writer.add_items(_noting_files(copy.lines(), files))
        with progress("Files", len(files)) as advance:
            for file_id, attached in sorted(files.items()):
                if not _add_file(client, path, file_id, writer, folder) and attached:
                    click.echo(f"\nThe bytes of the file {file_id} are gone, so the archive lacks them.", err=True)
                advance(1)
        manifest = writer.finish(started)
    return f"{manifest.items:,} items and {manifest.files:,} files"


def _noting_files(lines: Iterator[bytes], files: dict[str, bool]) -> Iterator[bytes]:
    """Notes for each file whether it has been attached."""
    for line in lines:
        item = json.loads(line)
        if item["kind"] == "file" and not item["data"].get("deleted"):
            files[item["data"]["attachment"]["file_id"]] = bool(item["data"].get("scope_ids"))
        yield line


def _add_file(client: Client, path: str, file_id: str, writer: archive.Writer, folder: Path) -> bool:
    def download(into: IO[bytes]) -> bool:
        if url := client.get(f"{path}/files/{file_id}")["download_url"]:
            client.download(url, into)
        return bool(url)

    # Through a file of its own, so that a download that breaks off can start again.
    with tempfile.TemporaryFile(dir=folder) as content:
        if found := persistently(partial(download, content), PATIENT_SECONDS):
            content.seek(0)
            writer.add_file(file_id, iter(partial(content.read, archive.CHUNK), b""))
    return found
