"""The arguments that comment on parts of a thread's posts."""

from typing import Annotated

from pydantic import AfterValidator, Field, ValidationInfo, field_validator

from threadbox.api.arguments import LIST, NOT_BLANK, Arguments, Id
from threadbox.common import limits, sizes
from threadbox.model.comments import Comment
from threadbox.threads.questions.question_arguments import QuestionKey

LineNumber = Annotated[int, Field(ge=1, le=10**9)]


class CommentArguments(Arguments):
    post_id: Id
    key: QuestionKey | None = None
    file_id: Id | None = None
    path: Annotated[str, Field(max_length=limits.FOLDER)] | None = None
    line: LineNumber | None = None
    end_line: LineNumber | None = None
    removed: bool = False
    quote: Annotated[str, Field(max_length=limits.QUOTE)] = ""
    text: Annotated[str, Field(max_length=limits.COMMENT), NOT_BLANK]

    @field_validator("end_line")
    @classmethod
    def _follows_its_line(cls, end_line: int, info: ValidationInfo) -> int:
        if end_line < (info.data.get("line") or end_line + 1):
            raise ValueError("must come with a first line, and not be before it")
        return end_line

    def comment(self) -> Comment:
        return Comment.model_validate(self.model_dump())


def _fitting(given: list[CommentArguments]) -> list[CommentArguments]:
    sizes.require_fits(given, limits.COMMENTS_BYTES, "comments", "Send some of them first.")
    return given


Comments = Annotated[list[CommentArguments], Field(max_length=limits.COMMENTS), LIST, AfterValidator(_fitting)]
