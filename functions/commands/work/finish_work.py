from typing import Annotated

from pydantic import Field

from threadbox.api.arguments import NOT_FOR_MODELS, Id, Time
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.common import limits, text
from threadbox.threads.posts.append import opening_of
from threadbox.threads.posts.post_arguments import PostArguments
from threadbox.threads.posts.post_views import post_view
from threadbox.threads.signals.push_status import notification_of
from threadbox.threads.thread_results import PostResult
from threadbox.threads.thread_views import ThreadView, thread_view
from threadbox.threads.work import rounds


class FinishWork(PostArguments):
    round_id: Id
    summary: Annotated[str, Field(max_length=limits.SUMMARY)] | None = Field(
        default=None, description="The result in brief. Default: the start of body."
    )
    failed: bool = False
    resets_at: Time | None = Field(
        default=None,
        description="It failed at a usage limit, which lasts until then.",
        json_schema_extra=NOT_FOR_MODELS,
    )


class WorkFinished(PostResult):
    thread: ThreadView


@command("/api/work/{round_id}/finish", who="agents", tool="full", during_moves=True)
def finish_work(call: Call, args: FinishWork) -> WorkFinished:
    """End a round by posting your reply. For delegated work, summary is what is posted in the parent."""
    head = rounds.open_round(call, args.round_id)
    summary = args.summary if args.summary and args.summary.strip() else None
    if args.is_blank:
        args = args.model_copy(update={"body": summary or ("Failed." if args.failed else "Done.")})
    content = args.content()
    post = rounds.finish(
        call,
        head,
        content,
        summary or text.cut(opening_of(call, content).strip(), limits.DEFAULT_SUMMARY),
        failed=args.failed,
        resets_at=args.resets_at,
    )
    return WorkFinished(
        thread=thread_view(call, head), post=post_view(call, post), notification=notification_of(call, head, post)
    )


handler = http_handler(finish_work)
