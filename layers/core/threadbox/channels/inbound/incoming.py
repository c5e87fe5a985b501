"""A message from a chat, and how it becomes a post once its thread is known."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from threadbox.access import permissions
from threadbox.api.call import Call
from threadbox.channels import turn_rules
from threadbox.channels.chat_records import Chat, ChatMessage
from threadbox.channels.inbound import chat_projects
from threadbox.channels.outbound import chat_threads
from threadbox.channels.outbound.system_messages import say
from threadbox.channels.provider import Provider
from threadbox.common import ids, text
from threadbox.common.errors import Refusal
from threadbox.files.load_file import attach
from threadbox.model.accounts import Participant
from threadbox.model.activity import Post
from threadbox.model.head import Head
from threadbox.model.messages import Inbound, Outbound, Source
from threadbox.threads.lifecycle import lifecycle_rules
from threadbox.threads.load import find_thread
from threadbox.threads.posts.append import Content, append_post, opening_of, put_post
from threadbox.threads.routing import placement_rules
from threadbox.threads.start import start_thread
from threadbox.threads.work.assignment import assign
from threadbox.threads.work.workers import has_no_worker

OUTSIDE = "outside"
NO_WORKER = "None of {agent}'s workers is online. Your message is kept, and waits for one."
NOT_ALL_ARRIVED = "Not all of your message arrived."
MOST_LOSSES_TOLD = 5
FORWARDED = "[Forwarded: somebody else's words]"


@dataclass(frozen=True)
class IncomingMessage:
    call: Call
    kind: type[Provider]
    cause: str
    message: Inbound
    file_ids: list[str]
    original_ids: list[str]

    @property
    def source(self) -> Source:
        return self.kind.SOURCE

    @property
    def written_at(self) -> datetime:
        return turn_rules.written_by(self.message.sent_at)

    def tell(self, chat: Chat, words: Outbound) -> None:
        say(self.call.tx, chat, ids.digest(self.cause, words.text), words)

    def tell_of_losses(self, chat: Chat, head: Head, notes: list[str]) -> None:
        if notes:
            lost = "\n".join(each.strip("[]") for each in notes[:MOST_LOSSES_TOLD])
            self.tell(chat, Outbound(text=f"{NOT_ALL_ARRIVED}\n\n{lost}", thread_id=head.thread_id))

    def post_as_from_outside(self) -> None:
        """It answers nothing, queues nothing, and changes neither where replies go nor any group's thread."""
        head, _ = self.quoted()
        if head is None or head.scope_id != self.call.caller.id:
            head = self._start(self.message.text or self.noted(""))
        author = Participant(id=OUTSIDE, kind="system", name=f"{self.message.sender_label} (from outside)")
        attachments = attach(self.call, head, head.posts + 1, [*self.file_ids, *self.original_ids])
        put_post(self.call.tx, head, author, body=self.noted(self.message.text), attachments=attachments)
        self.remember(head)

    def known_chat(self) -> Chat | None:
        paired = self.call.caller.person.pairings[self.source.key]
        return self.call.tx.get(Chat.at(Chat.id_of(paired.pairing_id, self.message.chat)))

    def noted(self, words: str) -> str:
        return "\n\n".join(filter(None, [FORWARDED * self.message.forwarded, words, *self.message.notes]))

    def quoted(self) -> tuple[Head | None, ChatMessage | None]:
        keys = [ChatMessage.of(self.source.key, each).key for each in self.message.quotes]
        self.call.tx.prefetch(*keys)
        for index, quoted in enumerate(map(self.call.tx.get, keys)):
            if quoted and quoted.person_id == self.call.caller.id and (head := self.postable(quoted.thread_id)):
                return head, quoted if index == 0 else None
        return None, None

    def followed(self, chat: Chat) -> list[Head]:
        """The thread that the chat was on when it was written, then any others that it may have been on."""
        thread_ids = [] if chat.start_new else turn_rules.threads_on(chat.known_turns, self.written_at)
        return [head for head in map(self.postable, thread_ids) if head and not lifecycle_rules.is_done(head)]

    def postable(self, thread_id: str | None) -> Head | None:
        head = find_thread(self.call, thread_id) if thread_id else None
        return head if head and not head.archived and permissions.can_write(self.call.caller, head.scope_id) else None

    def post(self, chat: Chat, head: Head | None, content: Content) -> Head:
        if head is None:
            project = chat.new_project if chat.start_new else None
            head = self._start(content.body or ("" if self.file_ids else self.noted("")), project)
            serving = chat_projects.agents_by_project(self.call).get(project) if project else None
            if agent_id := serving or self.call.caller.person.default_agent_id:
                # An agent that has been revoked or restricted since must not cost the message.
                with suppress(Refusal):
                    assign(self.call, head, agent_id)
        content = replace(
            content,
            body=self.noted(content.body),
            attachment_ids=self.file_ids,
            original_ids=self.original_ids,
            via=chat.via,
            # A placeholder alone gives an agent nothing to act on.
            starts_work=not content.forwarded and bool(self.message.text or self.file_ids),
        )
        post = append_post(self.call, head, content, keep_draft=True)
        chat.turn_to(head.thread_id, min(self.written_at, self.call.now))
        chat.start_new, chat.new_project = False, None
        chat.burst_at = None if self.message.quotes else self.message.sent_at
        self.remember(head, post)
        if root := self.message.root:
            chat_threads.remember(self.call.tx, chat, head.thread_id, root, moves=root != self.message.message_id)
        self.tell_of_losses(chat, head, self.message.notes)
        # An agent that never had a worker takes its replies by waiting for them.
        is_the_first = post.is_input and head.work.queued and head.work.queued.count == 1
        if is_the_first and head.work.assignee and has_no_worker(self.call.tx, head, ever_had_one=True):
            self.tell(chat, Outbound(text=NO_WORKER.format(agent=head.work.assignee.name), thread_id=head.thread_id))
        return head

    def _start(self, body: str, project: str | None = None) -> Head:
        title = self.message.subject or opening_of(self.call, Content(body, attachment_ids=self.file_ids))
        head = start_thread(self.call, placement_rules.place(self.call.caller, None, project), text.first_line(title))
        head.source = self.source
        return head

    def remember(self, head: Head, post: Post | None = None) -> None:
        message = self.message
        # Each part of a split text can be quoted or edited.
        parts = {id: {id: words} for id, words in message.captions.items() if not message.in_album}
        for message_id, captions in (parts or {message.message_id: message.captions}).items():
            known = self.call.tx.get_or(ChatMessage.of(self.source.key, message_id))
            if not known.person_id:
                known.person_id, known.thread_id, known.captions = self.call.caller.id, head.thread_id, captions
                known.post_seq, known.edited_at = post.seq if post else None, message.edited_at
                self.call.tx.put(known)
