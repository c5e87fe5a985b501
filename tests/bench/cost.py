"""The monthly bill: units that are measured on a played day, at us-east-1's prices."""

import random
from collections import Counter
from functools import partial

from tests.bench.filling import body, open_box
from tests.bench.meter import metered
from tests.bench.tables import heading, row
from tests.fakes.push_service import PushService
from tests.support.box import TEMPLATE
from tests.support.changes import report
from tests.support.conversations import announce, command
from tests.support.mcp_client import call_over_http
from tests.support.sockets import BoxSocket
from tests.support.waiting import pausing_for
from threadbox.common import limits
from threadbox_cli.server.lookout import WORK_NET_SECONDS

DAYS, PEOPLE = 30, 100_000
PER_MILLION = {"write": 0.625, "read": 0.125, "invocation": 0.20, "api": 1.00, "sqs": 0.40}
SOCKET_MINUTE, SOCKET_MESSAGE = 0.25 / 1e6, 1.00 / 1e6
GB_SECOND, GB_MONTH, LOG_GB, ALARM = 0.0000133334, 0.25 + 0.20, 0.50, 0.10
"""Storage includes point-in-time recovery."""
CALL_SECONDS, FULL_CORE_MB, LOG_BYTES = 0.008, 1_769, 700
"""Assumed, not measured: a DynamoDB call's time, that a full core there equals one here, and an invocation's log."""
COLD_STARTS_A_DAY, COLD_SECONDS = 200, 0.8
"""Assumed too. Lambda charges for initialisation."""
SQS_POLLS_A_MINUTE = 15
"""Lambda keeps five long polls of 20 seconds open."""
TAB_NET_SECONDS, CLAUDE_WAIT_SECONDS, SOCKET_SECONDS = 60, 110, 7_200
"""Between an idle tab's looks; how long `threadbox mcp` waits for Claude Code; how long a socket lasts."""
WAITING_AGENTS, TAB_HOURS, WORKER_HOURS, ROUNDS = 3, 8, 8, 20
AGENT, TAB, WORKER = "An agent waiting in `threadbox mcp`", "A visible tab", "An idle `threadbox work`"
BUSY_ROUND = "A busy round"
BACKGROUND = {"Projector", "Dispatcher", "Sender", "Due", "CatchUp", "Reconcile", "Snapshot", "Sockets"}


def megabytes(function):
    size = (TEMPLATE.document["Globals"]["Function"] | TEMPLATE.functions[function])["MemorySize"]
    return TEMPLATE.document["Parameters"][size]["Default"] if isinstance(size, str) else size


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


def five_messages(person, agent, tab, draw):
    """An agent starts a thread and writes four posts, the last a question, and waits on a socket. The person's tab
    follows every change. They are pushed, read and answer. Returns how many nudges that took."""
    session = {
        "agent_session": draw.randbytes(8).hex(),
        "project": "billing-api",
        "subject": "Nightly build of the service",
    }
    before, cursor = len(tab.messages), tab.cursor

    def keyed(operation, **arguments):
        nonlocal cursor
        seen = len(tab.messages)
        result = operation(**arguments, request_id=draw.randbytes(8).hex())
        if len(tab.messages) > seen:
            cursor = person.list_changes(cursor=cursor)["cursor"]
            person.request("GET", "/app/fragments/list").raise_for_status()
        return result

    for number in range(4):
        questions = [{"prompt": "Run it now?", "options": ["Yes", "No"], "stopped": True}] * (number == 3)
        sent = keyed(partial(call_over_http, agent, "send_message"), body=body(draw), questions=questions, **session)
    thread = {"thread_id": sent["thread_id"]}
    look = partial(call_over_http, agent, "wait_for_reply", **thread, timeout_seconds=0)
    look()
    socket = BoxSocket.of(agent, thread_ids=[sent["thread_id"]])
    look()
    person.request("GET", f"/app/fragments/threads/{sent['thread_id']}").raise_for_status()
    keyed(person.mark_looked, **thread)
    keyed(person.mark_seen, **thread, activity_ids=[person.thread(sent)["activity_id"]])
    keyed(partial(person.answer, sent, "Yes"))
    keyed(lambda request_id: look())
    socket.close()
    keyed(partial(person.close, sent))
    tab.cursor = cursor
    return len(tab.messages) - before + len(socket.messages)


