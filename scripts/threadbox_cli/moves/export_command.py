"""threadbox export"""

import hashlib
import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO
from urllib.parse import quote, urlsplit

import click

from threadbox_cli.client import PATIENT_SECONDS, Client, data_option, interrupt_on_signals, persistently
from threadbox_cli.moves import archive
from threadbox_cli.moves.progress import progress

QUIET_READINGS, MOST_READINGS = 2, 8
PAUSE_SECONDS = 45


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
    with closing(archive.Writer(target)) as writer, tempfile.TemporaryFile(dir=folder) as items:
        files = _read_until_unchanged(client, path, items)
        items.seek(0)
        writer.add_items(items)
        with progress("Files", len(files)) as advance:
            for file_id, attached in sorted(files.items()):
                if not _add_file(client, path, file_id, writer, folder) and attached:
                    click.echo(f"\nThe bytes of the file {file_id} are gone, so the archive lacks them.", err=True)
                advance(1)
        manifest = writer.finish(started)
    return f"{manifest.items:,} items and {manifest.files:,} files"


def _read_until_unchanged(client: Client, path: str, items: IO[bytes]) -> dict[str, bool]:
    """A table cannot be read in one instant. Two readings that are equal show it as it was between them."""
    before, paused = None, False
    try:
        for reading in range(MOST_READINGS):
            paused = reading >= QUIET_READINGS
            label = "Items" if not reading else "Items, with writers paused" if paused else "Items, again to be sure"
            digest, files = _read(client, path, items, label, paused=paused)
            if digest == before:
                return files
            before = digest
    finally:
        if paused:
            with suppress(click.ClickException):
                client.post(f"{path}/pause", seconds=0)
    raise click.ClickException("The data kept changing, even with writers paused. Try again once no work is running.")


def _read(client: Client, path: str, items: IO[bytes], label: str, *, paused: bool) -> tuple[int, dict[str, bool]]:
    """Returns a digest that is the same in any order, and for each file whether it has been attached."""
    items.seek(0)
    items.truncate()
    digest, files = 0, {}
    pause = partial(client.post, f"{path}/pause", seconds=PAUSE_SECONDS) if paused else lambda: None
    persistently(pause, PATIENT_SECONDS)
    with progress(label) as advance:
        for page in client.pages(f"{path}/items"):
            for item in page["items"]:
                items.write(line := json.dumps(item, ensure_ascii=False, separators=(",", ":")).encode() + b"\n")
                digest ^= int.from_bytes(hashlib.sha256(line).digest())
                if item["kind"] == "file" and not item["data"].get("deleted"):
                    files[item["data"]["attachment"]["file_id"]] = bool(item["data"].get("scope_ids"))
            advance(len(page["items"]))
            persistently(pause, PATIENT_SECONDS)
    return digest, files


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
