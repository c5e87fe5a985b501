"""The monthly bill: units that are measured on a played day, at us-east-1's prices."""

import random
from collections import Counter
from functools import partial

from tests.bench.filling import body, open_box
from tests.bench.meter import metered
from tests.fakes.push_service import PushService
from tests.support.box import TEMPLATE
from tests.support.mcp_client import call_over_http
from threadbox.common import limits
from threadbox_cli.worker.work import LONGEST_PAUSE_SECONDS

DAYS, PEOPLE = 30, 100_000
PER_MILLION = {"write": 0.625, "read": 0.125, "invocation": 0.20, "api": 1.00, "sqs": 0.40}
GB_SECOND, GB_MONTH, LOG_GB, ALARM = 0.0000133334, 0.25 + 0.20, 0.50, 0.10
"""Storage includes point-in-time recovery."""
CALL_SECONDS, FULL_CORE_MB, LOG_BYTES = 0.008, 1_769, 700
"""Assumed, not measured: a DynamoDB call's time, that a full core there equals one here, and an invocation's log."""
COLD_STARTS_A_DAY, COLD_SECONDS = 200, 0.8
"""Assumed too. Lambda charges for initialisation."""
SQS_POLLS_A_MINUTE = 15
"""Lambda keeps five long polls of 20 seconds open."""
TAB_POLL_SECONDS = 1.5
BACKGROUND = {"Projector", "Dispatcher", "Sender", "Due", "CatchUp", "Reconcile", "Snapshot"}


def megabytes(function):
    return (TEMPLATE.document["Globals"]["Function"] | TEMPLATE.functions[function])["MemorySize"]


def requests(usage):
    return sum(count for each, count in usage.invocations.items() if each not in BACKGROUND)


def bill(usage, times):
    gb_seconds = sum(
        (usage.seconds[each] * FULL_CORE_MB / megabytes(each) + usage.calls_by[each] * CALL_SECONDS)
        * megabytes(each)
        / 1024
        for each in usage.invocations
    )
    invocations = usage.invocations.total()
    lines = {
        "DynamoDB": (usage.write_units * PER_MILLION["write"] + usage.read_units * PER_MILLION["read"]) / 1e6,
        "Lambda": gb_seconds * GB_SECOND + invocations * PER_MILLION["invocation"] / 1e6,
        "API Gateway, SQS and logs": (
            requests(usage) * PER_MILLION["api"] + 3 * usage.invocations["Sender"] * PER_MILLION["sqs"]
        )
        / 1e6
        + invocations * LOG_BYTES / 1e9 * LOG_GB,
    }
    return Counter({name: dollars * times for name, dollars in lines.items()})


def five_messages(person, agent, draw):
    """An agent starts a thread and writes four posts, the last a question. The person is pushed, reads and answers."""
    session = {
        "agent_session": draw.randbytes(8).hex(),
        "project": "billing-api",
        "subject": "Nightly build of the service",
    }
    for number in range(4):
        questions = [{"prompt": "Run it now?", "options": ["Yes", "No"], "stopped": True}] * (number == 3)
        sent = call_over_http(
            agent, "send_message", body=body(draw), questions=questions, request_id=draw.randbytes(8).hex(), **session
        )
        person.request("GET", "/app/fragments/list").raise_for_status()
    person.request("GET", f"/app/fragments/threads/{sent['thread_id']}").raise_for_status()
    person.mark_looked(thread_id=sent["thread_id"], request_id=draw.randbytes(8).hex())
    person.mark_seen(
        thread_id=sent["thread_id"],
        activity_ids=[person.thread(sent)["activity_id"]],
        request_id=draw.randbytes(8).hex(),
    )
    person.answer(sent, "Yes", request_id=draw.randbytes(8).hex())
    call_over_http(agent, "wait_for_reply", thread_id=sent["thread_id"])
    person.close(sent, request_id=draw.randbytes(8).hex())


def measure(path):
    """Returns the lines for one person's messages, for the deployment itself, and for an hour a day of each wait."""
    box, draw = open_box(path), random.Random(5)
    person, agents = box.person, [box.person.new_agent(f"Agent {number}") for number in range(10)]
    with PushService() as pushes:
        pushes.register(person)
        five_messages(person, agents[0], draw)
        with metered(box) as day:
            for number in range(100):
                five_messages(person, agents[number % 10], draw)
    with metered(box) as hour:
        for function in ["Due"] * 60 + ["CatchUp"] * 30 + ["Reconcile", "Snapshot"]:
            box.invoke(function)
    messages = bill(day, DAYS)
    messages["Lambda"] += COLD_STARTS_A_DAY * DAYS * COLD_SECONDS * FULL_CORE_MB / 1024 * GB_SECOND
    messages["Storage, after a year"] = day.bytes_stored * 365 / 1e9 * GB_MONTH
    polling = SQS_POLLS_A_MINUTE * 60 * 24 * DAYS * PER_MILLION["sqs"] / 1e6
    standing = {
        "Schedules": bill(hour, 24 * DAYS).total(),
        "Polling the queue": polling,
        "Alarms": len(TEMPLATE.resources("AWS::CloudWatch::Alarm")) * ALARM,
    }
    hourly = dict(_waits(box, person, agents[0]))
    box.close()
    return day, messages, standing, hourly


def _waits(box, person, agent):
    sent, cursor = agent.ask(), person.list_changes()["cursor"]
    with metered(box) as wait:
        call_over_http(agent, "wait_for_reply", thread_id=sent["thread_id"], timeout_seconds=limits.WAIT_SECONDS)
    lines = bill(wait, 3600 / limits.WAIT_SECONDS * DAYS)
    # It is charged for all the time that it sleeps.
    lines["Lambda"] = 3600 * DAYS * megabytes("Mcp") / 1024 * GB_SECOND
    yield "An agent in `wait_for_reply`", lines.total()
    for name, poll, seconds in [
        ("A visible tab", partial(person.list_changes, cursor=cursor), TAB_POLL_SECONDS),
        ("An idle `threadbox work`", partial(agent.list_work, limit=1), LONGEST_PAUSE_SECONDS),
    ]:
        with metered(box) as polls:
            for _ in range(40):
                poll()
        yield name, bill(polls, 3600 / seconds / 40 * DAYS).total()
