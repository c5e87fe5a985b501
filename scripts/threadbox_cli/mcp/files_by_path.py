"""Uploading a file that the model names by its path, from within the working folder only."""

import os
import stat
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from threadbox.common import limits
from threadbox_cli.machine.notes import Json
from threadbox_cli.server import api
from threadbox_cli.server.client import BRIEFLY, Client, Refused, persistently

TOOL = "create_upload"


def described(tool: Json) -> Json:
    schema = tool["inputSchema"]
    schema["properties"]["path"] = {"type": "string", "description": "A file in your working folder."}
    schema["required"] = [each for each in schema.get("required", []) if each != "name"]
    return tool | {"description": f"{tool['description']} For a file on disk, give only its path."}


def upload(folder: Path, path: object, arguments: Json, agent: Client) -> Json:
    given = {name: value for name, value in arguments.items() if value not in (None, "")}
    if not isinstance(path, str) or given.keys() & {"text", "base64", "size"}:
        raise _invalid("must be a file's path, with no text, base64 or size beside it.")
    create = partial(agent.create_file, api.create_upload(name=Path(path).name).given(**given), _read(folder, path))
    return dict(persistently(create, BRIEFLY if "request_id" in given else 0))


def _read(folder: Path, path: str) -> bytes:
    if Path.home().resolve().is_relative_to(folder):
        raise _invalid(f"no file is read from {folder}, which holds a whole home folder. Give text or base64.")
    try:
        if not (found := (folder / path).resolve()).is_relative_to(folder):
            raise _invalid(f"must be inside the working folder, {folder}, and so must whatever a link leads to.")
        with ExitStack() as opened:
            # Step by step, so that a link put there since it was resolved is not followed.
            step = None
            for part in (str(folder), *found.relative_to(folder).parts):
                step = os.open(part, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=step)
                opened.callback(os.close, step)
            assert step is not None
            if not stat.S_ISREG(os.fstat(step).st_mode):
                raise _invalid("must be an ordinary file. Pack a folder into an archive first.")
            content = opened.enter_context(open(step, "rb", closefd=False)).read(limits.FILE_BYTES + 1)
    except (OSError, RuntimeError, ValueError) as error:
        raise _invalid(f"cannot be read in {folder}: {getattr(error, 'strerror', error)}.") from None
    if len(content) > limits.FILE_BYTES:
        raise Refused("too_large", f"path: a file is at most {limits.FILE_BYTES:,} bytes (50 MB).")
    return content


def _invalid(why: str) -> Refused:
    return Refused("validation_error", f"path: {why}")
