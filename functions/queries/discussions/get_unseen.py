from pydantic import Field

from threadbox.api.arguments import Arguments, Id
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.model.activity import Post
from threadbox.model.record import Value
from threadbox.threads.load import open_thread
from threadbox.threads.mentions.mention import mentions_of, unseen_among
from threadbox.threads.questions.requests import waiting_for
from threadbox.threads.read_state.seen_sets import MOST_COUNTED, SeenSet


class GetUnseen(Arguments):
    thread_id: Id


class Unseen(Value):
    posts: list[int] = Field(description=f"The seqs of the latest {MOST_COUNTED} unseen posts.")
    changes: int = Field(description="Unseen changes of tags or lifecycle among them.")
    calling: list[int] = Field(description="Every unseen post that waits for you or mentions you.")
    for_you: list[int] = Field(description="Those of them that agents wrote.")


@query("/api/threads/{thread_id}/unseen")
def get_unseen(call: Call, args: GetUnseen) -> Unseen:
    """What you have not marked seen in a thread."""
    head = open_thread(call, args.thread_id)
    seen = SeenSet(call.tx, head.thread_id, call.caller.id)
    marks = seen.unseen(head)
    seqs = {each.seq for each in waiting_for(head, call.caller.id)} | {
        each.seq for each in unseen_among(seen, mentions_of(head, call.caller.id))
    }
    keys = [Post.at(head.thread_id, seq) for seq in sorted(seqs)[-MOST_COUNTED:]]
    call.tx.prefetch(*keys)
    calling = [post for post in map(call.tx.expect, keys) if not seen.has_post(post)]
    return Unseen(
        posts=[mark.post_seq for mark in marks if mark.post_seq],
        changes=sum(mark.post_seq is None for mark in marks),
        calling=[post.seq for post in calling],
        for_you=[post.seq for post in calling if post.author.kind == "agent"],
    )
