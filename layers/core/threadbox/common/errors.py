"""Refusals: the errors that a caller is meant to see."""

import errno
from typing import Literal

from threadbox.common import labels

Code = Literal[
    "validation_error",
    "unauthenticated",
    "forbidden",
    "not_found",
    "request_id_reused",
    "revision_conflict",
    "version_conflict",
    "question_closed",
    "round_over",
    "archived",
    "too_large",
    "quota_exceeded",
    "rate_limited",
    "busy",
    "internal_error",
]

STATUS: dict[Code, int] = {
    "validation_error": 422,
    "unauthenticated": 401,
    "forbidden": 403,
    "not_found": 404,
    "request_id_reused": 409,
    "revision_conflict": 409,
    "version_conflict": 409,
    "question_closed": 409,
    "round_over": 409,
    "archived": 409,
    "too_large": 413,
    "quota_exceeded": 413,
    "rate_limited": 429,
    "busy": 503,
    "internal_error": 500,
}


SAME_REQUEST_ID = "Use the same request_id."
"""Advice that goes with trying again."""
_QUOTED = 1_000


class Refusal(Exception):
    """A call that was turned down. It says what to do next.

    `words` are for everybody, and are all that a browser, a page or a chat gets. `advice` follows them for programs,
    and is the place for the names of operations and arguments, for request ids and for times in UTC.
    `for_programs` takes the place of the words where a program is better served by others.
    """

    def __init__(
        self,
        code: Code,
        words: str,
        field: str | None = None,
        *,
        advice: str = "",
        for_programs: str = "",
        retry_after: int = 1,
    ) -> None:
        super().__init__(code)
        self.code = code
        # All three can quote what was sent, such as an unknown argument's name.
        self.words, self.message = _shortened(words), _shortened(f"{for_programs or words} {advice}".rstrip())
        self.field = field and field[:_QUOTED]
        self.retry_after = retry_after

    @property
    def status(self) -> int:
        return STATUS[self.code]

    def as_json(self, *, for_a_person: bool = False) -> dict[str, dict[str, str]]:
        field = {"field": self.field} if self.field else {}
        return {"error": {"code": self.code, "message": self.words if for_a_person else self.message, **field}}


class BadValue(ValueError):
    """For a validator that has advice for programs. It becomes `invalid`."""

    def __init__(self, problem: str, *, advice: str) -> None:
        super().__init__(problem)
        self.advice = advice


def _shortened(message: str) -> str:
    return message if len(message) <= 2 * _QUOTED else f"{message[:_QUOTED]}…{message[-_QUOTED:]}"


def invalid(
    field: str,
    problem: str,
    *,
    advice: str = "",
    for_programs: str = "",
    label: str = "",
    code: Code = "validation_error",
) -> Refusal:
    """A program reads the problem after the argument's name, and a person reads it as a sentence.

    So it is a whole clause, or else starts with "must" or "can", and then the field's label becomes its subject.
    """
    needs_a_subject = problem.startswith(("must ", "can ", "cannot "))
    words = f"{label or labels.subject(field)} {problem}" if needs_a_subject else problem[:1].upper() + problem[1:]
    return Refusal(code, words, field, advice=advice, for_programs=f"{field}: {for_programs or problem}")


def for_full_disk(error: BaseException | None) -> Refusal | None:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return Refusal("quota_exceeded", "The server's disk is full. Make room on it, then try again.")
    return None


def not_found(what: str, field: str | None = None, *, words: str = "") -> Refusal:
    """One wording for missing and for hidden things, so that the two cannot be told apart.

    A person can only have picked what the app showed, so for them it has gone.
    """
    checking = f"There is no such {what}. Check {field or 'the address'}."
    return Refusal("not_found", words or f"That {what} is no longer there.", field, for_programs=checking)


def bad_cursor(for_programs: str) -> Refusal:
    return invalid("cursor", "this page has lost its place. Reload it.", for_programs=for_programs)


def no_such_address() -> Refusal:
    return not_found("page or route", words="Nothing is at this address.")
