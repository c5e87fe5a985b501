from dataclasses import replace

from pydantic import Field

from threadbox.api.arguments import NOT_FOR_MODELS, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.common.errors import invalid
from threadbox.threads.load import open_thread
from threadbox.threads.posts.append import append_post, posting_keys
from threadbox.threads.posts.comment_arguments import Comments
from threadbox.threads.posts.post_arguments import PostArguments
from threadbox.threads.posts.post_views import post_view
from threadbox.threads.questions.question_arguments import Answers
from threadbox.threads.signals.push_status import notification_of
from threadbox.threads.thread_results import PostResult
from threadbox.threads.waits.agent_sessions import record_send
from threadbox.threads.work import rounds, steering


class CreatePost(PostArguments):
    thread_id: Id
    answers: Answers = Field(default=[], description="Only the person who was asked can answer.")
    comments: Comments = Field(default=[], json_schema_extra=NOT_FOR_MODELS)
    interrupt: bool = Field(
        default=False,
        description="If the post becomes input, end the running round so that the next takes it up at once.",
        json_schema_extra=NOT_FOR_MODELS,
    )
    steer: bool = Field(
        default=False,
        description="If the post becomes input, have the running round take it and go on, where its agent can.",
        json_schema_extra=NOT_FOR_MODELS,
    )
    context_id: Id | None = None
    assignee: Id | None = Field(default=None, description="An agent's id. The post becomes its queued input.")
    agent_session: Id | None = None
    keep_draft: bool = Field(default=False, description="Leave the person's saved draft as it is.")
    draft_version: int | None = Field(
        default=None,
        ge=0,
        description="Of the draft that this was written from. A newer draft is left as it is.",
        json_schema_extra=NOT_FOR_MODELS,
    )
    keep_unseen: bool = Field(
        default=False,
        description="Count only the posts that it answers as read, and not the rest of the thread.",
        json_schema_extra=NOT_FOR_MODELS,
    )


class PostCreated(PostResult):
    cursor: str = Field(description="For wait_for_reply: what comes after this post.")


@command(
    "/api/threads/{thread_id}/posts", tool="full", first_reads=lambda call, args: posting_keys(call, args.thread_id)
)
def create_post(call: Call, args: CreatePost) -> PostCreated:
    """Add a post to a thread that you know by id. A closed thread reopens."""
    if args.steer and args.interrupt:
        raise invalid("steer", "a message can join the running round or interrupt it, but not both.")
    content = replace(
        args.content(args.answers, args.context_id, args.assignee, args.comments),
        agent_session=args.agent_session,
        keeps_unseen=args.keep_unseen,
    )
    head = open_thread(call, args.thread_id)
    post = append_post(call, head, content, keep_draft=args.keep_draft, draft_version=args.draft_version)
    if args.interrupt and post.is_input:
        rounds.interrupt(call.tx, head, post)
    if args.steer:
        steering.ask_to_join(call.tx, head, post)
    cursor = record_send(call, args.agent_session, head)
    return PostCreated(cursor=str(cursor), post=post_view(call, post), notification=notification_of(call, head, post))


handler = http_handler(create_post)
