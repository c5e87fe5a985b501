"""A thread as callers see it."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from threadbox.access import permissions
from threadbox.api.call import Call
from threadbox.common import ids
from threadbox.model.accounts import Participant
from threadbox.model.head import CHAT, Head, Project, Status
from threadbox.model.record import Value
from threadbox.model.work import AgentOptions
from threadbox.threads import project_rules
from threadbox.threads.contexts.context_views import ContextView, chip
from threadbox.threads.lifecycle import lifecycle_rules
from threadbox.threads.load import reaches
from threadbox.threads.posts.post_views import current_name
from threadbox.threads.work import queue_rules


class CloseReceipt(Value):
    request_id: str
    version: int


class ThreadView(Value):
    thread_id: str
    title: str
    description: str | None
    summary: str | None
    category: str | None
    tags: list[str]
    project: Project
    group_id: str | None
    thread_name: str | None
    source: str
    owner: Participant
    started_by: Participant | None = None
    context: ContextView | None
    parent_id: str | None = Field(description="Null for a root, and for a child whose parent you cannot read.")
    parent_post_id: str | None = Field(description="The post that a subthread branched from.")
    parent_revision_id: str | None = Field(description="That post's revision at the time.")
    relation: Literal["root", "subthread", "delegated"]
    assignee: Participant | None
    status: Status
    round_id: str | None = Field(description="The running round.")
    waits_for_person: bool = Field(default=False, description="A question in it is open.")
    can_retry: bool = Field(default=False, description="Its work failed or was cancelled, and can be queued again.")
    base_branch: str | None = Field(default=None, description="The branch that its worktree is to start from.")
    agent_options: AgentOptions | None = Field(default=None, description="What its person has chosen for its agent.")
    active_child: bool = Field(description="On a root: delegated work is queued or running, at any depth.")
    has_delegated: bool = Field(description="list_topics with this parent_id has something for you.")
    activity_id: str = Field(description="For mark_seen: all of its activity so far.")
    settled: bool
    archived: bool
    version: int
    lifecycle_version: int
    close_receipt: CloseReceipt | None
    post_count: int
    created_at: datetime
    last_post_at: datetime
    url: str


def thread_view(call: Call, head: Head) -> ThreadView:
    close, parent, assignee = lifecycle_rules.current_close(head), head.parent, head.work.assignee
    reaches_parent = parent is not None and reaches(call, parent.thread_id, parent.scope_id)
    branch = parent.branched_from if parent and reaches_parent else None
    return ThreadView(
        thread_id=head.thread_id,
        title=head.title,
        description=head.description,
        summary=head.summary,
        category=head.category,
        tags=head.tags,
        project=project_rules.as_called_by(call.caller, head.project),
        group_id=permissions.group_id_of(call.caller, head.scope_id),
        thread_name=head.thread_name,
        source=(head.source or CHAT).key,
        owner=current_name(call, head.owner),
        started_by=current_name(call, head.started_by) if head.started_by else None,
        context=chip(call, head.context_id),
        parent_id=parent.thread_id if parent and reaches_parent else None,
        parent_post_id=ids.post_id(parent.thread_id, branch.subject) if parent and branch else None,
        parent_revision_id=ids.revision_id(parent.thread_id, branch.subject, branch.number)
        if parent and branch
        else None,
        relation="root" if parent is None else "delegated" if parent.delegator else "subthread",
        assignee=current_name(call, assignee) if assignee else None,
        status=lifecycle_rules.status(head),
        round_id=ids.round_id(head.thread_id, head.work.rounds) if head.work.round else None,
        waits_for_person=head.is_asking,
        can_retry=queue_rules.can_retry(head.work),
        base_branch=head.base_branch,
        agent_options=None if head.work.options == AgentOptions() else head.work.options,
        active_child=head.active_children > 0,
        has_delegated=any(permissions.can_read(call.caller, scope_id) for scope_id in head.delegated_to),
        activity_id=ids.so_far_id(head.thread_id, *head.end),
        settled=head.settled is not None,
        archived=head.archived,
        version=head.version,
        lifecycle_version=head.lifecycle_version,
        close_receipt=CloseReceipt(request_id=close.request_id, version=close.version) if close else None,
        post_count=head.posts,
        created_at=head.created_at,
        last_post_at=head.last_post_at,
        url=f"{call.base_url}/app/threads/{head.thread_id}",
    )


def preview_for(call: Call, head: Head) -> str:
    if (last := head.last_post) is None:
        return ""
    if (
        last.shared_preview is None
        or last.author.id == call.caller.id
        or permissions.can_read_private(call.caller, head)
    ):
        return last.preview
    return last.shared_preview
