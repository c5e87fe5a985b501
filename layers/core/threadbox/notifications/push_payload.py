"""What a push says. It is Declarative Web Push, which the service worker shows where a browser does not."""

import json
from collections.abc import Mapping
from itertools import permutations

from threadbox.accounts import name_rules
from threadbox.common import ids, text
from threadbox.model.accounts import Device
from threadbox.model.activity import Post
from threadbox.model.head import Head
from threadbox.threads.posts.masked_posts import masked_head, masked_post
from threadbox.threads.questions import one_tap_rules, question_rules
from threadbox.threads.signals.signal_rules import Reason, Signal

MOST_BYTES = 2_900
"""Firefox on Android takes the least: its 4,096 bytes must hold the encrypted push in base64, inside some JSON."""
NAME_LENGTH, TITLE_LENGTH, BUTTON_LENGTH = 40, 60, 30

_WITHOUT_PREVIEW: dict[Reason, str] = {
    "request": "Needs your input",
    "mention": "Mentioned you",
    "finished": "A reply is ready",
    "account": "There is a new way into your account",
}


def for_signal(head: Head, post: Post, signal: Signal, device: Device, base_url: str) -> bytes:
    as_asked, head, post = post, masked_head(head), masked_post(post)
    author = name_rules.as_seen_by(signal.person_id, post.author)
    link, name = f"{base_url}/app/post/{post.post_id}", text.cut(author.name, NAME_LENGTH)
    activity_id = ids.revision_id(post.thread_id, post.seq, signal.number)
    data = {"thread_id": post.thread_id, "post_id": post.post_id, "activity_id": activity_id}
    plain = {"title": name, "body": _reason(post, signal), "navigate": link, "tag": activity_id, "data": data}
    if not device.previews:
        return _encoded(plain)
    asked = question_rules.open_questions(post) if "request" in signal.kinds else []
    preview = text.preview(asked[0].prompt if asked else post.body) or plain["body"]
    shown = plain | {"title": f"{name} · {text.cut(text.plain(head.title), TITLE_LENGTH)}", "body": preview}
    if asked and (labels := one_tap_rules.labels(asked[0], one_tap_rules.PUSH, alone=len(asked) == 1)):
        shown["body"] = one_tap_rules.action_text(asked[0], one_tap_rules.PUSH) or preview
        titles = [text.cut(label, BUTTON_LENGTH) for label in labels]
        actions = [{"action": str(index), "title": title, "navigate": link} for index, title in enumerate(titles)]
        answerable = _encoded(shown | {"actions": actions, "data": data | {"key": asked[0].key, "labels": labels}})
        # A tap answers with its label, which a mask has changed.
        is_exact = set(labels) <= {option.label for each in as_asked.questions for option in each.options}
        if len(answerable) <= MOST_BYTES and is_exact and _can_be_told_apart(titles):
            return answerable
    return _encoded(shown)


def for_test(base_url: str) -> bytes:
    words = {"title": "Threadbox", "body": "Pushes reach this device."}
    return _encoded(words | {"navigate": f"{base_url}/app/settings", "tag": "test"})


def _can_be_told_apart(titles: list[str]) -> bool:
    """A title that is cut could go on in any way, so no other may begin with its words."""
    words = [" ".join(text.searchable(title.removesuffix("…")).split()) for title in titles]
    return not any(
        other == one or (title.endswith("…") and other.startswith(one))
        for (title, one), (_, other) in permutations(zip(titles, words, strict=True), 2)
    )


def _reason(post: Post, signal: Signal) -> str:
    if signal.kinds == {"finished"} and post.outcome and post.outcome.failed:
        return "The work failed"
    return next(words for kind, words in _WITHOUT_PREVIEW.items() if kind in signal.kinds)


def _encoded(notification: Mapping[str, object]) -> bytes:
    return json.dumps({"web_push": 8030, "notification": notification}, ensure_ascii=False).encode()
