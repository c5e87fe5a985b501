from itertools import islice

from threadbox.accounts.groups import is_orphaned
from threadbox.api.arguments import PageArguments
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import query
from threadbox.api.paging import Page
from threadbox.export_import.export_arguments import TableCursor
from threadbox.model.accounts import Group
from threadbox.model.record import Value
from threadbox.store import ranges

SCANNED_PER_PAGE = 20_000


class OrphanedGroup(Value):
    id: str
    name: str


@query("/api/orphaned-groups", who="admins")
def list_orphaned_groups(call: Call, args: PageArguments) -> Page[OrphanedGroup]:
    """The groups that have no member left, for recover_group. Nothing leads to those, so this goes through the whole
    table, and a page can be empty."""
    after = TableCursor.parse(args.cursor).after if args.cursor else None
    groups, cursor = list[Group](), None
    for count, item in enumerate(islice(ranges.whole_table_unparsed(after), SCANNED_PER_PAGE), 1):
        groups += [Group.model_validate_json(item.data)] if item.kind == Group.KIND else []
        cursor = str(TableCursor(after=(item.pk, item.sk))) if count == SCANNED_PER_PAGE else None
    found = [OrphanedGroup(id=each.group_id, name=each.name) for each in groups if is_orphaned(call.tx, each)]
    return Page(items=found, next_cursor=cursor)


handler = http_handler(list_orphaned_groups)
