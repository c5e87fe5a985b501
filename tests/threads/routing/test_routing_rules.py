import pytest

from tests.support.shapes import agent_of, person
from threadbox.threads.routing.routing_rules import Address, route

CALLER = agent_of(person({"team": "member"}))
TASK = {"client": "cli", "task_id": "7"}


@pytest.mark.parametrize(
    ("one", "other", "share_a_thread"),
    [
        ({"thread_name": "Café  menu"}, {"thread_name": "CAFE\u0301 MENU"}, True),
        ({"thread_name": "a", "agent_session": "1"}, {"thread_name": "a", "agent_session": "2"}, True),
        ({"thread_name": "a", "project": "Web"}, {"thread_name": "a", "project": "web"}, True),
        ({"thread_name": "a", "project": "web"}, {"thread_name": "a", "project": "api"}, False),
        ({"thread_name": "a", "project": "web"}, {"thread_name": "a", "project": "web", "group_id": "team"}, False),
        ({"thread_name": "a", "agent_session": "1"}, {"agent_session": "1"}, False),
        ({"agent_session": "1", "project": "web"}, {"agent_session": "1", "project": "api"}, False),
        (TASK | {"project": "web", "thread_name": "a"}, TASK | {"project": "api"}, True),
        (TASK, TASK | {"client": "other"}, False),
    ],
)
def test_whether_two_messages_are_routed_together(one, other, share_a_thread):
    first, second = (route(CALLER, Address(**each), None).pointer_id for each in (one, other))

    assert (first == second) is share_a_thread
