"""How a chat marks a question's options, and which of them typed words choose. In doubt, none."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import dropwhile
from string import ascii_uppercase
from typing import Literal, NamedTuple

from threadbox.common import limits
from threadbox.model.questions import Question
from threadbox.threads.questions import approval_rules

BULLET = "•"
RECOMMENDED = " (recommended)"
LONGEST_CHOICE = limits.LABEL * 5
"""A longer line is prose."""
MOST_LINES = limits.OPTIONS * 2 + 5

_PLAINER = str.maketrans(
    "’‘ʼ“”„–—‐、،。", "'''\"\"\"---,,.", "\ufe0f\u20e3\u200b\u200e\u200f\u061c\u2066\u2067\u2068\u2069"
)
_COURTESY = r"(?:please|pls|thanks|thank you|thx|bitte|danke|merci|por favor|gracias|🙏|👍)"
_BEFORE = re.compile(rf"(?:{_COURTESY}[,.!]? )?(?:(?:go with|let's do|i choose|i'll take) )?")
_AFTER = re.compile(rf"(?:[,.!]? {_COURTESY}){{0,3}}[ .!]{{0,9}}$")
_GREETING = re.compile(r"(?i:hi|hello|hey|dear|hallo|bonjour|hola)(?: there| [A-Z][a-z]+)?[,!]?")
_NO_CONTENT = re.compile(rf"(?:see below|answers? (?:below|inline)|{_COURTESY})?[,.:!]?")
_MARK = r"[(#]?([0-9]{1,2}|[a-t])(?![\w'])"
_MARKS = re.compile(rf"(?:(?:options?|numbers?) )?{_MARK}[.)]?(?:(?:,? (?:and |& )?| ?[,;+&] ?){_MARK}[.)]?){{0,19}}")
_MARKED = re.compile(rf"(?:(?:option|number) )?{_MARK}(?P<gap>[.):,]? (?:- )?|[.):,](?![0-9]))(?P<rest>.+)")
_NUMBER = re.compile(r"(?<![0-9])(?<![0-9][.,:])[0-9]{1,9}(?![.,:]?[0-9])")
_SPELLED = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_HAN = "一二三四五六七八九十"
_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
_COUNT = f"([0-9]{{1,2}}|[{_HAN}])"
_PLACE = re.compile(
    rf"(?:the )?(?:([0-9]{{1,2}})(?:st|nd|rd|th)|({'|'.join(_ORDINALS)}))(?: one| option| choice)?"
    rf"|(?:option|number) ({'|'.join(_SPELLED)})"
    rf"|第 ?{_COUNT} ?[个個项項番]?|(?:选项|選項|選択肢) ?{_COUNT}"
    rf"|{_COUNT} ?(?:番目?|つ目)(?:で(?:す|お願いします)?)?|{_COUNT} ?번째?(?:이?요|으?로)?"
)
_WHOLE_PART = re.compile(r"(?<![0-9])(?<![0-9][.,:])[0-9]{1,9}(?![0-9])")
_RANGE = re.compile(r"([0-9]{1,2}) ?- ?([0-9]{1,2})")
_DRESSING = re.compile(r"^[\u2600-\u27bf\U0001f300-\U0001faff ]+|[\u2600-\u27bf\U0001f300-\U0001faff ]{1,9}$")
_OWN_LETTER = re.compile(r"(?:option ([a-t])\b[.):]?(?: -)?|\(?([a-t])[.):]) ?(.*)")
_YES_OR_NO = dict.fromkeys(["yes", "y", "yep", "yeah"], "yes") | dict.fromkeys(["no", "n", "nope"], "no")
_DECISIONS = dict.fromkeys(["yes", "y", "ok", "okay", "approve"], approval_rules.ALLOW) | dict.fromkeys(
    ["no", "n"], approval_rules.DENY
)

Doubt = Literal["ambiguous", "unclear"]
"""Nothing but a choice, which could be of either of two options. Or words that only begin like a choice."""


class Reading(NamedTuple):
    choices: Sequence[str] = ()
    text: str | None = None
    """The person's own words beside the choices."""
    doubt: Doubt | None = None


def marks(question: Question) -> list[str]:
    """Numbers, unless a label holds another option's number. Then letters, on the same terms."""
    labels = [option.label for option in question.options]
    numbers, letters = [str(place + 1) for place in range(len(labels))], list(ascii_uppercase[: len(labels)])
    for candidates, held_by in ((numbers, _hints_in), (letters, _letters_in)):
        pairs = zip(candidates, labels, strict=True)
        if not any((held_by(label) - {own}) & set(candidates) for own, label in pairs):
            return candidates
    return [BULLET] * len(labels)


