"""Saying what a diff leaves out."""

from collections.abc import Collection

from threadbox.threads.posts.nested_markdown import backticks_around
from threadbox_cli.repository.project_name import printable
from threadbox_cli.repository.round_changes import LeftOut

MOST_NAMED, LONGEST_NAME = 12, 200
_WHY = {
    "secret": "there may be secrets in it",
    "ignored": "git ignored it before or after",
    "large": "it is too large",
    "repository": "it is a repository of its own",
    "refused": "git refused to read it",
}


def code(words: str) -> str:
    marks = backticks_around(words := printable(words))
    return f"{marks}{words}{marks}" if marks == "`" else f"{marks} {words} {marks}"


def block(output: str) -> str:
    return "\n".join(f"    {line}" for line in output.splitlines())


def named(paths: Collection[str]) -> str:
    more = [f"and {len(paths) - MOST_NAMED:,} more"] if len(paths) > MOST_NAMED else []
    return ", ".join([*(code(each[-LONGEST_NAME:]) for each in sorted(paths)[:MOST_NAMED]), *more])


def left_out(paths: LeftOut, what: str) -> list[str]:
    grouped = {because: [path for path in paths if paths[path] == why] for why, because in _WHY.items()}
    return [f"*{what}, since {because}:* {named(these)}" for because, these in grouped.items() if these]


def brought_in(commits: int) -> str:
    which = "1 commit that was" if commits == 1 else f"{commits:,} commits that were"
    return f"*The diff leaves out {which} made elsewhere, and that git brought in.*"
