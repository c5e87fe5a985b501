"""What a bot shows when work has ended: the changes, their checks and diff, and what can be done next."""

import re

from threadbox.channels import reply_parser
from threadbox.channels.chat_records import Chat
from threadbox.channels.formatting.split_markdown import shortened
from threadbox.channels.outbound import app_links, chat_threads
from threadbox.channels.outbound.message_parts import Limits, in_pieces
from threadbox.channels.provider import Provider
from threadbox.channels.reply_parser import Deed, WorkTap
from threadbox.common.file_names import DIFF_FILE
from threadbox.common.masking import masked
from threadbox.model.activity import Post
from threadbox.model.files import File
from threadbox.model.head import Head
from threadbox.model.messages import Button, Outbound
from threadbox.store.transaction import Transaction
from threadbox.threads.changes.change_records import Errand, Reported, ThreadChanges
from threadbox.threads.questions.action_layout import visible
from threadbox.threads.work import queue_rules

MOST_FILES, LINE_LENGTH, OUTPUT_LENGTH = 12, 80, 500
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
"""Its last letter would hide the start of a secret."""


def is_told_by(post: Post) -> bool:
    return post.ends_errand or (post.outcome is not None and post.outcome.thread_id == post.thread_id)


def messages(tx: Transaction, chat: Chat, head: Head, post: Post, limits: Limits, base_url: str) -> list[Outbound]:
    made, changes = list[Outbound](), tx.get(ThreadChanges.at(head.thread_id))
    reported = changes.reported if changes and changes.person_id == chat.person_id else None
    if changes and reported and post.ends_errand and changes.last_errand:
        errand = tx.expect(Errand.at(head.thread_id, changes.last_errand))
        # What git or a hook said is only for people, and so not in the post.
        if errand.status == "failed" and errand.reason and errand.reason.startswith(post.body):
            made += in_pieces(masked(_COLOUR.sub("", errand.reason.removeprefix(post.body))), limits)
    if reported and reported.state == "open" and (reported.file_count or reported.can_redo):
        diff = tx.get(File.at(reported.file_id)) if reported.file_id else None
        fits = diff is not None and diff.attachment.size <= limits.file_bytes
        if fits and (known := chat_threads.of(tx, chat, head.thread_id)).diff_id != reported.file_id:
            known.diff_id = reported.file_id
            tx.put(known)
            made.append(Outbound(text="The diff is out of date already, so it is not sent.", file_id=reported.file_id))
        made += in_pieces(masked("\n\n".join(reported.notes)), limits)
        where = app_links.where(base_url, f"/app/threads/{head.thread_id}")
        elsewhere = f"The diff cannot be sent here. Read it {where}" * bool(reported.file_count and not fits)
        words = "\n\n".join(filter(None, [*_described(reported, limits.fence), elsewhere]))
        made.append(Outbound(text=words, buttons=_buttons(head, reported)))
    if queue_rules.can_retry(head.work) and not head.work.continues:
        made.append(retry_offer(head, "The work has stopped."))
    return made


def retry_offer(head: Head, words: str) -> Outbound:
    seen = str(head.work.rounds)
    later = [button("Continue then", "continue", head, seen)] if head.work.resets_at else []
    return Outbound(text=words, buttons=[button("Retry", "retry", head, seen), *later], thread_id=head.thread_id)


def after_a_gap(message: Outbound, kind: type[Provider]) -> Outbound:
    words = f"A part of this, such as the diff, may not have arrived. {kind.STATUS_COMMAND} can send it again."
    return message.model_copy(update={"text": f"{message.text}\n\n{words}"}) if message.buttons else message


def has_the_whole_diff(closing: list[Outbound]) -> bool:
    return any(each.file_id for each in closing)


def without_its_own_diff(post: Post) -> Post:
    """It is of one round, and a second file of that name would be taken for what the buttons land."""
    return post.model_copy(update={"attachments": [each for each in post.attachments if each.name != DIFF_FILE]})


def button(label: str, deed: Deed, head: Head, seen: str) -> Button:
    return Button(label=label, tap=reply_parser.work_tap(WorkTap(deed, head.thread_id, seen)))


def size_of(reported: Reported) -> str:
    return f"{reported.file_count:,} file{'s' * (reported.file_count != 1)}, +{reported.added:,} −{reported.removed:,}"


def line(words: str) -> str:
    """Masked before it is cut, since half a secret is not recognised."""
    return shortened(" ".join(visible(masked(words)).split()), LINE_LENGTH)


def _described(reported: Reported, fence: str) -> list[str]:
    if not reported.file_count:
        return ["No changes are left."]
    files = [f"{line(each.path)} +{each.added:,} −{each.removed:,}" for each in reported.files[:MOST_FILES]]
    files += [f"And {reported.file_count - len(files):,} more."] * (reported.file_count > len(files))
    blocks = [f"Ready to review: {size_of(reported)}", "\n".join(files)]
    if (check := reported.current_check) is None:
        return [*blocks, "The checks have not run on these changes."]
    if check.passed:
        return [*blocks, f"✓ The checks passed: {line(check.command)}"]
    output = visible(masked(_COLOUR.sub("", check.output))).strip()[-OUTPUT_LENGTH:]
    return [*blocks, f"✗ The checks failed: {line(check.command)}", f"{fence}\n{output}\n{fence}" * bool(output)]


def _buttons(head: Head, reported: Reported) -> list[Button]:
    has_files, pull = bool(reported.file_count), reported.pull_request
    is_open = pull is not None and pull.state in ("pushed", "open")
    offered: list[tuple[Deed, str, bool]] = [
        ("checks", "Run checks", has_files),
        ("ask to merge", "Merge", has_files),
        ("pull_request", "Update the pull request" if is_open else "Pull request", has_files),
        ("undo", "Undo", reported.can_undo),
        ("redo", "Redo", reported.can_redo),
    ]
    return [button(label, deed, head, reported.revision) for deed, label, is_offered in offered if is_offered]
