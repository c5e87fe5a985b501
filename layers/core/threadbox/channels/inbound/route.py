"""Which thread a person's message from a chat goes into, and what it answers."""

from datetime import timedelta

from threadbox.channels import answer_rules, pairing, reply_parser
from threadbox.channels.chat_records import Chat
from threadbox.channels.delivery_records import Relay
from threadbox.channels.inbound import chat_projects, taps, typed_answers, unquoted_answers, waiting_list, work_taps
from threadbox.channels.inbound.incoming import IncomingMessage
from threadbox.channels.inbound.receive import welcome
from threadbox.channels.inbound.typed_answers import Heard
from threadbox.common import ids, text
from threadbox.deliveries import lines
from threadbox.model.accounts import SYSTEM
from threadbox.model.activity import Post
from threadbox.model.head import Head
from threadbox.model.messages import Outbound, QuestionPlace
from threadbox.threads.lifecycle import lifecycle_rules
from threadbox.threads.posts.append import Content, put_post
from threadbox.threads.questions import question_rules

BURST = timedelta(minutes=1)
FORWARD_WAITS = "A forward starts no work. Reply to say what should be done with it."
FORWARD_ANSWERS_NOTHING = "A forward answers nothing and starts no work."
PLAN_NEEDS_WORDS = "Write the task after it, as in: /plan Add a discount code"
SEEMS_AUTOMATIC = (
    "Your mail read like an automatic reply, so it answered nothing and started no work. If you wrote it yourself,"
    " send it again without the words about being away."
)


def post_as_own(incoming: IncomingMessage) -> None:
    call, message = incoming.call, incoming.message
    if message.is_notice:
        return _note(incoming)
    chat = pairing.hear_in(call.tx, incoming.source, call.caller.person, message)
    chat.was_asked_if_automatic = False
    if message.is_reaction:
        _react(incoming, chat)
    elif message.tap and incoming.kind.IS_A_BOT:
        if tapped := reply_parser.read_tap(taps.take(call, chat, incoming.cause, message)):
            _tap(incoming, chat, *tapped)
    elif words := _answer_to_command(incoming, chat):
        incoming.tell(chat, words)
    else:
        _route(incoming, chat)
    return _follow_summary(incoming, chat)


def ask_if_automatic(incoming: IncomingMessage) -> None:
    """A person can begin with being away and still mean the rest."""
    call, message, head = incoming.call, incoming.message, incoming.quoted()[0]
    if not reply_parser.is_same_sender(call.caller.person.pairings[incoming.source.key].identities, message.sender):
        return
    if not (chat := pairing.hear_in(call.tx, incoming.source, call.caller.person, message)).was_asked_if_automatic:
        chat.was_asked_if_automatic = True
        reminder = typed_answers.reminder(call, head, "", why=SEEMS_AUTOMATIC) if head else None
        incoming.tell(chat, reminder or Outbound(text=SEEMS_AUTOMATIC, thread_id=head.thread_id if head else None))


def _answer_to_command(incoming: IncomingMessage, chat: Chat) -> Outbound | None:
    words = "" if incoming.message.forwarded or incoming.file_ids else incoming.message.text
    for command, listed in {"/inbox": waiting_list.listed, "/status": waiting_list.status}.items():
        if reply_parser.is_command(words, command):
            if incoming.kind.HAS_SHARED_CHATS and incoming.message.chat:
                return Outbound(text=f"Others can read this, so send {command} in your personal chat.")
            return listed(incoming.call, with_buttons=incoming.kind.IS_A_BOT)
    if reply_parser.is_command(words, "/plan"):
        return Outbound(text=PLAN_NEEDS_WORDS)
    if words.lower().split(maxsplit=1)[:1] == ["/cancel"]:
        head = incoming.quoted()[0] or next(iter(incoming.followed(chat)), None)
        said = work_taps.cancel(incoming.call, head, with_buttons=incoming.kind.IS_A_BOT)
        said.text += "\n\nThe words after /cancel were not passed on." * (not reply_parser.is_command(words, "/cancel"))
        return said
    is_a_greeting = incoming.kind.IS_A_BOT and reply_parser.is_greeting(words)
    return welcome(incoming.kind, incoming.call.caller.person) if is_a_greeting else None


def _route(incoming: IncomingMessage, chat: Chat) -> None:
    """A tap or a quote says where it goes. Otherwise it follows the chat."""
    call, message, has_threads = incoming.call, incoming.message, incoming.kind.LIMITS.threads
    offered, chat.offered = chat.offered, {}
    chosen, chat.answering = chat.answering, None
    head, quoted = incoming.quoted()
    heads = [head] if head else incoming.followed(chat)
    passed_by = None
    if has_threads:
        # What it is in is a thread, and not one message of it.
        quoted = None
        if heads and not head and not _goes_on(incoming, chat, heads[0]):
            passed_by, heads = heads[0], []
    first = next(iter(heads), None)
    if message.forwarded:
        return _post_forward(incoming, chat, first)
    place = quoted.question if quoted else None
    # A letter that quotes a question is one of its options, whatever we have asked since.
    letter = None if place else offered.get("".join(answer_rules.marks_in(message.text)))
    # An edit's first version never became a post. What it says was written for a question of back then.
    if not message.edited_at:
        if tapped := reply_parser.read_tap(message.tap or letter):
            return _tap(incoming, chat, *tapped)
        if (rest := reply_parser.after_new(message.text)) is not None:
            return _start_new(incoming, chat, rest)
        # Such a command is typed outside of every thread.
        if has_threads and not message.root and (task := text.without_plan(message.text)) != message.text:
            return _start_new(incoming, chat, task, first_word="/plan ")
    if first is None:
        started = incoming.post(chat, None, Content(message.text))
        if passed_by and (advice := unquoted_answers.where_to_answer(call, passed_by)):
            incoming.tell(chat, Outbound(text=advice, thread_id=started.thread_id))
        return None
    heard = None
    # A "yes" to another of the thread's posts is about that post.
    may_choose = not quoted or answer_rules.marks_in(message.text.partition("\n")[0])
    if quoted and place and not message.edited_at:
        # Words that quote one question are never the answer to another.
        heard = unquoted_answers.by_its_words_or_files(incoming, place, action_shown=quoted.shows_action)
    elif may_choose and not message.edited_at:
        if head and has_threads:
            heard = unquoted_answers.in_a_chats_thread(incoming, chat, head, chosen)
        # What it quotes may be a question of another thread, whose send was never confirmed.
        is_sure = (head if has_threads else quoted) is not None or not message.quotes
        if not (heard or incoming.file_ids):
            heard = unquoted_answers.by_itself(incoming, chat, heads, is_sure=is_sure)
    if heard is None:
        # After a summary the whole request follows anyway.
        heard = Heard(
            Content(message.text), None if chat.summarised else typed_answers.reminder(call, first, message.text)
        )
    return _hear(incoming, chat, first, heard)


