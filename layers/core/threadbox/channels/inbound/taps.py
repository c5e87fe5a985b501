"""A tap on one of a panel's buttons."""

from threadbox.api.call import Call
from threadbox.channels import reply_parser
from threadbox.channels.chat_records import Chat, Panel
from threadbox.channels.inbound import typed_answers, waiting_list, work_taps
from threadbox.channels.outbound import escalation_reviews, panel_rules, panels
from threadbox.channels.outbound.system_messages import say
from threadbox.common import ids
from threadbox.deliveries import lines
from threadbox.model.messages import Inbound, Outbound, QuestionPlace

EVERY_REQUEST = "Every request now comes here at once, and so does finished work. You can change that in Settings."
NOTHING_TICKED = "Nothing is chosen yet. Tap at least one option first."
WRITE_IT = "Your next message in this thread answers: {}"


def take(call: Call, chat: Chat, cause: str, message: Inbound) -> str | None:
    """Returns the tap that answers a question, if it is one. Anything else is done with."""
    tx, named = call.tx, panel_rules.button_tapped(message.tap or "")
    panel = tx.get(Panel.at(named[0])) if named else None
    if not (named and panel and panel.person_id == call.caller.id and named[1] < len(panel.message.buttons)):
        say(tx, chat, cause, Outbound(text=typed_answers.NO_LONGER_OPEN))
        return None
    # If its send was never confirmed, this is how we learn which message it is.
    panel.message_id = panel.message_id or next(iter(message.quotes), None)
    tx.put(panel)
    tap = panel.message.buttons[named[1]].tap
    if tap == reply_parser.EVERY_REQUEST:
        escalation_reviews.set_rule(tx, tx.expect(call.caller.person.key), 0, chat.source.key)
        say(tx, chat, cause, Outbound(text=EVERY_REQUEST))
    elif on_work := reply_parser.read_work_tap(tap):
        say(tx, chat, cause, work_taps.take(call, chat, on_work))
    elif tap.startswith(reply_parser.RECALL):
        waiting_list.recall(call, chat, cause, tap.removeprefix(reply_parser.RECALL))
    else:
        place = panel.message.question
        return _on_a_question(call, chat, cause, panel, place, named[1]) if place else tap
    return None


def _on_a_question(call: Call, chat: Chat, cause: str, panel: Panel, place: QuestionPlace, button: int) -> str | None:
    tx, tap = call.tx, panel.message.buttons[button].tap

    def tell(words: str) -> None:
        say(tx, chat, cause, Outbound(text=words, thread_id=(ids.parse_post_id(place.post_id) or [None])[0]))

    if (question := typed_answers.open_at(call, place)) is None:
        lines.create(tx, panels.redraw_of(tx, panel, cause))
        tell(typed_answers.NO_LONGER_OPEN)
    elif tap == reply_parser.TICK:
        panel.ticked = sorted({*panel.ticked} ^ {button})
        lines.create(tx, panels.redraw_of(tx, panel, cause))
    elif tap == reply_parser.NEXT_WORDS:
        chat.answering = place
        tell(WRITE_IT.format(typed_answers.short(question.prompt)))
    elif tap != reply_parser.TICKED:
        return tap
    elif panel.ticked:
        labels = [question.options[each].label for each in panel.ticked]
        return reply_parser.tap(place, reply_parser.places_of(question, labels))
    else:
        tell(NOTHING_TICKED)
    return None
