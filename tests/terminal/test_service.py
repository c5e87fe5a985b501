import json
import plistlib
import shutil
import sys
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from tests.fakes import launchctl, systemctl
from tests.support.actor import eventually
from threadbox_cli.main import main
from threadbox_cli.setup import service_managers
from threadbox_host.data_folder import DataFolder

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere this would call the real service manager.")


@pytest.fixture
def laptop(laptop):
    laptop.write("bin/systemctl", f'#!/bin/sh\nexec {sys.executable} -P {systemctl.__file__} "$@"\n').chmod(0o755)
    laptop.env["PATH"] = str(laptop.home / "bin")
    yield laptop
    laptop.threadbox("service", "remove")


@on_linux
def test_the_service_runs_the_server_logs_no_link_and_leaves_the_data(laptop):
    data = laptop.home / 'my "data" 100% $HOME'
    assert laptop.threadbox("service", "status").returncode == 1

    for _ in range(2):
        installed = laptop.threadbox("service", "install", "--data", data, "--port", 0)
        assert json.loads((data / "credentials.json").read_text())["url"] in installed.stdout, installed.stderr

    assert (laptop.threadbox("service", "status").returncode, (laptop.home / "threadbox-enabled").exists()) == (0, True)
    journal = (laptop.home / "systemd-journal").read_text()
    assert ("is running at" in journal, "sign-in" in journal) == (True, False)
    laptop.threadbox("service", "remove")
    assert not [name for name in laptop.files() if name.endswith((".service", "-enabled", "-pid"))]
    eventually(DataFolder(data).journal.exists)


@on_linux
def test_it_installs_nothing_over_a_running_server_or_without_a_service_manager(laptop, server):
    in_use = laptop.threadbox("service", "install", "--data", server.data)
    (laptop.home / "bin/systemctl").unlink()
    no_manager = laptop.threadbox("service", "install")

    assert ("Another Threadbox is using" in in_use.stderr, "has no systemctl" in no_manager.stderr) == (True, True)
    assert not [name for name in laptop.files() if name.endswith(".service")]


@on_linux
def test_it_runs_a_worker_with_this_folder_path_and_server(laptop):
    laptop.write("bin/where", "#!/bin/sh\npwd\n").chmod(0o755)
    assert "need --with" in laptop.threadbox("service", "install-worker", "--jobs", 2, "--", "where").stderr

    installed = laptop.threadbox("service", "install-worker", "--as", "Finder", "--", "where")

    assert installed.returncode == 0, installed.stderr
    eventually(lambda: laptop.person.list_workers()["items"])
    assert laptop.outcome(laptop.give("Where are you?"))["body"] == str(laptop.repository)
    assert "worker is running" in laptop.threadbox("service", "status").stdout
    assert (laptop.home / ".config/systemd/user/threadbox-worker.service").stat().st_mode & 0o077 == 0
    laptop.threadbox("service", "remove", "--worker")
    eventually(lambda: not laptop.person.list_workers()["items"])


def test_on_macos_it_is_a_launch_agent_that_is_kept_alive(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setenv("HOME", str(tmp_path))
    manager = service_managers.for_this_system()

    agent = plistlib.loads(manager.definition(service_managers.Program(["/a b/python", "<serve>"])).encode())

    assert (agent["ProgramArguments"], agent["KeepAlive"], agent["RunAtLoad"]) == (
        ["/a b/python", "<serve>"],
        True,
        True,
    )
    assert manager.file == tmp_path / "Library/LaunchAgents" / f"{agent['Label']}.plist"


@pytest.fixture
def on_a_mac(laptop, monkeypatch):
    """Runs a command in this process, since that is where the platform can be changed."""
    laptop.write("bin/launchctl", f'#!/bin/sh\nexec {sys.executable} -P {launchctl.__file__} "$@"\n').chmod(0o755)

    def run(*arguments):
        with monkeypatch.context() as patch:
            patch.setattr(service_managers, "sys", SimpleNamespace(platform="darwin", executable=sys.executable))
            patch.chdir(laptop.repository)
            return CliRunner().invoke(main, ["service", *arguments], env=laptop.signed_in)

    yield run
    run("remove")


def test_on_macos_installing_again_waits_for_the_old_job_to_go(laptop, on_a_mac):
    for word in ("First", "Second"):
        installed = on_a_mac("install-worker", "--", "/bin/echo", word)
        assert (installed.exit_code, "is online" in installed.output) == (0, True), installed.output

    assert laptop.outcome(laptop.give("Hello"))["body"] == "Second"


def test_a_worker_that_never_comes_online_is_reported_with_the_likely_cause(laptop, on_a_mac, monkeypatch):
    monkeypatch.setattr("threadbox_cli.commands.service.START_SECONDS", 1)
    laptop.write("launchd-denies-the-folder", "")

    installed = on_a_mac("install-worker", "--", "/bin/echo")

    assert installed.exit_code == 1
    assert all(each in installed.output for each in ("has not come online", "Documents", "Threadbox worker.log"))


@on_linux
def test_with_a_folder_the_service_runs_a_worker_for_each_client_on_this_path(laptop):
    (laptop.home / "bin/git").symlink_to(shutil.which("git"))
    laptop.commit(), laptop.write("bin/gemini", "#!/bin/sh\n").chmod(0o755)

    installed = laptop.threadbox("service", "install", "--dir", laptop.repository, "--port", 0)

    assert "take tasks: Gemini CLI." in installed.stdout, installed.stderr
    eventually(lambda: "Working as Gemini CLI" in (laptop.home / "systemd-journal").read_text(), 60)
