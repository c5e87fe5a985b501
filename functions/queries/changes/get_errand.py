from threadbox.api.arguments import Arguments, Id
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.model.record import Value
from threadbox.threads.changes.change_views import ErrandView, errand_view
from threadbox.threads.changes.errands import open_errand


class GetErrand(Arguments):
    errand_id: Id


class OneErrand(Value):
    errand: ErrandView


@query("/api/errands/{errand_id}", who="people")
def get_errand(call: Call, args: GetErrand) -> OneErrand:
    """How far an errand has got."""
    return OneErrand(errand=errand_view(open_errand(call, args.errand_id)[1], call.now))
