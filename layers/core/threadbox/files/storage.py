"""Counting a file toward its owner's quota, and deleting it."""

from datetime import timedelta

from threadbox.common.errors import Refusal
from threadbox.model.accounts import Person
from threadbox.model.files import File, Usage
from threadbox.model.timers import Timer
from threadbox.store import bucket
from threadbox.store.transaction import Transaction

ABANDONED_AFTER = timedelta(days=7)


def keep(tx: Transaction, owner: Person, file: File) -> None:
    """The size counts from before the upload, so uploads that race cannot pass the quota together."""
    usage, quota = tx.get_or(Usage(person_id=owner.person_id)), owner.quota_bytes
    if usage.used_bytes + file.attachment.size > quota:
        left = max(0, quota - usage.used_bytes)
        message = f"Only {left:,} of {quota:,} bytes are left. Delete files, or ask an admin for a larger quota."
        raise Refusal("quota_exceeded", message, "size")
    usage.used_bytes += file.attachment.size
    tx.put(usage)
    tx.put(file)
    tx.overwrite(Timer(of=file.file_id, reason="file", due_at=tx.now + ABANDONED_AFTER))


def discard(tx: Transaction, file: File) -> None:
    """The timer removes the bytes once no upload URL for them can still work."""
    usage = tx.get_or(Usage(person_id=file.person_id))
    usage.used_bytes -= file.attachment.size
    file.deleted = True
    tx.put(usage)
    tx.put(file)
    tx.overwrite(Timer(of=file.file_id, reason="file", due_at=tx.now + 2 * bucket.URL_LIFETIME))


def tidy(tx: Transaction, nominated: Timer) -> None:
    timer = tx.get(nominated.key)
    file = tx.expect(File.at(nominated.of))
    if timer is None or timer.due_at > tx.now:
        return
    if not (file.deleted or file.scope_ids):
        discard(tx, file)
        return
    if file.deleted:
        bucket.delete(file.object_name)
    tx.rely_on(file)
    tx.delete(timer)
