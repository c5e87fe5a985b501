import os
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


def test_installed_as_a_tool_from_a_git_address_it_runs_the_main_job(tmp_path):
    checkout, environment = fresh_copy(tmp_path / "checkout"), tmp_path / "tools/threadbox"
    for words in ("init -q", "add .", "-c user.name=A -c user.email=a@example.org commit -qm All --no-gpg-sign"):
        subprocess.run(["git", *words.split()], cwd=checkout, check=True)
    places = {"UV_TOOL_DIR": str(environment.parent), "UV_TOOL_BIN_DIR": str(tmp_path / "bin")}
    wanted = ["--constraints", checkout / "tests/requirements.txt", f"git+{checkout.as_uri()}"]
    subprocess.run([UV, "tool", "install", "-q", "-p", sys.executable, *wanted], env=os.environ | places, check=True)
    checkout.rename(tmp_path / "out of reach")
    assert [*environment.glob("lib/*/site-packages/threadbox_host/application/functions/web/review/mermaid.js.gz")]

    command = [tmp_path / "bin/threadbox", "serve"]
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
