"""Approvals and diffs are for people, and for the agents that take part in the thread."""

import json

import pytest

from tests.fakes.receiver import Receiver
from tests.support.actor import OPERATIONS, refused
from tests.support.furnishing import attempt, calls, furnish

SECRET = "quokka"
DIFF = f"--- a/x\n+++ b/x\n@@ -1 +1 @@\n-{SECRET}\n+new\n"


def worked_on(person, agent, **place):
    """A round with something off the machine in each place that can hold it."""
    thread = person.assign(agent, "Tidy the shop", **place)
    round, at = agent.claim(), {"thread_id": thread["thread_id"]}

    def ask(arguments, **question):
        action = {"kind": "command", "tool": "Bash", "input": arguments, "cwd": f"/srv/{SECRET}", "editable": True}
        return agent.create_post(**at, questions=[{"prompt": f"Run {SECRET}?", "action": action, **question}])["post"]

    always = {"label": f"Always {SECRET}", "detail": f"Also allows {SECRET}"}
    person.answer(ask({"command": SECRET}, options=[always]), always["label"])
    edited = ask({"command": "ls"})
    answer = {"post_id": edited["post_id"], "choices": ["Allow"], "edited_input": {"command": SECRET}}
    person.create_post(**at, answers=[answer])
    large = ask({"command": f"{SECRET} " * 5_000})
    person.close_question(post_id=large["post_id"])
    file_id = agent.create_upload(name="changes.diff", text=DIFF)["file_id"]
    done = agent.finish(round, body="Tidied", attachment_ids=[file_id])["post"]
    comment = {"post_id": done["post_id"], "file_id": file_id, "line": 1, "quote": f"-{SECRET}", "text": "Why?"}
    person.create_post(**at, comments=[comment])
    agent.report_progress(round_id=agent.claim()["round_id"], doing=SECRET, checklist=[{"text": SECRET}])
    return at | {"open": ask({"command": SECRET}), "large": large, "done": done, "file_id": file_id}


def all_it_gets(actor, work, real):
    real = real | {"thread_id": work["thread_id"], "file_id": work["file_id"], "query": SECRET, "action_of": "q1"}
    for post in (work["open"], work["large"], work["done"]):
        real |= {"post_id": post["post_id"], "revision_id": post["current_revision_id"]}
        for name, (method, _, operation) in OPERATIONS.items():
            for arguments in calls(operation, real) if method == "GET" else []:
                yield attempt(actor, name, arguments | ({"query": SECRET} if "query" in arguments else {}))


def test_no_query_gives_another_agent_any_of_it(box, person, agent, other_agent):
    box.checks_schemas = False
    real, work = furnish(person, person.new_agent("Cy"), None, "plain"), worked_on(person, agent)
    other_agent.send_message(body="Hello", reply_to=work["done"]["post_id"], agent_session="session")
    agent.ask_to_run(SECRET, {"prompt": SECRET}, reply_to=work["done"]["post_id"])
    assert SECRET not in json.dumps([*all_it_gets(other_agent, work, real)])
    assert json.dumps([*all_it_gets(agent, work, real)]).count(SECRET) > 20


def test_the_words_stay_shared_and_a_post_says_what_it_leaves_out(person, agent, other_agent):
    work = worked_on(person, agent)

    posts = other_agent.posts(work)

    assert [each["body"] for each in posts] == [each["body"] for each in person.posts(work)]
    done = next(each for each in posts if each["body"] == "Tidied")
    assert (done["attachments"], done["withheld"], posts[0]["withheld"]) == ([], True, False)
    assert not any(each["withheld"] for each in agent.posts(work))
    assert done["post_id"] in [each["post_id"] for each in other_agent.search(query="tidied")["items"]]


def test_a_callback_to_another_agent_has_no_edited_command(person, agent, other_agent):
    with Receiver() as theirs, Receiver() as own:
        theirs.subscribe(other_agent), own.subscribe(agent)
        worked_on(person, agent)

        assert theirs.events
        assert SECRET not in json.dumps(theirs.events)
        assert SECRET in json.dumps(own.events)


