from threadbox.api import paging
from threadbox.api.arguments import Id, PageArguments
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.paging import Page
from threadbox.catalog import read_catalog
from threadbox.catalog.catalog_rules import Archived, Filter
from threadbox.catalog.thread_lists import ListedThread, threads_page
from threadbox.model.work import Child
from threadbox.threads.load import open_thread


class ListSubthreads(PageArguments):
    thread_id: Id
    archived: Archived = "exclude"


@query("/api/threads/{thread_id}/subthreads", tool="full")
def list_subthreads(call: Call, args: ListSubthreads) -> Page[ListedThread]:
    """Every subthread in this thread's topic, at any depth, the oldest first. parent_id gives the tree."""
    partition = Child.partition("subthread", open_thread(call, args.thread_id).root_id)
    children = read_catalog.children(call, partition, paging.after(args.cursor), args.limit + 1)
    wanted = Filter(archived=args.archived)
    return threads_page(call, ((link.place, head) for link, head in children if wanted.takes(head)), args.limit)
