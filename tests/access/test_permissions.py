import pytest

from tests.support.shapes import agent_of, person
from threadbox.access import permissions
from threadbox.common.errors import Refusal
from threadbox.model.accounts import Caller

ROBIN = person({"team": "member", "lab": "member", "news": "reader"})
SCOPES = ["robin", "team", "news", "sam"]


@pytest.mark.parametrize(
    ("caller", "reads", "writes"),
    [
        (Caller(ROBIN, None), ["robin", "team", "news"], ["robin", "team"]),
        (Caller(person(admin=True), None), ["robin"], ["robin"]),
        (agent_of(ROBIN), ["robin", "team", "news"], ["robin", "team"]),
        (agent_of(ROBIN, ["team", "news"]), ["team", "news"], ["team"]),
        (agent_of(person(), ["team"]), [], []),
        (agent_of(ROBIN, []), [], []),
    ],
    ids=["a person", "an admin", "an agent", "a restricted agent", "one whose person has left", "one with no group"],
)
def test_what_is_reached_by(caller, reads, writes):
    assert [each for each in SCOPES if permissions.can_read(caller, each)] == reads
    assert [each for each in SCOPES if permissions.can_write(caller, each)] == writes


@pytest.mark.parametrize(
    ("restricted_to", "group_id", "outcome"),
    [
        (None, None, "robin"),
        (None, "team", "team"),
        (None, "news", "forbidden"),
        (None, "sam", "not_found"),
        (["team"], None, "team"),
        (["team"], "home", "not_found"),
        (["team", "lab"], None, "validation_error"),
        ([], None, "forbidden"),
    ],
)
def test_where_an_agent_creates(restricted_to, group_id, outcome):
    try:
        found = permissions.scope_to_create_in(agent_of(ROBIN, restricted_to), group_id).id
    except Refusal as refusal:
        found = refusal.code

    assert found == outcome
