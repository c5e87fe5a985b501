"""Closing a thread and opening it again. Nothing is deleted either way."""

from datetime import timedelta

from threadbox.api.call import Call
from threadbox.model.activity import LifecycleChange
from threadbox.model.head import Close, Head
from threadbox.threads import log
from threadbox.threads.lifecycle import lifecycle_rules
from threadbox.threads.lifecycle.lifecycle_rules import CloseRefusal
from threadbox.threads.load import reader_of
from threadbox.threads.questions import question_rules, requests
from threadbox.threads.work import rounds


def why_not_close(call: Call, head: Head) -> CloseRefusal | None:
    rounds.lapse_if_due(call.tx, head)
    others = [person_id for person_id in head.people if person_id != call.caller.id]
    waiting_on = [
        person_id
        for person_id in others
        if any(question_rules.still_waits(each, call.now) for each in requests.waiting_for(head, person_id))
    ]
    return lifecycle_rules.close_refusal(head, call.caller.id, waiting_on)


def close(call: Call, head: Head, request_id: str, undo_seconds: int) -> None:
    head.version += 1
    final_at = call.now + timedelta(seconds=undo_seconds) if undo_seconds else None
    head.close = Close(request_id=request_id, version=head.version, by=call.caller.id, final_at=final_at)
    log.append(call.tx, head, LifecycleChange, call.caller.participant, change="closed")


def restore(call: Call, head: Head) -> None:
    head.version += 1
    head.close = None
    log.append(call.tx, head, LifecycleChange, call.caller.participant, change="restored")


def delete_row(call: Call, head: Head) -> None:
    """Take away the row that somebody else's close left in the caller's inbox."""
    reader = reader_of(call.tx, head.thread_id, call.caller.id)
    if call.caller.agent is None and reader.deleted_seq < head.posts:
        reader.deleted_seq = head.posts
        call.tx.put(reader)
