"""Runs the threadbox command with one fault planted: planted_worker.py FAULT THREADBOX ARGUMENTS."""

import sys

from threadbox_cli.main import main
from threadbox_cli.repository import landing, worktrees
from threadbox_cli.worker.changes.measuring import measure
from threadbox_cli.worker.errands.errand import Errand


async def nothing(*_):
    return []


async def by_force(repository, branch, to):
    await repository.run("reset", "--hard", to)


FAULTS = {
    "the revision is not checked": (Errand, "reviewed", lambda errand: measure(errand.files)),
    "any worktree is removed": (worktrees, "only_there", nothing),
    "the checkout is reset": (landing, "fast_forward", by_force),
}

if __name__ == "__main__":
    setattr(*FAULTS[sys.argv[1]])
    sys.argv = sys.argv[2:]
    main()
