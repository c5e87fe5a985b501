"""Pointing from a chat to a page of the app, which a phone may be unable to open."""

from urllib.parse import urlsplit

from threadbox.outside import destination_rules

ON_THE_COMPUTER = "in Threadbox, on the computer that runs it"


def can_be_opened(base_url: str) -> bool:
    address = destination_rules.address_in(urlsplit(base_url).hostname or "")
    return not (address and (address.is_loopback or address.is_unspecified))


def where(base_url: str, path: str) -> str:
    """It completes a sentence such as "Read it"."""
    return f"at {base_url}{path}" if can_be_opened(base_url) else ON_THE_COMPUTER
