"""Putting one post's Markdown in a document with others."""

import re
from typing import Any

_INLINE = re.compile(
    r"\\.|(`{1,10})[^`\n]+\1(?!`)|<https?://[^\s<>]+>"
    r"|(?P<tag><(?=[A-Za-z/!?]))"
    r"|(?P<text>\[[^][]{0,999}\])?\[(?P<label>[^][]{1,999})\](?P<after>\[\]|:|\()?"
)


def contained(markdown: str, prefix: str) -> str:
    """No fence stays open, HTML shows as text as it does in the app, and links' labels get the prefix."""
    # Here, so that no other query's cold start pays for it.
    from markdown_it import MarkdownIt
    from markdown_it.common.utils import normalizeReference

    lines, found = re.split(r"\r\n|\r|\n", markdown), dict[str, Any]()
    # A line that follows shows whether the last fence swallows it.
    tokens = MarkdownIt("commonmark", {"html": False}).disable("inline").parse("\n".join([*lines, "", "next"]), found)
    code = {
        line for token in tokens if token.type in ("fence", "code_block") and token.map for line in range(*token.map)
    }

    def rewritten(part: re.Match[str]) -> str:
        if part["tag"]:
            return r"\<"
        if not part["label"]:
            return part[0]
        text, label, after = (part[name] or "" for name in ("text", "label", "after"))
        if after == "(" or normalizeReference(label) not in found.get("references", {}):
            return part[0].replace("<", r"\<")
        shown = "" if after == ":" and not part.string[: part.start()].strip(" >") else text or f"[{label}]"
        return f"{shown}[{prefix}{label}]{after.strip('[]')}".replace("<", r"\<")

    lines = [line if number in code else _INLINE.sub(rewritten, line) for number, line in enumerate(lines)]
    return "\n".join([*lines, tokens[-1].markup] if tokens[-1].type == "fence" else lines)
