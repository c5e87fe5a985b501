import operator
from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from threadbox.api import paging
from threadbox.api.arguments import Count, Id, PageArguments
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.paging import Page, PageCursor
from threadbox.common.errors import bad_cursor
from threadbox.model.head import Head
from threadbox.threads.load import open_thread
from threadbox.threads.steps import round_logs
from threadbox.threads.steps.step_records import RoundStep

Order = Literal["oldest", "newest"]


class ListSteps(PageArguments):
    thread_id: Id
    round: Annotated[int, Field(ge=1, le=10**9)] | None = Field(default=None, description="Only those of this round.")
    order: Order = "oldest"


class StepsCursor(PageCursor):
    order: Order
    round: Count
    number: Count


class StepView(RoundStep):
    round: int


@query("/api/threads/{thread_id}/steps", who="people")
def list_steps(call: Call, args: ListSteps) -> Page[StepView]:
    """What a thread's agent has said and done in its rounds. It is kept after a round has ended."""
    cursor = StepsCursor.parse(args.cursor) if args.cursor else None
    if cursor and cursor.order != args.order:
        raise bad_cursor(f"it belongs to order={cursor.order}. Pass that order, or start again without it.")
    steps = _steps(open_thread(call, args.thread_id), args, cursor)
    items, more = paging.fill(steps, lambda step: StepView(**dict(step[1]), round=step[0]), args.limit, call.room)
    onward = str(StepsCursor(order=args.order, round=items[-1].round, number=items[-1].number)) if more else None
    return Page(items=items, next_cursor=onward)


def _steps(head: Head, args: ListSteps, cursor: StepsCursor | None) -> Iterator[tuple[int, RoundStep]]:
    first, last, is_newest_first = args.round or 1, args.round or head.work.rounds, args.order == "newest"
    is_beyond = operator.lt if is_newest_first else operator.gt
    if cursor:
        first, last = (first, min(last, cursor.round)) if is_newest_first else (max(first, cursor.round), last)
    for log in round_logs.between(head, first, last, reverse=is_newest_first):
        steps = round_logs.newest_steps_first(head, log, 3 * args.limit if is_newest_first else None)
        for step in steps if is_newest_first else reversed(list(steps)):
            if cursor is None or is_beyond((log.number, step.number), (cursor.round, cursor.number)):
                yield log.number, step
