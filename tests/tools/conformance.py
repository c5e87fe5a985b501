"""Runs the MCP project's conformance suite against a real server, in both protocol eras and for OAuth.
It needs Node 22."""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import httpx2

from tests.fakes.loopback import Fake
from tests.support.oauth import register
from tests.support.ports import unused_port
from tests.support.server import Server

SUITE = ["npx", "--yes", "@modelcontextprotocol/conformance@0.2.0-alpha.12"]
# Most scenarios call the tools of the suite's own sample server, or a capability that Threadbox does not declare.
NOT_OFFERED = re.compile(r"Unknown tool|Method not found|Not testable|Tool '\w+' not found|InputRequiredResult")


class Proxy(Fake):
    """The suite cannot be given a token. Everything else is passed on as it came, malformed or not."""

    def __init__(self, agent):
        super().__init__()
        self.agent = agent

    def answer(self, request):
        headers = request.headers | {"authorization": f"Bearer {self.agent.token}"}
        with closing(HTTPConnection("127.0.0.1", self.agent.place.port)) as connection:
            connection.request(request.method, request.path, request.body, headers)
            response = connection.getresponse()
            return response.status, response.read(), {"content-type": response.getheader("content-type", "")}


def outcomes(url, era, folder):
    command = [*SUITE, "server", "--suite", "all", "--url", url, "--spec-version", era, "--output-dir", folder]
    subprocess.run(command, stdout=subprocess.DEVNULL)
    return checks_in(folder)


def outcomes_for_authorization(server, folder):
    """The suite prints an address for a person to open. Here that person allows at once."""
    port = unused_port()
    client_id = register(server, redirect_uris=[f"http://127.0.0.1:{port}/callback"]).json()["client_id"]
    options = ["--url", server.url, "--client-id", client_id, "--resource", f"{server.url}/mcp", "--port", str(port)]
    with subprocess.Popen(
        [*SUITE, "authorization", *options, "--output-dir", folder], stdout=subprocess.PIPE, text=True
    ) as suite:
        for found in filter(None, (re.search(r"/app/connect\?\S+", line) for line in suite.stdout)):
            allowed = server.person.request("POST", found[0], data={"decision": "Allow"})
            httpx2.get(allowed.headers["location"], trust_env=False)
    return checks_in(folder)


def checks_in(folder):
    for path in folder.glob("**/checks.json"):
        for check in json.loads(path.read_bytes()):
            if check["status"] == "SUCCESS":
                yield "passed"
            elif check["status"] == "FAILURE" and NOT_OFFERED.search(check["errorMessage"]):
                yield "not offered"
            elif check["status"] == "FAILURE":
                print(f"{check['id']}: {check['errorMessage']}")
                yield "failed"


with (
    tempfile.TemporaryDirectory() as name,
    Server(Path(name) / "data") as server,
    Proxy(server.person.new_agent("Conformance")) as proxy,
):
    eras = {era: Counter(outcomes(f"{proxy.url}/mcp", era, Path(name) / era)) for era in ("2025-11-25", "2026-07-28")}
    eras["Authorization"] = Counter(outcomes_for_authorization(server, Path(name) / "authorization"))
for era, counts in eras.items():
    print(f"{era}: {counts['passed']} passed, {counts['failed']} failed, {counts['not offered']} not offered")
sys.exit(any(counts["failed"] or not counts["passed"] for counts in eras.values()))
