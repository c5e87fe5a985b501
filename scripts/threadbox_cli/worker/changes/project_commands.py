"""A project's own commands. They are read from the person's folder, and each runs only once they have allowed it."""

import tomllib
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import Literal

from threadbox.common import limits
from threadbox.common.file_names import PROJECT_FILE
from threadbox_cli.asking import prompts
from threadbox_cli.asking.prompts import Answered
from threadbox_cli.clients.driver import Failure
from threadbox_cli.machine import processes
from threadbox_cli.machine.notes import digest
from threadbox_cli.machine.processes import Ran
from threadbox_cli.repository.git import Git
from threadbox_cli.server import api
from threadbox_cli.worker.changes.thread_files import ThreadFiles
from threadbox_host.whole_files import write_privately

MOST_MINUTES = 60
Name = Literal["setup", "check"]
Asking = Callable[[list[api.QuestionArguments]], AbstractAsyncContextManager[Answered | None]]
_WHEN = {"setup": "in each new worktree", "check": "whenever you ask for the checks"}


def read(folder: Path, name: Name) -> str | None:
    try:
        settings = tomllib.loads((folder / PROJECT_FILE).read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return None
    except (OSError, ValueError) as error:
        raise Failure(f"`{PROJECT_FILE}` in {folder.name} cannot be read: {error}.") from None
    if unknown := sorted(settings.keys() - _WHEN.keys()):
        raise Failure(f"`{PROJECT_FILE}` in {folder.name} can have only `setup` and `check`, and has `{unknown[0]}`.")
    if not isinstance(command := settings.get(name, ""), str) or len(command) > limits.NOTE or "\0" in command:
        words = f"must be one shell command in quotes, of at most {limits.NOTE:,} characters"
        raise Failure(f"`{name}` in {folder.name}'s `{PROJECT_FILE}` {words}.")
    return command.strip() or None


async def is_allowed(files: ThreadFiles, name: Name, command: str, asking: Asking) -> bool:
    if (mark := files.data.allowed / digest(str(files.folder), name, command)).exists():
        return True
    prompt = f"Run the {name} command of {files.folder.name}, now and {_WHEN[name]}?"
    approval = prompts.Approval(prompt, prompts.action("command", PROJECT_FILE, {"command": command}, str(files.place)))
    async with asking([approval.question()]) as answered:
        if answered and all(map(approval.is_allowed_by, answered.answers.values())):
            write_privately(mark, "")
    return mark.exists()


async def run(files: ThreadFiles, command: str) -> Ran:
    environment = Git(files.place, files.variables).environment
    return await processes.run_to_its_end(["/bin/sh", "-c", command], files.place, environment, MOST_MINUTES)
