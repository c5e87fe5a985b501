import pytest

from tests.support.actor import refused, thread_ids
from tests.support.times import later


def bodies(round):
    return [post["body"] for post in round["inputs"]]


def test_a_persons_topic_is_queued_claimed_and_answered(person, agent):
    task = person.assign(agent, "Why is the build slow?")
    assert (task["status"], task["assignee"]["id"], person.section(task)) == ("queued", agent.id, "sent")

    round = agent.claim()
    assert (bodies(round), round["thread"]["status"]) == (["Why is the build slow?"], "running")
    assert (person.row(task)["running"], person.section(task)) == (True, "quiet")

    agent.finish(round, body="The cache was cold.\n\nDetails follow.", summary="Cold cache")
    thread, row = person.thread(task), person.row(task)
    assert (thread["status"], thread["summary"], thread["title"]) == ("idle", "Cold cache", "Why is the build slow?")
    assert (row["section"], row["unseen"], row["running"]) == ("new", 1, False)


def test_input_is_a_persons_post_or_one_sent_with_an_assignee(person, agent, other_agent):
    task = person.assign(agent, "One")
    other_agent.reply(task, "Only a remark")
    other_agent.send_message(body="Two", reply_to=f"{task['thread_id']}.p1", assignee=agent.id)
    person.reply(task, "Three")

    assert other_agent.claim() is None
    assert bodies(agent.claim()) == ["One", "Two", "Three"]


def test_input_that_arrives_during_a_round_waits_for_the_next(person, agent):
    task = person.assign(agent, "One")
    first = agent.claim()
    person.reply(task, "Two")

    assert agent.claim() is None
    assert agent.finish(first)["thread"]["status"] == "queued"
    assert bodies(agent.claim()) == ["Two"]


def test_threads_are_claimed_longest_waiting_first(person, agent):
    tasks = [person.assign(agent, f"Task {number}") for number in range(12)]

    assert thread_ids(agent.every("list_work", limit=5)) == thread_ids(tasks)
    assert [agent.claim()["thread"]["thread_id"] for _ in tasks] == thread_ids(tasks)
    assert agent.list_work()["items"] == []


def test_a_long_queue_goes_out_in_order_over_several_rounds(person, agent):
    task = person.assign(agent, "0")
    for number in range(1, 105):
        person.reply(task, str(number))

    first = agent.claim()
    agent.finish(first)

    assert bodies(first) + bodies(agent.claim()) == [str(number) for number in range(105)]


def test_of_two_racing_workers_one_gets_the_round(box, person, agent):
    person.assign(agent)

    with box.interrupted_by(agent.claim) as others:
        mine = agent.claim()

    assert (mine, bool(others[0])) == (None, True)


def test_a_retried_claim_or_finish_changes_nothing(person, agent):
    task, _ = person.assign(agent), person.assign(agent)
    claimed = agent.claim_work(request_id="claim")
    finished = agent.finish(claimed["round"], body="Done", request_id="finish")

    assert agent.claim_work(request_id="claim") == claimed | {"replayed": True}
    assert agent.finish(claimed["round"], body="Done", request_id="finish") == finished | {"replayed": True}
    assert (len(person.posts(task)), len(agent.list_work()["items"])) == (2, 1)
    with refused("round_over"):
        agent.finish(claimed["round"])


def test_a_replayed_send_queues_nothing_after_the_work_was_taken_up(person, agent):
    message = {"body": "Go", "assignee": agent.id, "request_id": "go"}
    person.send_message(**message)
    agent.finish(agent.claim())

    assert person.send_message(**message)["replayed"]
    assert agent.claim() is None


def test_a_waiting_claim_gets_work_that_arrives_meanwhile(box, person, agent):
    with box.interrupted_by(lambda: person.assign(agent, "Late"), lambda action, _: action == "Query", skip=1):
        assert bodies(agent.claim(timeout_seconds=20, request_id="patient")) == ["Late"]


def test_a_lapsed_rounds_input_comes_back_before_newer_input_and_once_that_is_taken_it_cannot_finish(
    box, person, agent
):
    task = person.assign(agent, "One")
    first = agent.claim(lease_seconds=60)
    person.reply(task, "Two")

    with later(seconds=61):
        second = agent.claim()
        for late in (agent.finish_work, agent.extend_work):
            with refused("round_over"):
                late(round_id=first["round_id"])

    assert bodies(second) == ["One", "Two"]
    assert [each["author"]["kind"] for each in person.posts(task)] == ["human", "human", "system"]


