"""Landing, undoing, retrying and cancelling from a chat. A button acts only on what it was shown for."""

from threadbox.api.call import Call
from threadbox.channels.chat_records import Chat
from threadbox.channels.inbound.typed_answers import short
from threadbox.channels.outbound import finished_work
from threadbox.channels.reply_parser import WorkTap
from threadbox.common.errors import Refusal
from threadbox.model.head import Head, Stake
from threadbox.model.messages import Outbound
from threadbox.threads.changes import errands
from threadbox.threads.changes.change_records import ThreadChanges
from threadbox.threads.load import open_thread
from threadbox.threads.posts.append import require_postable
from threadbox.threads.work import queue_rules, rounds
from threadbox.threads.work.workers import has_no_worker

OUT_OF_DATE = "That button is out of date, so nothing was done."
NO_WORKER = " Its worker is not online, so this waits for it."
_BEGUN = {
    "checks": "Running the checks.",
    "merge": "Merging.",
    "pull_request": "Pushing for a pull request.",
    "undo": "Undoing the last round.",
    "redo": "Bringing the round back.",
}


def take(call: Call, chat: Chat, tapped: WorkTap) -> Outbound:
    try:
        require_postable(call, head := open_thread(call, tapped.thread_id))
        said = _on_a_round(call, head, tapped) or _on_changes(call, head, tapped)
    except Refusal as refusal:
        if refusal.code == "busy":
            raise
        return Outbound(text=f"Nothing was done. {refusal.words}")
    # What comes of it must come back here.
    head.people.setdefault(call.caller.id, Stake()).via = chat.via
    call.tx.put(head)
    return said.model_copy(update={"thread_id": head.thread_id})


def cancel(call: Call, head: Head | None, *, with_buttons: bool) -> Outbound:
    if head is None or not queue_rules.is_active(head.work):
        which = f"“{short(head.title)}”" if head else "this chat"
        return Outbound(text=f"Nothing is running in {which}.")
    rounds.cancel(call.tx, head, call.caller.participant)
    words = f"Cancelled: {short(head.title)}"
    can_retry = with_buttons and queue_rules.can_retry(head.work)
    return finished_work.retry_offer(head, words) if can_retry else Outbound(text=words, thread_id=head.thread_id)


def _on_a_round(call: Call, head: Head, tapped: WorkTap) -> Outbound | None:
    if tapped.deed not in ("cancel", "retry", "continue"):
        return None
    if tapped.seen != str(head.work.rounds) or not (tapped.deed == "cancel" or queue_rules.can_retry(head.work)):
        return Outbound(text=OUT_OF_DATE)
    if tapped.deed == "cancel":
        return cancel(call, head, with_buttons=True)
    rounds.retry(call, head, interrupt=False, at_reset=tapped.deed == "continue")
    return Outbound(text="It goes on when the limit resets." if head.work.continues else "Trying again.")


def _on_changes(call: Call, head: Head, tapped: WorkTap) -> Outbound:
    reported = call.tx.expect(ThreadChanges.at(head.thread_id)).reported
    if reported is None or reported.revision != tapped.seen or reported.state != "open":
        return Outbound(text=OUT_OF_DATE)
    match tapped.deed:
        case "checks" | "merge" | "pull_request" | "undo" | "redo" as kind:
            errands.ask(call, head.thread_id, kind, tapped.seen)
            return Outbound(text=_BEGUN[kind] + NO_WORKER * has_no_worker(call.tx, head, ever_had_one=True))
    check = reported.current_check
    checks = "The checks have not run." if check is None else "The checks failed." * (not check.passed)
    base = finished_work.line(reported.base or "its branch")
    words = f"Merge {finished_work.size_of(reported)} into {base}, as “{short(head.title)}”? {checks}"
    return Outbound(text=words.strip(), buttons=[finished_work.button("Yes, merge", "merge", head, tapped.seen)])
