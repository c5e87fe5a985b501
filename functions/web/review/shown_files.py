"""Laying a diff out by file. A long or generated one is only named until it is opened, so it hides no other."""

import re
from typing import NamedTuple

from markupsafe import Markup

from threadbox.threads.questions.action_layout import visible
from web.allowance import Allowance
from web.colouring import Colouring
from web.review import diff_markup, diffs

COLOURING_SECONDS = 0.4
MOST_LINES_UNFOLDED = 1_000
MOST_BYTES = 1_000_000
HEADER_LINES = 7
_NEXT_FILE = re.compile(r"^(?=diff --git )", re.MULTILINE)
_GENERATED = re.compile(r"(?:\.lock|-lock\.(?:json|yaml)|/go\.sum|\.min\.(?:js|css)|\.map|\.snap)\"?$")


class ShownFile(NamedTuple):
    path: str
    name: Markup
    added: int
    removed: int
    lines: Markup
    can_be_opened: bool
    """It is still there, and is text."""
    folded: bool = False
    part: int | None = None
    """Set if its lines are not here yet, for `one_part`."""


def of_diff(text: str) -> list[ShownFile]:
    """Empty if it has too many files, or cannot be divided and is too long."""
    parts, colours = _parts(text), Colouring(Allowance(), COLOURING_SECONDS)
    if len(parts) > diff_markup.MOST_FILES:
        return []
    shown, lines_left, bytes_left = list[ShownFile](), diff_markup.MOST_LINES, MOST_BYTES
    for number, part in enumerate(parts):
        lines, first = part.count("\n"), part.partition("\n")[0]
        fits, is_one_file = lines <= lines_left and len(part) <= bytes_left, first.startswith("diff --git ")
        is_in_the_way = len(parts) > 1 and (lines > MOST_LINES_UNFOLDED or _GENERATED.search(first))
        if is_one_file and len(parts) > 1 and (is_in_the_way or not fits):
            shown.append(_named(part, number))
        elif (
            fits
            and len(found := diffs.files_in(visible(part), of_a_mail=diffs.is_a_mail(text))) <= diff_markup.MOST_FILES
        ):
            shown += [_whole(each, colours) for each in found]
            lines_left, bytes_left = lines_left - lines, bytes_left - len(part)
        else:
            return []
    is_long = len(shown) > 1 and diff_markup.MOST_LINES - lines_left > MOST_LINES_UNFOLDED
    return [each._replace(folded=True) for each in shown] if is_long else shown


def one_part(text: str, number: int) -> Markup:
    part = "".join(_parts(text)[number : number + 1])
    if found := of_diff(part):
        return Markup("").join(each.lines for each in found)
    is_cut = len(part) > MOST_BYTES
    plain = Markup('<div class="exact block">%s</div>') % visible(part[:MOST_BYTES])
    return plain + Markup("<small>The rest is only in the download.</small>") * is_cut


def of_text(text: str, name: str) -> list[ShownFile]:
    if text.count("\n") > diff_markup.MOST_LINES:
        return []
    lines = [diffs.Line("same", line, new=number) for number, line in enumerate(diffs.lines_of(visible(text)), start=1)]
    return [_whole(diffs.ChangedFile(name, lines=lines), Colouring(Allowance(), COLOURING_SECONDS), signs=0)]


def _parts(text: str) -> list[str]:
    return [each for each in _NEXT_FILE.split(text, diff_markup.MOST_FILES + 1) if each]


def _is_text(file: diffs.ChangedFile) -> bool:
    return file.change != "Deleted" and not file.is_binary


def _whole(file: diffs.ChangedFile, colours: Colouring, signs: int = 1) -> ShownFile:
    counts, lines = (file.count("added"), file.count("removed")), diff_markup.lines_of(file, colours, signs=signs)
    return ShownFile(file.path, Markup(diff_markup.name_of(file, *counts)), *counts, Markup(lines), _is_text(file))


def _named(part: str, number: int) -> ShownFile:
    file = diffs.files_in(visible("\n".join(part[:10_000].split("\n")[:HEADER_LINES])))[0]
    hunks = part.partition("\n@@")[2].partition("\n-- \n")[0]
    counts = hunks.count("\n+"), hunks.count("\n-")
    return ShownFile(
        file.path,
        Markup(diff_markup.name_of(file, *counts)),
        *counts,
        Markup(),
        _is_text(file),
        folded=True,
        part=number,
    )
