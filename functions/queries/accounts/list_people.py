from functools import partial

from threadbox.accounts.account_views import PersonView, person_view
from threadbox.api import paging
from threadbox.api.arguments import PageArguments
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.paging import Page
from threadbox.model.accounts import PEOPLE, Person
from threadbox.store import ranges


@query("/api/people", who="people")
def list_people(call: Call, args: PageArguments) -> Page[PersonView]:
    """Everyone on this deployment, so that you can add them to a group."""
    people = ranges.listed(Person, PEOPLE, after=paging.after(args.cursor), page_size=args.limit + 1)
    return paging.page(people, partial(person_view, call.caller), args.limit, call.room)
