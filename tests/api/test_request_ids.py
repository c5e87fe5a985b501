import pytest

from tests.support.actor import Actor, refused
from tests.support.box import Crash, crash, failure


def test_the_same_request_returns_the_first_result_and_changes_nothing(box, person, agent):
    first = agent.ask(request_id="r1")
    person.answer(first, "Yes")
    person.close(first)
    before = box.items()

    assert agent.ask(request_id="r1") == first | {"replayed": True}
    assert not first["replayed"]
    assert box.items() == before


def test_a_replayed_post_shows_its_questions_as_they_were_first_returned(person, agent):
    post = {
        "thread_id": agent.send_message(body="Hi")["thread_id"],
        "questions": [{"prompt": "Go?"}],
        "request_id": "r",
    }
    first = agent.create_post(**post)
    person.answer(first["post"], text="Go")

    assert agent.create_post(**post) == first | {"replayed": True}


def test_a_receipt_does_not_copy_the_post(box, agent):
    agent.reply(agent.send_message(body="Hi"), "long " * 10_000, request_id="r")

    [receipt] = [item for item in box.items() if item["kind"]["S"] == "receipt"]
    assert len(receipt["data"]["S"]) < 500


def test_another_payload_or_operation_is_refused(agent):
    sent = agent.send_message(body="One", request_id="r1")

    with refused("request_id_reused", "request_id"):
        agent.send_message(body="Two", request_id="r1")
    with refused("request_id_reused"):
        agent.reply(sent, "One", request_id="r1")
    with refused("request_id_reused"):
        agent.close(sent, request_id="r1")


def test_key_order_defaults_and_the_agent_session_are_not_part_of_the_payload(agent):
    agent.send_message(body="Hi", questions=[{"prompt": "Go?", "options": ["Yes"]}], request_id="r1")
    spelled_out = {"stopped": False, "options": [{"label": "Yes", "detail": None}], "key": "q1", "prompt": "Go?"}

    again = agent.send_message(
        request_id="r1", agent_session="new", needs_human_input=False, project="", questions=[spelled_out], body="Hi"
    )

    assert again["replayed"]


def test_ids_belong_to_the_participant_and_not_to_its_token(box, person, agent, other_agent):
    agent.send_message(body="Hi", request_id="r1")
    with_new_token = Actor(box, person.create_token(agent_id=agent.id)["token"])

    assert with_new_token.send_message(body="Hi", request_id="r1")["replayed"]
    assert not other_agent.send_message(body="Hi", request_id="r1")["replayed"]


def test_with_a_task_ids_belong_to_the_task(agent, other_agent):
    message = {"body": "Hi", "client": "cli", "request_id": "1"}
    agent.send_message(task_id="a", **message)

    assert other_agent.send_message(task_id="a", **message)["replayed"]
    assert not agent.send_message(task_id="b", **message)["replayed"]


def test_without_an_id_each_call_is_a_new_action(person, agent):
    sent = agent.send_message(body="Hi")
    person.reply(sent, "yes")
    person.reply(sent, "yes", request_id="")

    assert len(person.posts(sent)) == 3


def test_a_refused_call_leaves_no_receipt(agent):
    with refused("not_found"):
        agent.send_message(body="Hi", reply_to="gone.p1", request_id="r1")

    assert not agent.send_message(body="Other", request_id="r1")["replayed"]


def test_access_is_checked_before_a_replay(person, agent):
    agent.send_message(body="Hi", request_id="r1")
    person.update_agent(agent_id=agent.id, group_ids=[person.new_group(name="Other")])

    with refused("not_found"):
        agent.send_message(body="Hi", request_id="r1")


def test_a_replay_omits_the_token_and_says_how_to_get_another(box, person):
    first = person.create_agent(name="Ada", request_id="r1")
    again = person.create_agent(name="Ada", request_id="r1")

    assert (again["agent"], again["token"]) == (first["agent"], None)
    assert "create_token" in again["note"]
    assert first["token"].rpartition(".")[2] not in str(box.items())


def test_the_idempotency_key_header_is_the_request_id(agent):
    first = agent.request("POST", "/api/messages", json={"body": "Hi"}, headers={"idempotency-key": "r1"}).json()
    both = agent.request(
        "POST", "/api/messages", json={"body": "Hi", "request_id": "x"}, headers={"idempotency-key": "y"}
    )

    assert agent.send_message(body="Hi", request_id="r1") == first | {"replayed": True}
    assert both.json()["error"]["field"] == "request_id"


def test_of_two_bodies_racing_with_one_id_one_wins(box, person, agent):
    with box.interrupted_by(lambda: agent.send_message(body="Winner", request_id="r1")), refused("request_id_reused"):
        agent.send_message(body="Loser", request_id="r1")

    assert [row["title"] for row in person.rows()] == ["Winner"]


def test_a_retry_that_overtakes_its_original_makes_one_post(box, person, agent):
    def send():
        return agent.send_message(body="Hi", thread="t", request_id="r1")

    with box.interrupted_by(send) as retry:
        original = send()

    assert original == retry[0] | {"replayed": True}
    assert len(person.posts(original)) == 1


def test_a_retry_is_not_refused_because_of_its_own_original(box, person, agent):
    asked = agent.ask()

    def answer():
        return person.answer(asked, "Yes", request_id="r1")

    # The original commits after the retry has found no receipt, and before it reads the question.
    with box.interrupted_by(answer, lambda _, request: "log#" in str(request)) as original:
        retry = answer()

    assert retry == original[0] | {"replayed": True}


def test_a_crash_before_the_commit_leaves_nothing_and_the_retry_posts_once(box, person, agent):
    with pytest.raises(Crash), box.interrupted_by(crash):
        agent.send_message(body="Hi", request_id="r1")

    assert not agent.send_message(body="Hi", request_id="r1")["replayed"]
    assert len(person.rows()) == 1


@pytest.mark.parametrize("reason", ["TransactionConflict", "ThrottlingError"])
def test_a_cancelled_transaction_is_tried_again(box, person, agent, reason):
    failures = [failure("TransactionCanceledException", CancellationReasons=[{"Code": reason}])] * 3

    with box.intercepting(lambda action, _: action == "TransactWriteItems" and failures and failures.pop()):
        sent = agent.send_message(body="Hi")

    assert not failures
    assert len(person.posts(sent)) == 1


def test_endless_conflict_is_busy_with_a_time_to_retry(box, agent, monkeypatch):
    monkeypatch.setattr("threadbox.store.transaction.RETRY_BUDGET_SECONDS", 0.05)
    conflict = failure("TransactionCanceledException", CancellationReasons=[{"Code": "TransactionConflict"}])

    with box.intercepting(lambda action, _: action == "TransactWriteItems" and conflict):
        response = agent.request("POST", "/api/messages", json={"body": "Hi"})

    assert (response.status_code, response.json()["error"]["code"]) == (503, "busy")
    assert response.headers["retry-after"] == "1"
