"""Storing a thread's changes on the server, so that they can be read while this machine is off."""

import hashlib
import re
from contextlib import suppress
from pathlib import Path
from typing import cast
from urllib.parse import unquote

from threadbox.common import limits
from threadbox.common.file_names import DIFF_FILE
from threadbox_cli.clients.driver import Failure
from threadbox_cli.machine.log import say
from threadbox_cli.machine.notes import Json, digest
from threadbox_cli.repository import diffs
from threadbox_cli.repository.git import Git, GitFailed
from threadbox_cli.repository.project_name import printable
from threadbox_cli.server import api, uploads
from threadbox_cli.server.agents import MACHINE
from threadbox_cli.server.async_client import AsyncClient
from threadbox_cli.server.client import FOR_EVER, Refused, Unreachable
from threadbox_cli.worker.changes.measuring import Measured, measure
from threadbox_cli.worker.changes.thread_files import ThreadFiles

LARGEST_PICTURE = 5_000_000
MOST_MENTIONED = 4
_PICTURE = r"\.(?i:png|jpe?g|gif|webp)"
_MENTIONED = re.compile(
    rf"[`\"<(]([^`\"<>()\n]{{1,500}}{_PICTURE})[`\">)]|(?<![\w./%@+-])([\w./%@+-]{{1,500}}{_PICTURE})\b"
)


async def report(agent: AsyncClient, files: ThreadFiles) -> None:
    """Where this fails, the app is told that what it shows is out of date."""
    trouble = list[str]()
    try:
        if files.history.state == "open":
            described = await _described(agent, files, await measure(files))
            with files.changing() as history:
                history.measured = described
    except (GitFailed, OSError, Failure) as error:
        trouble = [
            f"*This may be out of date, since the worker could not read the files:* {printable(str(error))[:500]}"
        ]
    if not (history := files.history).measured:
        return
    is_open, pull, shown = history.state == "open", history.pull_request, dict(history.measured)
    content, _ = shown.pop("content"), shown.pop("tree")
    shown |= {
        "state": history.state,
        "notes": [*trouble, *shown["notes"]],
        "can_undo": is_open and bool(history.rounds),
        "can_redo": is_open and bool(history.undone),
        "check": history.check,
        "pull_request": pull
        and pull.model_dump(include={"url", "branch", "state", "checks"}) | {"is_current": pull.content == content},
        "machine": MACHINE,
    }
    request = api.report_changes(
        thread_id=files.thread.thread_id, keeper=history.keeper, changes=cast("api.ChangesArguments", shown)
    )
    try:
        await agent.call(request, FOR_EVER)
    except Refused as refusal:
        if refusal.code == "unauthenticated":
            raise
        say(f"A thread's changes were refused. {refusal.message}")
    with files.changing() as history:
        history.is_reported = True


async def _described(agent: AsyncClient, files: ThreadFiles, measured: Measured) -> Json:
    git, known, used, notes = measured.git, files.history.uploaded, dict[str, str](), list(measured.notes)

    async def upload(name: str, content: bytes | None) -> str | None:
        if not content:
            return None
        key = hashlib.sha256(name.encode() + content).hexdigest()
        try:
            used[key] = used.get(key) or known.get(key) or await uploads.private_file(agent, name, content)
        except (Refused, Unreachable) as error:
            notes.append(f"*{name} could not be stored:* {error.message}")
        return used.get(key)

    counted = await diffs.counts(git, measured.base, measured.tree)
    versions = {each.path: digest(each)[:12] for each in measured.entries}
    listed: list[Json] = [
        {**each._asdict(), "path": _fitting(each.path), "version": versions[each.path]}
        for each in counted[: limits.CHANGED_FILES]
    ]
    pictures = [(each.path, item) for each, item in zip(counted, listed, strict=False) if _is_a_picture(each.path)]
    for path, item in pictures[: limits.CHANGED_PICTURES]:
        for side, tree in [("before", measured.base), ("after", measured.tree)]:
            item[f"{side}_file_id"] = await upload(
                file_name(path), await diffs.file_in(git, tree, path, LARGEST_PICTURE)
            )
    file_id = await upload(DIFF_FILE, await diffs.patch(git, measured.base, measured.tree))
    with files.changing() as history:
        history.uploaded = used
    return {
        "revision": measured.revision,
        "content": measured.content,
        "tree": measured.tree,
        "branch": history.branch or None,
        "base": printable(measured.base_branch) or None,
        "files": listed,
        "file_count": len(counted),
        "added": sum(each.added for each in counted),
        "removed": sum(each.removed for each in counted),
        "file_id": file_id,
        "notes": notes,
    }


def _fitting(path: str) -> str:
    return printable(path)[-limits.FOLDER // 2 :]


def _is_a_picture(path: str) -> bool:
    return bool(re.search(f"{_PICTURE}$", path))


def file_name(path: str) -> str:
    return printable(path).rpartition("/")[2].strip()[-limits.FILE_NAME :] or "file"


async def pictures_in(words: str, git: Git, tree: str, place: Path) -> dict[str, bytes]:
    """Those of the project that the agent's words refer to, by name. Only `tree` is read, and never the disk."""
    written = dict.fromkeys(unquote(quoted or bare) for quoted, bare in _MENTIONED.findall(words[: limits.BODY_BYTES]))
    found: dict[str, bytes] = {}
    for each in list(written)[: 5 * MOST_MENTIONED]:
        with suppress(ValueError):
            path = str((place / each.removeprefix("file://")).relative_to(git.folder))
            if len(found) < MOST_MENTIONED and (content := await diffs.file_in(git, tree, path, LARGEST_PICTURE)):
                found[file_name(path)] = content
    return found
