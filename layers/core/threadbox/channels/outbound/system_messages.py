"""Threadbox's own words in a chat."""

from threadbox.channels.chat_records import Chat
from threadbox.channels.delivery_records import Relay
from threadbox.deliveries import lines
from threadbox.model.messages import Outbound
from threadbox.store.transaction import Transaction


def say(tx: Transaction, chat: Chat, cause: str, words: Outbound) -> None:
    relay = Relay.in_line(chat.chat_id, tx.now, cause=cause, person_id=chat.person_id, not_before=tx.now, words=words)
    lines.create(tx, relay)
