"""The filters that listing and counting the catalog share."""

from pydantic import Field

from threadbox.api.arguments import Id, Name, PageArguments
from threadbox.catalog.catalog_rules import Archived, Filter, View


class CatalogArguments(PageArguments):
    view: View = Field(default="all", description="open is whatever is not closed.")
    tag: Name | None = None
    exclude_tag: Name | None = None
    group_id: Id | None = Field(default=None, description='One group, or "home". Default: all that you reach.')
    archived: Archived = "exclude"

    @property
    def filter(self) -> Filter:
        return Filter(self.view, self.archived, self.tag, self.exclude_tag)
