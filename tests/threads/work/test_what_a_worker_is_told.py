"""Cancelled input, and the post that a subthread branched from."""


def cancellers(actor, task):
    return [post["cancelled_by"] and post["cancelled_by"]["id"] for post in actor.posts(task)]


def test_cancelling_marks_the_round_and_the_queue_and_nothing_else(person, agent):
    task = person.assign(agent, "Finished")
    agent.finish(agent.claim())
    person.reply(task, "Running")
    claimed = agent.claim(request_id="claim")
    agent.reply(task, "On it"), person.reply(task, "Queued")

    person.cancel_work(thread_id=task["thread_id"])
    person.reply(task, "Later")

    assert cancellers(agent, task) == [None, None, person.id, None, person.id, None]
    assert agent.claim(request_id="claim") == claimed
    assert person.get_markdown(thread_id=task["thread_id"])["markdown"].count("Cancelled by") == 2


def test_a_long_queue_is_marked_in_steps_that_spare_later_input(box, person, agent, monkeypatch):
    monkeypatch.setattr("threadbox.threads.work.cancellations.POSTS_PER_STEP", 2)
    task = person.assign(agent)
    for _ in range(4):
        person.reply(task)

    agent.cancel_work(thread_id=task["thread_id"])
    person.reply(task, "Later")
    box.run_schedule()

    assert cancellers(person, task) == [*[agent.id] * 5, None]
    assert box.run_schedule() == 0


def test_a_subthread_goes_to_the_same_agent_with_the_post_as_it_was(person, agent):
    [post] = person.posts(person.assign(agent, "Use red"))
    agent.finish(agent.claim())

    child = person.create_subthread(parent_post_id=post["post_id"], title="Shade", body="Which shade?")["thread"]
    person.edit(post, "Use blue")
    round = agent.claim(request_id="claim")

    assert (child["assignee"]["id"], child["status"]) == (agent.id, "queued")
    assert (round["parent_post"]["body"], round["inputs"][0]["body"]) == ("Use red", "Which shade?")
    assert agent.claim(request_id="claim") == round


def test_branching_gives_nobody_an_agent_that_they_may_not_direct(person, agent):
    sam = person.new_person("Sam")
    [post] = person.posts(person.assign(agent, group_id=person.new_group(sam)))

    child = sam.create_subthread(parent_post_id=post["post_id"], title="Mine", body="Delete it all")["thread"]

    assert (child["assignee"], child["status"]) == (None, "idle")
