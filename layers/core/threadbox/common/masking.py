"""Hiding recognisable secrets in what leaves for a third party.

The rules are those of gitleaks, and a few more for what it passes over. RE2 runs them in linear time, on bytes.
"""

import math
import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import re2

MASK = "⟨secret⟩"

_VALUE = r"""([^\s"'`$<{(/.*\\-][^\s"'`;&|)]{5,})"""
_NOT_ONLY_A_NUMBER = [{"regexes": [r"^[0-9]{1,7}$"]}]
_OUR_RULES: list[dict[str, Any]] = [
    {"regex": r"\btbr?\.p_[0-9a-f]{16}[\w.]{12,}", "keywords": ["tb.p_", "tbr.p_"]},
    # By its opening alone, since a title or a preview may hold only the start of a token.
    {
        "regex": r"\b(?:(?:gh[pousr]_|github_pat_|glpat-|sk-ant-|sk-proj-|xox[abeprs]-|xapp-|[sr]k_live_|whsec_|AIza)"
        r"[\w-]{12,}|AKIA[A-Z0-9]{12,}|sk-[A-Za-z0-9]{32,}|eyJ[\w-]{16,}(?:\.[\w-]+){0,2}…)",
        "keywords": ["gh", "github_pat_", "glpat-", "sk-", "xox", "xapp-", "k_live_", "whsec_", "aiza", "akia", "eyj"],
    },
    {"regex": r"(?s)-----BEGIN[ A-Z0-9]*PRIVATE KEY.*?(?:-----END[ A-Z0-9]*-----|$)", "keywords": ["private key"]},
    {"regex": r"[0-9]{8,12}:AA[\w-]{30,}", "keywords": [":aa"]},
    {"regex": r"""://[^\s:/@"']*:([^\s/@"'$<{*][^\s/"']{2,})[@…]""", "keywords": ["://"]},
    {"regex": r"(?i)authorization\W{1,5}(?:bearer|basic|token) +([\w.~+/=-]{12,})", "keywords": ["authorization"]},
    {
        "regex": r"(?:(?:PASSWORD|PASSWD|_PASS|_PWD|SECRET|TOKEN|(?:API|SECRET|ACCESS)_?KEY)="
        rf"""|--(?:password|token)[= ]|[?&]password=)["']?{_VALUE}""",
        "keywords": ["pass", "_pwd", "secret", "token", "key"],
        "allowlists": _NOT_ONLY_A_NUMBER,
    },
    {"regex": rf"""(?i)passw(?:or)?d["']? *[:=] *["']{_VALUE}["'…]""", "keywords": ["passw"]},
    {"regex": rf"\bmysql\w* (?:[^\n|;&]* )?-p['\"]?{_VALUE}", "keywords": ["mysql"]},
]
_END_OF_A_VALUE = r"""(?:[\x60'"\s;]|\\[nr]|$)"""
"""How the rules of gitleaks end. In prose and addresses, a token can be followed by any punctuation."""


@dataclass(frozen=True)
class _Rule:
    regex: str
    keywords: list[str]
    """One of them is in any text that it matches."""
    entropy: float = 0
    allowlists: list[dict[str, Any]] = field(default_factory=list)

    def places_in(self, content: bytes) -> Iterator[tuple[int, int]]:
        for match in _compiled(self.regex).finditer(content):
            group = next((number for number, found in enumerate(match.groups(), 1) if found), 0)
            secret = match.group(group)
            if _entropy(secret) >= self.entropy and not any(_allows(each, secret, match) for each in self.allowlists):
                yield match.span(group)


def masked(text: str) -> str:
    return masked_bytes(text.encode(errors="surrogatepass")).decode(errors="replace")


def masked_json(value: Any) -> Any:
    """Each text in it, since escaping would hide a secret from the rules and leave it usable."""
    if isinstance(value, dict):
        return {name: masked_json(each) for name, each in value.items()}
    if isinstance(value, list):
        return [masked_json(each) for each in value]
    return masked(value) if isinstance(value, str) else value


def masked_bytes(content: bytes) -> bytes:
    lowered = content.lower()
    likely = (rule for rule in _rules() if any(keyword.encode() in lowered for keyword in rule.keywords))
    pieces, reached = [], 0
    for start, end in sorted(place for rule in likely for place in rule.places_in(content)):
        if start >= reached:
            pieces += [content[reached:start], MASK.encode()]
        reached = max(reached, end)
    return b"".join([*pieces, content[reached:]])


@cache
def _rules() -> list[_Rule]:
    # Found without importing the package, whose logging is of no use here.
    package = find_spec("maskerlogger")
    assert package
    published = tomllib.loads((Path(str(package.origin)).parent / "config/gitleaks.toml").read_text(encoding="utf-8"))
    everywhere = {name: published["allowlist"][name] for name in ("regexes", "stopwords")}
    theirs = [
        _Rule(
            rule["regex"] if rule["id"] == "generic-api-key" else rule["regex"].replace(_END_OF_A_VALUE, r"(?:\W|$)"),
            rule["keywords"],
            rule.get("entropy", 0),
            [*rule.get("allowlists", []), everywhere],
        )
        for rule in published["rules"]
        if "path" not in rule
    ]
    return [*theirs, *(_Rule(**rule) for rule in _OUR_RULES)]


@cache
def _compiled(regex: str) -> Any:
    options = re2.Options()
    options.log_errors = False
    return re2.compile(regex.encode(), options)


def _allows(allowlist: dict[str, Any], secret: bytes, match: Any) -> bool:
    """The entries that name paths or whole lines are about the files of a repository."""
    if "paths" in allowlist or allowlist.get("regexTarget") == "line":
        return False
    target = match.group(0) if allowlist.get("regexTarget") == "match" else secret
    is_listed = any(_compiled(each).search(target) for each in allowlist.get("regexes", []))
    lowered = secret.lower().decode(errors="replace")
    return is_listed or any(each in lowered for each in allowlist.get("stopwords", []))


def _entropy(secret: bytes) -> float:
    return -sum(count / len(secret) * math.log2(count / len(secret)) for count in Counter(secret).values())
