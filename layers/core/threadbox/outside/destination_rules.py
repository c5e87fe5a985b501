"""Where Threadbox may connect to."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

PUSH_SERVICES = (
    "fcm.googleapis.com",
    "android.googleapis.com",
    "jmt17.google.com",
    "updates.push.services.mozilla.com",
    "*.push.apple.com",
    "*.notify.windows.com",
)
_URL = re.compile(r"https?://(?:[a-z0-9._-]+|\[[0-9a-f:.]+\])(?::[0-9]{1,5})?(?:[/?][!-~]*)?", re.IGNORECASE | re.ASCII)
_GLOBAL_UNICAST = ip_network("2000::/3")


def is_public(address: IPv4Address | IPv6Address) -> bool:
    # Mapped, translated and tunnelled addresses each hold an IPv4 address, which could be a private one.
    if isinstance(address, IPv6Address) and (address not in _GLOBAL_UNICAST or address.sixtofour or address.teredo):
        return False
    return address.is_global and not address.is_multicast


def may_connect(scheme: str, address: str, *, allow_loopback: bool) -> bool:
    """For the address that a name resolved to."""
    parsed = ip_address(address)
    return allow_loopback if parsed.is_loopback else scheme == "https" and is_public(parsed)


def url_problem(url: str, *, allow_loopback: bool, hosts: Sequence[str] = ()) -> str | None:
    """What is wrong that shows without resolving the name. With `hosts`, only those are allowed."""
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").rstrip("."), parts.port
    except ValueError:
        host, port = "", 0
    if not (host and _URL.fullmatch(url)) or port == 0:
        return "must be an https:// address in ASCII, with no spaces and no user name."
    literal = address_in(host)
    if literal and literal.is_loopback:
        return (
            None if allow_loopback else "cannot be on loopback. Give a public address, or start with --allow-loopback."
        )
    if parts.scheme != "https":
        return "must start with https://."
    if hosts and (port not in (None, 443) or not any(fnmatchcase(host, pattern) for pattern in hosts)):
        return f"must be at one of: {', '.join(hosts)}."
    return "must be a public address." if (not is_public(literal) if literal else "." not in host) else None


def origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


def address_in(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address("127.0.0.1" if host == "localhost" or host.endswith(".localhost") else host)
    except ValueError:
        return None
