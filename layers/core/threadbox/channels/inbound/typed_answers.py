"""Turning words for a known question into its answer, or into our reply that they were none."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from itertools import islice, takewhile
from typing import NamedTuple

from threadbox.api.call import Call
from threadbox.channels import answer_rules, inline_answers, reply_parser
from threadbox.channels.formatting.split_markdown import shortened
from threadbox.channels.outbound import app_links
from threadbox.common import ids, limits, text
from threadbox.common.masking import masked
from threadbox.files.load_file import open_file
from threadbox.model.activity import Post
from threadbox.model.head import Head
from threadbox.model.messages import Outbound, QuestionPlace
from threadbox.model.questions import Question
from threadbox.threads import log
from threadbox.threads.posts.append import Content
from threadbox.threads.questions import approval_rules, question_rules, requests
from threadbox.threads.questions.question_rules import Pick
from threadbox.threads.work import steering

NO_LONGER_OPEN = "That question is not waiting for you any more. To add something, just write it."
NOT_ALLOWED = "Nothing was allowed. Allow counts only on the request's own message, where that shows all of it, or {}"
GO_WITH_THE_DECISION = (
    "Your words decide nothing. If you deny here, they are your reason. If you allow, it is done as shown, and the"
    " agent reads them afterwards."
)
ALLOWED_WITH_WORDS = "Your words were passed on, but Allow counts only by itself."
AMBIGUOUS = "That could mean more than one thing, so nothing was chosen."
CHOSE_NOTHING = "Your message was passed on, but it answered nothing."
FILE_CHOOSES_NOTHING = "Your file was passed on, but a file cannot choose an option."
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
    if question.action and not reading.choices:
        return Heard(Content(words), _still_open(place, question, GO_WITH_THE_DECISION))
    if reading.doubt:
        return Heard(Content(words), _still_open(place, question, CHOSE_NOTHING))
    pick = Pick(place.post_id, question.key, list(reading.choices), reading.text)
    if approval_rules.allows(question, pick.choices):
        if not action_shown:
            return None
        # More words can be a condition or a change of mind, and an agent would run the action before reading them.
        if pick.text or own != inline_answers.own_words(words):
            return Heard(Content(words), _still_open(place, question, ALLOWED_WITH_WORDS))
    if pick.text and text.fitting(pick.text, limits.ANSWER_TEXT) != pick.text:
        return Heard(Content(words, picks=[replace(pick, text=text.preview(pick.text))]))
    return Heard(Content("" if own == words.strip() else words, picks=[pick]))


def by_files(call: Call, place: QuestionPlace, file_ids: list[str]) -> Heard | None:
    """For a picture or a voice note with no words."""
    if (question := open_at(call, place)) is None:
        return None
    if question.options:
        return Heard(Content(""), _still_open(place, question, FILE_CHOOSES_NOTHING))
    names = (f"{open_file(call, each).attachment.name} (file_id {each})" for each in file_ids)
    return Heard(Content("", picks=[Pick(place.post_id, question.key, [], f"My answer is in {', '.join(names)}.")]))


def with_earlier_words(call: Call, head: Head, content: Content) -> Content:
    """What the person has written from a chat since an approval was asked becomes the reason for denying it."""
    pick = content.picks[0] if content.picks else None
    if not (pick and pick.choices == [approval_rules.DENY] and (asked := ids.parse_post_id(pick.post_id))):
        return content
    if not approval_rules.is_the_agents_own(
        question_rules.find_question(call.tx.expect(Post.at(*asked)), pick.key, "")
    ):
        return content
    since = log.posts(head, range(max(asked[1], head.posts - MOST_OFFERED) + 1, head.posts + 1))
    own = [each for each in since if each.author.id == call.caller.id and each.via][::-1]
    said = [each for each in takewhile(lambda each: not each.answers, own) if _can_be_a_reason(each)][::-1]
    reason = "\n\n".join(filter(None, [*(each.body for each in said), pick.text]))
    if not said or text.fitting(reason, limits.ANSWER_TEXT) != reason:
        return content
    # A reason has no room for files, so a post that has some still gets its round.
    for post in (each for each in said if not each.attachments):
        steering.hand_over_otherwise(call.tx, head, call.tx.expect(post.key))
    return replace(content, picks=[replace(pick, text=reason)])


def _can_be_a_reason(post: Post) -> bool:
    return bool(post.body.strip()) and not (post.forwarded or post.cancellation)


def by_tap(call: Call, place: QuestionPlace, words: str, *, is_a_button: bool) -> Heard | None:
    if not words.startswith(reply_parser.BY_PLACE):
        return by_quote(call, place, words)
    if (question := open_at(call, place)) is None or not (choices := reply_parser.choices_at(question, words)):
        return None
    # Only a message that shows the whole action has a button that allows it.
    if approval_rules.allows(question, choices) and not is_a_button:
        return None
    return Heard(Content("", picks=[Pick(place.post_id, question.key, choices, None)]))


def reminder(call: Call, head: Head, words: str, why: str | None = None) -> Outbound | None:
    """For a message that answered nothing, if a question waits. It repeats the one that they seem meant for."""
    own, waiting = inline_answers.own_words(words), waiting_in(call, head)
    if warning := not_allowed(call, waiting, own):
        return Outbound(text=f"{warning}\n\nThe request is still open.", thread_id=head.thread_id)
    if (meant := _meant(waiting, own) or next(iter(waiting), None)) is None:
        return None
    usual = GO_WITH_THE_DECISION if meant.question.action and own else CHOSE_NOTHING
    return _still_open(meant.place, meant.question, why or usual)


def looks_like_an_answer(call: Call, head: Head, words: str) -> bool:
    return _meant(waiting_in(call, head), inline_answers.own_words(words)) is not None


def _meant(waiting: list[Waiting], own: str) -> Waiting | None:
    is_number = any(each.isdigit() for each in answer_rules.marks_in(own))
    readings = ((each, answer_rules.read(each.question, own)) for each in waiting if each.question.options)
    return next((each for each, reading in readings if reading.choices or reading.doubt or is_number), None)


def _still_open(place: QuestionPlace, question: Question, why: str) -> Outbound:
    if question.action:
        # It shows nothing of the action: a reply to it could not allow, and others may read this chat.
        words = f"{why} This request is still open:\n\nChoose Allow or Deny on the request itself."
        return Outbound(text=words, thread_id=(ids.parse_post_id(place.post_id) or [None])[0])
    options = "\n".join(
        answer_rules.marked(mark, shortened(masked(option.label), PROMPT_LENGTH))
        for mark, option in zip(answer_rules.marks(question), question.options, strict=True)
    )
    advice = "To answer it, reply to this message."
    if options:
        how_many = "one or more" if question.multiple else "one"
        advice = f"Reply with just {how_many} {answer_rules.named_by(question)}{'s' * question.multiple}."
    blocks = [f"{why} This question is still open:", short(question.prompt), options, advice]
    return Outbound(text="\n\n".join(filter(None, blocks)), question=place)


def not_allowed(call: Call, waiting: list[Waiting], own: str) -> str | None:
    for place, question, *_ in waiting:
        if approval_rules.allows(question, list(answer_rules.read(question, own).choices)):
            return NOT_ALLOWED.format(app_links.where(call.base_url, f"/app/post/{place.post_id}"))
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
