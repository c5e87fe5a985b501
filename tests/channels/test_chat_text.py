"""Formatting text for a chat, and splitting it."""

import re
import sys

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as some

from threadbox.channels import registry
from threadbox.channels.formatting import spans
from threadbox.channels.formatting.chat_formatting import PLAIN, formatted
from threadbox.channels.formatting.code_fences import lines_of
from threadbox.channels.formatting.split_markdown import split, units

STYLES = [registry.kind_of(channel).LIMITS.style for channel in registry.CHANNELS]
WHATSAPP = registry.kind_of("whatsapp").LIMITS.style
QUICK = settings(max_examples=100, deadline=None, database=None)


@pytest.mark.parametrize(
    ("markdown", "shown"),
    [
        ("***Both***, *soft* and ~~gone~~", "_*Both*_, _soft_ and ~gone~"),
        ("# A **big** one", "*A big one*"),
        ("* one\n  + two\n- [ ] open\n- [x] done\n1. **first**", "- one\n  + two\n- ☐ open\n- ☑ done\n1. *first*"),
        ("> **Said**\n\n***", "> *Said*\n\n———"),
        ("<https://a.example/é> ![plot](https://a.example/p)", "https://a.example/é plot (https://a.example/p)"),
        ("See [the app](src/app.py:12)", "See the app (src/app.py:12)"),
        ("| a | b |\n|---|---|\n| `x|y` | **2** |", "```\n| a | b |\n|---|---|\n| `x|y` | **2** |\n```"),
        ("~~~sh title=run\nls *\n~~~", "sh title=run\n```\nls *\n```"),
        ("```\nnever closed", "```\nnever closed\n```"),
        ("AT&amp;T, 5 \\* 3", "AT&T, 5 * 3"),
        ("这是**重点**。", "这是*重点*。"),
        ("**注意：**这是重点", "*注意：*这是重点"),
    ],
)
def test_what_markdown_becomes_on_whatsapp(markdown, shown):
    assert formatted(markdown, WHATSAPP) == shown


@pytest.mark.parametrize(
    "words",
    [
        "__init__.py and __name__",
        "src/**/*.py, lib/*.js and test/*.js",
        "2*3*4 or 2 * 3 * 4 or a**b**c",
        "COUNT(*), then SUM(*)",
        "+ added\n- removed",
        "snake_case_name and _private",
        r"C:\_new\*.txt and \d+\.\w",
        "handlers[name](event) and List<T> & a[0]",
        "    x = *p + *q * **r**",
        "https://example.com/a_b_c?x=1&copy=2",
        "#15 and -1",
    ],
)
def test_what_only_looks_like_markup_loses_no_character(words):
    assert formatted(words, PLAIN) == words


MARKUP = ["*", "**", "_", "__", "~~", "`", "[", "](", ")", "![", "# ", "- ", "> ", "|", "|---|", "\\", "<", '"']
WORDS = ["word", " ", " ", "\n", "\n\n", "👩‍👩‍👧", "🇳🇱", "字", "y" * 90, "e\u0301"]
PROSE = some.lists(some.sampled_from(WORDS), max_size=150).map("".join)
MARKDOWN = some.lists(some.sampled_from([*WORDS, *MARKUP, "\n```\n", "\n~~~\n"]), max_size=150).map("".join)
CODE = some.lists(some.lists(some.sampled_from([*MARKUP, "word", " "]), max_size=8).map("".join), max_size=40)


def letters(words):
    return "".join(re.findall(r"[^\W_]", words))


@seed(1)
@QUICK
@given(PROSE, some.integers(100, 300))
def test_prose_splits_within_the_limit_between_whole_characters_and_loses_nothing(words, limit):
    pieces = split(words, limit)

    assert all(0 < units(piece) <= limit and piece[0] not in "\u200d\u0301🇱" for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(words.split())


@seed(2)
@QUICK
@given(MARKDOWN, some.sampled_from(STYLES), some.integers(100, 300))
def test_any_markdown_keeps_its_words_in_order_when_it_is_formatted_and_split(markdown, style, limit):
    # A fence's language goes, and so does a link's text where it repeats the address.
    markdown = re.sub(r"(```|~~~)[^\n]+", r"\1", markdown.replace("](", "](u"))

    pieces = split(formatted(markdown, style), limit, has_fences=bool(style.fence))

    assert all(0 < units(piece) <= limit for piece in pieces)
    assert letters("".join(pieces)) == letters(markdown)


@seed(3)
@QUICK
@given(PROSE, CODE, some.integers(150, 300))
def test_every_line_of_code_arrives_as_it_was_in_a_block_of_spans(before, code, limit):
    code = [f"code {line}" for line in code]
    markdown = "\n".join([before, "```python", *code, "```", "**After**"])

    pieces = spans.each_whole(split(formatted(markdown, spans.STYLE), limit, has_fences=False))

    blocks = [span.text for piece in pieces for span in spans.spans(piece) if spans.BLOCK in span.marks]
    assert [line for block in blocks for line in block.split("\n")] == code


@seed(3)
@QUICK
@given(PROSE, CODE, some.sampled_from([each for each in STYLES if each != spans.STYLE]), some.integers(100, 300))
def test_every_line_of_code_arrives_as_it_was_and_inside_a_fence(before, code, style, limit):
    code = [f"code {line}" for line in code]
    markdown = "\n".join([before, "```python", *code, "```", "**After**"])

    pieces = split(formatted(markdown, style), max(limit, 150), has_fences=bool(style.fence))

    lines = [line for piece in pieces for line in lines_of(piece)]
    assert [line.text for line in lines if line.text.startswith("code")] == code
    if style.fence:
        assert [line.text for line in lines if line.kind == "code"] == code
        assert sum(line.kind == "opening" for line in lines) == sum(line.kind == "closing" for line in lines)


def calls_made(action):
    count = 0

    def counted(*_):
        nonlocal count
        count += 1

    sys.setprofile(counted)
    try:
        action()
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize("unit", ["[", "*a ", "![[]()", "`a``", "|-|\n", "```\n", "> ", "🇳", "[a]: b\n[a]\n"])
def test_hostile_text_costs_work_and_room_in_proportion_to_its_size(unit):
    def cost(size):
        made = []
        markdown = "\n".join([unit * (400 // len(unit))] * (size // 400))
        return calls_made(lambda: made.extend(split(formatted(markdown, WHATSAPP), 4_096))), len("".join(made))

    formatted("*The parser is loaded.*", WHATSAPP)
    (small, _), (large, room) = cost(1_200), cost(4_800)

    assert (large < small * 6, room < 4_800 * 2) == (True, True)


@pytest.mark.parametrize("unit", ["[", "*a ", "![[]()"])
def test_100_kb_of_nothing_but_marks_is_not_parsed_and_arrives_whole(unit):
    markdown, pieces = "\n".join([unit * (1_000 // len(unit))] * 100), []

    calls = calls_made(lambda: pieces.extend(split(formatted(markdown, WHATSAPP), 4_096)))

    assert (calls < len(markdown) / 10, "\n".join(pieces) == markdown) == (True, True)


@pytest.mark.parametrize("words", [r"src\_build", ".*a.*", r"Match ^\*x or a\|b", "(.*)=(.*) and [a-z]*x[0-9]*"])
@pytest.mark.parametrize("style", [PLAIN, spans.STYLE, WHATSAPP])
def test_a_path_or_a_pattern_loses_no_character(words, style):
    assert spans.plain(formatted(words, style)).replace("`", "") == words
