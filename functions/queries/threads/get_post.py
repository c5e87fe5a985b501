from dataclasses import replace

from pydantic import Field

from threadbox.api.arguments import Arguments, Count, Id
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.common.sizes import weight
from threadbox.model.record import Value
from threadbox.threads.load import open_post
from threadbox.threads.posts.post_views import PostView, part_of, readable_part, view_with_seen
from threadbox.threads.questions import large_actions, question_rules
from threadbox.threads.questions.question_arguments import QuestionKey
from threadbox.threads.signals.push_status import Notification, notification_now


class GetPost(Arguments):
    post_id: Id
    offset: Count = Field(default=0, description="A next_offset, to continue a long body.")
    action_of: QuestionKey | None = Field(default=None, description="A question's key, if its action.input is null.")


class LargeInput(Value):
    json_text: str
    next_offset: int | None


class OnePost(Value):
    post: PostView
    notification: Notification | None = Field(description="For its author: of the current revision.")
    action_input: LargeInput | None = Field(default=None, description="With action_of. offset then continues this.")


@query("/api/posts/{post_id}", tool="full")
def get_post(call: Call, args: GetPost) -> OnePost:
    """One post. When a post comes with next_offset its body was cut short: pass that as offset for the rest."""
    head, post = open_post(call, args.post_id)
    notification = notification_now(call, head, post, post.revision) if post.author.id == call.caller.id else None
    if args.action_of is None:
        return OnePost(post=view_with_seen(call, post, args.offset), notification=notification)
    readable = readable_part(call, post)
    whole = large_actions.input_json(
        call.tx, readable, question_rules.find_question(readable, args.action_of, "action_of")
    )
    view = view_with_seen(replace(call, room=0), post)
    json_text, next_offset = part_of(whole, args.offset, call.room - weight(view))
    return OnePost(
        post=view, notification=notification, action_input=LargeInput(json_text=json_text, next_offset=next_offset)
    )
