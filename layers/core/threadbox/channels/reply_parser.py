"""What a message in a chat is besides its words: a tap, a command or a code."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple, cast

from threadbox.common import ids
from threadbox.model.messages import Identities, Inbound, QuestionPlace
from threadbox.model.questions import Question

_NEW = re.compile(r"\s*/new(?:\s+|$)", re.IGNORECASE)
_TAP = re.compile(r"(?P<post_id>[a-z0-9.-]{1,100})/(?P<ordinal>[0-9])/(?P<words>~?[0-9,]{1,60})")
BY_PLACE = "~"
TICK, TICKED, NEXT_WORDS = "tick", "ticked", "next words"
"""Taps on a question's panel: one of several choices, sending those, and saying that the next words answer it."""
EVERY_REQUEST, RECALL = "every request", "recall "
_BEFORE_CODE = re.compile(r"\s*(?:/?pair|/start|code)[:\s]+", re.IGNORECASE)
_WORK = "work"

Deed = Literal["checks", "ask to merge", "merge", "pull_request", "undo", "redo", "retry", "continue", "cancel"]


class WorkTap(NamedTuple):
    deed: Deed
    thread_id: str
    seen: str
    """The revision of the changes, or the number of the round, that its button was shown for."""


def tap(place: QuestionPlace, words: str) -> str:
    """A tap is the same as quoting the question with these words, so a button needs nothing stored."""
    return f"{place.post_id}/{place.ordinal}/{words}"


def read_tap(tapped: str | None) -> tuple[QuestionPlace, str] | None:
    match = _TAP.fullmatch(tapped or "")
    return (QuestionPlace(match["post_id"], int(match["ordinal"])), match["words"]) if match else None


def work_tap(tapped: WorkTap) -> str:
    """Only a stored panel holds one, so nobody can make it up."""
    return "\n".join([_WORK, *tapped])


def read_work_tap(tapped: str) -> WorkTap | None:
    match tapped.split("\n", 3):
        case [first, deed, thread_id, seen] if first == _WORK:
            return WorkTap(cast("Deed", deed), thread_id, seen)
    return None


def places_of(question: Question, choices: Sequence[str]) -> str:
    """A tap's words for these options. They mean the same however the options were marked."""
    return BY_PLACE + ",".join(str(place) for place, each in enumerate(question.options, 1) if each.label in choices)


def choices_at(question: Question, places: str) -> list[str]:
    wanted = places.removeprefix(BY_PLACE).split(",")
    choices = [each.label for place, each in enumerate(question.options, 1) if str(place) in wanted]
    return choices if question.multiple or len(choices) == 1 else []


def after_new(words: str) -> str | None:
    """What follows /new, if they start with it."""
    return words[match.end() :] if (match := _NEW.match(words)) else None


def is_greeting(words: str) -> bool:
    """A pairing link that is opened again sends /start with its spent code."""
    return bool(re.fullmatch(r"/help|/start(?: \S+)?", words.strip().lower()))


def is_command(words: str, command: str) -> bool:
    return words.strip().lower() == command


def possible_codes(message: Inbound) -> list[str]:
    lines = [] if message.forwarded else [message.subject, message.text.strip().partition("\n")[0]]
    return [code for line in lines if (code := ids.read_code(_BEFORE_CODE.sub("", line[:50], count=1)))]


def is_same_sender(known: Identities, given: Identities) -> bool:
    """One identity in common, and none that differs: a phone number can pass to somebody else."""
    common = known.keys() & given.keys()
    return bool(common) and all(known[kind] == given[kind] for kind in common)
