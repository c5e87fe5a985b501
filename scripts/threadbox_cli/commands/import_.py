"""threadbox import"""

import json
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import click

from threadbox.common import limits
from threadbox_cli.commands.identity import require_a_person
from threadbox_cli.commands.shared import data_option
from threadbox_cli.export_import import archive
from threadbox_cli.export_import.progress import progress
from threadbox_cli.server import api
from threadbox_cli.server.client import BRIEFLY, PATIENTLY, Client, persistently

BATCH_BYTES = 900_000
THREADS_PER_CALL = 50
_WITHOUT_KEY = {"push": "turn pushes off and on again on each device", "callbacks": "make each subscription again"}


@click.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@data_option
def import_(file: Path, data: Path | None) -> None:
    """Put an archive from `threadbox export` into a new Threadbox.

    The target must be running and hold nothing yet. Afterwards your token there is that of the archive's first person,
    and every agent's token works as it did. If it is interrupted, run it again.
    """
    reader = archive.Reader(file)
    require_a_person()
    manifest, client = reader.manifest, Client.configured(data)
    with progress("Checking", manifest.items + manifest.files) as advance:
        reader.check(advance)
    archive_id = manifest.sha256
    reached = client.call(api.get_import(archive_id=archive_id, format=manifest.format, release=manifest.release))
    if reached["finished"]:
        click.echo("This archive has been imported here already. Nothing was written.")
        return

    with progress("Items", manifest.items) as advance:
        advance(position := reached["items"])
        for batch in _batches(islice(reader.lines(), position, None)):
            client.call(api.import_items(archive_id=archive_id, position=position, items=batch), PATIENTLY)
            position += len(batch)
            advance(len(batch))
    with progress("Files", manifest.files) as advance:
        for file_id in reader.file_ids:
            persistently(partial(_upload, client, archive_id, reader, file_id), PATIENTLY)
            advance(1)
    with progress("Threads", len(reader.thread_ids)) as advance:
        for start in range(0, len(reader.thread_ids), THREADS_PER_CALL):
            some = reader.thread_ids[start : start + THREADS_PER_CALL]
            client.call(api.project_import(archive_id=archive_id, thread_ids=some), PATIENTLY)
            advance(len(some))
    finish = api.finish_import(
        archive_id=archive_id, **manifest.model_dump(include={"items", "first_person_id", "keys"})
    )
    finished = client.call(finish.with_id(), BRIEFLY)
    click.echo(f"Imported {len(reader.thread_ids):,} threads and {manifest.files:,} files into {client.url}.")
    click.echo("An archive holds no provider's secret: set channels and the model up again in Settings.")
    for name in finished["keys_not_taken"]:
        click.echo(f"This Threadbox had a {name} key of its own, so {_WITHOUT_KEY[name]}.")


def _batches(lines: Iterable[bytes]) -> Iterator[list[Any]]:
    batch: list[Any] = []
    size = 0
    for item in map(json.loads, lines):
        if batch and (len(batch) == limits.IMPORT_BATCH or size + len(json.dumps(item)) > BATCH_BYTES):
            yield batch
            batch, size = [], 0
        batch.append(item)
        size += len(json.dumps(item))
    if batch:
        yield batch


def _upload(client: Client, archive_id: str, reader: archive.Reader, file_id: str) -> None:
    awaited = client.call(api.import_file(archive_id=archive_id, file_id=file_id))
    if awaited["upload_url"]:
        headers = (awaited["upload_headers"] or {}) | {"content-length": str(reader.size_of(file_id))}
        client.upload(awaited["upload_url"], headers, reader.chunks(file_id))
