"""Declaring an operation, once. HTTP, MCP and OpenAPI all derive from the declaration.

The function's name is the operation's, its docstring the description, and its annotations the two schemas.
"""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Generic, Literal, TypeVar, get_type_hints

from pydantic import BaseModel

from threadbox.access import permissions
from threadbox.access.move_lock import require_no_move
from threadbox.access.permissions import Who
from threadbox.api.arguments import Arguments, CommandArguments
from threadbox.api.call import Call
from threadbox.api.receipts import Request, run_once
from threadbox.api.results import Result
from threadbox.api.waiting.polling import polls
from threadbox.common import ids
from threadbox.model.record import Key, Record

A = TypeVar("A", bound=Arguments)
C = TypeVar("C", bound=CommandArguments)
V = TypeVar("V", bound=BaseModel)
R = TypeVar("R", bound=Result)

Tool = Literal["inbox", "full"]
"""The smallest MCP tool set that offers an operation."""


@dataclass(frozen=True)
class Operation(Generic[V]):
    name: str
    description: str
    method: Literal["GET", "POST"]
    path: str
    who: Who
    tool: Tool | None
    arguments: type[Arguments]
    result: type[V]
    run: Callable[[Call, Any], V]
    during_moves: bool = False
    """It is a command that an export does not pause, and that whoever imports may call."""
    destructive: bool = False
    """It ends or replaces something, where other commands only add."""
    for_machines: bool = False
    """A machine's credential may call it too, for that machine's own agents."""

    @property
    def route(self) -> str:
        return f"{self.method} {self.path}"

    def __call__(self, call: Call, given: Mapping[str, Any]) -> V:
        permissions.require_may_call(call.caller, self.who, for_machines=self.for_machines)
        require_no_move(call.deployment, call.caller, call.now, writes=self.method == "POST" and not self.during_moves)
        return self.run(call, self.arguments.read(given))


def query(
    path: str, *, who: Who = "anyone", tool: Tool | None = None, for_machines: bool = False
) -> Callable[[Callable[[Call, A], V]], Operation[V]]:
    def declare(function: Callable[[Call, A], V]) -> Operation[V]:
        def run(call: Call, arguments: A) -> V:
            return call.transact(lambda call: function(call, arguments))

        return replace(_operation(function, "GET", path, who, tool, run), for_machines=for_machines)

    return declare


def command(
    path: str,
    *,
    who: Who = "anyone",
    tool: Tool | None = None,
    first_reads: Callable[[Call, Any], Iterable[Key[Record]]] = lambda call, arguments: (),
    patience: Callable[[Any], float] = lambda arguments: 0,
    afterwards: Callable[[Call, Any, Any], None] = lambda call, arguments, result: None,
    keeps_receipt: bool = True,
    during_moves: bool = False,
    destructive: bool = False,
    for_machines: bool = False,
) -> Callable[[Callable[[Call, C], R]], Operation[R]]:
    """The function decides and `call.tx` collects its writes; it runs again if it loses a race.

    `first_reads` names items to fetch in the same call as the receipt.
    `patience` is for how many seconds to try again while the result has `found_nothing`.
    `afterwards` runs once the transaction has committed, and on each replay: it is for the bucket and for SSM.
    `keeps_receipt` is false only where running it again does no harm.
    """

    def declare(function: Callable[[Call, C], R]) -> Operation[R]:
        def run(call: Call, arguments: C) -> R:
            with polls(call, patience(arguments)) as looks:
                for looking, last_try in looks:
                    result = try_once(looking, arguments, last_try)
                    if result.replayed or not result.found_nothing:
                        break
            call.transact(lambda call: afterwards(call, arguments, result))
            return result

        def try_once(call: Call, arguments: C, last_try: bool) -> R:
            def step(call: Call) -> R:
                call.tx.prefetch(*first_reads(call, arguments))
                return function(call, arguments)

            if arguments.request_id is None or not keeps_receipt:
                return call.transact(step)
            request = Request.of(call, operation.name, arguments, arguments.request_id)
            return run_once(
                call, request, operation.result, step, lambda call: first_reads(call, arguments), last_try=last_try
            )

        operation = replace(
            _operation(function, "POST", path, who, tool, run),
            during_moves=during_moves,
            destructive=destructive,
            for_machines=for_machines,
        )
        return operation

    return declare


def batch_command(
    path: str, *, tool: Tool | None = None, destructive: bool = False
) -> Callable[[Callable[[Call, C, Request], R]], Operation[R]]:
    """A command that takes a transaction per thread, through `run_batch`. It always has a request id."""

    def declare(function: Callable[[Call, C, Request], R]) -> Operation[R]:
        def run(call: Call, arguments: C) -> R:
            request_id = arguments.request_id or ids.new_id("r")
            return function(call, arguments, Request.of(call, function.__name__, arguments, request_id))

        return replace(_operation(function, "POST", path, "anyone", tool, run), destructive=destructive)

    return declare


def _operation(
    function: Callable[..., V],
    method: Literal["GET", "POST"],
    path: str,
    who: Who,
    tool: Tool | None,
    run: Callable[[Call, Any], V],
) -> Operation[V]:
    hints = get_type_hints(function)
    paragraphs = (inspect.getdoc(function) or "").split("\n\n")
    description = "\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)
    return Operation(function.__name__, description, method, path, who, tool, hints["args"], hints["return"], run)
