"""The filters that the inbox and its snoozed rows share."""

from typing import Annotated

from pydantic import Field

from threadbox.api.arguments import WORDS, Id, Name, PageArguments, Query
from threadbox.api.call import Call
from threadbox.common import limits, text
from threadbox.inbox import section_rules
from threadbox.inbox.row_records import InboxEntry, Lane
from threadbox.inbox.row_views import row_view


class RowArguments(PageArguments):
    project: Name | None = Field(default=None, description="A name or an id.")
    sources: Annotated[list[Id], Field(max_length=limits.PAGE), WORDS] | None = Field(
        default=None, description="Only rows from these. Default: all."
    )
    running: bool | None = Field(default=None, description="Only rows being answered now, or only the others.")
    query: Query | None = Field(default=None, description="Words in a row's title, preview, project or author.")

    def takes(self, lane: Lane) -> bool:
        return (self.sources is None or lane.source in self.sources) and self.running in (None, lane.running)

    def finds(self, call: Call, entry: InboxEntry) -> bool:
        return not self.query or text.has_every_word(section_rules.words(row_view(call, entry.row)), self.query)
