"""Fetching a thread, a post or a context and checking access to it, as one step."""

from threadbox.access import permissions
from threadbox.api.call import Call
from threadbox.common import ids
from threadbox.common.errors import not_found
from threadbox.model.activity import Post
from threadbox.model.head import Head
from threadbox.model.record import Key, Record
from threadbox.store.transaction import Transaction
from threadbox.threads.contexts.context_records import Context
from threadbox.threads.read_state.reader_records import Reader


def find_thread(call: Call, thread_id: str) -> Head | None:
    """The thread, unless it is missing or the caller may not read it."""
    head = call.tx.get(Head.at(thread_id))
    if head is None or not permissions.can_read_thread(call.caller, head):
        return None
    call.scopes_used.add(head.scope_id)
    return head


def reaches(call: Call, thread_id: str, scope_id: str) -> bool:
    """For a thread that is only named. Most callers can be told without reading it."""
    if not permissions.can_read(call.caller, scope_id):
        return False
    return permissions.may_read_all(call.caller) or find_thread(call, thread_id) is not None


def open_thread(call: Call, thread_id: str, field: str = "thread_id") -> Head:
    if (head := find_thread(call, thread_id)) is None:
        raise not_found("thread", field)
    return head


def post_keys(post_id: str) -> list[Key[Record]]:
    """What `open_post` reads."""
    parsed = ids.parse_post_id(post_id)
    return [Head.at(parsed[0]), Post.at(*parsed)] if parsed else []


def open_post(call: Call, post_id: str, field: str = "post_id") -> tuple[Head, Post]:
    call.tx.prefetch(*post_keys(post_id))
    parsed = ids.parse_post_id(post_id)
    head = find_thread(call, parsed[0]) if parsed else None
    if parsed is None or head is None or parsed[1] > head.posts:
        raise not_found("post", field)
    return head, call.tx.expect(Post.at(*parsed))


def reader_of(tx: Transaction, thread_id: str, participant_id: str) -> Reader:
    return tx.get_or(Reader(thread_id=thread_id, participant_id=participant_id))


def find_context(call: Call, context_id: str) -> Context | None:
    context = call.tx.get(Context.at(context_id))
    return context if context and permissions.can_read(call.caller, context.scope_id) else None


def open_context(call: Call, context_id: str) -> Context:
    context = find_context(call, context_id)
    if context is None or not permissions.may_use_context(call.caller, context.made_by):
        raise not_found("context", "context_id")
    return context
