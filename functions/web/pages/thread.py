"""A thread with its posts and the reply box, and its details."""

from typing import Any

from queries.changes.get_changes import get_changes
from queries.discussions.get_revision import get_revision
from queries.discussions.get_unseen import get_unseen
from queries.discussions.list_discussion_lifecycle import list_discussion_lifecycle
from queries.discussions.list_subthreads import list_subthreads
from queries.groups.list_participants import list_participants
from queries.inbox.get_draft import get_draft
from queries.threads.get_discussion import get_discussion
from queries.threads.get_post import get_post
from queries.threads.list_posts import list_posts
from queries.threads.list_topics import list_topics
from queries.work.get_progress import get_progress
from threadbox.access import permissions
from threadbox.api.http import Response
from threadbox.common import limits
from threadbox.threads.posts.post_views import PostView
from threadbox.threads.questions import action_layout, approval_rules
from threadbox.threads.thread_views import ThreadView
from web.pages import conversation
from web.pages.review import load_input
from web.pages.visit import Visit

POSTS_PER_PAGE = 30
MOST_PLANS_COMPARED = 3


def may_write(visit: Visit, thread: ThreadView) -> bool:
    return not thread.archived and (
        thread.group_id is None or permissions.can_write(visit.call.caller, thread.group_id)
    )


def _branched_from(visit: Visit, thread: ThreadView) -> dict[str, Any] | None:
    if thread.parent_post_id is None:
        return None
    captured = visit.ask(get_revision, post_id=thread.parent_post_id, revision_id=thread.parent_revision_id).revision
    return {"captured": captured, "current": visit.ask(get_post, post_id=thread.parent_post_id).post}


def _plan_in(visit: Visit, post: PostView) -> str:
    plan = next(filter(approval_rules.is_a_plan, post.questions)).model_copy()
    load_input(visit, plan)
    assert plan.action
    return action_layout.layout(plan.action).main or ""


def _revised_plans(visit: Visit, posts: list[PostView]) -> dict[str, tuple[str, str]]:
    """The plan that was last read, and its revision, by the revision's post."""
    revised = sorted((post for post in posts if post.revises), key=lambda post: post.seq)[-MOST_PLANS_COMPARED:]
    return {
        post.post_id: (_plan_in(visit, visit.ask(get_post, post_id=post.revises).post), _plan_in(visit, post))
        for post in revised
    }


def _work(visit: Visit, thread: ThreadView) -> dict[str, Any]:
    progress = visit.ask(get_progress, thread_id=thread.thread_id) if thread.assignee else None
    changes = visit.ask(get_changes, thread_id=thread.thread_id).changes
    return {
        "progress": progress,
        "changes": changes,
        "may_write": may_write(visit, thread),
        **conversation.values(visit, thread),
    }


def work(visit: Visit, thread_id: str) -> Response:
    discussion = visit.ask(get_discussion, thread_id=thread_id)
    return visit.render("thread/live.html", **dict(discussion), **_work(visit, discussion.thread))


def values(visit: Visit, thread_id: str, around: str | None = None) -> dict[str, Any]:
    # Before the posts, so that the count of posts is never ahead of a page that reaches the latest.
    discussion = visit.ask(get_discussion, thread_id=thread_id)
    work = _work(visit, discussion.thread)
    usual_order, other_order = ("oldest", "newest") if work["is_conversation"] else ("newest", "oldest")
    order = visit.one_of("posts", usual_order, other_order)
    # A conversation opens at its latest end, and most of its posts may be folded.
    starts_at_the_end = work["is_conversation"] and not visit.text("from")
    page = {"order": "newest", "limit": limits.PAGE} if starts_at_the_end else {"order": order, "limit": POSTS_PER_PAGE}
    listed = visit.ask(list_posts, "from", "through", "limit", thread_id=thread_id, around=around, **page).items
    posts = sorted(listed, key=lambda post: post.seq, reverse=order == "newest")
    return {
        **dict(discussion),
        **work,
        "posts": posts,
        "shown_rounds": conversation.rounds_among(work["rounds"], posts),
        "folded": conversation.folded(work["rounds"], posts),
        "revised_plans": _revised_plans(visit, posts),
        "usual_order": usual_order,
        "posts_order": order,
        "unseen": visit.ask(get_unseen, thread_id=thread_id),
        "subthreads": visit.every(list_subthreads, thread_id=thread_id),
        "branched_from": _branched_from(visit, discussion.thread),
        "draft": visit.ask(get_draft, thread_id=thread_id).model_dump(mode="json"),
        "linked_post_id": around,
    }


def fragment(visit: Visit, thread_id: str) -> Response:
    return visit.render("thread/thread.html", **values(visit, thread_id, visit.text("around") or None))


def details(visit: Visit, thread_id: str) -> Response:
    discussion = visit.ask(get_discussion, thread_id=thread_id)
    participants = visit.every(list_participants, group_id=discussion.thread.group_id or permissions.HOME)
    return visit.render(
        "thread/details.html",
        **dict(discussion),
        may_write=may_write(visit, discussion.thread),
        agents=[each for each in participants if each.assignable],
        events=visit.every(list_discussion_lifecycle, thread_id=thread_id, include_tags=True),
        subthreads=visit.every(list_subthreads, thread_id=thread_id, archived="include"),
        delegated=visit.every(list_topics, parent_id=thread_id, archived="include"),
    )
