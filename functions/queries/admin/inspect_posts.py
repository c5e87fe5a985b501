from queries.discussions.list_subthreads import list_subthreads
from queries.threads.list_posts import ListPosts, Posts, list_posts
from threadbox.accounts.inspection import as_inspected
from threadbox.api.arguments import Id
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.catalog.thread_lists import ListedThread
from threadbox.common import limits
from threadbox.threads.load import open_thread
from threadbox.threads.thread_views import ThreadView, thread_view


class InspectPosts(ListPosts):
    inspection_id: Id


class InspectedPosts(Posts):
    thread: ThreadView
    subthreads: list[ListedThread]


@query("/api/inspections/{inspection_id}/threads/{thread_id}/posts", who="admins")
def inspect_posts(call: Call, args: InspectPosts) -> InspectedPosts:
    """list_posts for the inspected person, with the thread and its first subthreads. Nothing is marked as read."""
    call = as_inspected(call, args.inspection_id)
    subthreads = list_subthreads(call, {"thread_id": args.thread_id, "archived": "include", "limit": limits.PAGE})
    thread = thread_view(call, open_thread(call, args.thread_id))
    return InspectedPosts(**dict(list_posts.run(call, args)), thread=thread, subthreads=subthreads.items)
