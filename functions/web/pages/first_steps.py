"""What a newcomer does first, each ticked once it has really happened."""

from typing import NamedTuple

from queries.accounts.list_tokens import list_tokens
from queries.conversations.list_conversations import list_conversations
from queries.threads.list_topics import list_topics
from queries.work.list_workers import list_workers
from threadbox.inbox.row_records import Row
from threadbox.threads.notices import NOTICES
from web.pages.visit import Visit

MOST_ROWS = 5
"""With more in the inbox, its person has found their way."""
_PHONES = ("iPhone", "iPad", "Android")


class FirstSteps(NamedTuple):
    has_a_worker: bool
    task: bool
    phone: bool
    terminals: bool


def is_idle(rows: list[Row]) -> bool:
    """Signing a phone in raises a notice, which must not hide its own tick."""
    own = [each for each in rows if each.source != NOTICES.key]
    return len(own) <= MOST_ROWS and all(each.section == "quiet" for each in own)


def of(visit: Visit) -> FirstSteps | None:
    """None once all are done."""
    threads = [each for each in visit.ask(list_topics, limit=4 * MOST_ROWS).items if each.source != NOTICES.key]
    browsers = [each.label for each in visit.ask(list_tokens).items if each.kind == "browser"]
    steps = FirstSteps(
        has_a_worker=bool(visit.ask(list_workers, limit=1).items),
        task=any(each.assignee and each.summary and not each.can_retry for each in threads),
        phone=bool(visit.call.caller.person.pairings) or any(each.endswith(_PHONES) for each in browsers),
        terminals=any(each.in_terminal for each in visit.ask(list_conversations).items),
    )
    return None if len(threads) > MOST_ROWS or all(steps[1:]) else steps
