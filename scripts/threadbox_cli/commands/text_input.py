"""Text given on the command line or piped in."""

import re
import sys

import click

from threadbox.common import limits
from threadbox_cli.machine.printed_text import as_shown


def text_or_stdin(given: str | None) -> str:
    if given not in (None, "-"):
        return str(given)
    if given is None and sys.stdin.isatty():
        raise click.UsageError("Give the text, or pipe it in.")
    piped = sys.stdin.buffer.read(limits.BODY_BYTES + 1)
    if len(piped) > limits.BODY_BYTES:
        raise click.ClickException(f"The text is over {limits.BODY_BYTES:,} bytes. Send it in parts.")
    try:
        words = piped.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise click.ClickException(f"The text is not UTF-8 (at byte {error.start}). Convert it first.") from None
    # Where no line ends any other way, a carriage return is the end of a line and overwrites nothing.
    return as_shown(words if "\n" in words.rstrip("\n") else re.sub("\r\n?", "\n", words))
