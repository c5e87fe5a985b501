"""An inbox row as callers see it."""

from threadbox.call import Call
from threadbox.model.inbox import Row
from threadbox.rules import projects


def row_view(call: Call, row: Row | None) -> Row:
    assert row, "only entries with a row are listed"
    own = row.author and row.author.id == call.caller.id
    author = call.caller.participant if own else row.author
    return row.model_copy(update={"author": author, "project": projects.as_called_by(call.caller, row.project)})
