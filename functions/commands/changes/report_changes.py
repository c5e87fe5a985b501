from typing import Annotated, Literal

from pydantic import Field

from threadbox.access import permissions
from threadbox.api.arguments import LIST, OBJECT, Arguments, CommandArguments, Count, FilePath, Id, Name
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.common import limits, sizes
from threadbox.common.errors import invalid
from threadbox.files import storage
from threadbox.files.load_file import open_file, share
from threadbox.model.files import File
from threadbox.model.head import Head
from threadbox.threads.changes import errand_rules, errands
from threadbox.threads.changes.change_records import ChangesState, Reported, ThreadChanges
from threadbox.threads.load import open_thread

Note = Annotated[str, Field(max_length=limits.NOTE)]


class FileChangeArguments(Arguments):
    path: FilePath
    added: Count = 0
    removed: Count = 0
    version: Id | None = None
    before_file_id: Id | None = None
    after_file_id: Id | None = None


class PullRequestArguments(Arguments):
    url: Annotated[str, Field(max_length=limits.LINK, pattern=r"^https?://")] | None = None
    branch: FilePath
    state: Literal["pushed", "open", "merged", "closed"]
    checks: Literal["pending", "passed", "failed"] | None = None
    is_current: bool = True


class CheckArguments(Arguments):
    revision: Id
    command: Note
    passed: bool
    output: Annotated[str, Field(max_length=limits.OUTPUT)] = ""


class ChangesArguments(Arguments):
    revision: Id
    state: ChangesState = "open"
    branch: FilePath | None = None
    base: FilePath | None = None
    files: Annotated[list[FileChangeArguments], Field(max_length=limits.CHANGED_FILES), LIST] = []
    file_count: Count = 0
    added: Count = 0
    removed: Count = 0
    file_id: Id | None = None
    notes: Annotated[list[Note], Field(max_length=limits.STEPS), LIST] = []
    can_undo: bool = False
    can_redo: bool = False
    check: CheckArguments | None = None
    pull_request: PullRequestArguments | None = None
    machine: Name | None = None


class ReportChanges(CommandArguments):
    thread_id: Id
    keeper: Id = Field(description="Tells your copy of the files from another machine's. Errands come with it.")
    changes: Annotated[ChangesArguments, OBJECT]


def _swap_files(call: Call, head: Head, old: set[str], new: set[str]) -> None:
    """Those of an earlier revision would only fill the quota."""
    call.tx.prefetch(*map(File.at, old ^ new))
    for file_id in new - old:
        if (file := open_file(call, file_id, "changes")).uploader_id != call.caller.id:
            raise invalid("changes", "each of its files must be one that this agent uploaded.")
        if not file.deleted:
            share(call, head, file_id, "changes")
    for file in (call.tx.expect(File.at(file_id)) for file_id in old - new):
        if not (file.deleted or file.post_ids):
            storage.discard(call.tx, file)


@command("/api/threads/{thread_id}/changes", who="agents", keeps_receipt=False, during_moves=True)
def report_changes(call: Call, args: ReportChanges) -> Result:
    """Replace what a thread shows of all that it has changed. It makes no post and no push."""
    head, reported = open_thread(call, args.thread_id), Reported(**args.changes.model_dump(exclude_none=True))
    permissions.require_write(call.caller, head.scope_id)
    changes = call.tx.get_or(ThreadChanges(thread_id=head.thread_id))
    permissions.require_may_report_changes(call.caller, head, changes.agent_id)
    sizes.require_fits([reported], limits.CHANGES_BYTES, "changes", "List fewer files.")
    if len(reported.file_ids) > 2 * limits.CHANGED_PICTURES + 1:
        raise invalid("changes", f"at most {limits.CHANGED_PICTURES} pictures can be shown.", code="too_large")
    if (call.caller.id, args.keeper) != (changes.agent_id, changes.keeper):
        for errand in errands.pending(call.tx, changes):
            errands.end(call.tx, head, errand, failed=True, reason=errand_rules.MOVED)
    elif reported == changes.reported:
        return Result()
    earlier = changes.reported
    _swap_files(call, head, earlier.file_ids if earlier else set(), reported.file_ids)
    if earlier is None or earlier.revision != reported.revision:
        changes.post_seq = head.posts
    changes.person_id, changes.agent_id = call.caller.person.person_id, call.caller.id
    changes.keeper, changes.reported = args.keeper, reported
    errands.announce(call.tx, head, changes)
    return Result()


handler = http_handler(report_changes)
