"""/inbox and /status: what waits for the person and what runs, and sending one of those to the chat."""

from collections.abc import Callable
from itertools import islice

from threadbox.api.call import Call
from threadbox.channels import reply_parser
from threadbox.channels.chat_records import Chat
from threadbox.channels.delivery_records import Relay
from threadbox.channels.inbound.typed_answers import NO_LONGER_OPEN, short
from threadbox.channels.outbound import app_links, chat_threads, finished_work
from threadbox.channels.outbound.system_messages import say
from threadbox.deliveries import lines
from threadbox.inbox import section_rules
from threadbox.inbox.counts import tally_rules
from threadbox.inbox.counts.read_counts import inbox_counts
from threadbox.inbox.read_rows import InboxReading
from threadbox.inbox.row_records import Row
from threadbox.model.activity import Post
from threadbox.model.deliveries import About
from threadbox.model.head import Head
from threadbox.model.messages import Button, Outbound
from threadbox.threads import log
from threadbox.threads.load import find_thread
from threadbox.threads.questions import requests
from threadbox.threads.work import queue_rules

MOST_LISTED, MOST_OF_A_STATE, MOST_LOOKED_AT = 10, 5, 50
_STATES: dict[str, Callable[[Row], bool]] = {
    "Running": lambda row: row.status == "running",
    "Queued": lambda row: row.status == "queued",
    "Ready to review": lambda row: row.status == "idle" and row.to_review is not None,
}


def listed(call: Call, *, with_buttons: bool) -> Outbound:
    lanes, reading = tally_rules.by_lane(inbox_counts(call, None)[0]), InboxReading(call, None, page_size=MOST_LISTED)
    blocks, buttons = list[str](), list[Button]()
    for section in (each for each in section_rules.TITLES if each in section_rules.WAITING):
        own = [lane for lane in lanes if lane.section == section]
        rows = [entry.row for entry in islice(reading.ranked(own, None), MOST_LISTED - len(buttons)) if entry.row]
        numbered = list(enumerate(rows, len(buttons) + 1))
        blocks += [
            "\n".join(
                [
                    section_rules.TITLES[section],
                    *(f"{n}. {short(row.title)}: {short(row.preview)}" for n, row in numbered),
                ]
            )
        ] * bool(rows)
        buttons += [
            Button(tap=reply_parser.RECALL + row.thread_id, label=f"{n}. {short(row.title)}") for n, row in numbered
        ]
    more = sum(count for lane, count in lanes.items() if lane.section in section_rules.WAITING) - len(buttons)
    blocks += [f"And {more} more."] * (more > 0)
    ending = "Tap one to answer it here." if with_buttons else f"Answer them {app_links.where(call.base_url, '/app')}"
    text = "\n\n".join([*blocks, ending]) if buttons else "Nothing waits for you."
    return Outbound(text=text, buttons=buttons if with_buttons else [])


def status(call: Call, *, with_buttons: bool) -> Outbound:
    """Of the latest threads. One that waits for the person is listed as that."""
    lanes = [
        each for each in tally_rules.by_lane(inbox_counts(call, None)[0]) if each.section not in section_rules.WAITING
    ]
    reading = InboxReading(call, None, page_size=MOST_LISTED)
    latest = islice(reading.flat(lanes, None, oldest_first=False), MOST_LOOKED_AT)
    running = reading.flat([each for each in lanes if each.running], None, oldest_first=False)
    rows = {each.thread_id: each.row for each in [*islice(running, MOST_LISTED), *latest] if each.row}.values()
    blocks, buttons = list[str](), list[Button]()
    for title, is_one in _STATES.items():
        found = [*filter(is_one, rows)]
        titles = [f"• {short(row.title)}" for row in found[:MOST_OF_A_STATE]]
        titles += [f"And {len(found) - MOST_OF_A_STATE} more."] * (len(found) > MOST_OF_A_STATE)
        blocks += ["\n".join([title, *titles])] * bool(found)
        buttons += filter(None, (_button_for(call, row) for row in found[:MOST_OF_A_STATE] if with_buttons))
    waiting = listed(call, with_buttons=with_buttons)
    words = "\n\n".join([*(blocks or ["Nothing is running."]), waiting.text])
    return Outbound(text=words, buttons=[*buttons, *waiting.buttons])


def _button_for(call: Call, row: Row) -> Button | None:
    if row.status == "idle":
        return Button(tap=reply_parser.RECALL + row.thread_id, label=f"Review: {short(row.title)}")
    head = find_thread(call, row.thread_id) if row.status == "running" else None
    return finished_work.button(f"Cancel: {short(row.title)}", "cancel", head, str(head.work.rounds)) if head else None


def recall(call: Call, chat: Chat, cause: str, thread_id: str) -> None:
    """Its request, or else the post that ended its last work."""
    head = find_thread(call, thread_id)
    if head is None or (post := _waiting_post(call, head)) is None:
        say(call.tx, chat, cause, Outbound(text=NO_LONGER_OPEN))
        return
    if finished_work.is_told_by(post):
        (known := chat_threads.of(call.tx, chat, thread_id)).diff_id = None
        call.tx.put(known)
    about = About(thread_id=thread_id, position=post.position._replace(number=post.revision), post_seq=post.seq)
    fields = {"cause": cause, "person_id": chat.person_id, "about": about, "not_before": call.now}
    lines.create(call.tx, Relay.in_line(chat.chat_id, call.now, 0, is_recalled=True, **fields))


def _waiting_post(call: Call, head: Head) -> Post | None:
    if request := next(iter(requests.waiting_for(head, call.caller.id)), None):
        return call.tx.expect(Post.at(head.thread_id, request.seq))
    if not (queue_rules.can_retry(head.work) or (head.changes and head.changes.to_review)):
        return None
    latest = log.posts(head, range(max(1, head.posts - MOST_LOOKED_AT), head.posts + 1))
    return max(filter(finished_work.is_told_by, latest), key=lambda post: post.seq, default=None)
