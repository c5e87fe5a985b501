"""A draft as its person sees it."""

from datetime import datetime

from threadbox.model.questions import Answer
from threadbox.model.readers import Draft
from threadbox.model.record import Value


class DraftView(Value):
    thread_id: str
    body: str
    answers: list[Answer]
    saved_at: datetime


def draft_view(draft: Draft) -> DraftView:
    return DraftView(thread_id=draft.thread_id, body=draft.body, answers=draft.answers, saved_at=draft.saved_at)
