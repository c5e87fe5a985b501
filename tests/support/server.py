"""A real `threadbox serve` on a free port, and the other commands pointed at it."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import httpx2
import pytest

from tests.support.actor import Actor, eventually
from tests.support.ports import unused_port

THREADBOX = Path(sys.executable).with_name("threadbox")
STAND_INS = Path(__file__).parents[1] / "fakes/programs"
"""For the programs with which a worker would change this machine's power settings."""


def environment(**more):
    """Without anything that points at the Threadbox or the agent clients of whoever runs the tests."""
    theirs = ("THREADBOX_", "CLAUDE", "CODEX_", "CURSOR_")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(theirs)}
    return kept | {"PATH": f"{STAND_INS}:{os.environ['PATH']}", "BROWSER": "true"} | more


class Server:
    checks_schemas = False

    def __init__(self, data, *flags, command=(THREADBOX, "serve"), **variables):
        self.data, self.port = data, unused_port()
        self._command, self._variables = [*command, "--data", data, *flags], variables
        self._log = data.with_suffix(".log")
        self._http = httpx2.Client(timeout=60, trust_env=False, limits=httpx2.Limits(max_connections=None))

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, raised=None, *_):
        self.kill()
        if raised:
            print(f"The server's output ended:\n{self.output[-3000:]}")
        self._http.close()

    def start(self):
        with self._log.open("w") as log:
            command = [*self._command, "--port", str(self.port)]
            self.process = subprocess.Popen(command, stdout=log, stderr=log, env=environment(**self._variables))
        eventually(lambda: "Ctrl+C" in self.output or self.process.poll() is not None, seconds=300)
        assert self.process.poll() is None, self.output
        credentials = json.loads((self.data / "credentials.json").read_text())
        self.url, self.person = credentials["url"], Actor(self, credentials["token"])
        self.link = re.search(r"http\S+/sign-in\S+", self.output)[0]
        assert self.request("GET", "/health").status_code == 200

    def kill(self):
        self.process.kill()
        self.process.wait()

    def restart(self):
        self.kill()
        self.start()

    @property
    def output(self):
        return self._log.read_text()

    def request(self, method, path, **options):
        response = self._http.request(method, self.url + path, **options)
        self._http.cookies.clear()
        return response

    def run(self, *arguments, input="", **options):
        with self.running(*arguments, **options) as process:
            printed, said = process.communicate(input, timeout=60)
        return subprocess.CompletedProcess(arguments, process.returncode, printed, said)

    @contextmanager
    def running(self, *arguments, actor=None, **variables):
        token = {"THREADBOX_TOKEN": actor.token} if actor else {}
        env = environment(THREADBOX_DATA=str(self.data), **token, **variables)
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        # As in a terminal, even if the tests run under nohup.
        hears_hangups = partial(signal.signal, signal.SIGHUP, signal.SIG_DFL)
        with subprocess.Popen(
            [THREADBOX, *arguments], env=env, errors="surrogateescape", preexec_fn=hears_hangups, **pipes
        ) as process:
            try:
                yield process
            finally:
                process.kill()


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("shared") / "data", "--allow-loopback") as server:
        yield server


@pytest.fixture
def someone_new(server):
    """So that the tests of a folder can share a server."""
    person = server.person.new_person("Robin")
    # With a browser already signed in, a test's own would raise a notice.
    [browser] = [each for each in person.every("list_tokens") if each["kind"] == "browser"]
    person.revoke_token(token_id=browser["token_id"])
    return person
