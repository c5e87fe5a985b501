"""Messages that are tapped and redrawn: their buttons, their ticks, and how their questions ended."""

from functools import partial

from threadbox.channels.chat_records import Chat, Panel
from threadbox.channels.delivery_records import Redraw, line_out
from threadbox.channels.outbound import panel_rules, reach
from threadbox.channels.provider import Provider, Rejected, Throttled
from threadbox.common import ids
from threadbox.deliveries import lines
from threadbox.deliveries.courier import Attempt, Courier, Plan
from threadbox.model.activity import Post
from threadbox.model.messages import Outbound
from threadbox.model.questions import Ending
from threadbox.model.record import earliest_first
from threadbox.model.timers import Timer
from threadbox.store.transaction import Transaction

MOST_FOR_A_POST = 30


def prepare(tx: Transaction, panel_id: str, chat: Chat, message: Outbound) -> Outbound:
    """Stored before the message goes, so that its buttons work even if the send is never confirmed."""
    panel = Panel(panel_id=panel_id, person_id=chat.person_id, chat_id=chat.chat_id, message=message, made_at=tx.now)
    tx.overwrite(panel)
    return panel_rules.drawn(panel, _ending(tx, panel))


def note_sent(tx: Transaction, panel_id: str, message_id: str | None, drawn: Outbound) -> None:
    panel = tx.expect(Panel.at(panel_id))
    panel.message_id = panel.message_id or message_id
    tx.put(panel)
    if post := _post_of(tx, panel):
        # Under the post's revision, so that either its ending sees this panel, or this sees its ending.
        post.panels = [*post.panels, panel_id][-MOST_FOR_A_POST:]
        tx.put(post)
        if panel_rules.drawn(panel, _ending(tx, panel)) != drawn:
            lines.create(tx, redraw_of(tx, panel, panel_id))


def redraw_of(tx: Transaction, panel: Panel, cause: str) -> Redraw:
    """In a line of its own, so that two never overtake each other and none holds up the chat."""
    line = (line_out(panel.panel_id), f"{earliest_first(tx.now)}#{cause}")
    return Redraw(cause=cause, person_id=panel.person_id, panel_id=panel.panel_id, not_before=tx.now, line=line)


def after_endings(tx: Transaction, post: Post, number: int, cause: str) -> list[Redraw]:
    """For the questions of `post` that the activity `number` ended."""
    ended = (each for each in _panels_of(tx, post) if (ending := _ending(tx, each)) and ending.number == number)
    return [redraw_of(tx, each, cause) for each in ended]


def say_whether_received(tx: Transaction, nominated: Timer) -> None:
    """An Allow that reached a sleeping laptop must not look like work that goes on."""
    if (timer := tx.get(nominated.key)) is None or timer.due_at > tx.now:
        return
    tx.delete(timer)
    tx.rely_on(post := tx.expect(Post.at(timer.of, timer.post_seq)))
    for panel in _panels_of(tx, post):
        unreceived = (ending := _ending(tx, panel)) is not None and ending.received is False
        if unreceived != panel.unreceived:
            panel.unreceived = unreceived
            tx.put(panel)
            lines.create(tx, redraw_of(tx, panel, f"received#{post.rev}"))


def _panels_of(tx: Transaction, post: Post) -> list[Panel]:
    tx.prefetch(*map(Panel.at, post.panels))
    return [*filter(None, (tx.get(Panel.at(each)) for each in post.panels))]


def _post_of(tx: Transaction, panel: Panel) -> Post | None:
    asked = panel.message.asks and panel.message.question and ids.parse_post_id(panel.message.question.post_id)
    return tx.expect(Post.at(*asked)) if asked else None


def _ending(tx: Transaction, panel: Panel) -> Ending | None:
    post, place = _post_of(tx, panel), panel.message.question
    return post.endings.get(post.questions[place.ordinal].key) if post and place else None


def plan(tx: Transaction, redraw: Redraw) -> Plan:
    panel = tx.get(Panel.at(redraw.panel_id))
    if panel is None or panel.message_id is None:
        return None
    try:
        provider = reach.provider_for(tx, tx.expect(Chat.at(panel.chat_id)))
    except Rejected:
        return None
    return partial(_redraw, provider, panel.message_id, panel_rules.drawn(panel, _ending(tx, panel)))


def _redraw(provider: Provider, message_id: str, message: Outbound) -> Attempt:
    try:
        provider.redraw(message_id, message)
    except (Rejected, Throttled) as error:
        return reach.refused(error)
    return Attempt("accepted")


COURIER: Courier[Redraw] = Courier(plan, lambda tx, redraw, attempt: None)
