from queries.threads.get_discussion import Discussion, GetDiscussion, get_discussion
from threadbox.api.call import Call
from threadbox.api.operation import query


class GetTopic(GetDiscussion):
    pass


@query("/api/topics/{thread_id}", tool="full")
def get_topic(call: Call, args: GetTopic) -> Discussion:
    """The same as get_discussion."""
    return get_discussion.run(call, args)
