"""Turning words in a chat into an answer."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from string import ascii_uppercase

from threadbox.api.call import Call
from threadbox.channels import reply_parser
from threadbox.channels.outbound.split_markdown import shortened
from threadbox.common import ids, limits, text
from threadbox.model.activity import Post
from threadbox.model.head import Head
from threadbox.model.messages import Button, Outbound, QuestionPlace
from threadbox.model.questions import Question
from threadbox.threads.posts.append import Content
from threadbox.threads.questions import approval_rules, question_rules, requests

NO_LONGER_OPEN = "That question is not waiting for you any more. To add something, just write it."
NOT_ALLOWED = (
    "Nothing was allowed. Allow counts only on the request's own message, where that shows all of it, or at {}"
)
DENIED_BY_WORDS = "Denied, with your words as the reason. To allow a request, reply to it with just Allow."
MOST_OFFERED = 10
PROMPT_LENGTH = 70


def by_quote(call: Call, place: QuestionPlace, words: str, *, action_shown: bool = False) -> Content | None:
    """None unless the question still waits for this person, and for an Allow, unless they have seen its action."""
    post = _post_at(call, place)
    if (
        post is None
        or post.person_id != call.caller.id
        or place.ordinal >= len(post.questions)
        or not (own := reply_parser.own_words(words))
    ):
        return None
    question = post.questions[place.ordinal]
    if question.key in post.endings or not requests.can_be_answered(call.tx, post, question):
        return None
    pick = reply_parser.pick(post.post_id, question, own)
    if approval_rules.allows(question, pick.choices) and not action_shown:
        return None
    if pick.text and text.fitting(pick.text, limits.ANSWER_TEXT) != pick.text:
        return Content(words, picks=[replace(pick, text=text.preview(pick.text))])
    return Content("" if own == words.strip() else words, picks=[pick])


def by_number(call: Call, head: Head, words: str) -> Content | Outbound | None:
    """The answer to the thread's only open question, or with several, our question of which is meant."""
    if not (numbers := reply_parser.numbers_in(words)):
        return None
    waiting = list(islice(_waiting(call, head), MOST_OFFERED))
    if not any(reply_parser.choices_in(question, words) for _, question in waiting):
        return None
    if len(waiting) == 1:
        return by_quote(call, waiting[0][0], words)
    # A number that is passed on by a letter has quoted no approval.
    if not (waiting := [(place, question) for place, question in waiting if not question.action]):
        return None
    typed = ",".join(map(str, numbers))
    buttons = [
        Button(
            tap=reply_parser.tap(place, typed),
            label=f"{letter}. {shortened(text.preview(question.prompt), PROMPT_LENGTH)}",
        )
        for letter, (place, question) in zip(ascii_uppercase, waiting, strict=False)
    ]
    lines = [f"Which question is {typed} for?", "", *(each.label for each in buttons), "", "Reply with its letter."]
    return Outbound(text="\n".join(lines), buttons=buttons)


def why_denied(call: Call, place: QuestionPlace, picked: Content) -> Outbound | None:
    """Even "Sure, go ahead" denies, and whoever wrote it must not be left thinking otherwise."""
    post = _post_at(call, place)
    is_approval = post is not None and post.questions[place.ordinal].action is not None
    return Outbound(text=DENIED_BY_WORDS) if is_approval and not picked.picks[0].choices else None


def why_not_allowed(call: Call, head: Head, words: str) -> Outbound | None:
    """For words that answered nothing, if they look meant to allow an action that waits."""
    for place, question in islice(_waiting(call, head), MOST_OFFERED):
        if approval_rules.allows(
            question, reply_parser.pick(place.post_id, question, reply_parser.own_words(words)).choices
        ):
            return Outbound(text=NOT_ALLOWED.format(f"{call.base_url}/app/post/{place.post_id}"))
    return None


def letters(which: Outbound) -> dict[str, str]:
    return dict(zip(ascii_uppercase, (button.tap for button in which.buttons), strict=False))


def _post_at(call: Call, place: QuestionPlace) -> Post | None:
    parsed = ids.parse_post_id(place.post_id)
    return call.tx.get(Post.at(*parsed)) if parsed else None


def _waiting(call: Call, head: Head) -> Iterator[tuple[QuestionPlace, Question]]:
    for request in requests.waiting_for(head, call.caller.id):
        post = call.tx.expect(Post.at(head.thread_id, request.seq))
        for question in question_rules.open_questions(post):
            if requests.can_be_answered(call.tx, post, question):
                yield QuestionPlace(post.post_id, post.questions.index(question)), question
