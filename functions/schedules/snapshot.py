"""Every hour: renews the search snapshots of the scopes that have changed."""

import time
from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from threadbox.access import permissions
from threadbox.model.accounts import PEOPLE, Caller, Person
from threadbox.search.snapshots import renew_snapshot
from threadbox.store import ranges
from threadbox.store.import_check import is_importing

BUDGET_SECONDS = 600


def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, int]:
    if is_importing():
        return {"renewed": 0}
    deadline = time.monotonic() + BUDGET_SECONDS
    scope_ids = {
        scope_id for person in ranges.listed(Person, PEOPLE) for scope_id in permissions.scopes(Caller(person, None))
    }
    return {"renewed": sum(renew_snapshot(scope_id, deadline) for scope_id in scope_ids if time.monotonic() < deadline)}
