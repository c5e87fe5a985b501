"""One round at a time in a folder that threads share, whichever of this machine's workers runs it."""

import fcntl
from contextlib import ExitStack
from pathlib import Path

from threadbox_cli.machine.notes import digest
from threadbox_cli.machine.places import work_folder
from threadbox_cli.repository.project_name import root_of


def take_turn(folder: Path, thread_id: str, delegated_from: str | None, hold: ExitStack) -> str | None:
    """Until `hold` ends, or the process does. If another thread has the folder, returns that thread's id."""
    (locks := work_folder("locks")).mkdir(exist_ok=True)
    with ExitStack() as attempt:
        lock = attempt.enter_context((locks / digest(str(root_of(folder)))).open("a+", encoding="utf-8"))
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            lock.seek(0)
            holder = lock.read() or thread_id
            # A round that waits for the work it delegated would otherwise wait for ever.
            return None if holder == delegated_from else holder
        lock.truncate(0)
        lock.write(thread_id)
        lock.flush()
        hold.push(attempt.pop_all())
    return None
