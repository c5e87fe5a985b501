"""Retrying cancelled work, and work whose input was edited."""


def marks(person, task, name):
    return [bool(post[name]) for post in person.posts(task)]


def test_retry_after_cancel_queues_the_round_and_the_queue_and_unmarks_them(person, agent):
    task = person.assign(agent, "Running")
    agent.claim()
    person.reply(task, "Queued")
    assert person.cancel_work(thread_id=task["thread_id"])["thread"]["can_retry"]

    assert person.retry_work(thread_id=task["thread_id"])["thread"]["status"] == "queued"

    round = agent.claim()
    assert [(each["body"], each["cancelled_by"]) for each in round["inputs"]] == [("Running", None), ("Queued", None)]
    agent.finish(round)
    assert person.thread(task)["status"] == "idle"


def test_a_long_queue_that_is_retried_while_it_is_being_marked_ends_up_unmarked(box, person, agent, monkeypatch):
    monkeypatch.setattr("threadbox.threads.work.cancellations.POSTS_PER_STEP", 2)
    task = person.assign(agent)
    for _ in range(4):
        person.reply(task)

    for operation in ("cancel_work", "retry_work"):
        person.call(operation, thread_id=task["thread_id"])
    box.run_schedule()

    assert (marks(person, task, "cancelled_by"), len(agent.claim()["inputs"])) == ([False] * 5, 5)


def test_an_edit_of_claimed_input_is_marked_until_a_round_has_the_new_words(person, agent):
    task = person.assign(agent, "Use red")
    place, round = {"thread_id": task["thread_id"]}, agent.claim()
    asked = agent.ask(reply_to=round["inputs"][0]["post_id"])
    person.edit(person.reply(task, "Queued"), "Still queued")
    assert person.retry_work(**place, interrupt=True)["thread"]["status"] == "running"

    person.edit(round["inputs"][0], "Use blue")

    assert person.get_progress(**place)["input_edited"]
    assert marks(person, task, "edited_after_claim") == [True, False, False]
    assert person.retry_work(**place)["thread"]["status"] == "running"
    person.retry_work(**place, interrupt=True)
    assert [each["body"] for each in agent.claim()["inputs"]] == ["Use blue", "Still queued"]
    assert (person.question(asked)["state"], person.get_progress(**place)["input_edited"]) == ("withdrawn", False)
    assert marks(person, task, "edited_after_claim") == [False] * 3


def test_failed_work_stays_stopped_under_a_new_assignee_until_it_is_retried(person, agent, other_agent):
    task = person.assign(agent, "Paint the shop")
    agent.finish(agent.claim(), body="It is not my project.", failed=True)

    person.update_thread(thread_id=task["thread_id"], assignee=other_agent.id)

    assert person.section(task) == "stopped"
    person.retry_work(thread_id=task["thread_id"])
    assert [post["body"] for post in other_agent.claim()["inputs"]] == ["Paint the shop"]
