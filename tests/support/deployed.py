"""A running Threadbox as the place for the behaviour tests. Each test gets a person of its own, who is then removed."""

import inspect
import os
import re
import sqlite3
import time
from contextlib import closing, contextmanager
from pathlib import Path

import httpx2

from tests.support.actor import Actor, eventually
from threadbox_host.data_folder import DataFolder

SETTING = "THREADBOX_TEST_AGAINST"
MODULES = {"test_routing", "test_questions", "test_waiting", "test_closing", "test_inbox", "test_work"}
_FIXTURES = {"person", "agent", "other_agent"}
_ONLY_HERE = re.compile(r"later\(|wait_while|new_person|set_archived|set_account|\.place\b|clock\.")
_PROJECTED = re.compile(r"/api/(?:inbox|topic|search|changes|mentions|work|replies|messages)")


def folder_to_test():
    return DataFolder(Path(given).expanduser()) if (given := os.environ.get(SETTING)) else None


def can_run_there(item):
    """It needs no admin, no other clock, and nothing inside the process."""
    given = set(inspect.signature(item.function).parameters) - set(
        getattr(item, "callspec", item).__dict__.get("params", ())
    )
    is_chosen = item.path.stem in MODULES and bool(given) and given <= _FIXTURES
    return (
        is_chosen
        and not item.get_closest_marker("needs_the_stream_in_order")
        and not _ONLY_HERE.search(inspect.getsource(item.function))
    )


class Deployed:
    checks_schemas = True

    def __init__(self, folder):
        credentials = folder.read_credentials()
        assert credentials, f"{SETTING} must name a folder that scripts/deploy or threadbox serve has made."
        self.url, self.admin, self._written_at = credentials.url, Actor(self, credentials.token), 0
        self._journal = folder.journal.resolve()
        self._http = httpx2.Client(base_url=self.url, timeout=60, trust_env=self.url.startswith("https:"))

    def request(self, method, path, **options):
        """The tests expect projections to be current, so a read of one first gives the stream its time."""
        if _PROJECTED.match(path) and (method == "GET" or path.endswith("/claim")):
            self._let_the_stream_catch_up()
        response = self._http.request(method, path, **options)
        self._http.cookies.clear()
        # Handing a reply over is a write too.
        if method == "POST" or path.startswith(("/api/replies", "/api/messages")):
            self._written_at = time.monotonic()
        return response

    def _let_the_stream_catch_up(self):
        if not self._journal.exists():
            return time.sleep(
                max(0, self._written_at + float(os.environ.get("THREADBOX_TEST_LAG", 2)) - time.monotonic())
            )
        # A local server shows how far it is, so a busy machine needs no guess.
        with closing(sqlite3.connect(f"{self._journal.as_uri()}?mode=ro", uri=True, timeout=30)) as journal:
            [last] = journal.execute("SELECT coalesce(max(id), 0) FROM records").fetchone()
            return eventually(
                lambda: not journal.execute("SELECT id FROM records WHERE id <= ?", [last]).fetchall(), 60
            )

    @contextmanager
    def someone_new(self):
        person = self.admin.new_person("You")
        person_id = person.id
        try:
            yield person
        finally:
            self.admin.remove_person(person_id=person_id)
