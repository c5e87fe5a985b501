"""Every command in the README, run as it is written."""

import json
import re
import shlex
import shutil
import subprocess
from contextlib import contextmanager

import pytest

from tests.fakes.loopback import Fake
from tests.support.actor import eventually
from tests.support.box import TEMPLATE
from tests.support.mcp_client import started
from tests.support.server import Server, environment

pytestmark = pytest.mark.slow

SERVE, DEMO, DEPLOY = "scripts/serve --dir ~/my-repo", "scripts/serve --demo", "scripts/deploy"
CONNECT = ".venv/bin/threadbox connect claude --install"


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

    assert commands == {SERVE, CONNECT, DEMO, DEPLOY, "scripts/test --all"}


def test_serve_says_what_to_install_and_connect_needs_no_flags(tmp_path):
    repository = ["git", "-C", tmp_path / "my-repo", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    (tmp_path / "my-repo").mkdir()
    with running(serve := SERVE.replace("~", str(tmp_path)), HOME=str(tmp_path)) as refused:
        assert ("need a git repository" in refused.stdout.read(), refused.wait()) == (True, 2)
    for step in (["init", "--quiet"], ["commit", "--quiet", "--allow-empty", "--message=Begin"]):
        subprocess.run([*repository, *step], check=True)
    (tmp_path / "bin").mkdir()
    for program in ("git", "dirname", "cat", "cksum", "grep"):
        (tmp_path / "bin" / program).symlink_to(shutil.which(program))
    home = {"HOME": str(tmp_path), "PATH": str(tmp_path / "bin")}

    with Server(tmp_path / ".threadbox", command=words(serve), **home) as server:
        assert "Claude Code: npm install" in server.output
        with running(CONNECT, **home) as connect:
            assert connect.wait() == 0
        entry = json.loads((tmp_path / ".claude.json").read_text())["mcpServers"]["threadbox"]
        with started([entry["command"], *entry["args"]], home) as mcp:
            asked = mcp.call("send_message", questions=[{"prompt": "Go on?"}])
        eventually(lambda: server.person.section(asked) == "waiting")


class SignedOut(Fake):
    def answer(self, request):
        assert b"Action=GetCallerIdentity" in request.body
        return 403, b"<ErrorResponse><Error><Code>ExpiredToken</Code></Error></ErrorResponse>"


def test_deploy_checks_the_account_before_it_builds():
    with SignedOut() as aws, running(DEPLOY, AWS_ENDPOINT_URL=aws.url) as deploy:
        printed = deploy.stdout.read()

        assert (deploy.wait(), "ExpiredToken" in printed, "Building" in printed) == (1, True, False)
