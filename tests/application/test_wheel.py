import re
import subprocess
import sys

import pytest

from tests.support.actor import eventually, sign_in
from tests.support.box import TEMPLATE
from tests.support.checkout import fresh_copy
from tests.support.mcp_client import connected
from tests.support.server import Server
from threadbox_deploy.tools import UV

pytestmark = pytest.mark.slow


def test_a_wheel_in_an_empty_environment_runs_the_main_job(tmp_path):
    checkout, environment = fresh_copy(tmp_path / "checkout"), tmp_path / "environment"
    subprocess.run([UV, "build", "--quiet", "--wheel", "--out-dir", tmp_path, checkout], check=True)
    subprocess.run([UV, "venv", "--quiet", "--python", sys.executable, environment], check=True)
    pins = ["--constraint", checkout / "tests/requirements.txt"]
    subprocess.run([UV, "pip", "install", "--quiet", "-p", environment, *pins, *tmp_path.glob("*.whl")], check=True)
    checkout.rename(tmp_path / "out of reach")
    assert [*environment.glob("lib/*/site-packages/threadbox_host/application/functions/web/review/mermaid.js.gz")]

    command = [environment / "bin/threadbox", "serve"]
    with Server(tmp_path / "data", "--demo", command=command, HOME=str(tmp_path)) as server:
        eventually(lambda: server.person.list_workers()["items"], 60)
        person, cookie = server.person, sign_in(server, server.link)
        with connected(person.new_agent("Ada")) as mcp:
            sent = mcp.call("send_message", questions=[{"prompt": "Deploy now?", "options": ["Yes", "No"]}])
            eventually(lambda: "Deploy now?" in server.request("GET", "/app", headers={"cookie": cookie}).text)
            person.answer(sent, "Yes")

            assert mcp.call("wait_for_reply", thread_id=sent["thread_id"])["reply"]["answers"][0]["choices"] == ["Yes"]
        files = re.findall(r'"(/static/[^"#]+)', server.request("GET", "/app", headers={"cookie": cookie}).text)
        assert {server.request("GET", each).status_code for each in set(files)} == {200}


@pytest.mark.parametrize("mac", ["x86_64-apple-darwin", "aarch64-apple-darwin"])
def test_nothing_needs_a_compiler_on_a_mac(mac):
    pure_python = ["--no-binary", "http-ece", "--no-binary", "quotequail"]
    wanted = ["pyproject.toml", "--constraint", "tests/requirements.txt", "--only-binary", ":all:", *pure_python]
    target = ["--python-version", "3.12", "--python-platform", mac]

    resolved = subprocess.check_output([UV, "pip", "compile", *wanted, *target], cwd=TEMPLATE.root, text=True)

    assert "cryptography==" in resolved
