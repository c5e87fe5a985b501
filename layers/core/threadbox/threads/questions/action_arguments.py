"""The action that makes a question an approval."""

import json
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from threadbox.api.arguments import NOT_FOR_MODELS, OBJECT, Arguments, Name
from threadbox.common import limits
from threadbox.common.errors import BadValue
from threadbox.model.questions import ActionKind


def _storable(given: dict[str, Any]) -> dict[str, Any]:
    level: list[Any] = [given]
    for _ in range(limits.ACTION_DEPTH):
        containers = [each.values() if isinstance(each, dict) else each for each in level]
        level = [value for each in containers for value in each if isinstance(value, dict | list)]
    if level:
        raise ValueError(f"cannot be nested more than {limits.ACTION_DEPTH} deep")
    try:
        json.dumps(given, ensure_ascii=False, allow_nan=False).encode()
    except ValueError:
        raise BadValue(
            "cannot be stored as it is", advice="It holds a lone surrogate, or a number that JSON cannot hold."
        ) from None
    return given


Input = Annotated[dict[str, Any], OBJECT, AfterValidator(_storable)]


class ActionArguments(Arguments):
    kind: ActionKind
    tool: Name
    input: Input = Field(description="Its arguments, whole. Shown as such: command, plan, url, diff.")
    cwd: Annotated[str, Field(max_length=limits.FOLDER)] | None = None
    in_worktree: bool = Field(
        default=False,
        description="cwd is the project's folder in the thread's own worktree.",
        json_schema_extra=NOT_FOR_MODELS,
    )
    editable: bool = Field(
        default=False, description="You will heed an answer's edited_input.", json_schema_extra=NOT_FOR_MODELS
    )
    line: Annotated[int, Field(ge=1, le=10**9)] | None = Field(
        default=None, description="For an edit: where its old text starts.", json_schema_extra=NOT_FOR_MODELS
    )
