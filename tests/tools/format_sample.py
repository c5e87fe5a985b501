"""Writes tests/formats/N.zip: a data folder and an archive of the current format, and what they answered."""

import json
import shutil
import tempfile
from pathlib import Path

from tests.fakes.channels import paired
from tests.fakes.push_service import PushService
from tests.support.box import TEMPLATE, Box
from tests.support.furnishing import every_answer, furnish
from tests.support.terminal import run_in_box
from threadbox.common import clock
from threadbox.model.record import FORMAT

SAMPLE = TEMPLATE.root / f"tests/formats/{FORMAT}.zip"


def write(folder):
    box = Box(folder / "data")
    person, agent, sam = box.person, box.person.new_agent("Ada"), box.person.new_person("Sam")
    real = furnish(person, agent, person.new_group(sam), "zebra")
    with PushService() as pushes, paired("whatsapp", person) as whatsapp:
        pushes.register(person)
        whatsapp.write("Hello")
        agent.ask(thread="Daily")
    message = {"body": "é🎉", "thread": "Daily", "request_id": "kept"}
    sent = agent.send_message(**message)
    person.see(person.posts(sent)[1])
    person.update_thread(thread_id=sent["thread_id"], tags=["memory"])
    person.settle(person.create_topic(body="Settled")["thread"])
    person.assign(agent, "Queued")
    # Reading can mark a reply as handed over, so the answers settle first.
    every_answer([agent], [real])
    assert run_in_box(person, "export", folder / "archive.zip").exit_code == 0
    known = {
        "at": clock.now().isoformat(),
        "tokens": [person.token, agent.token, sam.token],
        "answers": [[*call, answer] for call, answer in every_answer([person, agent, sam], [real]).items()],
        "message": message,
        "sent": sent,
    }
    (folder / "known.json").write_text(json.dumps(known))
    box.close()


assert not SAMPLE.exists(), "A format's sample is written once."
with tempfile.TemporaryDirectory() as name:
    write(Path(name))
    print(f"Wrote {shutil.make_archive(str(SAMPLE.with_suffix('')), 'zip', name)}")
