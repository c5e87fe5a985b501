"""What the project in a folder is called. Hooks use this too, so it runs no git."""

from contextlib import suppress
from pathlib import Path

from threadbox.common.unicode import well_formed

_LONGEST_PROJECT = 120


def root_of(cwd: Path) -> Path:
    """A bare name .git is not enough: Codex's sandbox leaves empty ones about, as in /tmp."""
    marks = (each / ".git" for each in [cwd, *cwd.parents])
    found = (each for each in marks if (each / "HEAD").exists() or (each.is_file() and each.stat().st_size))
    return next(found, cwd / ".git").parent


def project_of(cwd: Path) -> str:
    """The repository's name, also from a subfolder or a worktree. Outside of one, the folder's."""
    root = root_of(cwd)
    with suppress(OSError, ValueError):
        # In a worktree .git is a file that says "gitdir: MAIN/.git/worktrees/NAME".
        git = (root / (root / ".git").read_text(encoding="utf-8").removeprefix("gitdir:").strip()).resolve()
        if git.parent.name == "worktrees":
            root = git.parents[2] if git.parents[1].name.startswith(".") else git.parents[1].with_suffix("")
    return printable(root.name)[:_LONGEST_PROJECT].strip() or "/"


def printable(text: str) -> str:
    return "".join(" " if each < " " or "\x7f" <= each <= "\x9f" else each for each in well_formed(text))
