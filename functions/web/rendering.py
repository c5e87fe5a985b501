"""Turning a template into a response."""

import re
import zlib
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from threadbox.accounts.agent_clients import AGENT_CLIENTS
from threadbox.api.http import Response, response
from threadbox.common import comment_text, ids, text
from threadbox.files.downloads import PICTURES
from threadbox.search import documents
from threadbox.sockets import connections
from threadbox.store import bucket
from threadbox.threads.questions import action_layout
from web import action_markup, allowance, markdown, static_files
from web.differences import hunks
from web.review import readable_files

HUES = 8


def _marked(snippet: str, query: str) -> Markup:
    """The snippet, with each word that holds a term of the query in a mark."""
    terms = documents.terms(query)
    # A snippet is one line, so the marks that began its lines now stand among the words.
    plain = text.plain(re.sub(r"(?<!\S)(?:#{2,6}|```\w*|\|?(?::?-{3,}:?\|?)+)(?!\S)", "", snippet))
    if all(term in text.searchable(plain) for term in terms if term in text.searchable(snippet)):
        snippet = plain
    return Markup(" ").join(
        Markup("<mark>%s</mark>") % word if any(term in text.searchable(word) for term in terms) else word
        for word in snippet.split()
    )


def _rounded(number: int) -> str:
    size, mark = (10**6, "M") if number >= 999_500 else (1_000, "k") if number >= 1_000 else (1, "")
    return f"{number / size:.3g}{mark}" if number < 999 * size else f"{round(number / size):,}{mark}"


def _duration(seconds: int) -> str:
    hours, minutes = divmod(seconds // 60, 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min" if minutes else f"{seconds} s"


_templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals |= {
    "static": static_files.url,
    "icons": static_files.ICONS,
    "agent_clients": AGENT_CLIENTS,
    "pictures": PICTURES,
    "hunks": hunks,
    "opens_in_the_app": readable_files.style_of,
    "actions": action_layout,
    "action_markup": action_markup,
}
_templates.filters |= {
    "markdown": markdown.render,
    "plain": text.plain,
    "preview": text.preview,
    "marked": _marked,
    "zip": zip,
    "rounded": _rounded,
    "duration": _duration,
    "place": lambda comment: comment_text.place_of(dict(comment)),
    "hue": lambda name: zlib.crc32(name.encode()) % HUES,
    # Tells a script whether a part of the page has changed.
    "digest": lambda value: ids.digest(repr(value))[:8],
}


def html(template: str, *, status: int = 200, form_leads_elsewhere: bool = False, **values: Any) -> Response:
    """Browsers hold every redirect that follows a form to form-action, so such a form can have none."""
    with allowance.for_one_page():
        page = _templates.get_template(template).render(values)
    sockets = f" {address}" if "://" in (address := connections.address()) else ""
    policy = (
        f"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: {bucket.address()}; "
        f"connect-src 'self' {bucket.address()}{sockets}; manifest-src 'self'; worker-src 'self'; "
        "frame-src 'self'; base-uri 'none'; frame-ancestors 'none'"
    ) + ("" if form_leads_elsewhere else "; form-action 'self'")
    return response(
        status, page, "text/html; charset=utf-8", content_security_policy=policy, referrer_policy="same-origin"
    )


def redirect(path: str, **headers: str) -> Response:
    return response(303, "", "text/plain", location=path, **headers)
