"""Commands that wait on a socket, over a network that does what networks do."""

import time
from contextlib import asynccontextmanager

import anyio
import pytest
from anyio import to_thread

from tests.support.actor import eventually
from tests.support.laptop import open_request
from tests.support.network_between import OFTEN_PINGING, NetworkBetween
from threadbox_cli.machine.tasks import background
from threadbox_cli.server import api
from threadbox_cli.server import lookout as lookout_module
from threadbox_cli.server.async_client import AsyncClient
from threadbox_cli.server.client import Client
from threadbox_cli.server.lookout import Lookout, Socket


@pytest.fixture
def agent(person):
    return person.new_agent("Ada")


def through(network, agent):
    return {"THREADBOX_URL": network.url, "actor": agent, **OFTEN_PINGING}


def test_ask_is_quiet_on_its_socket_and_misses_no_answer_given_while_that_is_down(server, person, agent, network):
    with server.running("ask", "Deploy?", "--option", "Yes", **through(network, agent)) as asking:
        assert network.falls_quiet()

        network.loses_nudges = True
        person.answer(open_request(person), "Yes")
        network.cut_sockets()

        assert asking.communicate(timeout=20)[0] == "Yes\n"


def test_where_sockets_are_blocked_ask_and_a_worker_poll(server, person, agent, network):
    network.blocks_sockets = True
    with (
        server.running("ask", "Deploy?", "--option", "Yes", **through(network, agent)) as asking,
        server.running("work", "--", "echo", "Done", **through(network, agent)),
    ):
        eventually(lambda: network.paths.count("/api/sockets") > 3)

        person.answer(open_request(person), "Yes")
        task = person.assign(agent)

        assert asking.communicate(timeout=20)[0] == "Yes\n"
        eventually(lambda: person.posts(task)[-1]["body"] == "Done")
    assert network.sockets == []


def test_an_idle_worker_is_quiet_comes_back_after_a_restart_and_ends_when_revoked(own_server):
    person, agent = own_server.person, own_server.person.new_agent("Ada")
    with (
        NetworkBetween(own_server) as network,
        own_server.running("work", "--", "echo", "Done", **through(network, agent)) as worker,
    ):
        assert network.falls_quiet()

        own_server.restart()
        task = person.assign(agent)
        eventually(lambda: person.posts(task)[-1]["body"] == "Done")
        network.has_a_socket()
        person.revoke_agent(agent_id=agent.id)

        assert "unauthenticated" in worker.communicate(timeout=20)[1]


@asynccontextmanager
async def settled(agent, network, **options):
    async with background() as tasks:
        lookout = Lookout(Socket(AsyncClient(Client.at(network.url, agent.token)), api.open_socket(), tasks), **options)
        while await lookout.wait(0.3) or not lookout.socket.is_open:
            pass
        yield lookout


def test_a_nudge_that_is_lost_is_made_up_for_by_a_later_look(agent, network):
    async def look():
        async with settled(agent, network, net_seconds=3) as lookout:
            network.loses_nudges = True
            agent.send_message(body="News")
            return await lookout.wait(20), lookout.was_nudged

    assert anyio.run(look) == (True, False)


def test_after_sleep_it_looks_and_opens_another_socket(agent, network, monkeypatch):
    monkeypatch.setattr(lookout_module, "AWAKE_CHECK_SECONDS", 0.5)

    async def sleep():
        async with settled(agent, network) as lookout:
            opened, now = network.paths.count("/api/sockets"), time.time
            monkeypatch.setattr(lookout_module.time, "time", lambda: now() + 60)
            assert (await lookout.wait(20), lookout.was_nudged) == (True, True)
            await to_thread.run_sync(eventually, lambda: network.paths.count("/api/sockets") > opened)

    anyio.run(sleep)
