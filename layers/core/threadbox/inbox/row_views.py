"""An inbox row as callers see it."""

from threadbox.accounts import name_rules
from threadbox.api.call import Call
from threadbox.inbox.row_records import Row
from threadbox.threads import project_rules


def row_view(call: Call, row: Row | None) -> Row:
    assert row, "only entries with a row are listed"
    own = row.author and row.author.id == call.caller.id
    author = call.caller.participant if own else row.author
    author = author and name_rules.as_seen_by(call.caller.person.person_id, author)
    return row.model_copy(update={"author": author, "project": project_rules.as_called_by(call.caller, row.project)})
