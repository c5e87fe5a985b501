"""Holding an errand while it is carried out, and saying how it ended."""

from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress

from threadbox.common import limits
from threadbox_cli.machine.tasks import background
from threadbox_cli.repository.git import GitFailed
from threadbox_cli.repository.landing import HookRefused
from threadbox_cli.repository.project_name import printable
from threadbox_cli.repository.trees import InTheWay
from threadbox_cli.server import api
from threadbox_cli.server.client import FOR_EVER, Refused, Unreachable
from threadbox_cli.server.lookout import Lookout, Socket
from threadbox_cli.worker.changes import reporting, wording
from threadbox_cli.worker.changes.history import Outcome
from threadbox_cli.worker.changes.thread_files import ThreadFiles
from threadbox_cli.worker.errands import checks, discard, fetch_file, merge, pull_request, undo
from threadbox_cli.worker.errands.errand import Errand
from threadbox_cli.worker.round import in_words
from threadbox_cli.worker.workshop import Workshop

RENEWAL_SECONDS = 15
_KINDS: dict[str, tuple[Callable[[Errand], Awaitable[Outcome]], str]] = {
    "merge": (merge.run, "Not merged."),
    "pull_request": (pull_request.run, "Not pushed."),
    "discard": (discard.run, "Not discarded."),
    "undo": (undo.undo, "Not undone."),
    "redo": (undo.redo, "Not redone."),
    "checks": (checks.run, "The checks did not run."),
    "fetch_file": (fetch_file.run, ""),
}
"""Each with what is said where it fails."""


def only_reads(kind: str) -> bool:
    """What was stored, and not the folder. So it need not wait for a round."""
    return kind == "fetch_file"


async def run(shop: Workshop, files: ThreadFiles, offered: api.OfferedErrand) -> None:
    errand_id, outcome = offered["errand_id"], None
    try:
        outcome = await _while_held(shop, files, errand_id)
    except Refused as refusal:
        if refusal.code == "unauthenticated":
            raise
        outcome = Outcome(failed=True, detail=refusal.message)
    if not only_reads(offered["kind"]):
        with suppress(OSError):
            with files.changing() as history:
                history.plan, history.ended = None, (errand_id, outcome)
            await reporting.report(shop.agent, files)
    detail = wording.block(outcome.detail[-limits.OUTPUT // 2 :])
    finish = api.finish_errand(
        errand_id=errand_id,
        failed=outcome.failed,
        body="" if only_reads(offered["kind"]) else outcome.body,
        reason=f"{outcome.body[: limits.NOTE]}\n\n{detail[-limits.OUTPUT + 2 :]}".strip("\n"),
        conflicts=[printable(each)[-limits.FOLDER :] for each in outcome.conflicts[: limits.STEPS]],
        file_id=outcome.file_id,
    )
    with suppress(Refused):
        await shop.agent.call(finish, FOR_EVER)


async def _while_held(shop: Workshop, files: ThreadFiles, errand_id: str) -> Outcome:
    held = await shop.agent.call(api.hold_errand(errand_id=errand_id), FOR_EVER)
    if (ended := files.history.ended) and ended[0] == errand_id:
        return ended[1]
    with ExitStack() as hold:
        async with background() as tasks:
            socket = Socket(shop.agent, api.open_socket(thread_ids=[files.thread.thread_id]), tasks)
            tasks.start_soon(_keep_holding, shop, errand_id, socket)
            outcome = await _outcome_of(Errand(errand_id, held, shop, files, socket, hold))
    return outcome


async def _keep_holding(shop: Workshop, errand_id: str, socket: Socket) -> None:
    """Raises Refused once it has been cancelled."""
    lookout = Lookout(socket, net_seconds=RENEWAL_SECONDS)
    while True:
        await lookout.wait()
        with suppress(Unreachable):
            await shop.agent.call(api.hold_errand(errand_id=errand_id))


async def _outcome_of(errand: Errand) -> Outcome:
    kind = errand.held["errand"]["kind"]
    carry_out, not_done = _KINDS[kind]
    try:
        if errand.files.worktree is None and not only_reads(kind):
            await errand.wait_for_folder(errand.files.folder)
        return await carry_out(errand)
    except InTheWay as in_the_way:
        landing = kind in ("merge", "pull_request") and errand.files.worktree
        why = "conflict with the base" if landing else "have other changes in the way"
        words = f"{not_done} Nothing was changed, since these files {why}: {wording.named(in_the_way.paths)}"
        return Outcome(failed=True, body=words, conflicts=in_the_way.paths)
    except HookRefused as refused:
        return Outcome(failed=True, body=f"{not_done} Your {refused.hook} hook refused.", detail=refused.output)
    except GitFailed as error:
        return Outcome(failed=True, body=f"{not_done} Git refused.", detail=str(error))
    except Refused:
        raise
    except Exception as error:
        # One thread's trouble must reach its person, and leave the other threads running.
        return Outcome(failed=True, body=f"{not_done} {in_words(error)}".strip())
