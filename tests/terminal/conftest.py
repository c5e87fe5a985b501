from contextlib import closing

import pytest

from tests.support.installed_hooks import Hooks
from tests.support.laptop import Laptop
from tests.support.network_between import NetworkBetween
from tests.support.server import Server, shared_server, someone_new

server, person = shared_server, someone_new


@pytest.fixture
def own_server(tmp_path):
    with Server(tmp_path / "server") as server:
        yield server


@pytest.fixture
def network(server):
    with NetworkBetween(server) as network:
        yield network


@pytest.fixture
def laptop(person):
    laptop = Laptop(person)
    yield laptop
    laptop.close()


@pytest.fixture
def hooks(laptop):
    with closing(Hooks(laptop)) as hooks:
        yield hooks
