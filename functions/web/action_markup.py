"""An action's text as HTML."""

import re
from collections import Counter
from html import unescape

from markupsafe import Markup, escape

from threadbox.common import limits
from threadbox.model.questions import Action
from threadbox.threads.questions.action_layout import Layout
from web import allowance, markdown
from web.colouring import Colouring
from web.review import diff_markup, diffs

_WITHIN_WORDS = re.compile(r"</?(?:a|code|del|em|mark|span|strong)\b[^>]*>")
_TAG = re.compile("<[^>]*>")
_WORD = re.compile(r"\w+")
_ONLY_FORMATTING = re.compile(
    r"^[ \t>]*+(?:(?:\d+[.)]|[-*+]) (?:\[[xX]\] )?|(?:```|~~~) ?\w{0,20}$|\[!(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]$)"
    r"|<br ?/?>",
    re.MULTILINE,
)


def exact(text: str) -> Markup:
    return Markup(diff_markup.marked(str(escape(text))))


def diff(action: Action, shown: Layout) -> Markup:
    """With every line that the agent sent, its headers too."""
    text, colours = shown.main or "", Colouring(allowance.current())
    if text.count("\n") > diff_markup.MOST_LINES:
        return Markup('<p class="exact path">%s</p><div class="exact block">%s</div>') % (
            exact(shown.path or ""),
            exact(text),
        )
    first_line = 1 if "content" in (action.input or {}) else action.line
    files = diffs.files_in(text) if shown.path is None else [diffs.one_file(text, shown.path, first_line)]
    return Markup("".join(diff_markup.whole(each, colours, with_headers=True) for each in files))


def plan(text: str) -> tuple[Markup, bool]:
    """Rendered, and whether that shows every word. Markdown can hide some: in a link or after a fence."""
    if len(text) > limits.BODY_BYTES:
        return Markup(), False
    rendered = markdown.render(text, name_columns=True)
    written, shown = _ONLY_FORMATTING.sub(" ", text), unescape(_TAG.sub(" ", _WITHIN_WORDS.sub("", str(rendered))))
    return rendered, not Counter(_WORD.findall(written.replace("_", " "))) - Counter(
        _WORD.findall(shown.replace("_", " "))
    )