def test_extending_keeps_the_round(box, person, agent):
    task = person.assign(agent)
    round = agent.claim(lease_seconds=60)
    with later(seconds=50):
        agent.extend_work(round_id=round["round_id"])

    with later(seconds=100):
        box.run_schedule()
        assert (agent.claim(), person.thread(task)["status"]) == (None, "running")
    with later(seconds=111):
        box.run_schedule()
        assert (person.thread(task)["status"], person.row(task)["running"]) == ("queued", False)


@pytest.mark.parametrize("noticed_by", ["schedule", "claim"])
def test_input_is_put_back_three_times_and_then_the_owner_gets_a_notice(box, person, agent, noticed_by):
    task = person.assign(agent, "Crashes the worker")

    claimed = []
    for minutes in range(0, 12, 2):
        with later(minutes=minutes):
            if noticed_by == "schedule":
                box.run_schedule()
            claimed.append(bool(agent.claim(lease_seconds=60)))

    assert claimed == [True] * 4 + [False] * 2
    [notice] = person.rows(sources="notices")
    [post] = person.posts(notice)
    assert (notice["section"], post["author"]["kind"], person.thread(task)["status"]) == ("new", "system", "idle")
    assert task["thread_id"] in post["body"]
    person.reply(task, "Try again")
    assert bodies(agent.claim()) == ["Try again"]


def test_cancel_ends_the_round_and_the_queue_and_deletes_no_post(person, agent):
    task = person.assign(agent, "One")
    round = agent.claim()
    person.reply(task, "Two")

    assert person.cancel_work(thread_id=task["thread_id"])["thread"]["status"] == "cancelled"

    with refused("round_over"):
        agent.finish(round)
    assert (agent.claim(), len(person.posts(task))) == (None, 2)
    person.reply(task, "Three")
    assert bodies(agent.claim()) == ["Three"]


def test_cancel_is_harmless_when_there_is_nothing_to_end(person, agent):
    before = person.thread(agent.send_message(body="Hi"))

    assert person.cancel_work(thread_id=before["thread_id"])["thread"] == before


def test_input_that_a_wait_hands_to_the_assignee_leaves_the_queue_and_no_other_does(person, agent, other_agent):
    task = person.assign(agent, "One")
    cursor = agent.send_message(body="On it", reply_to=f"{task['thread_id']}.p1")["cursor"]
    person.reply(task, "Two")
    person.reply(task, "Three")

    other_agent.check(task)
    agent.read_thread(thread_id=task["thread_id"])
    assert [agent.check(task, cursor=cursor)["reply"]["body"] for _ in range(2)] == ["Two", "Two"]

    assert bodies(agent.claim()) == ["One", "Three"]


def test_a_thread_is_idle_once_waits_have_taken_all_its_input(person, agent):
    sent = agent.ask(assignee=agent.id, agent_session="s")
    agent.finish(agent.claim())
    person.answer(sent, "Yes")

    assert agent.check(agent_session="s")["status"] == "replied"
    assert (person.thread(sent)["status"], agent.claim()) == ("idle", None)


def test_a_new_assignee_takes_over_unfinished_input(person, agent, other_agent):
    task = person.assign(agent, "One")
    round = agent.claim()

    person.update_thread(thread_id=task["thread_id"], assignee=other_agent.id)

    assert agent.claim() is None
    assert bodies(other_agent.claim()) == ["One"]
    with refused("round_over"):
        agent.finish(round)
    with refused("validation_error", "clear"):
        person.update_thread(thread_id=task["thread_id"], clear=["assignee"])


def test_only_its_own_agent_can_finish_a_round(person, agent, other_agent):
    person.assign(agent)
    round = agent.claim()

    for other in (person, other_agent):
        with refused("forbidden"):
            other.finish(round)
    with refused("not_found"):
        person.new_person("Sam").new_agent("Cy").finish(round)


def test_a_failure_is_posted_as_one(person, agent):
    person.assign(agent)

    post = agent.finish(agent.claim(), failed=True)["post"]

    assert (post["body"], post["outcome"]["failed"]) == ("Failed.", True)


def test_an_assignee_is_a_live_agent_that_can_read_the_thread(person, agent):
    restricted, strangers = person.new_agent("Cy", group_ids=[]), person.new_person("Sam").new_agent("Di")
    revoked = agent.id
    person.revoke_agent(agent_id=revoked)

    for assignee in (restricted.id, strangers.id, revoked, person.id, "nobody"):
        with refused("not_found", "assignee"):
            person.create_topic(body="Go", assignee=assignee)
    assert person.list_topics()["items"] == []


