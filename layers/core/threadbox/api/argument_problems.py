"""Turning what pydantic finds wrong with an argument into a refusal."""

from collections.abc import Iterable, Mapping

from pydantic_core import ErrorDetails

from threadbox.common import labels, limits, text
from threadbox.common.errors import BadValue, Refusal, invalid

_PLAINLY = {
    "missing": "must be filled in.",
    "string_too_short": "must be filled in.",
    "string_too_long": "can have at most {max_length:,} characters.",
    "string_pattern_mismatch": "must be written another way. Check it for stray characters.",
    "string_unicode": "cannot be stored, since a character in it is broken. Type it again.",
    "too_short": "there are too few {noun}. Choose at least {min_length:,}.",
    "too_long": "there can be at most {max_length:,} {noun}. Remove some.",
    "greater_than_equal": "must be at least {ge:,}.",
    "less_than_equal": "must be at most {le:,}.",
    "literal_error": "must be one of the choices that are offered.",
    "extra_forbidden": "this page sent something that Threadbox does not know. Reload it.",
    **dict.fromkeys(["int_type", "int_parsing", "int_from_float"], "must be a whole number."),
    **dict.fromkeys(["float_type", "float_parsing", "finite_number"], "must be a number."),
    **dict.fromkeys(["datetime_type", "datetime_parsing", "datetime_from_date_parsing"], "must be a date and a time."),
}
_OTHERWISE = "cannot be used. Check it and try again."
_FOR_PROGRAMS = {
    "timezone_aware": "needs a time zone. Write it like 2030-01-31T09:00:00Z.",
    "missing": "required. Add it.",
    "string_unicode": "is not valid Unicode. Remove the lone surrogate.",
    "model_type": "must be an object.",
}


def refusal_for(error: ErrorDetails, known: Iterable[str], labelled: Mapping[str, str]) -> Refusal:
    """Programs keep pydantic's own message, which is the more exact."""
    field, kind = text.cut(".".join(map(str, error["loc"])), limits.ID) or "arguments", error["type"]
    details, label = error.get("ctx", {}), labelled.get(field, "")
    if kind == "value_error":
        advice = details["error"].advice if isinstance(details["error"], BadValue) else ""
        return invalid(field, str(details["error"]).rstrip(".") + ".", advice=advice, label=label)
    exactly = _FOR_PROGRAMS.get(kind) or error["msg"].rstrip(".") + "."
    if kind == "extra_forbidden":
        exactly = "unknown argument. Remove it" + (f"; known: {', '.join(known)}." if "." not in field else ".")
    # pydantic gives the bounds of a number that may have a fraction as floats.
    bounds = {
        name: int(each) if isinstance(each, float) and each.is_integer() else each for name, each in details.items()
    }
    problem = _PLAINLY.get(kind, _OTHERWISE).format_map(bounds | {"noun": labels.noun(field)})
    return invalid(field, problem, for_programs=exactly, label=label)
