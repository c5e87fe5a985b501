"""What `threadbox login` calls before it has a credential."""

import json
from typing import Annotated

from pydantic import Field

from threadbox.accounts import machines
from threadbox.api.arguments import Arguments, Id, Name
from threadbox.api.event import Event
from threadbox.api.http import Response, json_body, response
from threadbox.store.transaction import transact

Secret = Annotated[str, Field(min_length=32, max_length=200)]


class _Begin(Arguments):
    name: Name
    secret: Secret


class _Collect(Arguments):
    code: Id
    secret: Secret


def begin(event: Event) -> Response:
    args, address = _Begin.read(json_body(event)), event.raw_event["requestContext"]["http"]["sourceIp"]
    return response(200, json.dumps({"code": transact(lambda tx: machines.begin(tx, args.name, args.secret, address))}))


def collect(event: Event) -> Response:
    args = _Collect.read(json_body(event))
    return response(200, json.dumps({"token": transact(lambda tx: machines.collect(tx, args.code, args.secret))}))