def test_others_in_a_group_can_give_an_agent_work_only_while_it_is_shared(person, agent):
    sam = person.new_person("Sam")
    group_id = person.new_group(sam)
    task = person.assign(agent, "Mine", group_id=group_id)

    sam.reply(task, "Not input")
    with refused("forbidden", "assignee"):
        sam.new_agent("Cy").assign(agent, group_id=group_id)
    person.update_agent(agent_id=agent.id, shared_group_ids=[group_id])
    sam.reply(task, "Input")
    person.update_agent(agent_id=agent.id, clear="shared_group_ids")
    sam.reply(task, "Not input either")

    assert bodies(agent.claim()) == ["Mine", "Input"]


def test_work_in_a_group_that_the_agent_has_lost_is_not_offered(person):
    group_id = person.new_group()
    agent = person.new_agent("Ada", group_ids=[group_id])
    person.assign(agent, group_id=group_id)

    person.update_agent(agent_id=agent.id, group_ids=[person.new_group(name="Other")])

    assert (agent.list_work()["items"], agent.claim()) == ([], None)


def test_a_close_is_skipped_for_the_first_reason_that_applies(person, agent, other_agent):
    task = person.assign(agent)
    child = agent.delegate(task, other_agent)
    agent.ask(reply_to=f"{task['thread_id']}.p1")
    round = agent.claim()
    person.reply(task)

    assert [agent.close(child)["reason"], agent.close(task)["reason"]] == ["not_root", "running"]
    agent.finish(round)
    assert agent.close(task)["reason"] == "queued"
    person.cancel_work(thread_id=task["thread_id"])
    assert agent.close(task)["reason"] == "active_child"
    person.cancel_work(thread_id=child["thread_id"])
    assert agent.close(task)["reason"] == "open_request"
    assert [person.close(task)["reason"], person.close(task)["reason"]] == [None, "already_closed"]


def test_undo_brings_cancelled_back_as_cancelled(person, agent):
    task = person.assign(agent)
    person.cancel_work(thread_id=task["thread_id"])

    person.undo(person.close(task))

    assert person.thread(task)["status"] == "cancelled"


def test_an_old_close_replayed_after_new_input_closes_nothing(person, agent):
    task = person.assign(agent)
    agent.finish(agent.claim())
    first = person.close(task, request_id="close")
    person.reply(task, "One more thing")

    assert person.close(task, request_id="close") == first
    assert person.thread(task)["status"] == "queued"


def test_a_close_retried_after_an_edit_returns_its_first_version_and_cannot_be_undone(person, agent):
    sent = agent.send_message(body="Done")
    first = person.close(sent, request_id="close")
    edited = person.update_thread(thread_id=sent["thread_id"], title="Renamed")["thread"]

    again = person.close(sent, request_id="close")

    assert (again, edited["status"], edited["close_receipt"]) == (first, "closed", None)
    assert again["receipt"]["version"] < edited["version"]
    assert person.undo(again)["reason"] == "stale_receipt"


def test_a_send_with_an_assignee_and_a_context_still_joins_in_four_storage_calls(box, person, agent, other_agent):
    context_id = person.put_context(title="A page", project="web")["context"]["context_id"]
    message = {"body": "Go", "thread": "Named", "assignee": other_agent.id, "context_id": context_id}
    agent.send_message(**message)

    with box.storage_calls() as calls:
        assert not agent.send_message(**message, request_id="r", agent_session="s")["new_thread"]

    assert len(calls) == 4


def test_nothing_is_queued_for_an_agent_that_was_revoked(person, agent):
    task = person.assign(agent)
    agent.finish(agent.claim())
    person.revoke_agent(agent_id=agent.id)

    person.reply(task)

    assert person.close(task)["outcome"] == "closed"


def test_cancelling_withdraws_what_the_round_asked_and_nothing_else(box, person, agent, other_agent):
    task = person.assign(agent)
    in_thread = {"reply_to": f"{task['thread_id']}.p1"}
    earlier = agent.ask(**in_thread)
    agent.claim()
    theirs, asked = other_agent.ask(**in_thread), [agent.ask(stopped=True, **in_thread) for _ in range(8)]

    person.cancel_work(thread_id=task["thread_id"])

    assert agent.check(task, cursor=asked[-1]["cursor"])["status"] == "dismissed"
    box.run_schedule()
    assert [person.question(each)["state"] for each in [earlier, theirs, *asked]] == ["open"] * 2 + ["withdrawn"] * 8
