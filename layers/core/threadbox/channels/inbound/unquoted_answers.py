"""Words that quote no question. They answer one only if it is clear which, and otherwise we ask."""

from string import ascii_uppercase

from threadbox.api.call import Call
from threadbox.channels import answer_rules, inline_answers, reply_parser, turn_rules
from threadbox.channels.chat_records import Chat
from threadbox.channels.formatting.split_markdown import shortened
from threadbox.channels.inbound import typed_answers
from threadbox.channels.inbound.incoming import IncomingMessage
from threadbox.channels.inbound.typed_answers import Heard, Waiting, short
from threadbox.channels.outbound import chat_threads
from threadbox.common import ids, limits
from threadbox.model.head import Head
from threadbox.model.messages import Button, Outbound, QuestionPlace
from threadbox.threads.posts.append import Content

CHOOSE_FIRST = "Your message was passed on, but the questions are still open. Tap “Answer this one” on one first."
ASKED_ELSEWHERE = "This started a new thread. “{}” is still open: to answer it, reply in its own thread."


def by_itself(incoming: IncomingMessage, chat: Chat, heads: list[Head], *, is_sure: bool) -> Heard | None:
    """A choice answers the thread's only open question, if the chat had shown it. `heads` are the possible threads."""
    call, words = incoming.call, incoming.message.text
    own = inline_answers.own_words(words)
    waiting = [each for head in heads for each in _asked_by_then(incoming, head)][: typed_answers.MOST_OFFERED]
    readings = {
        each.place: answer_rules.read(each.question, inline_answers.for_question(each.question, words))
        for each in waiting
    }
    if not (meant := [each for each in readings.values() if each.choices or each.doubt == "ambiguous"]):
        return None
    is_clear = is_sure and len(heads) == len(waiting) == 1 and _is_for(incoming, chat, heads[0], waiting[0])
    if is_clear and (heard := typed_answers.by_quote(call, waiting[0].place, words)):
        return heard
    warning = typed_answers.not_allowed(call, waiting, own)
    if offered := [(each, tap) for each in waiting if (tap := _tap_for(each, readings[each.place], own))]:
        is_bare = not warning and own == words.strip() and all(each.doubt or not each.text for each in meant)
        return Heard(None if is_bare else Content(words), _which(own, offered, warning))
    return None


def in_a_chats_thread(incoming: IncomingMessage, chat: Chat, head: Head, chosen: QuestionPlace | None) -> Heard | None:
    """Nothing can be quoted there, so any words answer the chosen question, or else the only one. They never allow."""
    call, words = incoming.call, incoming.message.text
    if chosen and (ids.parse_post_id(chosen.post_id) or [None])[0] == head.thread_id:
        if typed_answers.open_at(call, chosen):
            return by_its_words_or_files(incoming, chosen)
        return Heard(Content(words), Outbound(text=typed_answers.NO_LONGER_OPEN, thread_id=head.thread_id))
    waiting = _asked_by_then(incoming, head)
    if any(answer_rules.read(each.question, words).choices for each in waiting):
        return None
    if any(each.is_one_of_several and not each.question.options for each in waiting):
        return Heard(Content(words), Outbound(text=CHOOSE_FIRST, thread_id=head.thread_id))
    if len(waiting) != 1 or (only := waiting[0]).is_one_of_several:
        return None
    showing = _showing(incoming, chat, head, only)
    # Words are all that a question without options can get, whatever has been posted since.
    is_for_it = showing == "last" or (showing == "earlier" and not only.question.options)
    return by_its_words_or_files(incoming, only.place) if is_for_it else None


def by_its_words_or_files(
    incoming: IncomingMessage, place: QuestionPlace, *, action_shown: bool = False
) -> Heard | None:
    if incoming.file_ids and not incoming.message.text.strip():
        return typed_answers.by_files(incoming.call, place, incoming.file_ids)
    return typed_answers.by_quote(incoming.call, place, incoming.message.text, action_shown=action_shown)


def where_to_answer(call: Call, head: Head) -> str | None:
    """For words outside of a chat's threads, while a question in `head` waits."""
    waiting = next(iter(typed_answers.waiting_in(call, head)), None)
    return ASKED_ELSEWHERE.format(short(waiting.question.prompt)) if waiting else None


def letters(reply: Outbound) -> dict[str, str]:
    return dict(zip(ascii_uppercase, (button.tap for button in reply.buttons), strict=False))


def _tap_for(waiting: Waiting, reading: answer_rules.Reading, own: str) -> str | None:
    """What the words would be to this question. A choice that is passed on by a letter has quoted no approval."""
    place, question = waiting.place, waiting.question
    if question.action:
        return None
    if reading.choices:
        return reply_parser.tap(place, reply_parser.places_of(question, reading.choices))
    numbers = answer_rules.marks_in(own)
    return reply_parser.tap(place, ",".join(numbers)) if numbers and all(map(str.isdigit, numbers)) else None


def _which(own: str, offered: list[tuple[Waiting, str]], warning: str | None) -> Outbound:
    buttons = [
        Button(tap=tap, label=f"{letter}. {short(each.question.prompt)}")
        for letter, (each, tap) in zip(ascii_uppercase, offered, strict=False)
    ]
    typed = shortened(" ".join(own[: limits.NAME].split()), 30)
    blocks = [f"Which question is “{typed}” for?", "\n".join(each.label for each in buttons), "Reply with its letter."]
    return Outbound(text="\n\n".join(filter(None, [warning, *blocks])), buttons=buttons)


def _asked_by_then(incoming: IncomingMessage, head: Head) -> list[Waiting]:
    """A message that was held up on its way is no answer to what has been asked since."""
    latest = incoming.written_at + turn_rules.CLOCKS_DIFFER_BY
    return [each for each in typed_answers.waiting_in(incoming.call, head) if each.asked_at <= latest]


def _showing(incoming: IncomingMessage, chat: Chat, head: Head, waiting: Waiting) -> turn_rules.Showing:
    sent = chat_threads.of(incoming.call.tx, chat, head.thread_id).sent
    return turn_rules.showing(sent, waiting.place, incoming.written_at)


def _is_for(incoming: IncomingMessage, chat: Chat, head: Head, waiting: Waiting) -> bool:
    """After a later post, a "yes" could be for that post. A number or another label could not."""
    showing = _showing(incoming, chat, head, waiting)
    words = inline_answers.for_question(waiting.question, incoming.message.text)
    return showing == "last" or (showing == "earlier" and not answer_rules.says_yes_or_no(words))