def _messages(box, agents):
    person, draw, tab = box.person, random.Random(5), BoxSocket.of(box.person)
    tab.cursor = person.list_changes()["cursor"]
    with PushService() as pushes:
        pushes.register(person)
        five_messages(person, agents[0], tab, draw)
        with metered(box) as day:
            nudges = sum(five_messages(person, agents[number % 10], tab, draw) for number in range(100))
    tab.close()
    lines = bill(day, DAYS)
    lines["API Gateway, SQS and logs"] += nudges * DAYS * SOCKET_MESSAGE
    lines["Lambda"] += COLD_STARTS_A_DAY * DAYS * COLD_SECONDS * FULL_CORE_MB / 1024 * GB_SECOND
    lines["Storage, after a year"] = day.bytes_stored * 365 / 1e9 * GB_MONTH
    return day, lines


def busy_round(person, agent, thread, draw, watch):
    """Five minutes and 60 steps, of which 20 are commands that print 600 bytes. A command is reported when it starts
    and when it ends, and other steps in pairs. One is an approval, and the changes are stored at the end."""
    person.reply(thread, body(draw), request_id=draw.randbytes(8).hex())
    agent.list_work()
    round = agent.claim(thread_id=thread["thread_id"], request_id=draw.randbytes(8).hex())
    of_it, state = {"round_id": round["round_id"]}, [{"id": thread["thread_id"], "state": "idle"}]
    socket = BoxSocket.of(agent, thread_ids=[thread["thread_id"]])
    agent.report_conversations(reporter="worker", machine="laptop", conversations=state)
    for number in range(1, 60, 3):
        said, read = {"kind": "words", "title": body(draw)[:120]}, {"kind": "read", "title": "src/billing/invoice.py"}
        ended = command(number + 2, output=(body(draw) * 2)[:600], exit_code=0)
        reports = [[said | {"number": number}, read | {"number": number + 1}], [command(number + 2, status="running")]]
        for steps in [*reports, [ended]]:
            agent.report_progress(**of_it, steps=steps, usage={"input_tokens": number, "output_tokens": number})
            watch()
        agent.get_round(**of_it), agent.extend_work(**of_it)
    asked = agent.ask_to_run(reply_to=round["inputs"][0]["post_id"], question=of_it)
    person.answer(asked, "Allow", request_id=draw.randbytes(8).hex())
    agent.keep_asking(post_id=asked["post_id"], peek=True), agent.keep_asking(post_id=asked["post_id"])
    report(agent, thread, revision=draw.randbytes(8).hex())
    agent.finish(round, body=body(draw), request_id=draw.randbytes(8).hex())
    socket.close()


def _rounds(box, agent):
    """For one a day."""
    person, draw, costs = box.person, random.Random(6), {}
    announce(agent)
    thread, cursor = person.assign(agent, project="shop"), person.list_changes()["cursor"]

    def follow():
        person.list_changes(cursor=cursor)
        person.request("GET", f"/app/fragments/threads/{thread['thread_id']}/work").raise_for_status()

    busy_round(person, agent, thread, draw, follow)
    for name, watch in {BUSY_ROUND: lambda: None, "The same, watched from start to end": follow}.items():
        with metered(box) as used:
            busy_round(person, agent, thread, draw, watch)
        costs[name] = used, bill(used, DAYS).total() + used.bytes_stored * 365 / 1e9 * GB_MONTH
    return costs


