"""Which errands can be asked for, and what a thread's head keeps of its changes."""

from threadbox.common import limits
from threadbox.common.errors import Refusal, invalid
from threadbox.model.head import ChangesBrief, Counts, Head
from threadbox.model.timers import Offer
from threadbox.threads.changes.change_records import Errand, ErrandKind, Reported, ThreadChanges

CANCELLED = "It was cancelled."
MOVED = "The thread has gone on in another place."
_CHANGE_NOTHING: tuple[ErrandKind, ...] = ("checks", "fetch_file")


def same_as(asked: Errand, pending: list[Errand]) -> Errand | None:
    """A second tap, or a second tab, asks for nothing more."""
    fields = {"kind", "revision", "message", "path"}
    return next((each for each in pending if each.model_dump(include=fields) == asked.model_dump(include=fields)), None)


def require_possible(asked: Errand, reported: Reported, pending: list[Errand]) -> None:
    if asked.revision != reported.revision:
        words = "The changes are no longer the ones that you saw. Look at them again."
        raise Refusal("version_conflict", words, "revision", advice="See get_changes.")
    if reported.state != "open":
        ended = "merged" if reported.state == "landed" else "discarded"
        raise Refusal("version_conflict", f"These changes have already been {ended}.", "revision")
    if asked.kind not in _CHANGE_NOTHING and any(each.kind not in _CHANGE_NOTHING for each in pending):
        raise Refusal("version_conflict", "Something else is being done with these changes. Wait, or cancel that.")
    if len(pending) >= limits.ERRANDS:
        raise invalid("thread_id", f"at most {limits.ERRANDS} things can wait for its worker. Cancel one, or wait.")
    if asked.kind in ("merge", "pull_request") and not reported.file_count:
        raise invalid("thread_id", "there are no changes to merge.")
    if (asked.kind == "undo" and not reported.can_undo) or (asked.kind == "redo" and not reported.can_redo):
        raise invalid("thread_id", f"there is no round to {asked.kind}.")


def require_cancellable(errand: Errand) -> None:
    if errand.is_committed:
        raise Refusal("version_conflict", "It is too late to cancel: the worker has begun to carry it out.")


def brief(head: Head, changes: ThreadChanges) -> ChangesBrief:
    reported, to_review = changes.reported, None
    if reported and reported.state == "open" and reported.file_count:
        to_review = Counts(files=reported.file_count, added=reported.added, removed=reported.removed)
    news = (head.changes.news if head.changes else 0) + 1
    return ChangesBrief(to_review=to_review, errands_for=changes.agent_id if changes.pending else None, news=news)


def offer(errand: Errand) -> Offer:
    """It stands until the errand has ended, so that a worker which was killed finds it again at once."""
    return Offer(
        thread_id=errand.thread_id,
        scope_id=errand.scope_id,
        agent_id=errand.agent_id,
        due_at=errand.created_at,
        is_queued=True,
        errand=errand.number,
    )
