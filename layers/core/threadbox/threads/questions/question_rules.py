"""Who may ask, answer and end a question, and what counts as an answer."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from threadbox.access import permissions
from threadbox.common import limits, names, text, times
from threadbox.common.errors import Refusal, invalid
from threadbox.model.accounts import Caller
from threadbox.model.activity import Post
from threadbox.model.questions import WHOLE_REQUEST, Answer, OpenRequest, Question
from threadbox.threads.questions import approval_rules


@dataclass(frozen=True)
class Pick:
    """An answer as it was given, before it is checked against its question."""

    post_id: str
    key: str | None
    choices: list[str]
    text: str | None
    edited_input: dict[str, Any] | None = None


def open_questions(post: Post) -> list[Question]:
    return [question for question in post.questions if question.key not in post.endings]


def is_overdue(question: Question, now: datetime) -> bool:
    return question.expires_at is not None and question.expires_at <= now


def overdue(post: Post, now: datetime) -> list[Question]:
    """Past their deadline, though the schedule has not ended them yet."""
    return [question for question in open_questions(post) if is_overdue(question, now)]


def still_waits(request: OpenRequest, now: datetime) -> bool:
    return not request.questions or not all(is_overdue(question, now) for question in request.questions)


def require_deadlines_ahead(asked: list[Question], now: datetime) -> None:
    for index, question in enumerate(asked):
        if question.expires_at:
            times.require_ahead(question.expires_at, now, f"questions.{index}.expires_at")


def open_keys(post: Post) -> list[str]:
    if post.questions:
        return [question.key for question in open_questions(post)]
    return [WHOLE_REQUEST] if post.needs_human_input and WHOLE_REQUEST not in post.endings else []


def open_request(post: Post) -> OpenRequest | None:
    if post.person_id is None or not open_keys(post):
        return None
    return OpenRequest(
        thread_id=post.thread_id,
        person_id=post.person_id,
        seq=post.seq,
        since=post.created_at,
        questions=open_questions(post),
        stands_at=post.flag_stands_at,
    )


def is_flagged(post: Post) -> bool:
    ending = post.endings.get(WHOLE_REQUEST)
    withdrawn = ending is not None and ending.state == "withdrawn"
    return post.needs_human_input and not withdrawn


def needs_input(post: Post) -> bool:
    return is_flagged(post) or bool(open_questions(post))


def require_may_ask(caller: Caller, asking_argument: str | None) -> None:
    if asking_argument and caller.agent is None:
        raise invalid(
            asking_argument, "only an agent can ask its person for input.", advice="Send this with an agent's token."
        )


def find_question(post: Post, key: str | None, field: str) -> Question:
    if key is None and len(post.questions) == 1:
        return post.questions[0]
    for question in post.questions:
        if question.key == key:
            return question
    keys = ", ".join(question.key for question in post.questions)
    exactly = f"must be one of that post's questions: {keys}." if keys else "that post has no questions."
    raise invalid(field, "that post has no such question.", for_programs=exactly)


def require_open(post: Post, key: str, field: str, now: datetime) -> None:
    if any(question.key == key for question in overdue(post, now)):
        raise Refusal("question_closed", "That question's deadline has passed. Write a plain reply instead.", field)
    if ending := post.endings.get(key):
        said = [f"That was already {ending.state}.", ending.reason, "Write a plain reply instead."]
        raise Refusal("question_closed", " ".join(filter(None, said)), field)


def label_of(choice: str, labels: list[str]) -> str | None:
    """The option that a choice means, however it was typed."""
    if choice in labels:
        return choice
    return next((label for label in labels if names.fold(label) == names.fold(choice)), None)


def check_pick(caller: Caller, post: Post, pick: Pick, field: str) -> Answer:
    """Only the person asked can answer, and only with the question's own options or with words."""
    question = find_question(post, pick.key, f"{field}.key")
    permissions.require_may_answer(caller, post, field)

    labels = [option.label for option in question.options]
    chosen = {label_of(choice, labels) for choice in pick.choices}
    if None in chosen:
        raise invalid(
            f"{field}.choices",
            "that is not one of the options.",
            advice=f"They are {labels}. Put your own words in text.",
        )
    if len(chosen) > 1 and not question.multiple:
        raise invalid(f"{field}.choices", "this question takes one option.")
    words = pick.text if pick.text and pick.text.strip() else None
    if question.action and words and not chosen:
        # No words can be read as consent.
        chosen = {approval_rules.DENY}
    if pick.edited_input is not None and not (question.action and question.action.editable):
        raise invalid(f"{field}.edited_input", "this agent cannot take a changed action. Deny it, and say what to do.")
    if pick.edited_input is not None and chosen != {approval_rules.ALLOW}:
        raise invalid(f"{field}.edited_input", "can go only with the choice Allow.")
    return Answer(
        post_id=post.post_id,
        key=question.key,
        prompt=text.cut(question.prompt, limits.PREVIEW),
        choices=[label for label in labels if label in chosen],
        text=words,
        edited_input=None if question.action and pick.edited_input == question.action.input else pick.edited_input,
    )


def ending_by(caller: Caller, post: Post) -> Literal["withdrawn", "dismissed"]:
    """The asker withdraws; the person asked dismisses."""
    permissions.require_may_close_question(caller, post)
    return "withdrawn" if caller.id == post.author.id else "dismissed"


def keys_to_close(post: Post, key: str | None, now: datetime) -> list[str]:
    """One question, or with no key all that the post still wants."""
    if key is not None:
        require_open(post, find_question(post, key, "key").key, "key", now)
        return [key]
    if not (post.questions or post.needs_human_input):
        raise invalid("post_id", "that post asks for nothing.", advice="Give the id of the post with the question.")
    expired = {question.key for question in overdue(post, now)}
    if not (keys := [key for key in open_keys(post) if key not in expired]):
        raise Refusal("question_closed", "That request has already ended. Nothing more is needed.", "post_id")
    return keys
