from dataclasses import replace

from pydantic import Field

from threadbox.api.arguments import Arguments, Count, Id
from threadbox.api.notification_views import Notification, notification_now
from threadbox.api.operation import query
from threadbox.api.post_arguments import QuestionKey
from threadbox.api.post_views import PostView, part_of, view_with_seen
from threadbox.call import Call
from threadbox.model.record import Value
from threadbox.rules import questions
from threadbox.rules.sizes import weight
from threadbox.threads import large_actions
from threadbox.threads.opening import open_post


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
    whole = large_actions.input_json(call.tx, post, questions.find_question(post, args.action_of, "action_of"))
    view = view_with_seen(replace(call, room=0), post)
    json_text, next_offset = part_of(whole, args.offset, call.room - weight(view))
    return OnePost(
        post=view, notification=notification, action_input=LargeInput(json_text=json_text, next_offset=next_offset)
    )
