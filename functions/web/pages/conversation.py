"""What makes a worker's thread read as a conversation: its rounds, their steps, and its agent's options."""

import math
from typing import Any

from queries.conversations.list_conversations import list_conversations
from queries.steps.get_usage import RoundUsage, get_usage
from queries.steps.list_steps import list_steps
from queries.threads.get_discussion import get_discussion
from queries.work.get_agent_options import AgentOptionsView, get_agent_options
from threadbox.api.http import Response
from threadbox.common import ids, limits
from threadbox.threads.posts.post_views import PostView
from threadbox.threads.questions.approval_rules import ALLOW, DENY
from threadbox.threads.questions.question_views import QuestionView
from threadbox.threads.thread_views import ThreadView
from web.pages.visit import Visit

LATEST_STEPS = 5


def values(visit: Visit, thread: ThreadView) -> dict[str, Any]:
    of_it, is_an_agents = {"thread_id": thread.thread_id}, thread.started_by and thread.started_by.kind == "agent"
    agent = visit.ask(get_agent_options, **of_it) if thread.assignee else AgentOptionsView()
    usage = visit.ask(get_usage, **of_it) if thread.assignee else None
    rounds = usage.rounds if usage else []
    running = next((each for each in rounds[-1:] if not each.is_over), None)
    latest = (
        visit.ask(list_steps, **of_it, round=running.number, order="newest", limit=LATEST_STEPS).items
        if running
        else []
    )
    terminals = visit.ask(list_conversations, **of_it).items if is_an_agents and not thread.assignee else []
    return {
        "agent": agent,
        "usage": usage,
        "rounds": rounds,
        "latest_steps": latest[::-1],
        "is_conversation": bool(agent.menu or rounds),
        "terminal": next(iter(terminals), None),
    }


def rounds_among(rounds: list[RoundUsage], posts: list[PostView]) -> list[RoundUsage]:
    """And the last, which may have ended since the page showed it."""
    seqs = {post.seq for post in posts}
    return [each for each in rounds if each.after_seq in seqs or each is rounds[-1]]


def folded(rounds: list[RoundUsage], posts: list[PostView]) -> set[str]:
    """The ids of the posts that say no more than a step does."""
    linked = {seq for each in rounds for seq in each.approvals}
    # A step links to its approval only a moment after the decision.
    running_after = next((each.after_seq for each in rounds if each.steps and not each.is_over), math.inf)

    def has_a_step(post_id: str) -> bool:
        return (parsed := ids.parse_post_id(post_id)) is not None and (parsed[1] in linked or parsed[1] > running_after)

    def is_decided(question: QuestionView) -> bool:
        return bool(question.action) and question.state == "answered" and question.received is not False

    def only_decides(post: PostView) -> bool:
        is_bare = all(
            has_a_step(each.post_id) and each.choices in ([ALLOW], [DENY]) and not each.text for each in post.answers
        )
        return bool(post.answers) and is_bare and not (post.body.strip() or post.comments or post.attachments)

    return {
        post.post_id
        for post in posts
        if (post.questions and has_a_step(post.post_id) and all(map(is_decided, post.questions))) or only_decides(post)
    }


def steps(visit: Visit, thread_id: str, number: str) -> Response:
    page = visit.ask(list_steps, "cursor", thread_id=thread_id, round=number, order="newest", limit=limits.PAGE)
    return visit.render("conversation/steps.html", page=page)


def options(visit: Visit, thread_id: str) -> Response:
    thread = visit.ask(get_discussion, thread_id=thread_id).thread
    return visit.render("conversation/options.html", thread=thread, **values(visit, thread))
