import pytest

from tests.support.actor import refused, thread_ids


def titles(actor, **filters):
    return [thread["title"] for thread in actor.every("list_topics", limit=2, **filters)]


def counts(actor, **filters):
    return {each["name"]: each["threads"] for each in actor.every("count_topics", limit=1, **filters)}


def test_views_and_filters_apply_before_the_limit_and_counts_follow_them(person, agent):
    agent.create_topic(title="Note", body="Use uv", tags=["Memory", "python"], project="web")
    person.close(agent.create_topic(body="Old", tags=["python"], project="API")["thread"])
    for number in range(5):
        agent.create_topic(body=f"Plain {number}", project="WEB")
    plain = [f"Plain {number}" for number in reversed(range(5))]

    assert (titles(person), counts(person)) == ([*plain, "Old", "Note"], {"API": 1, "web": 6})
    assert (titles(person, view="open"), counts(person, view="open")) == ([*plain, "Note"], {"web": 6})
    assert (titles(person, view="closed"), counts(person, view="closed")) == (["Old"], {"API": 1})
    assert (titles(agent, tag="memory"), counts(agent, tag="memory")) == (["Note"], {"web": 1})
    assert (titles(agent, tag="PYTHON"), counts(agent, tag="python")) == (["Old", "Note"], {"API": 1, "web": 1})
    assert titles(person, exclude_tag="memory", project="Web") == plain
    assert counts(person, exclude_tag="python") == {"web": 5}


def test_equal_names_are_one_project_across_scopes(person, agent):
    group_id = person.new_group()
    agent.send_message(body="At home", project="Web")
    sent = agent.send_message(body="Shared", project="web", group_id=group_id)

    assert titles(person, project=sent["project"]["id"]) == titles(person, project="WEB") == ["Shared", "At home"]
    assert list(counts(person).values()) == [2]
    assert (titles(person, group_id=group_id), titles(person, group_id="home")) == (["Shared"], ["At home"])


def test_delegated_work_is_listed_under_its_parent_and_not_counted(person, agent, other_agent):
    root = agent.send_message(body="Root")
    for number in range(3):
        agent.delegate(root, other_agent, f"Part {number}")

    assert (titles(person), counts(person), person.thread(root)["has_delegated"]) == (["Root"], {"Home": 1}, True)
    assert titles(person, parent_id=root["thread_id"]) == ["Part 0", "Part 1", "Part 2"]


def test_a_topic_can_start_with_a_title_alone(person, agent):
    made = person.create_topic(title="Ideas", request_id="once")

    assert (made["post"], person.posts(made["thread"]), person.section(made["thread"])) == (None, [], "quiet")
    assert person.create_topic(title="Ideas", request_id="once") == made | {"replayed": True}
    with refused("validation_error", "body"):
        person.create_topic(description="Neither")


def test_an_update_changes_what_it_names_and_later_posts_change_none_of_it(person, agent):
    made = agent.create_topic(body="First line\nMore", description="The request", category="Bugs", tags=["a"])["thread"]
    other = agent.send_message(body="Later")

    person.update_thread(
        thread_id=made["thread_id"], title="Mine", tags=["b", "B "], clear=["category"], description=""
    )
    assert thread_ids(person.rows()) == thread_ids([other, made]) == thread_ids(person.list_topics()["items"])
    agent.send_message(reply_to=f"{made['thread_id']}.p1", subject="Another", body="Hello")

    thread = person.get_topic(thread_id=made["thread_id"])["thread"]
    assert [thread[name] for name in ("title", "description", "category", "tags")] == [
        "Mine",
        "The request",
        None,
        ["b"],
    ]
    assert person.row(made)["title"] == "Mine"


def test_of_two_updates_from_one_version_one_wins(box, person, agent):
    thread = person.thread(agent.send_message(body="Hi"))
    update = {"thread_id": thread["thread_id"], "expected_version": thread["version"]}

    with box.interrupted_by(lambda: agent.update_thread(**update, title="Theirs")), refused("version_conflict"):
        person.update_thread(**update, title="Mine")

    assert person.thread(thread)["title"] == "Theirs"


def test_an_update_that_changes_nothing_leaves_undo_working(person, agent):
    sent = agent.send_message(body="Hi")
    closed = person.close(sent)

    person.update_thread(thread_id=sent["thread_id"], title="Hi")

    assert person.undo(closed)["outcome"] == "restored"


def test_memory_has_a_row_only_while_it_asks_for_something(person, agent):
    memory = agent.create_topic(body="Use uv", tags="memory")["thread"]
    assert person.row(memory) is None

    asked = agent.ask(reply_to=f"{memory['thread_id']}.p1")
    assert person.section(memory) == "waiting"
    person.answer(asked, "Yes")
    assert person.row(memory) is None


def test_a_renamed_project_keeps_its_threads_and_both_names_lead_to_it(person, agent):
    sam = person.new_person("Sam")
    group_id = person.new_group(sam)
    first = agent.send_message(body="One", project="web", thread="Deploy", group_id=group_id)
    agent.send_message(body="Other", project="api")

    person.rename_project(project="WEB", name="Storefront")

    for name in ("web", "storefront"):
        again = agent.send_message(body="More", project=name, thread="Deploy", group_id=group_id)
        assert (again["thread_id"], again["project"]["name"]) == (first["thread_id"], "Storefront")
        assert [row["project"]["name"] for row in person.rows(project=name)] == ["Storefront"]
    assert [each["name"] for each in person.list_projects()["items"]] == list(counts(person)) == ["api", "Storefront"]
    assert counts(sam) == {"web": 1}
    with refused("validation_error", "name"):
        person.rename_project(project="Storefront", name="API")


@pytest.mark.slow
def test_with_1000_threads_every_one_is_reachable_in_each_view_and_the_counts_match(box, person, agent):
    box.checks_schemas = False
    with box.holding_stream():
        made = [agent.send_message(body=f"Thread {number}", project=f"Project {number % 7}") for number in range(1000)]
        closed = thread_ids(made[::4])
        for start in range(0, len(closed), 100):
            person.close_threads(thread_ids=closed[start : start + 100])
    everything = thread_ids(reversed(made))
    views = {"all": everything, "closed": closed[::-1], "open": [id for id in everything if id not in closed]}

    for view, expected in views.items():
        assert thread_ids(person.every("list_topics", view=view, limit=100)) == expected
        projects = person.count_topics(view=view)["items"]
        in_projects = [person.every("list_topics", view=view, project=each["id"], limit=100) for each in projects]
        assert [each["threads"] for each in projects] == list(map(len, in_projects))
        assert sorted(id for threads in in_projects for id in thread_ids(threads)) == sorted(expected)
    assert thread_ids(person.every("list_inbox", order="newest", limit=100)) == views["open"]
    assert thread_ids(person.every("list_inbox", order="oldest", limit=100)) == views["open"][::-1]
    rows, cursor = [], None
    while not rows or cursor:
        new = person.list_inbox(cursor=cursor, limit=100)["sections"][4]
        rows, cursor = rows + new["items"], new["next_cursor"]
        assert new["count"] == 750
    assert thread_ids(rows) == views["open"]
    assert sum(each["unread"] for each in person.list_projects()["items"]) == 750
