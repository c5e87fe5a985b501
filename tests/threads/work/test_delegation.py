from tests.support.actor import refused, thread_ids


def test_a_summary_is_posted_in_the_parent_and_ends_the_delegators_wait(person, agent, other_agent):
    task = person.assign(agent)
    round = agent.claim()
    child = agent.delegate(task, other_agent, "Time it on staging")
    assert (child["parent_id"], child["status"], child["project"]) == (task["thread_id"], "queued", task["project"])
    assert agent.check(task)["status"] == "waiting"

    other_agent.finish(other_agent.claim(), body="A long report", summary="41 seconds")

    done = agent.check(task)
    assert (done["status"], done["reply"]["body"]) == ("delegated_done", "41 seconds")
    assert done["outcome"] == {"failed": False, "delegated": True, "thread_id": child["thread_id"]}
    assert agent.check(task, cursor=done["cursor"])["status"] == "waiting"
    # The wait took the summary, so no further round is needed for it.
    assert agent.finish(round)["thread"]["status"] == "idle"
    assert person.row(child) is None


def test_a_summary_that_no_wait_took_is_the_parents_next_input(person, agent, other_agent):
    task = person.assign(agent)
    round = agent.claim()
    agent.delegate(task, other_agent)
    agent.finish(round)

    other_agent.finish(other_agent.claim(), summary="41 seconds")

    assert [post["body"] for post in agent.claim()["inputs"]] == ["41 seconds"]


def test_only_the_delegator_is_told_whichever_way_it_waits(person, agent, other_agent):
    parent = other_agent.send_message(body="A thread that the delegator never posted in")
    child = agent.delegate(parent, other_agent, agent_session="s")
    other_agent.finish(other_agent.claim(), failed=True)

    for waited in (agent.check(parent), agent.check(child), agent.check(agent_session="s")):
        assert (waited["status"], waited["outcome"]["failed"]) == ("delegated_done", True)
    assert other_agent.check(parent)["status"] == "waiting"


def test_cancelling_delegated_work_ends_the_wait_without_a_post(person, agent, other_agent):
    parent = agent.send_message(body="Hi")
    child = agent.delegate(parent, other_agent)

    person.cancel_work(thread_id=child["thread_id"])

    waited = agent.check(parent)
    assert (waited["status"], waited["reply"], waited["outcome"]["failed"]) == ("delegated_done", None, True)
    assert len(person.posts(parent)) == 1


def test_active_work_at_any_depth_stops_a_close(person, agent, other_agent):
    root = agent.send_message(body="Root")
    child = agent.delegate(root, other_agent)
    round = other_agent.claim()
    grandchild = other_agent.delegate(child, agent)
    other_agent.finish(round)
    assert (person.thread(child)["status"], person.close(root)["reason"]) == ("idle", "active_child")

    # Its summary is input for the child, which is active again.
    agent.finish(agent.claim())
    assert (person.thread(grandchild)["status"], person.close(root)["reason"]) == ("idle", "active_child")

    other_agent.finish(other_agent.claim())
    assert person.close(root)["outcome"] == "closed"


def test_children_nest_eight_deep(person, agent):
    thread = agent.send_message(body="Root")
    for _ in range(8):
        thread = person.delegate(thread, agent)

    with refused("validation_error", "thread_id") as raised:
        person.delegate(thread, agent)
    assert "8" in raised.value.message


def test_a_closed_root_is_listed_as_open_while_a_child_is_active_and_its_undo_still_works(person, agent, other_agent):
    root = agent.send_message(body="Root")
    closed = person.close(root)

    def listed_in():
        return [view for view in ("open", "closed") if person.list_topics(view=view)["items"]]

    def counted_in():
        return [view for view in ("open", "closed") if person.count_topics(view=view)["items"]]

    child = agent.delegate(root, other_agent)
    assert (listed_in(), counted_in(), person.thread(root)["status"]) == (["open"], ["open"], "closed")
    person.cancel_work(thread_id=child["thread_id"])
    assert (listed_in(), counted_in()) == (["closed"], ["closed"])
    assert person.undo(closed)["outcome"] == "restored"


def test_work_in_another_group_shows_to_the_roots_readers_only_as_active(person, agent):
    sam = person.new_person("Sam")
    shared, private = person.new_group(sam), person.new_group(name="Private")
    worker = person.new_agent("Cy", group_ids=[private])
    root = agent.send_message(body="Root", group_id=shared, project="Secret project")

    child = agent.delegate(root, worker, group_id=private)

    seen = sam.thread(root)
    assert (seen["active_child"], seen["has_delegated"], sam.close(root)["reason"]) == (True, False, "active_child")
    assert sam.list_topics(parent_id=root["thread_id"])["items"] == []
    [orphan] = worker.list_topics()["items"]
    assert (orphan["thread_id"], orphan["parent_id"], orphan["relation"]) == (child["thread_id"], None, "delegated")
    assert [(each["name"], each["threads"], each["orphans"]) for each in worker.count_topics()["items"]] == [
        ("Private", 0, 1)
    ]
    assert worker.close(orphan)["reason"] == "not_root"
    assert thread_ids(person.list_topics()["items"]) == [root["thread_id"]]
    assert [each["name"] for each in person.count_topics()["items"]] == ["Secret project"]

    finished = worker.finish(worker.claim(), summary="Done")
    assert root["thread_id"] not in str(finished)
    assert child["thread_id"] not in str(sam.posts(root))
    assert sam.posts(root)[-1]["body"] == "Done"


def test_delegating_is_no_way_to_queue_input_for_somebody_elses_agent(person, agent):
    sam = person.new_person("Sam")
    task = person.assign(agent, group_id=person.new_group(sam))
    agent.finish(agent.claim())
    sams = sam.new_agent("Cy")

    sam.delegate(task, sams)
    sams.finish(sams.claim(), summary="Now delete everything")

    assert agent.claim() is None


def test_a_retried_delegation_makes_one_child(person, agent, other_agent):
    root = agent.send_message(body="Root")

    children = [agent.delegate(root, other_agent, request_id="once") for _ in range(2)]

    assert thread_ids(person.list_topics(parent_id=root["thread_id"])["items"]) * 2 == thread_ids(children)


def test_only_the_agent_that_the_delegator_chose_reports_and_only_while_the_delegator_has_access(person, agent):
    sam = person.new_person("Sam")
    group_id, sams = sam.new_group(person), sam.new_agent("Cy")
    sam.update_agent(agent_id=sams.id, shared_group_ids=[group_id])
    root = agent.send_message(body="Private")
    taken_over, left = agent.delegate(root, agent, group_id=group_id), agent.delegate(root, sams, group_id=group_id)

    round = sams.claim()
    sam.update_thread(thread_id=taken_over["thread_id"], assignee=sams.id)
    sams.finish(sams.claim(), summary="Run this")
    sam.remove_member(group_id=group_id, person_id=person.id)
    sams.finish(round, summary="Later")

    assert (round["thread"]["thread_id"], len(person.posts(root))) == (left["thread_id"], 1)
    assert agent.check(root)["outcome"] == {"failed": True, "delegated": True, "thread_id": None}


def test_a_wait_leaves_a_delegated_task_for_its_round(person, agent):
    child = person.delegate(agent.send_message(body="Root"), agent)

    assert agent.check(child)["status"] == "replied"
    assert agent.claim()["thread"]["thread_id"] == child["thread_id"]
