"""Loading what a person's row is made from."""

from threadbox.inbox.section_rules import RowInputs
from threadbox.model.head import Head
from threadbox.model.record import Key, Record
from threadbox.store.transaction import Transaction
from threadbox.threads.load import reader_of
from threadbox.threads.mentions.mention import mentions_of, unseen_among
from threadbox.threads.questions import requests
from threadbox.threads.read_state.reader_records import Draft, Reader
from threadbox.threads.read_state.seen_sets import SeenSet


def row_input_keys(head: Head, person_id: str) -> list[Key[Record]]:
    readers = [Reader.at(head.thread_id, id) for id in [person_id, *_awaited_agents(head, person_id)]]
    return [Draft.at(head.thread_id, person_id), *readers]


def load_row_inputs(tx: Transaction, head: Head, person_id: str) -> RowInputs:
    tx.prefetch(*row_input_keys(head, person_id))
    mentions = mentions_of(head, person_id)
    return RowInputs(
        head=head,
        reader=reader_of(tx, head.thread_id, person_id),
        draft=tx.get(Draft.at(head.thread_id, person_id)),
        requests=requests.waiting_for(head, person_id),
        mentioned=bool(mentions),
        mentions=unseen_among(SeenSet(tx, head.thread_id, person_id), mentions),
        agent_readers=[reader_of(tx, head.thread_id, id) for id in _awaited_agents(head, person_id)],
    )


def _awaited_agents(head: Head, person_id: str) -> list[str]:
    return head.last_post.for_agents if head.last_post and head.last_post.author.id == person_id else []
