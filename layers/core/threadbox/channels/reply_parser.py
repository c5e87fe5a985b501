"""What a person means by what they type or tap in a chat."""

import re
import unicodedata

from threadbox.common import ids
from threadbox.model.messages import Identities, Inbound, QuestionPlace
from threadbox.model.questions import Question
from threadbox.threads.questions import approval_rules, question_rules
from threadbox.threads.questions.question_rules import Pick

_NUMBER = r"[(#]?[0-9]{1,2}[.)!]?"
_NUMBERS = re.compile(rf"(?:options? )?{_NUMBER}(?:(?:,? (?:and |& )?|[,+]){_NUMBER}){{0,19}}", re.IGNORECASE)
_KEYCAP = str.maketrans("", "", "\ufe0f\u20e3")
_NEW = re.compile(r"\s*/new(?:\s+|$)", re.IGNORECASE)
_TAP = re.compile(r"(?P<post_id>[a-z0-9.-]{1,100})/(?P<ordinal>[0-9])/(?P<words>~?[0-9,]{1,60})")
_QUOTED = re.compile(r"^(?:.{0,300}:[ \t]*\n{1,2})?>.*\n?", re.MULTILINE)
BY_PLACE = "~"
_DECISIONS = dict.fromkeys(["yes", "y", "ok", "okay", "approve"], approval_rules.ALLOW) | dict.fromkeys(
    ["no", "n"], approval_rules.DENY
)
_BEFORE_CODE = re.compile(r"\s*(?:/?pair|code)[:\s]+", re.IGNORECASE)


def tap(place: QuestionPlace, words: str) -> str:
    """A tap is the same as quoting the question with these words, so a button needs nothing stored."""
    return f"{place.post_id}/{place.ordinal}/{words}"


def read_tap(tapped: str | None) -> tuple[QuestionPlace, str] | None:
    match = _TAP.fullmatch(tapped or "")
    return (QuestionPlace(match["post_id"], int(match["ordinal"])), match["words"]) if match else None


def numbers_in(words: str) -> list[int]:
    """If they are nothing but option numbers."""
    plain = " ".join(unicodedata.normalize("NFKC", words[:200]).translate(_KEYCAP).split())
    return [int(each) for each in re.findall("[0-9]+", plain)] if _NUMBERS.fullmatch(plain) else []


def letter_in(words: str) -> str:
    return words.strip(" \n.()").upper()


def after_new(words: str) -> str | None:
    """What follows /new, if they start with it."""
    return words[match.end() :] if (match := _NEW.match(words)) else None


def is_numbered(question: Question) -> bool:
    """Not if a label is itself another option's number."""
    others = range(1, len(question.options) + 1)
    labels = enumerate((numbers_in(each.label) for each in question.options), 1)
    return not any(number != own and number in others for own, numbers in labels for number in numbers)


def choices_in(question: Question, words: str) -> list[str]:
    """By a button's place, by label, or by number."""
    labels = [option.label for option in question.options]
    if named := question_rules.label_of(words, labels) or question_rules.label_of(words.strip(" .!\r"), labels):
        return [named]
    if question.action and (decision := _DECISIONS.get(words.strip(" .!\r").casefold())):
        return [decision]
    numbers = (
        set(numbers_in(words.removeprefix(BY_PLACE))) if is_numbered(question) or words.startswith(BY_PLACE) else set()
    )
    if (len(numbers) > 1 and not question.multiple) or not numbers <= set(range(1, len(labels) + 1)):
        return []
    return [labels[number - 1] for number in sorted(numbers)]


def own_words(words: str) -> str:
    """Without quoted lines and the line that introduces them."""
    return _QUOTED.sub("", words).strip()


def pick(post_id: str, question: Question, words: str) -> Pick:
    """The first line may choose. The rest is the person's own words."""
    first, _, rest = words.partition("\n")
    choices = choices_in(question, first)
    return Pick(post_id, question.key, choices, (rest if choices else words).strip() or None)


def possible_codes(message: Inbound) -> list[str]:
    lines = [message.subject, message.text.strip().partition("\n")[0]]
    return [code for line in lines if (code := ids.read_code(_BEFORE_CODE.sub("", line[:50], count=1)))]


def is_same_sender(known: Identities, given: Identities) -> bool:
    """One identity in common, and none that differs: a phone number can pass to somebody else."""
    common = known.keys() & given.keys()
    return bool(common) and all(known[kind] == given[kind] for kind in common)
