"""What is measured once: ten times the projects, ten times the posts, and many idle waiters."""

import math
import random
import shutil
import time
from functools import partial

from tests.bench import in_process, over_http, waiting
from tests.bench.filling import PROJECTS, body, open_box, words
from tests.bench.timing import timed
from tests.support.server import Server
from threadbox.search import snapshots
from threadbox.store import bucket
from threadbox_host.host import FIRST_RUN_SECONDS

COPIES = 9


def many_projects(path):
    box, draw = open_box(path), random.Random(6)
    agent = box.person.new_agent("Everywhere")
    for number in range(PROJECTS, 10 * PROJECTS):
        agent.send_message(body=body(draw), subject=" ".join(words(draw, 6)), project=f"project-{number}")
    found = {"projects_bytes": in_process.inbox_reads(box)["inbox"]}
    box.close()
    with Server(path) as server:
        return found | {"projects_time": over_http.inbox_pages(server.person)["inbox"]}


def cold_search(path):
    """The snapshot gets copies of every thread. They are archived, since the table does not have them."""
    box = open_box(path)
    index = snapshots.Loading(box.person.id).go_on(math.inf)
    db = index._db
    threads = db.execute("SELECT max(id) FROM threads").get
    with db:
        for copy in range(1, COPIES + 1):
            db.execute(
                f"""INSERT INTO threads SELECT id + {copy * threads}, thread_id || '{copy}', project_id, 'archived',
                    tags, about, rev, seq, number, last_post_at, agents FROM threads WHERE id <= {threads};
                INSERT INTO texts SELECT NULL, thread + {copy * threads}, post, labels, body, shared FROM texts
                    WHERE thread <= {threads}"""
            )
        db.execute(
            f"""INSERT INTO trigrams (rowid, words) SELECT texts.number, concat_ws(char(10), labels, body, about)
            FROM texts JOIN threads ON id = thread WHERE id > {threads} ORDER BY texts.number"""
        )
    found = {"posts": db.execute("SELECT count(*) FROM texts").get, "snapshot": index.snapshot().seek(0, 2) / 1e6}
    bucket.write(snapshots._name(box.person.id), index.snapshot())
    box.close()
    with Server(path) as server:
        return found | {"cold_search": timed(partial(server.person.search, query=words(random.Random(7), 1)[0])) / 1000}


def measure(source, scratch):
    found = many_projects(shutil.copytree(source, scratch / "projects"))
    found |= cold_search(scratch / "projects")
    with Server(shutil.copytree(source, scratch / "idle")) as server:
        # The hourly jobs have their first run then, which is no cost of waiting.
        time.sleep(FIRST_RUN_SECONDS)
        return found | waiting.idle_shares(server)
