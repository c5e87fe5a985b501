"""Telling a message's own words from the lines that it quotes, and which of them are for a question."""

import re

from threadbox.channels import answer_rules
from threadbox.common import text
from threadbox.model.questions import Question

COMPARED = 40
"""Letters of a prompt or a label. A mail program breaks a longer one wherever it likes."""
_INTRODUCTION = r"(?=.{0,300}(?:@|[0-9]{4}|[0-9][:/.][0-9]{2})).{0,300}:[ \t]*\n{1,2}"
_QUOTE = re.compile(rf"^(?:{_INTRODUCTION})?((?:[ \xa0]{{0,3}}>.*\n?)+)", re.MULTILINE)


def own_words(words: str) -> str:
    """Without quoted lines, and the line with a date or an address that introduces them."""
    return _QUOTE.sub("", words).strip()


def for_question(question: Question, words: str) -> str:
    """The words below its quote, or else those above every quote. A "Yes" below another quote is about that one."""
    top, *rest = _QUOTE.split(words)
    quote, below = "", []
    for lines, own in zip(rest[::2], rest[1::2], strict=True):
        quote += lines
        if own.strip():
            below += [own.strip()] * _is_of(question, _letters(quote))
            quote = ""
    if below:
        return "\n\n".join(below)
    return top.strip() if question.options else own_words(words)


def _is_of(question: Question, quote: str) -> bool:
    prompt, labels = _letters(text.preview(question.prompt)), [_letters(each.label) for each in question.options]
    is_within = bool(quote) and any(quote.lstrip("0123456789") in each for each in [prompt, *labels])
    # With their marks, since "yes" and "no" are in any text.
    options = [f"{mark.casefold()}{label}" for mark, label in zip(answer_rules.marks(question), labels, strict=True)]
    has_the_options = bool(options) and all(_letters(each)[:COMPARED] in quote for each in options)
    return is_within or has_the_options or bool(prompt and prompt[:COMPARED] in quote)


def _letters(words: str) -> str:
    return re.sub(r"[\W_]+", "", words.casefold())
