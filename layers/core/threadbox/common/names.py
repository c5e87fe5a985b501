"""Names of threads, projects and participants, and how they compare."""

import re
import unicodedata

from threadbox.common import ids, limits

_PROJECT_ID = re.compile("pr_[0-9a-f]{16}")
NAME_RULE = f"must be one line of 1 to {limits.NAME} characters, without control characters."


def is_name(trimmed: str) -> bool:
    if not 1 <= len(trimmed) <= limits.NAME * 4:
        return False
    composed = unicodedata.normalize("NFC", trimmed)
    return len(composed) <= limits.NAME and not any(unicodedata.category(c) in {"Cc", "Zl", "Zp"} for c in composed)


def fold(name: str) -> str:
    """Two names are the same if they fold alike."""
    spaced = " ".join(unicodedata.normalize("NFC", name).split())
    # Case folding can undo a composition, as for "ǰ".
    return unicodedata.normalize("NFC", spaced.casefold())


def project_id(name_or_id: str) -> str:
    """Made from the name alone, so equal names are one project in every scope."""
    return name_or_id if _PROJECT_ID.fullmatch(name_or_id) else f"pr_{ids.digest(fold(name_or_id))[:16]}"


def order(name: str, id: str) -> str:
    return f"{fold(name)[: limits.NAME]} {id}"


def distinct(given: list[str]) -> list[str]:
    """Each name once, in its first spelling."""
    spellings: dict[str, str] = {}
    for name in given:
        spellings.setdefault(fold(name), name)
    return list(spellings.values())


def missing_from(these: list[str], given: list[str]) -> list[str]:
    return [name for name in given if fold(name) not in map(fold, these)]