def _start_new(incoming: IncomingMessage, chat: Chat, words: str, first_word: str = "") -> None:
    projects = list(chat_projects.agents_by_project(incoming.call))
    chat.start_new, (chat.new_project, words) = True, chat_projects.split(words, projects)
    if not (words.strip() or incoming.file_ids or incoming.message.notes):
        chat.start_new = not first_word
        advice = PLAN_NEEDS_WORDS if first_word else chat_projects.starting_new(chat.new_project, projects)
        incoming.tell(chat, Outbound(text=advice))
        return
    head = incoming.post(chat, None, Content(first_word + words))
    # A slash command leaves no message, so there would be nothing to reply under.
    if incoming.kind.LIMITS.threads and not incoming.message.root:
        incoming.tell(chat, Outbound(text=f"Started: {typed_answers.short(head.title)}", thread_id=head.thread_id))


def _goes_on(incoming: IncomingMessage, chat: Chat, head: Head) -> bool:
    """Outside of a chat's threads a message starts its own, unless it is in a burst or looks like an answer."""
    call, message = incoming.call, incoming.message
    wrote_last = head.last_post is not None and head.last_post.author.id == call.caller.id
    in_a_burst = wrote_last and chat.burst_at is not None and abs(message.sent_at - chat.burst_at) < BURST
    return in_a_burst or typed_answers.looks_like_an_answer(call, head, message.text)


def _post_forward(incoming: IncomingMessage, chat: Chat, head: Head | None) -> None:
    """Even with words above it, since no client marks reliably where those end."""
    before = incoming.call.tx.expect(Post.at(head.thread_id, head.posts)) if head and head.posts else None
    head = incoming.post(chat, head, Content(incoming.message.text, forwarded=True))
    if before and before.forwarded:
        return
    if reminder := typed_answers.reminder(incoming.call, head, "", why=FORWARD_ANSWERS_NOTHING):
        incoming.tell(chat, reminder)
    elif head.work.assignee:
        incoming.tell(chat, Outbound(text=FORWARD_WAITS, thread_id=head.thread_id))


def _tap(incoming: IncomingMessage, chat: Chat, place: QuestionPlace, words: str) -> None:
    parsed, is_a_button = ids.parse_post_id(place.post_id), incoming.message.tap is not None
    head = incoming.postable(parsed[0]) if parsed else None
    if head and (heard := typed_answers.by_tap(incoming.call, place, words, is_a_button=is_a_button)):
        return _hear(incoming, chat, head, heard)
    return incoming.tell(chat, Outbound(text=typed_answers.NO_LONGER_OPEN))


def _hear(incoming: IncomingMessage, chat: Chat, head: Head, heard: Heard) -> None:
    if heard.reply:
        chat.offered = unquoted_answers.letters(heard.reply)
        incoming.tell(chat, heard.reply)
    if heard.content or incoming.file_ids or incoming.message.notes:
        content = heard.content or Content(incoming.message.text)
        incoming.post(chat, head, typed_answers.with_earlier_words(incoming.call, head, content))


def _note(incoming: IncomingMessage) -> None:
    """In the thread that the chat is on, if any. The person has not written, so no window opens."""
    if (chat := incoming.known_chat()) and (heads := incoming.followed(chat)):
        put_post(incoming.call.tx, heads[0], SYSTEM, body=f"From {incoming.source.name}: {incoming.message.text}")
        incoming.remember(heads[0])


def _react(incoming: IncomingMessage, chat: Chat) -> None:
    """Not the person's own post, which would count as their reply."""
    call, (head, quoted) = incoming.call, incoming.quoted()
    if head and not lifecycle_rules.is_done(head):
        put_post(call.tx, head, SYSTEM, body=f"{call.caller.person.name} reacted with {incoming.message.text}")
        is_on_a_question = quoted and quoted.question and typed_answers.open_at(call, quoted.question)
        if is_on_a_question and (reminder := typed_answers.reminder(call, head, "", why="A reaction answers nothing.")):
            incoming.tell(chat, reminder)


def _follow_summary(incoming: IncomingMessage, chat: Chat) -> None:
    about, chat.summarised, tx = chat.summarised, None, incoming.call.tx
    if about and question_rules.open_questions(tx.expect(Post.at(about.thread_id, about.post_seq or 0))):
        cause = ids.digest(incoming.cause, about.cause)
        relay = Relay.in_line(
            chat.chat_id, tx.now, cause=cause, person_id=chat.person_id, about=about, not_before=tx.now
        )
        lines.create(tx, relay)
