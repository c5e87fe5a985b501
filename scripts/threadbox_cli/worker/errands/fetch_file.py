"""Sending a whole file, as it is in the changes that were last reported."""

from threadbox_cli.clients.driver import Failure
from threadbox_cli.repository import diffs, secret_files, trees
from threadbox_cli.server import uploads
from threadbox_cli.worker.changes import reporting, wording
from threadbox_cli.worker.changes.history import Outcome
from threadbox_cli.worker.errands.errand import Errand

MOST_BYTES = 1_000_000


async def run(errand: Errand) -> Outcome:
    git, history, path = await errand.files.git(), errand.files.history, errand.held["path"] or ""
    tree = history.measured["tree"]
    if "\0" in path or (content := await diffs.file_in(git, tree, path, MOST_BYTES)) is None:
        raise Failure(f"{wording.code(path)} is not a file of the project, or has more than 1 MB.")
    as_if_new = [each for each in await trees.entries(git, await trees.empty(git), tree) if each.path == path]
    if await secret_files.among(git, as_if_new, history.secret_blobs):
        raise Failure(f"{wording.code(path)} may hold secrets, so it stays on the machine.")
    media_type = "application/octet-stream" if b"\0" in content else "text/plain"
    return Outcome(
        file_id=await uploads.private_file(errand.shop.agent, reporting.file_name(path), content, media_type)
    )
