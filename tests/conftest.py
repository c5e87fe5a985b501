import gc
import socket

import pytest

from tests.fakes.push_service import PushService
from tests.support import deployed, policies
from tests.support.box import Box
from tests.support.server import Server


@pytest.fixture
def box(tmp_path):
    """The whole application in this process. Its stream is delivered after each request, unless it is held."""
    box = Box(tmp_path / "box")
    yield box
    box.close()
    denied, policies.denied[:] = list(policies.denied), []
    assert not denied, "a function made calls that its role does not allow"


@pytest.fixture
def person(request):
    if folder := deployed.folder_to_test():
        with deployed.Deployed(folder).someone_new() as person:
            yield person
    else:
        yield request.getfixturevalue("box").person


@pytest.fixture
def agent(person):
    return person.new_agent("Ada")


@pytest.fixture
def other_agent(person):
    return person.new_agent("Bo")


@pytest.fixture
def server(tmp_path):
    """A real `threadbox serve`."""
    with Server(tmp_path / "server") as server:
        yield server


@pytest.fixture
def push_service():
    with PushService() as service:
        yield service


@pytest.fixture
def phone(person, push_service):
    return push_service.register(person)


@pytest.fixture(autouse=True, scope="session")
def _only_loopback():
    """Whatever address a test gives the product, no name is looked up and nothing leaves this machine."""
    resolve = socket.getaddrinfo

    def on_loopback(host, *arguments, **options):
        if host not in (None, "localhost", "127.0.0.1", b"127.0.0.1", "::1"):
            raise socket.gaierror(socket.EAI_NONAME, f"{host} is not on loopback")
        return resolve(host, *arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket, "getaddrinfo", on_loopback)
        yield


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    if deployed.folder_to_test():
        items[:] = filter(deployed.can_run_there, items)
    items.sort(key=lambda item: not item.get_closest_marker("long"))
    for item in items:
        # Starting a real server or a browser takes seconds.
        if {"server", "own_server", "browser"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)


def pytest_collection_finish():
    """Otherwise every full collection walks all that the tests import."""
    gc.freeze()
