"""A thread with changes, reported by an agent that plays its worker."""

DIFF = "--- a/basket.py\n+++ b/basket.py\n@@ -1 +1,2 @@\n-FEE = 5\n+FEE = 4\n+FREE = 75\n"


def report(agent, thread, diff=DIFF, keeper="laptop", **changed):
    changes = {
        "revision": "1-abc",
        "branch": "threadbox/free-shipping",
        "base": "main",
        "files": [{"path": "basket.py", "added": 2, "removed": 1, "version": "v1"}],
        "file_count": 1,
        "added": 2,
        "removed": 1,
        "file_id": agent.create_upload(name="changes.diff", text=diff)["file_id"],
        "machine": "laptop",
    }
    agent.report_changes(thread_id=thread["thread_id"], keeper=keeper, changes=changes | changed)


def with_changes(person, agent, body="Offer free shipping", place=(), **changed):
    thread = person.assign(agent, body, **dict(place))
    round = agent.claim(thread_id=thread["thread_id"])
    report(agent, thread, **changed)
    agent.finish(round, body="Done")
    return thread
