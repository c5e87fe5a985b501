from pydantic import Field

from threadbox.api.arguments import NOT_FOR_MODELS, Description, Id, Name, Tags, Title
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.common import text
from threadbox.common.errors import invalid
from threadbox.threads.load import open_context
from threadbox.threads.options import choosing
from threadbox.threads.posts.append import append_post, opening_of
from threadbox.threads.posts.post_arguments import PostArguments
from threadbox.threads.posts.post_views import PostView, post_view
from threadbox.threads.routing import placement_rules
from threadbox.threads.signals.push_status import Notification, notification_of
from threadbox.threads.start import start_thread
from threadbox.threads.thread_results import PostResult
from threadbox.threads.thread_views import ThreadView, thread_view
from threadbox.threads.waits.cursor import Cursor


class CreateTopic(PostArguments):
    title: Title | None = Field(default=None, description="Default: the body's first line.")
    description: Description | None = Field(default=None, description="What the thread is for.")
    category: Name | None = None
    tags: Tags = Field(default=[], description='"memory" lists it under Memory.')
    project: Name | None = None
    context_id: Id | None = None
    group_id: Id | None = Field(default=None, description="Default: your person's home.")
    assignee: Id | None = Field(default=None, description="An agent's id. The post becomes its queued input.")
    base_branch: Name | None = Field(
        default=None, description="The branch that a worker starts its worktree from.", json_schema_extra=NOT_FOR_MODELS
    )
    agent_options: choosing.Chosen = None


class TopicCreated(PostResult):
    thread: ThreadView
    post: PostView | None  # type: ignore[assignment]
    cursor: str


@command("/api/topics", tool="full")
def create_topic(call: Call, args: CreateTopic) -> TopicCreated:
    """Start a new thread: a discussion, a task for an assignee, or a memory. It never joins an existing thread, as
    send_message can.

    To remember something, tag it "memory". Search first, and add to or edit an existing memory instead of making a
    second. Keep a group's memory in that group, with group_id.
    """
    if args.is_blank and not args.title:
        raise invalid("body", "a topic needs text, a title or both.")
    if args.is_blank and (args.assignee or args.needs_human_input or args.mentions):
        # These belong to a post, so there must be one.
        args = args.model_copy(update={"body": (args.description or "").strip() or args.title})
    content = None if args.is_blank else args.content(context_id=args.context_id, assignee_id=args.assignee)
    origin = open_context(call, args.context_id).origin if args.context_id else None
    place = placement_rules.place(call.caller, args.group_id, args.project, origin)

    head = start_thread(call, place, args.title or text.first_line(opening_of(call, content) if content else ""))
    head.description, head.category, head.tags = args.description, args.category, args.tags
    head.context_id, head.base_branch = args.context_id, args.base_branch
    post = append_post(call, head, content) if content else None
    if args.agent_options:
        choosing.choose(call, head, args.agent_options)
    return TopicCreated(
        cursor=str(Cursor(head.thread_id, head.end)),
        thread=thread_view(call, head),
        post=post_view(call, post) if post else None,
        notification=notification_of(call, head, post) if post else Notification(status="none", checked_at=call.now),
    )


handler = http_handler(create_topic)
