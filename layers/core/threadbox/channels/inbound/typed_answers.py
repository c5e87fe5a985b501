"""Turning words for a known question into its answer, or into our reply that they were none."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from threadbox.api.call import Call
from threadbox.channels import answer_rules, inline_answers, reply_parser
from threadbox.channels.formatting.split_markdown import shortened
from threadbox.common import ids, limits, text
from threadbox.common.masking import masked
from threadbox.model.activity import Post
from threadbox.model.head import Head
from threadbox.model.messages import Outbound, QuestionPlace
from threadbox.model.questions import Question
from threadbox.threads.posts.append import Content
from threadbox.threads.questions import approval_rules, question_rules, requests
from threadbox.threads.questions.question_rules import Pick

NO_LONGER_OPEN = "That question is not waiting for you any more. To add something, just write it."
NOT_ALLOWED = (
    "Nothing was allowed. Allow counts only on the request's own message, where that shows all of it, or at {}"
)
DENIED_BY_WORDS = "Denied, with your words as the reason. Only Allow by itself, on the request's own message, allows."
ALLOWED_WITH_WORDS = "Your words were passed on, but Allow counts only by itself. This request is still open:"
AMBIGUOUS = "That could mean more than one thing, so nothing was chosen. This question is still open:"
STILL_OPEN = "Your words were passed on, but they chose nothing. This question is still open:"
MOST_OFFERED = 10
PROMPT_LENGTH = 70


class Heard(NamedTuple):
    """What becomes of a message."""

    content: Content | None
    """None if it was only a choice, and we ask what it meant. An agent would have to guess as well."""
    reply: Outbound | None = None


class Waiting(NamedTuple):
    place: QuestionPlace
    question: Question
    asked_at: datetime
    is_one_of_several: bool


def by_quote(call: Call, place: QuestionPlace, words: str, *, action_shown: bool = False) -> Heard | None:
    """None unless the question still waits for this person, and for an Allow, unless they have seen its action."""
    if (question := open_at(call, place)) is None or not (own := inline_answers.for_question(question, words)):
        return None
    reading = answer_rules.read(question, own)
    if reading.doubt == "ambiguous":
        return Heard(None, _still_open(place, question, AMBIGUOUS))
    if reading.doubt and not question.action:
        return Heard(Content(words), _still_open(place, question, STILL_OPEN))
    pick = Pick(place.post_id, question.key, list(reading.choices), reading.text)
    if approval_rules.allows(question, pick.choices):
        if not action_shown:
            return None
        # More words can be a condition or a change of mind, and an agent would run the action before reading them.
        if pick.text or own != inline_answers.own_words(words):
            return Heard(Content(words), _still_open(place, question, ALLOWED_WITH_WORDS))
    # Even "Sure, go ahead" denies, and whoever wrote it must not be left thinking otherwise.
    reply = Outbound(text=DENIED_BY_WORDS) if question.action and not pick.choices else None
    if pick.text and text.fitting(pick.text, limits.ANSWER_TEXT) != pick.text:
        return Heard(Content(words, picks=[replace(pick, text=text.preview(pick.text))]), reply)
    return Heard(Content("" if own == words.strip() else words, picks=[pick]), reply)


def by_tap(call: Call, place: QuestionPlace, words: str, *, is_a_button: bool) -> Heard | None:
    if not words.startswith(reply_parser.BY_PLACE):
        return by_quote(call, place, words)
    if (question := open_at(call, place)) is None or not (choices := reply_parser.choices_at(question, words)):
        return None
    # Only a message that shows the whole action has a button that allows it.
    if approval_rules.allows(question, choices) and not is_a_button:
        return None
    return Heard(Content("", picks=[Pick(place.post_id, question.key, choices, None)]))


def reminder(call: Call, head: Head, words: str) -> Outbound | None:
    """For words that answered nothing, if they look meant to."""
    own, waiting = inline_answers.own_words(words), waiting_in(call, head)
    if warning := not_allowed(call, waiting, own):
        return Outbound(text=warning)
    is_number = any(each.isdigit() for each in answer_rules.marks_in(own))
    for place, question, *_ in waiting:
        reading = answer_rules.read(question, own)
        if question.options and (reading.choices or reading.doubt or is_number):
            return _still_open(place, question, STILL_OPEN)
    return None


def _still_open(place: QuestionPlace, question: Question, why: str) -> Outbound:
    if question.action:
        # It shows nothing of the action: a reply to it could not allow, and others may read this chat.
        return Outbound(text=f"{why}\n\nChoose Allow or Deny on the request itself.")
    options = "\n".join(
        answer_rules.marked(mark, shortened(masked(option.label), PROMPT_LENGTH))
        for mark, option in zip(answer_rules.marks(question), question.options, strict=True)
    )
    advice = f"Reply with just {'one or more' if question.multiple else 'one'} {answer_rules.named_by(question)}"
    blocks = [why, short(question.prompt), options, f"{advice}{'s' * question.multiple}."]
    return Outbound(text="\n\n".join(blocks), question=place)


def not_allowed(call: Call, waiting: list[Waiting], own: str) -> str | None:
    for place, question, *_ in waiting:
        if approval_rules.allows(question, list(answer_rules.read(question, own).choices)):
            return NOT_ALLOWED.format(f"{call.base_url}/app/post/{place.post_id}")
    return None


def short(prompt: str) -> str:
    return shortened(text.preview(masked(prompt)), PROMPT_LENGTH)


def open_at(call: Call, place: QuestionPlace) -> Question | None:
    parsed = ids.parse_post_id(place.post_id)
    post = call.tx.get(Post.at(*parsed)) if parsed else None
    if post is None or post.person_id != call.caller.id or place.ordinal >= len(post.questions):
        return None
    question = post.questions[place.ordinal]
    return question if question.key not in post.endings and requests.can_be_answered(call.tx, post, question) else None


def waiting_in(call: Call, head: Head) -> list[Waiting]:
    def every() -> Iterator[Waiting]:
        for request in requests.waiting_for(head, call.caller.id):
            post = call.tx.expect(Post.at(head.thread_id, request.seq))
            for question in question_rules.open_questions(post):
                if requests.can_be_answered(call.tx, post, question):
                    place = QuestionPlace(post.post_id, post.questions.index(question))
                    yield Waiting(place, question, post.created_at, is_one_of_several=len(post.questions) > 1)

    return list(islice(every(), MOST_OFFERED))
