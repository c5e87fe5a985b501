import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import httpx2
import pytest

from tests.support.actor import eventually, thread_ids
from tests.support.mcp_client import call_over_http

pytestmark = pytest.mark.slow


def test_16_agents_racing_into_one_named_thread_store_every_message_once(server):
    agents = [server.person.new_agent(f"Agent {number}") for number in range(16)]
    together = threading.Barrier(len(agents))

    def send_fifty(number):
        together.wait()
        names = itertools.cycle(["Shared" if number % 2 else "SHARED", f"Own {number}"])
        return [
            agents[number].send_message(body=f"{number}/{n}", thread=next(names), request_id=str(n)) for n in range(50)
        ]

    with ThreadPoolExecutor(len(agents)) as pool:
        sent = [each for batch in pool.map(send_fifty, range(len(agents))) for each in batch]

    started = [each for each in sent if each["new_thread"]]
    assert len(started) == len(set(thread_ids(sent))) == 17
    bodies = [post["body"] for thread in started for post in server.person.posts(thread)]
    assert sorted(bodies) == sorted(f"{number}/{n}" for number in range(16) for n in range(50))
    eventually(lambda: sorted(row["unseen"] for row in server.person.rows()) == [25] * 16 + [400])


def test_after_kill_9_every_acknowledged_write_is_there_and_the_inbox_catches_up(server):
    agent = server.person.new_agent("Ada")
    acknowledged, unknown = [], []

    def send_until_cut_off(name):
        for number in range(2000):
            message = {"body": f"{name}/{number}", "thread": name, "request_id": f"{name}/{number}"}
            try:
                acknowledged.append((message, agent.send_message(**message)))
            except httpx2.TransportError:
                unknown.append(message)
                return

    for kills in (1, 2):
        with ThreadPoolExecutor(6) as pool:
            senders = pool.map(send_until_cut_off, [f"{kills}-{number}" for number in range(6)])
            eventually(lambda kills=kills: len(acknowledged) >= 90 * kills)
            server.kill()
            list(senders)
        server.start()

    def rows_show_every_post():
        rows = server.person.rows()
        return len(rows) == 12 and all(row["unseen"] == agent.thread(row)["post_count"] for row in rows)

    eventually(rows_show_every_post)
    for message, result in acknowledged:
        assert agent.send_message(**message) == result | {"replayed": True}
    for message in unknown:
        agent.send_message(**message)
    stored = [post["body"] for row in server.person.rows() for post in agent.posts(row)]
    assert len(unknown) == 12
    assert sorted(stored) == sorted(message["body"] for message in [*(each for each, _ in acknowledged), *unknown])


def test_100_open_waits_hold_up_nothing_and_each_gets_its_own_reply(server):
    person, agent = server.person, server.person.new_agent("Ada")
    asked = [agent.ask(f"Question {number}") for number in range(100)]

    def wait(number):
        door = agent.call if number % 2 else partial(call_over_http, agent)
        return door("wait_for_reply", thread_id=asked[number]["thread_id"])

    with ThreadPoolExecutor(100) as pool:
        waits = [pool.submit(wait, number) for number in range(100)]
        # The last wait is served while the 99 before it are still open: none queues behind another.
        person.reply(asked[99], "99")
        waits[99].result()
        assert len(person.list_topics(limit=100)["items"]) == 100
        assert not any(each.done() for each in waits[:99])
        for number in range(99):
            person.reply(asked[number], str(number))

    assert [each.result()["reply"]["body"] for each in waits] == [str(number) for number in range(100)]


def test_concurrent_requests_never_see_each_others_identity(server):
    people = [server.person, *(server.person.new_person(f"Person {number}") for number in range(3))]
    agents = {f"Agent {number}": people[number % 4].new_agent(f"Agent {number}") for number in range(12)}

    def names_seen(name):
        agent, seen = agents[name], set()
        for _ in range(10):
            [post] = agent.posts(call_over_http(agent, "send_message", body=name))
            seen |= {agent.get_profile()["name"], post["author"]["name"], post["body"]}
        return seen

    with ThreadPoolExecutor(len(agents)) as pool:
        assert list(pool.map(names_seen, agents)) == [{name} for name in agents]
    for number, person in enumerate(people):
        eventually(lambda person=person: len(person.rows()) == 30)
        assert {row["title"] for row in person.rows()} == {f"Agent {n}" for n in range(number, 12, 4)}
