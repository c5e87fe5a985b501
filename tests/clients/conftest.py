import os
import socket

import pytest

from tests.browser.conftest import browser, open_app, playwright  # noqa: F401
from tests.clients.desk import Desk
from tests.fakes.scripted_model import ScriptedModel
from tests.support.network_between import NetworkBetween
from tests.support.server import Server, shared_server, someone_new

server, person = shared_server, someone_new


@pytest.fixture(autouse=True, scope="session")
def _nothing_but_loopback():
    """A real client would call its maker, so it runs only where nothing can be reached."""
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        why = "Real clients need a network namespace with only loopback. On Linux, scripts/test --clients makes one."
        (pytest.fail if os.environ.get("REQUIRE_AGENT_CLIENTS") else pytest.skip)(why)


@pytest.fixture
def model():
    with ScriptedModel() as model:
        yield model


@pytest.fixture
def desk(person, model):
    desk = Desk(person, model)
    yield desk
    desk.close()


@pytest.fixture
def network(server):
    with NetworkBetween(server) as network:
        yield network


@pytest.fixture
def own_server(tmp_path):
    with Server(tmp_path / "server", "--allow-loopback") as server:
        yield server


@pytest.fixture
def desk_with_own_server(own_server, model):
    desk = Desk(own_server.person, model)
    yield desk
    desk.close()
