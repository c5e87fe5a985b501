"""Reading a diff into files and numbered lines. Agents write loose ones, so no line is ever refused or dropped."""

import codecs
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Kind = Literal["added", "removed", "same", "heading", "header"]

_HUNK = re.compile(r"@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@")
_GIT = "diff --git "
_MAIL = re.compile(r"From [0-9a-f]{40,64} ")
_QUIET_HEADERS = ("index ", "similarity index ", "dissimilarity index ")
_KINDS: dict[str, Kind] = {"+": "added", "-": "removed", "@": "heading", "\\": "heading"}


class Line(NamedTuple):
    kind: Kind
    """A header is a line whose meaning the file's own fields carry."""
    text: str
    old: int | None = None
    new: int | None = None


@dataclass
class ChangedFile:
    path: str = ""
    old_path: str = ""
    change: Literal["", "New", "Deleted", "Renamed", "Copied"] = ""
    is_binary: bool = False
    lines: list[Line] = field(default_factory=list)

    def count(self, kind: Kind) -> int:
        return sum(line.kind == kind for line in self.lines)


def lines_of(text: str) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n")


def one_file(text: str, path: str, first_line: int | None) -> ChangedFile:
    """For lines that are known to have no header among them."""
    reader = _Reader(first_line)
    reader.files[-1].path = path
    for line in text.split("\n"):
        reader.take_content(line)
    return reader.files[-1]


def is_a_mail(text: str) -> bool:
    return bool(_MAIL.match(text))


def files_in(text: str, *, of_a_mail: bool = False) -> list[ChangedFile]:
    reader, lines = _Reader(None, is_mail=of_a_mail or is_a_mail(text)), lines_of(text)
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if not reader.take_header(line, following):
            reader.take_content(line)
    return [each for each in reader.files if each.lines]


class _Reader:
    def __init__(self, first_line: int | None, *, is_mail: bool = False) -> None:
        self.files, self._is_mail = [ChangedFile()], is_mail
        """In what git format-patch writes, the counts are exact, and all that is outside a hunk is prose."""
        self._old = self._new = first_line
        self._olds_left = self._news_left = 0
        self._in_headers = self._has_names = False

    def take_header(self, line: str, following: str) -> bool:
        # Inside a counted hunk, "--- x" is the removed line "-- x".
        is_counted = self._olds_left > 0 and self._news_left > 0
        if line.startswith(_GIT):
            self._start()
            names = line.removeprefix(_GIT)
            self.files[-1].path = _path(names[len(names) // 2 + 1 :])
        elif line.startswith("--- ") and following.startswith("+++ ") and not is_counted:
            if self._has_names or not self._in_headers:
                self._start()
            self._name(_path(line[4:]), _path(following[4:]))
        elif not (self._in_headers and self._take_detail(line)):
            return False
        self.files[-1].lines.append(Line("header", line))
        return True

    def _start(self) -> None:
        self.files.append(ChangedFile())
        self._old = self._new = None
        self._olds_left = self._news_left = 0
        self._in_headers, self._has_names = True, False

    def _name(self, old: str, new: str) -> None:
        file, self._has_names = self.files[-1], True
        file.path = old if new == "/dev/null" else new
        if "/dev/null" in (old, new):
            file.change = "New" if old == "/dev/null" else "Deleted"
            self._old = self._new = 1
        elif old != new:
            file.old_path = old

    def _take_detail(self, line: str) -> bool:
        file = self.files[-1]
        if line.startswith(("rename from ", "copy from ")):
            file.old_path, file.change = _unquoted(line.split(" ", 2)[2]), "Renamed" if line[0] == "r" else "Copied"
        elif line.startswith(("rename to ", "copy to ")):
            file.path = _unquoted(line.split(" ", 2)[2])
        elif line in ("new file mode 100644", "deleted file mode 100644"):
            file.change = "New" if line[0] == "n" else "Deleted"
        elif line.startswith(("Binary files ", "GIT binary patch")):
            file.is_binary = True
        else:
            follows_its_pair = line.startswith("+++ ") and file.lines[-1].text.startswith("--- ")
            return follows_its_pair or file.is_binary or line.startswith(_QUIET_HEADERS)
        return True

    def take_content(self, text: str) -> None:
        kind = _KINDS.get(text[:1], "heading" if self._in_headers else "same")
        if self._is_mail and self._olds_left <= 0 and self._news_left <= 0:
            kind = "heading"
        self._in_headers &= text[:1] not in _KINDS
        if hunk := _HUNK.match(text):
            self._old, self._olds_left, self._new, self._news_left = (int(each or 1) for each in hunk.groups())
        is_old, is_new = kind in ("same", "removed"), kind in ("same", "added")
        self.files[-1].lines.append(Line(kind, text, self._old if is_old else None, self._new if is_new else None))
        self._olds_left, self._news_left = self._olds_left - is_old, self._news_left - is_new
        self._old, self._new = self._old and self._old + is_old, self._new and self._new + is_new


def _path(written: str) -> str:
    name = _unquoted(written.partition("\t")[0])
    return name[2:] if name.startswith(("a/", "b/")) else name


def _unquoted(name: str) -> str:
    """git writes an unusual name as a C string."""
    if name.startswith('"') and name.endswith('"') and re.fullmatch(r'(?>(?:[^\\]|\\[0-3abtnvfr"\\])*)', name):
        with suppress(ValueError):
            return codecs.decode(name[1:-1].encode(), "unicode_escape").encode("latin-1").decode()
    return name
