from threadbox.api.arguments import Arguments, Count, Id
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.common.errors import not_found
from threadbox.model.record import Value
from threadbox.model.seen import Mark
from threadbox.threads.load import open_post
from threadbox.threads.posts.edit import revision_at
from threadbox.threads.posts.revision_views import RevisionView, revision_view
from threadbox.threads.read_state import activity_ids


class GetRevision(Arguments):
    post_id: Id
    revision_id: Id
    offset: Count = 0


class OneRevision(Value):
    revision: RevisionView


@query("/api/posts/{post_id}/revisions/{revision_id}", tool="full")
def get_revision(call: Call, args: GetRevision) -> OneRevision:
    """One revision of a post, such as the one that a subthread branched from."""
    head, post = open_post(call, args.post_id)
    mark = activity_ids.parse(head, args.revision_id)
    revision = revision_at(post, mark.number) if isinstance(mark, Mark) and mark.post_seq == post.seq else None
    if mark is None or revision is None or revision.number != mark.number:
        raise not_found("revision of this post", "revision_id")
    return OneRevision(revision=revision_view(call, revision, args.offset))
