"""One line of Markdown as tokens that remember how they were written."""

from typing import Any, Literal, NamedTuple

_MARK_LENGTHS = {"Emphasis": 1, "Strong": 2, "Link": 1}


class Token(NamedTuple):
    kind: Literal["text", "escape", "entity", "code", "start", "end"]
    content: str = ""
    markup: str = ""
    tag: str = ""
    url: str = ""
    title: str = ""


def tokens_of(line: str) -> list[Token]:
    # Imported here, because only the sender formats, and every receiver imports this module.
    import pyromark

    from threadbox.common.literal_marks import NOTHING, with_cjk_emphasis

    # Between two letters the line is a paragraph whatever it starts with, and keeps the spaces at its ends.
    before, after = f"{NOTHING} ", f" {NOTHING}"
    source = before + with_cjk_emphasis(line).replace("\r", " ") + after
    raw, text_end, tokens = source.encode(), 0, list[Token]()
    events: Any = pyromark.events_with_range(source, merge_text=False, options=pyromark.Options.ENABLE_STRIKETHROUGH)
    for event, place in list(events)[1:-1]:
        start, end = place["start"], place["end"]
        written = raw[start:end].decode()
        match event:
            case {"Start": str(tag)}:
                length = _MARK_LENGTHS.get(tag) or (2 if written.startswith("~~") else 1)
                tokens.append(Token("start", markup=written[:length], tag=tag))
            case {"Start": dict(link)}:
                [(tag, about)] = link.items()
                tokens.append(Token("start", markup=written[0], tag=tag, url=about["dest_url"], title=about["title"]))
            case {"End": _}:
                tokens.append(Token("end"))
            case {"Code": code}:
                tokens.append(Token("code", code, written[: len(written) - len(written.lstrip("`"))]))
            case {"Text": words} if words != written:
                tokens.append(Token("entity", words, written))
            case _:
                # The parser leaves the backslash of an escape out.
                if start > text_end and raw[start - 1 : start] == b"\\":
                    tokens.append(Token("escape", written[0], f"\\{written[0]}"))
                    written = written[1:]
                joined = tokens.pop().content if tokens and tokens[-1].kind == "text" else ""
                tokens.append(Token("text", joined + written))
                text_end = end
    tokens[0] = tokens[0]._replace(content=tokens[0].content.removeprefix(before))
    tokens[-1] = tokens[-1]._replace(content=tokens[-1].content.removesuffix(after))
    tokens = [
        each._replace(content=each.content.replace(NOTHING, ""), url=each.url.replace(NOTHING, "")) for each in tokens
    ]
    return [each for each in tokens if each.kind != "text" or each.content]
