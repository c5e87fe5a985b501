"""As close to AWS as one machine gets: scripts/deploy against a ministack server that has a new account's quota.

It installs, removes, installs the last release, upgrades that with its data, and removes it with its data.
"""

import io
import os
import signal
import socket
import subprocess
import tarfile
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.fakes.push_service import PushService
from tests.support.actor import eventually
from tests.support.box import TEMPLATE
from tests.support.changes import report
from tests.support.deployed import SETTING, Deployed
from tests.support.ports import unused_port
from tests.support.server import environment
from threadbox_deploy.build import LAMBDA_PYTHON, build
from threadbox_deploy.emulator import Emulator
from threadbox_deploy.stack import Stack
from threadbox_deploy.tools import UV
from threadbox_host.data_folder import DataFolder
from threadbox_host.template import Template

LAST_RELEASE = "a1dbb23"
MINISTACK = [UV, "tool", "run", "-q", "--python", LAMBDA_PYTHON, "--with", "aws-sam-translator", "ministack==1.5.33"]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def ministack():
    emulator = Emulator(unused_port())
    emulator.take_the_place_of_aws()
    env = environment(BIND_HOST="127.0.0.1", GATEWAY_PORT=str(emulator.port), PYTHONPATH="", LOG_LEVEL="WARNING")
    process = subprocess.Popen(MINISTACK, env=env | {"LAMBDA_ACCOUNT_CONCURRENCY": "10"}, start_new_session=True)
    try:
        eventually(lambda: is_listening(emulator.port), seconds=120)
        yield emulator
    finally:
        os.killpg(process.pid, signal.SIGTERM)


class Rehearsal:
    def __init__(self, emulator, home):
        self.emulator, self.home, self.stack = emulator, home, Stack("threadbox")
        self.folder = DataFolder(home / ".threadbox-emulator/threadbox")

    def deploy(self, *arguments, fails=False):
        cache = subprocess.check_output([UV, "cache", "dir"], text=True).strip()
        env = environment(HOME=str(self.home), UV_CACHE_DIR=cache)
        command = [TEMPLATE.root / "scripts/deploy", "--emulator", str(self.emulator.port), *arguments]
        done = subprocess.run(command, env=env, input="threadbox\n", capture_output=True, text=True)
        assert bool(done.returncode) == fails, done.stdout[-2000:] + done.stderr[-1000:]
        print(f"$ scripts/deploy {' '.join(arguments)}", *done.stdout.splitlines()[-16:], "", sep="\n", flush=True)
        return done.stdout + done.stderr * fails

    def data(self):
        tables = self.stack.client("dynamodb").list_tables()["TableNames"]
        buckets = [each["Name"] for each in self.stack.client("s3").list_buckets()["Buckets"]]
        return {*tables, *buckets} - {"builds"}

    def install_and_remove(self):
        printed = self.deploy("--name", "Robin", "--parameter-overrides", "PushContact=mailto:robin@example.com")
        assert "/sign-in" in printed.splitlines()[-1]
        wanted = {"PushContact": "mailto:robin@example.com", "WaitPlaces": "3", "MailMemory": "512"}
        assert self.stack.parameters().items() >= wanted.items()
        tests = [TEMPLATE.root / "scripts/test"]
        subprocess.run(tests, env=environment(**{SETTING: str(self.folder.path)}), check=True)

        self.deploy("--remove")
        assert (self.stack.described(), len(self.data())) == ({}, 3)
        self.deploy("--remove", "--delete-data")
        assert self.data() == set()

    def install_the_last_release(self):
        archive = subprocess.check_output(["git", "archive", LAST_RELEASE], cwd=TEMPLATE.root)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(root := self.home / "released", filter="data")
        template = build(root, root / "build", platform=None)
        outputs = self.stack.deploy(template, root / "samconfig.toml", self.emulator.adapt(template, self.stack))
        self.emulator.add_routes(Template(root), self.stack)
        self.stack.let_in(outputs, self.folder, "Robin")

    def upgrade(self, pushes):
        place = Deployed(self.folder)
        place.checks_schemas = False
        person, agent = place.admin, place.admin.new_agent("Ada")
        phone, file_id = pushes.register(person), agent.create_upload(name="notes.txt", text="Notes")["file_id"]
        asked = agent.ask("Before?", stopped=True, attachment_ids=[file_id], request_id="1")
        eventually(lambda: phone.bodies == ["Before?"], seconds=90)
        task, before = person.assign(agent), self.stack.resources()

        assert "Nothing was deployed" in self.deploy("--no-execute-changeset", fails=True)
        self.deploy()

        after = self.stack.resources()
        assert all(after[name] == before[name] for name in ("Api", "Table", "Bucket", "Deliveries"))
        assert agent.ask("Before?", stopped=True, attachment_ids=[file_id], request_id="1")["replayed"]
        assert (person.section(asked), person.get_file(file_id=file_id)["size"]) == ("stopped", 5)
        assert person.search(query="notes.txt")["items"][0]["post_id"] == asked["post_id"]
        person.answer(asked, "Yes")
        assert agent.check(asked)["reply"]["answers"][0]["choices"] == ["Yes"]
        agent.ask("After?")
        eventually(lambda: phone.bodies == ["Before?", "After?"], seconds=90)
        round = agent.claim(thread_id=task["thread_id"])
        report(agent, task), agent.finish(round, body="Done")
        errand_id = person.land_changes(thread_id=task["thread_id"], revision="1-abc")["errand"]["errand_id"]
        assert agent.finish_errand(errand_id=errand_id)["errand"]["status"] == "done"
        for schedule in TEMPLATE.schedules:
            self.stack.invoke(after[schedule.function], {})
        print("The last release's token, question, task, file, receipt and device all work after the upgrade.")
        self.deploy("--remove", "--delete-data")
        assert self.data() == set()
        assert self.stack.client("ssm").describe_parameters()["Parameters"] == []


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, ministack() as emulator, PushService() as pushes:
        rehearsal = Rehearsal(emulator, Path(name))
        rehearsal.install_and_remove()
        rehearsal.install_the_last_release()
        rehearsal.upgrade(pushes)
