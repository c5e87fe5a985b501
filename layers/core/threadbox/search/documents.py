"""What of a thread is searched, and how a hit is shown."""

from bisect import bisect_left

from threadbox.common import text
from threadbox.model.activity import LifecycleChange, Post
from threadbox.model.head import Head
from threadbox.threads.questions import action_layout

SNIPPET_BEFORE = 50
SNIPPET_LENGTH = 200
STRETCH = 1_000


def about(head: Head) -> str:
    """Every post of a thread can also be found by these."""
    return "\n".join([head.title, head.project.name, *head.tags])


def labels(head: Head, conclusion: LifecycleChange | None) -> str:
    said = [conclusion.words if conclusion else None, head.description, head.summary]
    return "\n".join(filter(None, [*said, head.category, head.thread_name, about(head)]))


def words(post: Post) -> str:
    asked = [part for each in post.questions for part in (each.prompt, *(option.label for option in each.options))]
    asked += [action_layout.as_text(each.action) for each in post.questions if each.action]
    answered = [part for each in post.answers for part in (*each.choices, each.text or "")]
    answered += [str(value) for each in post.answers for value in (each.edited_input or {}).values()]
    answered += [each.text for each in post.comments]
    return "\n".join(filter(None, [post.body, *asked, *answered, *(each.name for each in post.attachments)]))


def terms(query: str) -> list[str]:
    return list(dict.fromkeys(text.searchable(query).split()))


def snippet(candidates: list[str], wanted: list[str]) -> str:
    """Plain text around the first term that any of the candidates holds, or else the start of the first."""
    for candidate in candidates:
        folded = text.searchable(candidate)
        if places := [place for term in wanted if (place := folded.find(term)) >= 0]:
            return _around(candidate, min(places))
    return _around(candidates[0], 0)


def _around(original: str, folded_place: int) -> str:
    # Folding changes lengths, so the place is found again by folding a stretch at a time.
    low = 0
    while (length := len(text.searchable(original[low : low + STRETCH]))) < folded_place and low < len(original):
        low, folded_place = low + STRETCH, folded_place - length
    place = low + bisect_left(range(STRETCH), folded_place, key=lambda n: len(text.searchable(original[low : low + n])))
    start = text.boundary_after(original, place - SNIPPET_BEFORE, place) if place > SNIPPET_BEFORE else 0
    shown = " ".join(original[start : start + 4 * SNIPPET_LENGTH].split())
    return ("…" if start else "") + text.cut(shown, SNIPPET_LENGTH)