def _standing(box):
    with metered(box) as hour:
        for function in ["Due"] * 60 + ["CatchUp"] * 30 + ["Reconcile", "Snapshot"]:
            box.invoke(function)
    return {
        "Schedules": bill(hour, 24 * DAYS).total(),
        "Polling the queue": SQS_POLLS_A_MINUTE * 60 * 24 * DAYS * PER_MILLION["sqs"] / 1e6,
        "Alarms": len(TEMPLATE.resources("AWS::CloudWatch::Alarm")) * ALARM,
    }


def _on_a_socket(box, actor, look, seconds):
    """For an hour a day, with a look every so many seconds."""
    with metered(box) as looks:
        for _ in range(40):
            look()
    with metered(box) as opening:
        BoxSocket.of(actor).close(), look()
    held = 60 * DAYS * SOCKET_MINUTE + bill(opening, 3600 / SOCKET_SECONDS * DAYS).total()
    return held + bill(looks, 3600 / seconds / 40 * DAYS).total()


def _waits(box, agent):
    person, sent, cursor = box.person, agent.ask(), box.person.list_changes()["cursor"]
    wait = partial(call_over_http, agent, "wait_for_reply", thread_id=sent["thread_id"], cursor=sent["cursor"])
    with metered(box) as remote, pausing_for(lambda: None):
        wait(timeout_seconds=limits.WAIT_SECONDS)
    lines = bill(remote, 3600 / limits.WAIT_SECONDS * DAYS)
    # It is charged for all the time that it sleeps.
    lines["Lambda"] = 3600 * DAYS * megabytes("Mcp") / 1024 * GB_SECOND
    return {
        AGENT: _on_a_socket(box, agent, partial(wait, timeout_seconds=0), CLAUDE_WAIT_SECONDS),
        TAB: _on_a_socket(box, person, partial(person.list_changes, cursor=cursor), TAB_NET_SECONDS),
        WORKER: _on_a_socket(
            box, agent, lambda: (agent.list_work(), agent.announce_worker(worker="a")), WORK_NET_SECONDS
        ),
        "An agent waiting at `/mcp`, with no socket": lines.total(),
    }


def print_tables(path):
    box = open_box(path)
    agents = [box.person.new_agent(f"Agent {number}") for number in range(10)]
    (day, lines), standing, hourly = _messages(box, agents), _standing(box), _waits(box, agents[0])
    rounds = _rounds(box, agents[1])
    box.close()
    lines["Three agents that always wait"] = WAITING_AGENTS * 24 * hourly[AGENT]
    lines[f"A tab that is open {TAB_HOURS} hours a day"] = TAB_HOURS * hourly[TAB]
    lines[f"A worker that is online {WORKER_HOURS} hours a day"] = WORKER_HOURS * hourly[WORKER]
    lines[f"{ROUNDS} busy rounds a day"] = ROUNDS * rounds[BUSY_ROUND][1]

    units = f"{day.write_units:,} write units, {day.read_units:,.0f} read units"
    calls = f"{requests(day):,} requests, {day.invocations.total():,} invocations"
    print(f"\nA day's messages: {calls}, {units}, {day.bytes_stored / 1e6:.1f} MB stored.")
    heading("A month", "One person", f"{PEOPLE:,} people")
    for name, dollars in lines.items():
        row(name, f"${dollars:.2f}", f"${dollars * PEOPLE:,.0f}")
    for name, dollars in standing.items():
        row(name, f"${dollars:.2f}", "")
    row("**Total**", f"**${lines.total() + sum(standing.values()):.2f}**", f"**${lines.total() * PEOPLE:,.0f}**")
    heading("A month, for each hour a day of", "One person")
    for name, dollars in hourly.items():
        row(name, f"${dollars:.3f}")
    heading("A month, for one a day of", "Requests", "Write units", "One person")
    for name, (used, dollars) in rounds.items():
        row(name, f"{requests(used):,}", f"{used.write_units:,}", f"${dollars:.3f}")
