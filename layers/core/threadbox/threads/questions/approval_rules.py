"""What an answer to an approval means, and how its action is stored."""

import json
from datetime import timedelta

from threadbox.common import ids, limits, sizes
from threadbox.common.file_names import PROJECT_FILE
from threadbox.model.comments import Comment
from threadbox.model.questions import Answer, Question

ALLOW, DENY = "Allow", "Deny"
PART_LENGTH = 70_000
"""At four bytes a character, a part still fits in an item."""
RECEIVED_WITHIN = timedelta(seconds=30)
"""An agent that is there has its answer long before."""
SILENT = "The agent went silent: it has ended, or its machine is asleep or offline."


def allows(question: Question, choices: list[str]) -> bool:
    """An option that the asker added, such as "Always allow", may allow too."""
    return question.action is not None and any(choice != DENY for choice in choices)


def is_a_denial(answer: Answer) -> bool:
    return answer.choices == [DENY]


def goes_with(comment: Comment, answer: Answer) -> bool:
    """A denial carries the comments on its own action, and those on no action, as its reason."""
    return is_a_denial(answer) and (
        comment.key is None or (comment.post_id, comment.key) == (answer.post_id, answer.key)
    )


def is_a_plan(question: Question) -> bool:
    return question.action is not None and question.action.kind == "plan"


def is_the_agents_own(question: Question) -> bool:
    """No model reads the reason for denying a project's command, or work that was held back."""
    return question.action is not None and question.action.tool != PROJECT_FILE and not question.starts_work_for


def is_only_an_answer(question: Question, answer: Answer) -> bool:
    """A denial carries its reason to the agent. Words beside an Allow have no such way, so they count as a reply."""
    return not (answer.text and allows(question, answer.choices))


def as_stored(asked: list[Question]) -> list[tuple[Question, list[str]]]:
    """Each question as its post holds it, with the parts of its action's input if the post has no room for that."""
    if sizes.fit(asked, limits.QUESTIONS_BYTES):
        return [(question, []) for question in asked]
    return [_split(question) for question in asked]


def _split(question: Question) -> tuple[Question, list[str]]:
    if question.action is None:
        return question, []
    text = json.dumps(question.action.input, ensure_ascii=False)
    parts = [text[start : start + PART_LENGTH] for start in range(0, len(text), PART_LENGTH)]
    action = question.action.model_copy(update={"input": None, "parts": len(parts), "digest": ids.digest(text)})
    return question.model_copy(update={"action": action}), parts
