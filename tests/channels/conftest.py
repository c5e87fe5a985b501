import pytest

from tests.fakes.channels import FAKES, paired


@pytest.fixture(params=FAKES)
def any_channel(request, person):
    with paired(request.param, person) as fake:
        yield fake


@pytest.fixture(params=FAKES)
def unpaired(request, box):
    with FAKES[request.param](box) as fake:
        yield fake


@pytest.fixture(params=[name for name in FAKES if name != "slack"])
def quoting_channel(request, person):
    """Slack has threads in place of quotes."""
    with paired(request.param, person) as fake:
        yield fake


@pytest.fixture(params=["telegram", "slack"])
def bot(request, person):
    with paired(request.param, person) as fake:
        yield fake


def _paired_fixture(name):
    @pytest.fixture(name=name)
    def fixture(person):
        with paired(name, person) as fake:
            yield fake

    return fixture


whatsapp, teams, imessage, mail, telegram, slack = map(_paired_fixture, FAKES)


@pytest.fixture
def public_url(box, monkeypatch):
    """Messages to a chat then link to the app."""
    monkeypatch.setenv("THREADBOX_PUBLIC_URL", url := "https://inbox.example")
    return url
