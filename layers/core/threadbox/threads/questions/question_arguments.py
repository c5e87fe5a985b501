"""The arguments that ask a question, and those that answer one."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, field_validator

from threadbox.api.arguments import (
    LIST,
    NOT_BLANK,
    NOT_FOR_MODELS,
    OBJECT,
    ONE_OR_LIST,
    Arguments,
    Id,
    LeaseSeconds,
    Name,
    Time,
)
from threadbox.common import limits, sizes
from threadbox.model.questions import Question
from threadbox.threads.questions import approval_rules, question_rules
from threadbox.threads.questions.action_arguments import ActionArguments, Input
from threadbox.threads.questions.question_rules import Pick

Label = Annotated[str, Field(max_length=limits.LABEL), NOT_BLANK]
QuestionKey = Annotated[str, Field(max_length=limits.QUESTION_KEY), NOT_BLANK]


class OptionArguments(Arguments):
    label: Label
    detail: Annotated[str, Field(max_length=limits.DETAIL)] | None = None


def _as_option(value: Any) -> Any:
    return {"label": str(value)} if type(value) in (str, int, float) else value


AnyOption = Annotated[OptionArguments, BeforeValidator(_as_option, json_schema_input_type=str | OptionArguments)]


class QuestionArguments(Arguments):
    prompt: Annotated[str, Field(max_length=limits.PROMPT), NOT_BLANK]
    key: QuestionKey | None = None
    action: Annotated[ActionArguments, OBJECT] | None = Field(default=None, description="Asks to Allow or Deny this.")
    options: Annotated[list[AnyOption], Field(max_length=limits.OPTIONS), LIST] = Field(
        default=[], validate_default=True
    )
    multiple: bool = False
    recommended: Label | None = Field(default=None, description="An option's label.")
    stopped: bool = Field(default=False, description="You cannot go on without the answer.")
    holds_up: Annotated[list[Name], Field(max_length=limits.HOLDS_UP), ONE_OR_LIST] = Field(
        default=[], description="Names of the work that waits."
    )

    expires_at: Time | None = Field(default=None, description="Without it, the question waits for ever.")
    default: Label | Annotated[list[Label], Field(max_length=limits.OPTIONS)] | None = Field(
        default=None, description="What you will do at expires_at."
    )

    lease_seconds: LeaseSeconds | None = Field(
        default=None,
        description="It expires if keep_asking is not called for this long. Only keep_asking gets its answer.",
        json_schema_extra=NOT_FOR_MODELS,
    )
    round_id: Id | None = Field(
        default=None,
        description="It stays open until this round of yours is over, pauses too. Only keep_asking gets its answer.",
        json_schema_extra=NOT_FOR_MODELS,
    )

    @field_validator("options")
    @classmethod
    def _distinct(cls, options: list[OptionArguments], info: ValidationInfo) -> list[OptionArguments]:
        if len({option.label for option in options}) < len(options):
            raise ValueError("two options have the same label. Make them differ")
        if info.data.get("action") is None:
            return options
        fixed = [approval_rules.ALLOW, approval_rules.DENY]
        added = [option for option in options if not question_rules.label_of(option.label, fixed)]
        return [*(OptionArguments(label=label) for label in fixed), *added]

    @field_validator("multiple")
    @classmethod
    def _one_decision(cls, multiple: bool, info: ValidationInfo) -> bool:
        if multiple and info.data.get("action"):
            raise ValueError("an approval takes one option")
        return multiple

    @field_validator("default")
    @classmethod
    def _never_allows(cls, default: str | list[str], info: ValidationInfo) -> str | list[str]:
        if info.data.get("action") and default not in (approval_rules.DENY, [approval_rules.DENY]):
            raise ValueError("silence never allows, so an approval's default can only be Deny")
        return default

    @field_validator("recommended")
    @classmethod
    def _is_an_option(cls, recommended: str, info: ValidationInfo) -> str:
        label = question_rules.label_of(recommended, [option.label for option in info.data.get("options", [])])
        if label is None:
            raise ValueError("must be the label of one of the options")
        return label

    def keyed(self, number: int) -> Self:
        return self.model_copy(update={"key": self.key or f"q{number}"})

    def question(self) -> Question:
        return Question.model_validate(self.model_dump() | {"stopped": self.stopped or self.action is not None})


def _keyed(given: list[QuestionArguments]) -> list[QuestionArguments]:
    keyed = [question.keyed(number) for number, question in enumerate(given, start=1)]
    if len({question.key for question in keyed}) < len(keyed):
        raise ValueError("two questions have the same key. Make them differ")
    asked = [question.question() for question in keyed]
    sizes.require_fits(
        [each.action for each in asked if each.action], limits.ACTIONS_BYTES, "questions", "Ask in parts."
    )
    stored = [question for question, _ in approval_rules.as_stored(asked)]
    sizes.require_fits(stored, limits.QUESTIONS_BYTES, "questions", "Put the background in the message's body.")
    return keyed


Questions = Annotated[list[QuestionArguments], Field(max_length=limits.QUESTIONS), LIST, AfterValidator(_keyed)]


class AnswerArguments(Arguments):
    post_id: Id = Field(description="The post that asked.")
    key: QuestionKey | None = Field(default=None, description="Needed if that post has several questions.")
    choices: Annotated[list[Label], Field(max_length=limits.OPTIONS), ONE_OR_LIST] = []
    text: Annotated[str, Field(max_length=limits.ANSWER_TEXT)] | None = None
    edited_input: Input | None = Field(
        default=None, description="With Allow, if the action is editable.", json_schema_extra=NOT_FOR_MODELS
    )

    def pick(self) -> Pick:
        return Pick(self.post_id, self.key, self.choices, self.text, self.edited_input)


Answers = Annotated[list[AnswerArguments], Field(max_length=limits.ANSWERS), LIST]