def marked(mark: str, label: str) -> str:
    return f"{mark} {label}" if mark == BULLET else f"{mark}. {label}"


def named_by(question: Question) -> str:
    """What the person is asked to reply with."""
    return {"1": "number", "A": "letter"}.get(marks(question)[0], "name")


def marks_in(words: str) -> list[str]:
    """If they are nothing but numbers or letters, whatever the question."""
    plain = _bare(_plain(words[:LONGEST_CHOICE]))
    is_marks = len(words) <= LONGEST_CHOICE and _MARKS.fullmatch(plain)
    return [each.upper().lstrip("0") or "0" for each in re.findall(r"[0-9]+|\b[a-t]\b", plain)] if is_marks else []


def read(question: Question, words: str) -> Reading:
    """The first lines may choose. What follows them is the person's own words."""
    options, lines = _Options(question), words.strip().split("\n", MOST_LINES)
    lines = list(dropwhile(lambda line: _says_nothing(line) and not options.in_line(line).choices, lines))
    chosen: set[str] = set()
    taken = 0
    for line in lines[:MOST_LINES]:
        found = options.in_line(line)
        if found.doubt and not chosen:
            is_alone = all(map(_says_nothing, lines[1:]))
            return Reading(text=words.strip(), doubt=found.doubt if is_alone else "unclear")
        if found.doubt == "ambiguous":
            return Reading(text=words.strip(), doubt="unclear")
        if not (found.choices or _says_nothing(line)):
            break
        chosen, taken = chosen | set(found.choices), taken + 1
    if len(chosen) > 1 and not question.multiple:
        return Reading(text=words.strip(), doubt="unclear")
    rest = "\n".join(lines[taken:]) if chosen else words
    return Reading([label for label in options.labels if label in chosen], rest.strip() or None)


def says_yes_or_no(words: str) -> bool:
    """In its first line. Such a word could be the reply to anything."""
    first = next(dropwhile(_says_nothing, words.strip().split("\n", MOST_LINES)), "")
    return _bare(_plain(first[:LONGEST_CHOICE])) in {*_YES_OR_NO, *_DECISIONS, "sure"}


class _Options:
    def __init__(self, question: Question) -> None:
        self.labels = [option.label for option in question.options]
        self._question, self._marks = question, marks(question)
        self._plain = {label: _plain(label) for label in self.labels}
        # A letter that we show as a mark means that mark, whatever a label calls itself.
        self._names = {label: _undressed(label) - {each.lower() for each in self._marks} for label in self.labels}
        self._numbers = {label: _numbers_in(label) for label in self.labels}

    def in_line(self, line: str) -> Reading:
        if len(line) > LONGEST_CHOICE or not line.strip():
            return Reading()
        plain = _bare(_plain(line))
        if named := self._named(line):
            return _one_of(named)
        if not self._question.action and (place := _place_in(plain)) and place <= len(self.labels):
            return self._by_place(place)
        if self._question.multiple and (item := re.match(r"\s*[-*•] +(?![-*•])", line)):
            return self.in_line(line[item.end() :])
        span = _RANGE.fullmatch(plain)
        if span and self._question.multiple and {span[1], span[2]} <= set(self._marks):
            return Reading(self.labels[int(span[1]) - 1 : int(span[2])])
        typed, found = marks_in(line), _MARKED.fullmatch(plain)
        # "1, 3" is two marks, and "1. 3" can be a mark with its label.
        if found and not (typed and found["gap"][0] in " ,") and (label := self._agreed(found[1], found["rest"])):
            return Reading([label])
        if typed:
            return _all_of([self._by_mark(each) for each in typed])
        # "A bit later" begins with no letter.
        if found and found[1].upper() in self._marks and (found[1].isdigit() or found["gap"] != " "):
            return Reading(doubt="unclear")
        items = re.split(r",? (?:and|&) |[,;] ?", plain)
        if self._question.multiple and 1 < len(items) <= len(self.labels):
            return _all_of([_one_of(self._named(each)) for each in items])
        return Reading()

    def _by_place(self, place: int) -> Reading:
        """In doubt if another option could be called that, as "2nd floor" and "Second try" can."""
        others = [label for label in self.labels if label != self.labels[place - 1]]
        word = _ORDINALS[place - 1] if place <= len(_ORDINALS) else str(place)
        is_held = any(str(place) in _hints_in(label) or word in self._plain[label].split() for label in others)
        return Reading(doubt="ambiguous") if is_held else Reading([self.labels[place - 1]])

    def _agreed(self, mark: str, words: str) -> str | None:
        """The option that is in that place and has that label, whether it was shown numbered or lettered."""
        place = int(mark) - 1 if mark.isdigit() else ascii_uppercase.index(mark.upper())
        return next((label for label in self._named(words) if self.labels.index(label) == place), None)

    def _named(self, words: str) -> list[str]:
        """The options whose label it is, by the strictest comparison that finds any."""
        plain = _plain(words).removesuffix(RECOMMENDED)
        bare = _bare(plain)
        if self._question.action and bare in _DECISIONS:
            return [_DECISIONS[bare]]
        said = _YES_OR_NO.get(bare)
        return (
            [label for label in self.labels if label == words.strip()]
            or [label for label, own in self._plain.items() if own == plain]
            or [label for label, own in self._plain.items() if bare and bare == own.rstrip(".!")]
            or [label for label, own in self._plain.items() if said and own == said]
            or [label for label, names in self._names.items() if bare in names or said in names]
            # "Yes, deploy it" is a yes. "No tests" and "No-op" are not a no.
            or [
                label
                for label, own in self._plain.items()
                if said and not self._question.action and re.match(rf"{said}(?:[,.:;!]| [-(])", own)
            ]
        )

    def _by_mark(self, mark: str) -> Reading:
        if mark in self._marks:
            return Reading([self.labels[self._marks.index(mark)]])
        holders = [label for label, numbers in self._numbers.items() if mark in numbers]
        if named := self._named(mark):
            return _one_of(named)
        if mark.isdigit() and 1 <= int(mark) <= len(self.labels):
            # It can be a quantity, or the place, which an older message and the app show as a number.
            return Reading(holders) if holders == [self.labels[int(mark) - 1]] else Reading(doubt="ambiguous")
        return Reading() if self._question.action else _one_of(holders)


