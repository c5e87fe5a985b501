"""What a post looks like in a chat."""

from datetime import timedelta
from typing import NamedTuple

from threadbox.channels import answer_rules, reply_parser
from threadbox.channels.formatting import spans
from threadbox.channels.formatting.chat_formatting import PLAIN, Style, formatted, literal
from threadbox.channels.formatting.split_markdown import shortened, split, units
from threadbox.channels.outbound import app_links
from threadbox.common import text
from threadbox.model.activity import Post
from threadbox.model.files import Attachment
from threadbox.model.head import Head
from threadbox.model.messages import Button, Outbound, QuestionPlace
from threadbox.model.questions import Option, Question
from threadbox.threads.posts import comments
from threadbox.threads.questions import action_layout, approval_rules, one_tap_rules
from threadbox.threads.questions.action_layout import MaskedAction
from threadbox.threads.questions.one_tap_rules import Room

SUMMARY_LENGTH = 700
MOST_PARTS = 12
"""Of one action. Nobody reads more in a chat before they decide."""
PART_MISSING = "A part of this request may not have arrived, so it has no Allow. Send /inbox to get it again."
_GOES_ON = "(This line goes on in the next part.)"


class Limits(NamedTuple):
    """A provider's. Lengths are in UTF-16 units."""

    text: int
    buttons: int = 0
    text_with_buttons: int = 0
    window: timedelta | None = None
    """For how long after the person's last message free text may be sent."""
    style: Style = PLAIN
    """What a post's Markdown becomes."""
    fence: str = ""
    """Around an approval's action, in which the chat must not take `*` or `_` for formatting."""
    in_parts: bool = False
    """It confirms each message and keeps their order, so an action that takes several can be allowed."""
    ticks: bool = False
    """Its buttons can show which of several choices are made."""
    threads: bool = False
    """It has threads, and no way to quote one message of them."""
    file_bytes: int = 0
    """A larger file goes as a link."""


def heading(head: Head, post: Post) -> str:
    return f"{post.author.name} · {text.plain(head.title)}"


def parts(post: Post, heading: str, base_url: str, limits: Limits) -> list[Outbound]:
    """The body, then the messages of each question, so that quoting one says which is answered."""
    sent = [each for each in post.attachments if 0 < each.size <= limits.file_bytes]
    files = "\n".join(_not_sent(each, base_url) for each in post.attachments if each not in sent)
    body = "\n\n".join(filter(None, [post.body, comments.in_words(post.comments)]))
    blocks = literal(heading, limits.style), formatted(body, limits.style), literal(files, limits.style)
    pieces = _split("\n\n".join(each for each in blocks if each.strip()), limits)
    made = [Outbound(text=piece, question=_only_question(post)) for piece in pieces]
    made += [Outbound(text=f"{each.name} has been deleted.", file_id=each.file_id) for each in sent]
    for ordinal, question in enumerate(post.questions):
        place = QuestionPlace(post.post_id, ordinal)
        where = app_links.where(base_url, f"/app/post/{post.post_id}")
        asking = _approval(question, place, where, limits) if question.action else _asking(question, place, limits)
        asking[-1].asks = True
        if limits.threads and len(post.questions) > 1 and not question.options:
            asking[-1].buttons = [Button(tap=reply_parser.NEXT_WORDS, label="Answer this one")]
        room = limits.text_with_buttons if asking[0].buttons else limits.text
        joins = ordinal == 0 and made and not sent and not (question.action and _breaks_fence(made[-1].text, limits))
        if joins and units(joined := f"{made[-1].text}\n\n{asking[0].text}") <= room:
            made.pop()
            asking[0].text = joined
        made += asking
    return made


def summary(head: Head, post: Post, base_url: str) -> Outbound:
    """One line that stands for a whole request, where only a template may be sent."""
    asked = post.questions[0] if len(post.questions) == 1 and not post.questions[0].action else None
    options = [f"({mark}) {each.label}" for mark, each in _marked(asked)] if asked else []
    more = [f"(1 of {len(post.questions)} questions)"] if len(post.questions) > 1 else []
    words = text.preview(post.questions[0].prompt if post.questions else post.body)
    line = " ".join(" ".join([f"{heading(head, post)}:", words, *options, *more]).split())
    link = f" {base_url}/app/post/{post.post_id}" * app_links.can_be_opened(base_url)
    return Outbound(text=shortened(line, SUMMARY_LENGTH) + link, question=_only_question(post))


def with_a_part_missing(last: Outbound) -> Outbound:
    """The last of an action's messages, if one before it may not have arrived."""
    deny = [each for each in last.buttons if each.label == approval_rules.DENY]
    return last.model_copy(update={"text": PART_MISSING, "buttons": deny, "shows_action": False})


def _not_sent(file: Attachment, base_url: str) -> str:
    if app_links.can_be_opened(base_url):
        return f"{file.name}: {base_url}/app/files/{file.file_id}"
    return f"{file.name} is {app_links.ON_THE_COMPUTER}."


def in_pieces(markdown: str, limits: Limits) -> list[Outbound]:
    return [Outbound(text=piece) for piece in _split(formatted(markdown, limits.style), limits)]


def _split(words: str, limits: Limits) -> list[str]:
    if limits.style == spans.STYLE:
        return list(spans.each_whole(split(words, limits.text, has_fences=False)))
    return split(words, limits.text, has_fences=bool(limits.style.fence))


def _only_question(post: Post) -> QuestionPlace | None:
    return QuestionPlace(post.post_id, 0) if len(post.questions) == 1 else None


def _buttons(question: Question, place: QuestionPlace) -> list[Button]:
    return [
        Button(tap=reply_parser.tap(place, reply_parser.places_of(question, [each.label])), label=each.label, mark=mark)
        for mark, each in _marked(question)
    ]


