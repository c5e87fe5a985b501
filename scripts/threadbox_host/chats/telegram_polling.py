"""Telegram's long polling."""

from threadbox.channels.providers.telegram import telegram_updates
from threadbox.channels.providers.telegram.provider import TAKEN, Telegram
from threadbox.outside import network
from threadbox_host.chats.reception import Reception

POLL_SECONDS = 25


def listen(telegram: Telegram, reception: Reception) -> None:
    """Asking for a later update is what acknowledges an earlier one, so that happens only once it is stored."""
    after: dict[str, int] = {}
    # The first look is short, to learn at once that the connection works.
    seconds = 0
    while not reception.stopped.is_set():
        poll = {"timeout": seconds, "allowed_updates": telegram_updates.KINDS, **after}
        updates = telegram.call("getUpdates", seconds + network.TIMEOUT_SECONDS, **poll).at("result")
        if not isinstance(updates, list):
            raise network.Unanswered("Telegram sent no updates.")
        if reception.stopped.is_set():
            return
        for update in updates:
            reception.store(update)
        # Two programs cut each other's polls short, so only one that ran its full time shows that the other has gone.
        if reception.problem != TAKEN or (seconds and not updates):
            reception.note(problem=None)
        # An offset is not repeated: after an idle week Telegram starts again from a random number.
        after, seconds = {"offset": updates[-1]["update_id"] + 1} if updates else {}, POLL_SECONDS
