"""A question as callers see it."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from threadbox.model.activity import Post
from threadbox.model.questions import EndState, Question


class QuestionView(Question):
    post_id: str
    state: Literal["open"] | EndState
    chosen: list[str] = Field(description="The options that the answer chose.")
    edited: bool = Field(default=False, description="It was allowed only as its answer's edited_input has it.")
    ended_at: datetime | None = None
    answered_from: str | None = Field(default=None, description="The device or channel that decided an approval.")
    received: bool | None = Field(
        default=None, description="Whether the agent has the answer. Null unless keep_asking collects it."
    )
    ended_because: str | None = Field(default=None, description="Why it ended with no answer, where that is known.")


def question_views(post: Post) -> list[QuestionView]:
    return [
        QuestionView(
            **dict(question),
            post_id=post.post_id,
            state=ending.state if (ending := post.endings.get(question.key)) else "open",
            chosen=ending.choices if ending else [],
            edited=ending is not None and ending.edited,
            ended_at=ending.at if ending else None,
            answered_from=ending.answered_from if ending else None,
            received=ending.received if ending else None,
            ended_because=ending.reason if ending else None,
        )
        for question in post.questions
    ]
