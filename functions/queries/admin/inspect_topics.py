from queries.threads.list_topics import ListTopics, list_topics
from threadbox.accounts.inspection import as_inspected
from threadbox.api.arguments import Id
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.paging import Page
from threadbox.catalog.thread_lists import ListedThread


class InspectTopics(ListTopics):
    inspection_id: Id


@query("/api/inspections/{inspection_id}/topics", who="admins")
def inspect_topics(call: Call, args: InspectTopics) -> Page[ListedThread]:
    """list_topics for the inspected person, without their read state."""
    return list_topics.run(as_inspected(call, args.inspection_id), args)
