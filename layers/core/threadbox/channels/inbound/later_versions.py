"""A message that comes again, edited or with a file that was late, changes its post."""

from threadbox.channels import reply_parser
from threadbox.channels.chat_records import ChatMessage
from threadbox.channels.inbound import chat_projects, typed_answers
from threadbox.channels.inbound.incoming import IncomingMessage
from threadbox.common import limits
from threadbox.model.activity import Post
from threadbox.model.head import Head
from threadbox.model.messages import Inbound, Outbound
from threadbox.threads.posts.edit import Rewording, edit

ANSWER_STANDS = "Your answer had been passed on already, and an edit does not change it. Write again to correct it."
EDIT_IS_NO_ANSWER = "An edit answers nothing."


def take_as_revision(incoming: IncomingMessage) -> bool:
    """Returns whether that is all there is to do. Versions can come in any order, and the latest edit wins."""
    call, message = incoming.call, incoming.message
    known = call.tx.get(ChatMessage.of(incoming.source.key, message.message_id).key)
    if known is None or known.person_id != call.caller.id:
        return False
    if known.post_seq is None or (head := incoming.postable(known.thread_id)) is None:
        return message.edited_at is None
    post = call.tx.expect(Post.at(head.thread_id, known.post_seq))
    is_edit = message.edited_at is not None and message.edited_at >= (known.edited_at or message.edited_at)
    kept = [each.file_id for each in post.attachments]
    files = list(dict.fromkeys([*kept, *incoming.file_ids]))[: limits.FILES]
    # Written anew for a late file too, which drops the note that it was missing.
    is_reworded = is_edit or not (post.edited or post.answers or known.edited_at or files == kept)
    message.forwarded = post.forwarded
    if known.captions and not message.in_album:
        message.captions = {message.message_id: message.text}
    if message.in_album or message.captions:
        body = _album_body(head, post.body, known, message)
        call.tx.put(known)
    else:
        body = incoming.noted(_without_new(head, message.text)) if is_reworded else post.body
    if is_edit:
        known.edited_at = message.edited_at
        call.tx.put(known)
    if chat := incoming.known_chat():
        incoming.tell_of_losses(chat, head, [each for each in message.notes if each not in post.body])
        if body != post.body and post.answers:
            incoming.tell(chat, Outbound(text=ANSWER_STANDS, thread_id=head.thread_id))
        elif body != post.body and (reminder := typed_answers.reminder(call, head, "", why=EDIT_IS_NO_ANSWER)):
            incoming.tell(chat, reminder)
    if (body, files) != (post.body, kept):
        edit(call, head, post, Rewording(body, files, mentions=None, needs_human_input=None))
    return True


def _album_body(head: Head, body: str, known: ChatMessage, message: Inbound) -> str:
    """An edit changes its own caption, and a picture that comes late adds its own."""
    for number, caption in message.captions.items():
        if number in known.captions and not message.edited_at:
            continue
        before, after = _without_new(head, known.captions.get(number, "")), _without_new(head, caption)
        if before and before in body:
            # The last part of a split text can be short enough to occur in an earlier one.
            start = body.find(before) if message.in_album else body.rfind(before)
            body = body[:start] + after + body[start + len(before) :]
        else:
            body = f"{body}\n\n{after}"
        known.captions[number] = caption
    return "\n\n".join([body.strip(), *(each for each in message.notes if each not in body)]).strip()


def _without_new(head: Head, words: str) -> str:
    rest = reply_parser.after_new(words)
    return words if rest is None else chat_projects.split(rest, [head.project.name])[1]
