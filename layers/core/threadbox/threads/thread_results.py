"""The results of commands that write a post or change a thread."""

from typing import Any, Self

from threadbox.api.call import Call
from threadbox.api.results import Result
from threadbox.threads.posts.post_views import PostView, earlier_view
from threadbox.threads.signals.push_status import Notification, checked_again
from threadbox.threads.thread_views import ThreadView


class PostResult(Result):
    post: PostView
    notification: Notification

    def for_receipt(self) -> dict[str, Any]:
        return super().for_receipt() | {"post": self.post and [self.post.post_id, self.post.current_revision_id]}

    @classmethod
    def from_receipt(cls, call: Call, kept: dict[str, Any]) -> Self:
        if kept["post"] is None:
            return cls.model_validate(kept)
        notification = checked_again(call, kept["notification"], *kept["post"])
        return cls.model_validate(kept | {"post": earlier_view(call, *kept["post"]), "notification": notification})


class ThreadResult(Result):
    thread: ThreadView
