from pydantic import Field

from threadbox.access import permissions
from threadbox.api import paging
from threadbox.api.arguments import Id, Name
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.paging import Page
from threadbox.catalog import read_catalog
from threadbox.catalog.catalog_arguments import CatalogArguments
from threadbox.catalog.thread_lists import ListedThread, threads_page
from threadbox.model.head import Head
from threadbox.model.work import Child
from threadbox.threads import project_rules
from threadbox.threads.load import open_thread


class ListTopics(CatalogArguments):
    project: Name | None = Field(default=None, description="A name or an id.")
    parent_id: Id | None = Field(default=None, description="List this thread's delegated work instead.")


@query("/api/topics", tool="full")
def list_topics(call: Call, args: ListTopics) -> Page[ListedThread]:
    """The root threads that you can read, the latest post first. tag="memory" lists what has been remembered."""
    project_id, after = project_rules.id_of(call.caller, args.project), paging.after(args.cursor)
    scope_ids = permissions.scopes_to_read(call.caller, args.group_id)
    if args.parent_id is None:
        heads = read_catalog.topics(call, scope_ids, args.filter, project_id, after, args.limit + 1)
        return threads_page(call, ((head.place, head) for head in heads), args.limit)

    def wanted(head: Head) -> bool:
        return head.scope_id in scope_ids and args.filter.takes(head) and project_id in (None, head.project.id)

    partition = Child.partition("delegated", open_thread(call, args.parent_id, "parent_id").thread_id)
    children = read_catalog.children(call, partition, after, args.limit + 1)
    return threads_page(call, ((link.place, head) for link, head in children if wanted(head)), args.limit)
