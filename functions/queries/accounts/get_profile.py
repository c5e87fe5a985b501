from threadbox.accounts.account_views import ProfileView, profile_view
from threadbox.api.arguments import Arguments
from threadbox.api.call import Call
from threadbox.api.operation import query


@query("/api/profile", tool="full", for_machines=True)
def get_profile(call: Call, args: Arguments) -> ProfileView:
    """Your own id, your person, and the groups that you reach, with their ids."""
    return profile_view(call.caller)
