"""Calling ministack's DynamoDB inside this process."""

import json
from collections.abc import Coroutine
from typing import Any

from ministack.services import dynamodb, dynamodb_streams

from threadbox_host.services.sdk import Reply

_STREAM_ACTIONS = {"DescribeStream", "GetShardIterator", "GetRecords"}


def request(action: str, body: bytes) -> Reply:
    service = dynamodb_streams if action in _STREAM_ACTIONS else dynamodb
    return _run(service.handle_request("POST", "/", {"x-amz-target": f"DynamoDB_20120810.{action}"}, body, {}))


def call(action: str, **parameters: Any) -> Any:
    status, _, body = request(action, json.dumps(parameters).encode())
    if status != 200:
        raise RuntimeError(f"{action} failed: {json.loads(body).get('message')}")
    return json.loads(body)


def forget_stream_records(table: str) -> None:
    dynamodb.drop_stream_records(table)


def _run(coroutine: Coroutine[None, None, Reply]) -> Reply:
    # The handlers are coroutines that never wait, and an event loop may already be running in this thread.
    try:
        coroutine.send(None)
    except StopIteration as done:
        reply: Reply = done.value
        return reply
    raise RuntimeError("ministack waited for something")