def _marked(question: Question) -> list[tuple[str, Option]]:
    return list(zip(answer_rules.marks(question), question.options, strict=True))


def _breaks_fence(words: str, limits: Limits) -> bool:
    return bool(limits.fence) and limits.fence in words


def _approval(question: Question, place: QuestionPlace, where: str, limits: Limits) -> list[Outbound]:
    """The whole action with Allow at its end, or else only Deny."""
    assert question.action
    prompt, buttons = action_layout.visible(text.preview(question.prompt)), _buttons(question, place)
    is_a_plan, before = approval_rules.is_a_plan(question), list[str]()
    if action := action_layout.whole_text(question.action):
        options = "\n".join(
            action_layout.visible(answer_rules.marked(mark, each.label) + (f": {each.detail}" if each.detail else ""))
            for mark, each in _marked(question)
        )
        exact, room = f"{action}\n\n{options}", limits.text_with_buttons or limits.text
        advice = "" if limits.buttons else "To decide, reply to this very message with Allow or Deny."
        words = "\n\n".join(filter(None, [prompt, _fenced(exact, limits.fence), advice]))
        if units(words) > room and limits.in_parts:
            before = _in_parts(action, prompt, "" if is_a_plan else limits.fence, limits.text)
            words = f"That was all of it, in {len(before)} {'parts' if before[1:] else 'part'}: {prompt}"
            words += f"\n\n{_fenced(options, limits.fence)}"
        if units(words) <= room and len(before) <= MOST_PARTS and not _breaks_fence(exact, limits):
            last = Outbound(text=words, buttons=buttons[: limits.buttons], question=place, shows_action=True)
            last.ends_parts = bool(before)
            return [*(Outbound(text=each, question=place) for each in before), last]
    # A plan is prose, and worth reading here even if it can be allowed only elsewhere.
    before = _split(action_layout.as_text(question.action), limits) if is_a_plan and limits.in_parts else []
    return [*(Outbound(text=each, question=place) for each in before), _only_deny(question, place, where, limits)]


def _fenced(words: str, fence: str) -> str:
    return f"{fence}\n{words}\n{fence}" if fence else words


def _in_parts(action: str, prompt: str, fence: str, limit: int) -> list[str]:
    """A break within a line is marked, since in a command a new line is a new command."""
    room, pieces, used = limit - units(prompt) - 100, list[tuple[list[str], bool]](), limit
    for line in action.split("\n"):
        if units(line) > room:
            *starts, line = split(line, room, has_fences=False) or [""]
            pieces, used = pieces + [([each], True) for each in starts], limit
        if used + units(line) > room:
            pieces, used = [*pieces, ([], False)], 0
        pieces[-1][0].append(line)
        used += units(line) + 1
    return [
        f"{prompt} · Part {number} of {len(pieces)}\n\n" + _fenced("\n".join(lines), fence) + f"\n{_GOES_ON}" * goes_on
        for number, (lines, goes_on) in enumerate(pieces, 1)
    ]


def _only_deny(question: Question, place: QuestionPlace, where: str, limits: Limits) -> Outbound:
    prompt, buttons = action_layout.visible(text.preview(question.prompt)), _buttons(question, place)
    deny = [each for each in buttons if each.label == approval_rules.DENY][: limits.buttons]
    advice = f"This cannot be shown whole here. Read it, and decide, {where}"
    if isinstance(question.action, MaskedAction):
        advice = f"This holds a secret, which is hidden here. Read it whole, and decide, {where}"
        exact = f"{prompt}\n\n{_fenced(question.action.shown, limits.fence)}"
        fits = units(f"{exact}\n\n{advice} or reply Deny.") <= (limits.text_with_buttons or limits.text)
        prompt = exact if fits and not _breaks_fence(question.action.shown, limits) else prompt
    return Outbound(text=f"{prompt}\n\n{advice}{'' if deny else ' or reply Deny.'}", buttons=deny, question=place)


def _asking(question: Question, place: QuestionPlace, limits: Limits) -> list[Outbound]:
    buttons = _buttons(question, place) if one_tap_rules.labels(question, Room(limits.buttons)) else []
    if question.multiple and question.options and limits.ticks:
        ticks = [each.model_copy(update={"tap": reply_parser.TICK}) for each in _buttons(question, place)]
        buttons = [*ticks, Button(tap=reply_parser.TICKED, label="Send these")]
    words = _written_out(question, limits, with_buttons=bool(buttons))
    if buttons and units(words) <= limits.text_with_buttons:
        return [Outbound(text=words, buttons=buttons, question=place)]
    made = [Outbound(text=piece, question=place) for piece in _split(words, limits)]
    return made + (
        [Outbound(text="Choose any:" if question.multiple else "Choose one:", buttons=buttons, question=place)]
        if buttons
        else []
    )


def _written_out(question: Question, limits: Limits, *, with_buttons: bool) -> str:
    """Options are marked beside buttons too, since a button shows only a label's start."""
    style = limits.style
    options = [
        answer_rules.marked(mark, each.label)
        + (answer_rules.RECOMMENDED if each.label == question.recommended else "")
        + (f": {each.detail}" if each.detail else "")
        for mark, each in _marked(question)
    ]
    if not options:
        advice = "To answer, reply in this thread." if limits.threads else "To answer, reply to this message."
    elif question.multiple:
        advice = (
            "Choose any, then send them."
            if with_buttons
            else f"Reply with one or more {answer_rules.named_by(question)}s."
        )
    else:
        advice = "" if with_buttons else f"Reply with a {answer_rules.named_by(question)}."
    return "\n\n".join(
        filter(None, [formatted(question.prompt, style), literal(f"{style.line_end}\n".join(options), style), advice])
    )
