"""Writes a sample of what this commit stores: a data folder, an archive, a home folder, and what they answered."""

import json
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.fakes import acp_agent
from tests.fakes.channels import paired
from tests.fakes.push_service import PushService
from tests.support.box import TEMPLATE, Box
from tests.support.furnishing import every_answer, furnish
from tests.support.laptop import Laptop
from tests.support.server import Server
from tests.support.terminal import run_in_box
from threadbox.common import clock
from threadbox.model.record import FORMAT

COMMIT = subprocess.check_output(["git", "rev-parse", "--short", "HEAD"], cwd=TEMPLATE.root, text=True).strip()
SAMPLE = TEMPLATE.root / f"tests/formats/{FORMAT}-{COMMIT}.zip"


def work_and_install(folder):
    """With the real commands. Paths and the address become placeholders."""
    with Server(folder / "data") as server, closing(Laptop(server.person)) as laptop:
        laptop.connect("claude", "--grace", 0)
        laptop.connect("codex")
        laptop.write("bin/painter", f"#!/bin/sh\nexec {sys.executable} -P {acp_agent.__file__}\n").chmod(0o755)
        worker = laptop.work("--data", server.data, "--acp", "--", laptop.home / "bin/painter")
        laptop.person.answer(laptop.request_in(thread := laptop.give("Please run")), "Allow")
        laptop.outcome(thread)
        worker.terminate()
        worker.wait()
        shutil.copytree(laptop.home, folder / "home", ignore=shutil.ignore_patterns("bin"))
        for path in [*(folder / "home").rglob("*.*"), *server.data.glob("conversations/*/*/facts.json")]:
            if path.is_file():
                text = path.read_text().replace(sys.executable, "@PYTHON@").replace(str(laptop.root), "@ROOT@")
                path.write_text(text.replace(server.url, "@URL@"))
    server.data.with_suffix(".log").unlink()
    return thread


def decide(person, agent):
    allowed, denied, _ = (agent.ask_to_run(question={"lease_seconds": 3600}) for _ in range(3))
    person.answer(allowed, "Allow")
    comment = {"post_id": denied["post_id"], "quote": "npm test", "text": "Use pnpm"}
    person.answer(denied, "Deny", comments=[comment])
    return [allowed, denied]


def write(folder):
    workers_thread = work_and_install(folder)
    box = Box(folder / "data")
    person, agent, sam = box.person, box.person.new_agent("Ada"), box.person.new_person("Sam")
    real = furnish(person, agent, person.new_group(sam), "zebra")
    with PushService() as pushes, paired("whatsapp", person) as whatsapp:
        pushes.register(person)
        whatsapp.write("Hello")
        agent.ask(thread="Daily")
    with paired("telegram", person) as telegram:
        telegram.write("Hello from the bot's chat")
    decided = decide(person, agent)
    message = {"body": "é🎉", "thread": "Daily", "request_id": "kept"}
    sent = agent.send_message(**message)
    person.see(person.posts(sent)[1])
    person.update_thread(thread_id=sent["thread_id"], tags=["memory"])
    person.settle(person.create_topic(body="Settled")["thread"])
    person.assign(agent, "Queued")
    # Reading can mark a reply as handed over, so the answers settle first.
    every_answer([agent], [real])
    assert run_in_box(person, "export", folder / "archive.zip").exit_code == 0
    posts = [json.dumps({"thread_id": each["thread_id"]}) for each in (workers_thread, *decided)]
    known = {
        "at": clock.now().isoformat(),
        "tokens": [person.token, agent.token, sam.token],
        "answers": [[*call, answer] for call, answer in every_answer([person, agent, sam], [real]).items()],
        "posts": [["list_posts", 0, each, person.list_posts(**json.loads(each))] for each in posts],
        "pairings": {each["channel"]: each["pairing"] for each in person.list_channels()["items"]},
        "workers_thread": workers_thread,
        "message": message,
        "sent": sent,
    }
    (folder / "known.json").write_text(json.dumps(known))
    box.close()


assert not SAMPLE.exists(), "A commit's sample is written once."
with tempfile.TemporaryDirectory() as name:
    write(Path(name))
    print(f"Wrote {shutil.make_archive(str(SAMPLE.with_suffix('')), 'zip', name)}")