def _one_of(labels: list[str]) -> Reading:
    return Reading(labels) if len(labels) < 2 else Reading(doubt="ambiguous")


def _all_of(items: list[Reading]) -> Reading:
    if not all(each.choices or each.doubt for each in items):
        return Reading(doubt="unclear" if any(each.choices for each in items) else None)
    if any(each.doubt for each in items):
        return Reading(doubt="ambiguous")
    return Reading([label for each in items for label in each.choices])


def _plain(words: str) -> str:
    """The same for all the ways in which keyboards and scripts write the same thing."""
    folded = unicodedata.normalize("NFKC", words).casefold().translate(_PLAINER)
    return " ".join(re.sub(r"\d", lambda digit: str(int(digit[0])), folded).split())


def _bare(plain: str) -> str:
    """Without courtesy, a full stop, and the marks of emphasis around it."""
    start = _BEFORE.match(plain)
    words = _AFTER.sub("", plain[start.end() if start else 0 :], count=1)
    wrapped = re.fullmatch(r"(\*\*|[*`\"])(.+)\1", words)
    return wrapped[2] if wrapped else words


def _place_in(plain: str) -> int | None:
    """Of words that name nothing but a place in the list, as "the second one" and "2番" do."""
    if (found := _PLACE.fullmatch(plain)) is None:
        return None
    said = next(filter(None, found.groups()))
    return next((each.index(said) + 1 for each in (_ORDINALS, _SPELLED, [*_HAN]) if said in each), None) or int(said)


def _says_nothing(line: str) -> bool:
    return len(line) <= limits.NAME and bool(_GREETING.fullmatch(line.strip()) or _NO_CONTENT.fullmatch(_plain(line)))


def _numbers_in(label: str) -> set[str]:
    plain = _plain(label)
    spelled = {str(number) for number, word in enumerate(_SPELLED, 1) if plain.partition(" ")[0] == word}
    return spelled | {str(int(each)) for each in _NUMBER.findall(plain)}


def _hints_in(label: str) -> set[str]:
    """Every number that somebody could type to mean it, as 2 for "2:00 pm", "Keep two" and "二台"."""
    plain = _plain(label)
    whole = {str(int(each)) for each in _WHOLE_PART.findall(plain)}
    # "One" is rarely a number but at the start, as "The left one" shows.
    spelled = {str(number) for number, word in enumerate(_SPELLED[1:], 2) if re.search(rf"\b{word}\b", plain)}
    return _numbers_in(label) | whole | spelled | {str(_HAN.index(each) + 1) for each in plain if each in _HAN}


def _undressed(label: str) -> set[str]:
    """What a label is called without its emoji, its "(Recommended)" and a letter of its own, and that letter."""
    plain = _DRESSING.sub("", _plain(label).removesuffix(RECOMMENDED))
    lettered = _OWN_LETTER.fullmatch(plain)
    return {plain, *(lettered.groups() if lettered else ())} - {"", None}


def _letters_in(label: str) -> set[str]:
    return set(re.findall(r"\b[A-Z]\b", label.upper() if len(label) == 1 else label))
