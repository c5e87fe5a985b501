"""Telling whether an item has changed in a way that matters to an archive. A lease's renewal or a pause does not."""

import hashlib
import re

from threadbox.api.receipt_records import Receipt
from threadbox.export_import.move_rules import STAYS
from threadbox.inbox.row_records import InboxEntry
from threadbox.model.accounts import Person, Token
from threadbox.model.head import Head
from threadbox.model.timers import Offer, Timer
from threadbox.threads.changes.change_records import Errand

_LEFT_OUT = {Offer.KIND, *(kind.KIND for kind in STAYS)}
# In JSON a quotation mark within somebody's words is escaped, so these match only fields.
_RENEWED = {
    Head.KIND: re.compile(r'"lease_seconds":\d+,"lease_until":"[^"]*"'),
    Errand.KIND: re.compile(r',"lease_until":"[^"]*"'),
    InboxEntry.KIND: re.compile(r'"made_from":"[^"]*"'),
    Person.KIND: re.compile(r',"paused_until":"[^"]*"|,"in_import":true'),
    Timer.KIND: re.compile(r'"reason":"silence","due_at":"[^"]*"'),
}
_ONLY_A_RENEWAL = {
    Receipt.KIND: re.compile(r'"result":{"round_id":"[^"]*","lease_until":'),
    Timer.KIND: re.compile(r'"reason":"lease"'),
    Token.KIND: re.compile(r'"kind":"oauth"'),
}


def fingerprint(kind: str, data: str) -> str | None:
    """`data` is the record as it is stored. None for what an archive does without, or makes from the head."""
    if kind in _LEFT_OUT or (kind in _ONLY_A_RENEWAL and _ONLY_A_RENEWAL[kind].search(data)):
        return None
    steady = _RENEWED[kind].sub("", data) if kind in _RENEWED else data
    return hashlib.blake2b(steady.encode(), digest_size=12).hexdigest()