def sees(actor, work):
    found = bool(actor.search(query=SECRET)["items"])
    assert ("refused" not in attempt(actor, "get_file", {"file_id": work["file_id"]})) == found
    assert (SECRET in json.dumps(actor.posts(work))) == found
    return found


@pytest.mark.parametrize(
    "way",
    [
        lambda it, work: it.reply(work),
        lambda it, work: it.reply(work, mentions=[it.mention]),
        lambda it, work: it.update_thread(thread_id=work["thread_id"], assignee=it.id),
        lambda it, work: it.update_thread(thread_id=work["thread_id"], tags=["memory"]),
        lambda it, work: it.create_subthread(parent_post_id=work["done"]["post_id"], title="Mine"),
    ],
    ids=["posting", "mentioning itself", "assigning itself", "tagging", "branching"],
)
def test_an_agent_cannot_let_itself_in(person, agent, other_agent, way):
    work = worked_on(person, agent)

    way(other_agent, work)

    assert (sees(other_agent, work), sees(agent, work)) == (False, True)
    with refused("not_found", "attachment_ids.0"):
        other_agent.send_message(body="Look", attachment_ids=[work["file_id"]])


@pytest.mark.parametrize("by", ["person", "agent"])
@pytest.mark.parametrize("how", ["mention", "assignment"])
def test_the_person_or_an_agent_that_takes_part_brings_another_in(person, agent, other_agent, by, how):
    work, host = worked_on(person, agent), {"person": person, "agent": agent}[by]

    if how == "mention":
        host.reply(work, "Review this", mentions=[other_agent.mention])
    else:
        host.update_thread(thread_id=work["thread_id"], assignee=other_agent.id)

    assert (sees(other_agent, work), sees(agent, work)) == (True, True)


def test_in_a_discussion_an_agent_takes_part_from_its_first_post_on(agent, other_agent):
    earlier = agent.ask_to_run("earlier", thread="Release")
    other_agent.send_message(body="Joining", thread="Release")
    agent.ask_to_run("later", thread="Release")

    actions = [each["questions"][0]["action"]["input"] for each in other_agent.posts(earlier) if each["questions"]]

    assert actions == [None, {"command": "later"}]
    assert [len(other_agent.search(query=word)["items"]) for word in ("earlier", "later")] == [0, 1]


def test_everybody_in_a_group_reads_them_and_their_agents_do_not(person, agent):
    sam = person.new_person("Sam")
    work = worked_on(person, agent, group_id=person.new_group(sam))

    assert (sees(sam, work), sees(sam.new_agent("Di"), work)) == (True, False)


def test_a_persons_patch_and_an_agents_other_files_stay_shared(person, agent, other_agent):
    files = [person.create_upload(name="fix.patch", text=DIFF), agent.create_upload(name="notes.md", text="Notes")]
    agent.send_message(body="Both", attachment_ids=[each["file_id"] for each in files])

    assert [other_agent.get_file(file_id=each["file_id"])["text"] for each in files] == [DIFF, "Notes"]


def test_the_last_agent_to_post_in_a_terminals_thread_gets_no_quote_from_its_diff(person, agent, other_agent):
    file_id = agent.create_upload(name="changes.diff", text=DIFF)["file_id"]
    done = agent.send_message(body="Done", attachment_ids=[file_id], client="claude", task_id="t", request_id="r")
    other_agent.send_message(body="Hello", reply_to=done["post_id"])

    comment = {"post_id": done["post_id"], "file_id": file_id, "line": 1, "quote": f"-{SECRET}", "text": "Why?"}
    person.create_post(thread_id=done["thread_id"], comments=[comment])

    assert [SECRET in json.dumps(each.posts(done)) for each in (agent, other_agent)] == [True, False]
