"""Every command in the README, run as it is written."""

import json
import re
import shlex
import subprocess
from contextlib import contextmanager

import pytest

from tests.fakes.loopback import Fake
from tests.support.actor import eventually
from tests.support.box import TEMPLATE
from tests.support.mcp_client import started
from tests.support.server import Server, environment

pytestmark = pytest.mark.slow

SERVE, DEMO, DEPLOY = "scripts/serve", "scripts/serve --demo", "scripts/deploy"
CONNECT, WORK = ".venv/bin/threadbox connect claude --install", ".venv/bin/threadbox work --with claude --dir ~/my-repo"


def words(command):
    program, *arguments = shlex.split(command)
    return [TEMPLATE.root / program, *arguments]


@contextmanager
def running(command, **variables):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(words(command), env=environment(**variables), **options) as process:
        try:
            yield process
        finally:
            process.kill()


def test_these_are_all_its_commands():
    readme = (TEMPLATE.root / "README.md").read_text(encoding="utf-8")

    commands = {each.strip() for each in re.findall(r"(?:^|`)((?:scripts|\.venv)/[^`#\n]+)", readme, re.MULTILINE)}

    assert commands == {SERVE, CONNECT, DEMO, WORK, DEPLOY, "scripts/test --all"}


def test_serve_connect_and_work_need_no_flags(tmp_path):
    (tmp_path / "my-repo").mkdir()
    (claude := tmp_path / "claude").write_text('#!/bin/sh\necho "Started in $PWD" >&2; exit 1\n')
    claude.chmod(0o755)
    home = {"HOME": str(tmp_path), "PATH": f"{tmp_path}:{environment()['PATH']}"}

    with Server(tmp_path / ".threadbox", command=words(SERVE)) as server:
        with running(CONNECT, **home) as connect:
            assert connect.wait() == 0
        entry = json.loads((tmp_path / ".claude.json").read_text())["mcpServers"]["threadbox"]
        with started([entry["command"], *entry["args"]], home) as mcp:
            asked = mcp.call("send_message", questions=[{"prompt": "Go on?"}])
        eventually(lambda: server.person.section(asked) == "waiting")

        with running(WORK.replace("~", str(tmp_path)), **home) as work:
            assert "Working as Claude Code" in work.stdout.readline()
            task = server.person.create_topic(body="A task", assignee=server.person.get_profile()["default_agent_id"])
            [reply] = eventually(lambda: server.person.posts(task["thread"])[1:])
            assert reply["body"].endswith(f"Started in {tmp_path}/my-repo")


def test_the_demo_fills_every_section_once(tmp_path):
    with Server(tmp_path / "data", command=words(DEMO)) as server:
        first = server.person.list_inbox()
        server.restart()

        assert all(section["items"] for section in first["sections"])
        assert server.person.list_inbox() == first


class SignedOut(Fake):
    def answer(self, request):
        assert b"Action=GetCallerIdentity" in request.body
        return 403, b"<ErrorResponse><Error><Code>ExpiredToken</Code></Error></ErrorResponse>"


def test_deploy_checks_the_account_before_it_builds():
    with SignedOut() as aws, running(DEPLOY, AWS_ENDPOINT_URL=aws.url) as deploy:
        printed = deploy.stdout.read()

        assert (deploy.wait(), "ExpiredToken" in printed, "Building" in printed) == (1, True, False)
