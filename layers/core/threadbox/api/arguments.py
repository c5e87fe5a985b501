"""Reading arguments as people and models really send them, and naming what is wrong with them."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated, Any, ClassVar, Self

from pydantic import AfterValidator, AwareDatetime, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic.config import JsonDict

from threadbox.api.argument_problems import refusal_for
from threadbox.common import ids, limits, names, text
from threadbox.common.errors import BadValue, invalid
from threadbox.model.accounts import Caller
from threadbox.model.record import Record, Value


class Arguments(Value):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    EMPTY_IS_A_VALUE: ClassVar[frozenset[str]] = frozenset()

    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, given: Any) -> Any:
        """Models fill optional arguments with null or "" instead of leaving them out."""
        if not isinstance(given, Mapping):
            return given
        optional = {field.alias or name for name, field in cls.model_fields.items() if not field.is_required()}
        return {
            name: value
            for name, value in given.items()
            if not (name in optional and (value is None or (value == "" and name not in cls.EMPTY_IS_A_VALUE)))
        }

    @classmethod
    def read(cls, given: Mapping[str, Any], labels: Mapping[str, str] = {}) -> Self:
        """`labels` are what the screen calls fields, where their names do not tell."""
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            known = (each.alias or name for name, each in cls.model_fields.items())
            raise refusal_for(error.errors()[0], known, labels) from None


def _parse_list(value: Any) -> Any:
    return _parse_json(value, "[")


def _parse_json(value: Any, opening: str) -> Any:
    if isinstance(value, str) and value.lstrip().startswith(opening):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def _list_of_one(value: Any) -> Any:
    parsed = _parse_list(value)
    return [parsed] if isinstance(parsed, str | dict) else parsed


def _words(value: Any) -> Any:
    parsed = _parse_list(value)
    return parsed.replace(",", " ").split() if isinstance(parsed, str) else parsed


def _utc(moment: datetime) -> datetime:
    if not 2000 <= moment.year < 9999:
        raise BadValue("must be in a year from 2000 to 9998", advice="Write it like 2030-01-31T09:00:00Z.")
    return moment.astimezone(UTC)


def _name(value: str) -> str:
    if not names.is_name(value.strip()):
        raise ValueError(names.NAME_RULE)
    return value.strip()


def _not_blank(value: str) -> str:
    if not value.strip():
        raise ValueError("must not be blank")
    return value


def _body(value: str) -> str:
    if len(value.encode()) > limits.BODY_BYTES:
        problem = f"can have at most {limits.BODY_BYTES:,} bytes. Split it into several posts."
        raise invalid("body", problem, code="too_large")
    return value


LIST = BeforeValidator(_parse_list)
"""Some MCP clients send a list as a JSON string. Numbers and booleans in strings need no help."""
OBJECT = BeforeValidator(lambda value: _parse_json(value, "{"))
ONE_OR_LIST = BeforeValidator(_list_of_one)
WORDS = BeforeValidator(_words)
"""In a query string, a list may also be "a,b"."""
NOT_FOR_MODELS: JsonDict = {"x-for-programs": True}
"""Marks an argument that tool schemas leave out, since a model has no use for it."""
ONE_LINE = AfterValidator(text.one_line)
NOT_BLANK = AfterValidator(_not_blank)

# A length constraint also makes pydantic refuse text that is not valid Unicode, so every text has one.
Id = Annotated[str, Field(min_length=1, max_length=limits.ID)]
CursorText = Annotated[str, Field(max_length=limits.CURSOR)]
Name = Annotated[str, Field(min_length=1), AfterValidator(_name)]
Title = Annotated[str, Field(max_length=limits.TITLE), ONE_LINE]
Description = Annotated[str, Field(max_length=limits.DESCRIPTION)]
Tags = Annotated[list[Name], Field(max_length=limits.TAGS), ONE_OR_LIST, AfterValidator(names.distinct)]
FilePath = Annotated[str, Field(max_length=limits.FOLDER)]
Query = Annotated[str, Field(max_length=limits.QUERY)]
Time = Annotated[AwareDatetime, AfterValidator(_utc)]
LeaseSeconds = Annotated[int, Field(ge=1, le=limits.LEASE_SECONDS)]
Body = Annotated[str, Field(max_length=limits.REQUEST_BYTES), AfterValidator(_body)]
Limit = Annotated[int, Field(ge=1, le=limits.PAGE)]
Count = Annotated[int, Field(ge=0, le=10**9)]
Seconds = Annotated[float, Field(ge=0), AfterValidator(lambda seconds: min(seconds, limits.WAIT_SECONDS))]


class PageArguments(Arguments):
    cursor: CursorText | None = None
    limit: Limit = 50


class CommandArguments(Arguments):
    request_id: Id | None = Field(default=None, description="Unique to this action. A retry with it changes nothing.")

    def receipt_id(self, caller: Caller, request_id: str) -> str:
        return ids.digest(caller.machine_id or caller.id, request_id)

    def payload(self) -> dict[str, Any]:
        """Without defaults, so that spelling one out, or adding an argument later, changes no fingerprint."""
        return self.model_dump(mode="json", exclude_defaults=True, exclude={"request_id", "agent_session"})


class UpdateArguments(CommandArguments):
    """An argument that is left out keeps its field. A field is emptied by naming it in `clear`."""

    clear: Sequence[str] = []

    def apply_to(self, record: Record, *fields: str) -> None:
        for field in fields:
            if self.empties(field):
                setattr(record, field, type(record).model_fields[field].get_default())
            elif (value := getattr(self, field)) is not None:
                setattr(record, field, value)

    def empties(self, field: str) -> bool:
        if field in self.clear and getattr(self, field) is not None:
            both = f"{field} is both set and cleared. Do one or the other."
            raise invalid("clear", "a field cannot be both filled in and emptied.", for_programs=both)
        return field in self.clear
