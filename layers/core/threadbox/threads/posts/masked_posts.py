"""A post as it may go to a chat or a push."""

from threadbox.common.masking import masked, masked_json
from threadbox.model.activity import Post
from threadbox.model.head import Head
from threadbox.model.questions import Option, Question
from threadbox.threads.questions import action_layout
from threadbox.threads.questions.action_layout import MaskedAction


def masked_head(head: Head) -> Head:
    return head.model_copy(update={"title": masked(head.title)})


def masked_post(post: Post) -> Post:
    """Mask before cutting or formatting, which can make a secret unrecognisable and leave it usable."""
    return post.model_copy(
        update={
            "body": masked(post.body),
            "questions": [_question(each) for each in post.questions],
            "comments": [
                each.model_copy(update={"quote": masked(each.quote), "text": masked(each.text)})
                for each in post.comments
            ],
            "attachments": [each.model_copy(update={"name": masked(each.name)}) for each in post.attachments],
        }
    )


def _question(question: Question) -> Question:
    options, action = [_option(number, each) for number, each in enumerate(question.options, 1)], question.action
    if action:
        shown = masked(action_layout.as_text(action.model_copy(update={"input": masked_json(action.input)})))
        if shown != action_layout.as_text(action) or options != question.options:
            action = MaskedAction(kind=action.kind, tool=action.tool, shown=shown)
    return question.model_copy(update={"prompt": masked(question.prompt), "options": options, "action": action})


def _option(number: int, option: Option) -> Option:
    # Two labels that differ only in a secret must not become one.
    label = option.label if (shown := masked(option.label)) == option.label else f"{shown} ({number})"
    return Option(label=label, detail=option.detail and masked(option.detail))
