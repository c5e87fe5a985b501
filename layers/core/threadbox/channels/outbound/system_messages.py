"""Threadbox's own words in a chat."""

from threadbox.model.chat_deliveries import Relay
from threadbox.model.chats import Chat
from threadbox.model.messages import Outbound
from threadbox.store import lines
from threadbox.store.transaction import Transaction


def say(tx: Transaction, chat: Chat, cause: str, words: Outbound) -> None:
    relay = Relay.in_line(chat.chat_id, tx.now, cause=cause, person_id=chat.person_id, not_before=tx.now, words=words)
    lines.create(tx, relay)
