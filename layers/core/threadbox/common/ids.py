"""How ids are made. All are URL-safe, and only a code grants anything."""

import hashlib
import json
import re
import secrets
import unicodedata

SLUG_LENGTH = 39
_PART_OF_THREAD = re.compile(r"(?P<thread_id>[a-z0-9-]+)\.(?P<kind>[a-z])(?P<number>[1-9][0-9]{0,7})")

# Crockford's alphabet. Ten of these are 50 bits: a million guesses in ten minutes have one chance in a billion.
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_CODE_LENGTH = 10
_MISREAD = str.maketrans("OIL", "011", "-‐‑–—.*`")


def new_id(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(8)}"


def new_code() -> str:
    """For a person to type."""
    code = "".join(secrets.choice(_ALPHABET) for _ in range(_CODE_LENGTH))
    return f"{code[:5]}-{code[5:]}"


def read_code(typed: str) -> str | None:
    code = "".join(typed.split()).upper().translate(_MISREAD)
    return code if len(code) == _CODE_LENGTH and set(code) <= set(_ALPHABET) else None


def new_thread_id(title: str) -> str:
    unaccented = "".join(c for c in unicodedata.normalize("NFKD", title) if not unicodedata.combining(c))
    slug = "-".join(re.findall("[a-z0-9]+", unaccented.casefold()))
    if len(slug) > SLUG_LENGTH:
        slug = slug[: SLUG_LENGTH + 1].rpartition("-")[0] or slug[:SLUG_LENGTH]
    return f"{slug or 'thread'}-{secrets.token_hex(10)}"


def post_id(thread_id: str, seq: int) -> str:
    """A post id holds its thread's, so a post and its thread are read in one call."""
    return f"{thread_id}.p{seq}"


def parse_post_id(text: str) -> tuple[str, int] | None:
    return _parse(text, "p")


def round_id(thread_id: str, number: int) -> str:
    return f"{thread_id}.r{number}"


def parse_round_id(text: str) -> tuple[str, int] | None:
    return _parse(text, "r")


def errand_id(thread_id: str, number: int) -> str:
    return f"{thread_id}.e{number}"


def parse_errand_id(text: str) -> tuple[str, int] | None:
    return _parse(text, "e")


def activity_id(thread_id: str, number: int) -> str:
    return f"{thread_id}.a{number}"


def revision_id(thread_id: str, seq: int, number: int) -> str:
    """Also the id of the activity that wrote the revision."""
    return activity_id(post_id(thread_id, seq), number)


def so_far_id(thread_id: str, seq: int, number: int) -> str:
    """Stands for all of a thread's activity up to a position."""
    return f"{thread_id}.t{seq}.{number}"


def activity_number(activity_id: str) -> int:
    """Of any of these three ids, as Threadbox made it."""
    return int(activity_id.rpartition(".")[2].removeprefix("a"))


def digest(*parts: object) -> str:
    """A fixed-length name for some values. JSON keeps ("ab", "c") apart from ("a", "bc")."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def _parse(text: str, kind: str) -> tuple[str, int] | None:
    match = _PART_OF_THREAD.fullmatch(text)
    return (match["thread_id"], int(match["number"])) if match and match["kind"] == kind else None


def worker_id(worker: str) -> str:
    return digest(worker)[:16]


def token_id(secret: str) -> str:
    return f"t_{hashlib.sha256(secret.encode()).hexdigest()[:16]}"
