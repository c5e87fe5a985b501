from threadbox.api import paging
from threadbox.api.arguments import PageArguments
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.paging import Page
from threadbox.model.record import earliest_first
from threadbox.model.subscriptions import PushAddress
from threadbox.notifications.device_views import DeviceView, device_view


@query("/api/devices", who="people")
def list_devices(call: Call, args: PageArguments) -> Page[DeviceView]:
    """The devices that get your pushes."""
    person = call.tx.expect(call.caller.person.key)
    call.tx.prefetch(*(PushAddress.at(person.person_id, device_id) for device_id in person.devices))
    views = [device_view(call, person, device_id) for device_id in person.devices]
    return paging.sorted_page(views, lambda view: earliest_first(view.created_at) + view.device_id, args, call.room)
