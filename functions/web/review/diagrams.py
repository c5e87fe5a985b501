"""The frame in which Mermaid draws. It has no origin, so a diagram can reach neither the app nor the network."""

import base64
import secrets
from pathlib import Path

from threadbox.api.event import Event
from threadbox.api.http import Response, response
from threadbox.common.errors import not_found
from web import static_files

LIBRARY = Path(__file__).with_name("mermaid.js.gz")
"""Fetched from npm when Threadbox is built or installed, by scripts/fetch_mermaid.py."""
_POLICY = "sandbox allow-scripts; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'"


def serve(event: Event, version: str, name: str) -> Response:
    script, lasts = static_files.MEDIA_TYPES[".js"], static_files.caching(version)
    headers = {"cache_control": lasts, "cross_origin_resource_policy": "cross-origin"}
    if name == "frame.html":
        return _frame()
    if name == "draw.js":
        return response(200, static_files.FILES[name].decode(), script, **headers)
    if name == "mermaid.js" and LIBRARY.exists():
        packed = base64.b64encode(LIBRARY.read_bytes()).decode()
        return response(200, packed, script, content_encoding="gzip", **headers) | {"isBase64Encoded": True}
    raise not_found("file")


def _frame() -> Response:
    # To WebKit, 'self' in a frame with no origin matches no script.
    nonce = secrets.token_urlsafe()
    scripts = "".join(f'<script nonce="{nonce}" src="{name}"></script>' for name in ("mermaid.js", "draw.js"))
    page, policy = f'<!doctype html><meta charset="utf-8"><body>{scripts}', f"{_POLICY}; script-src 'nonce-{nonce}'"
    return response(200, page, static_files.MEDIA_TYPES[".html"], content_security_policy=policy)
