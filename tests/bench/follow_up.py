"""How long a follow-up takes to reach the model of a live Claude Code. It runs only where there is just loopback."""

import json
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median

from tests.clients import pinned
from tests.clients.desk import Desk
from tests.fakes.scripted_model import ScriptedModel
from tests.support.server import Server

TURNS, REST_SECONDS = 15, 1
CLAUDE = "claude --print --input-format stream-json --output-format stream-json --verbose --permission-mode manual"


def measure():
    """Through Threadbox, and by the client alone."""
    pinned.install()
    cut_off = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up; exec "$@"', "sh"]
    done = subprocess.run([*cut_off, sys.executable, "-m", __name__], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def _in_turns(desk, model):
    heard_at = []

    def note(script):
        heard_at.append(time.perf_counter())
        return "Done."

    def until_heard(say, wait_for_the_answer):
        began = time.perf_counter()
        say(), wait_for_the_answer(), time.sleep(REST_SECONDS)
        return 1000 * (heard_at.pop() - began)

    def say_directly(words):
        print(json.dumps({"type": "user", "message": {"role": "user", "content": words}}), file=alone.stdin, flush=True)

    def read_result():
        next(line for line in alone.stdout if json.loads(line)["type"] == "result")

    desk.set_up_claude(), desk.commit(**{f"file{number}": "Some words" for number in range(100)})
    desk.work("--with", "claude", "--worktree")
    ours, theirs = (model.script(task, *[note] * (TURNS + 1)) for task in ("Through Threadbox", "All alone"))
    alone = subprocess.Popen(CLAUDE.split(), cwd=desk.repository, env=desk.env, stdin=-1, stdout=-1, text=True)
    desk.outcome(thread := desk.give(ours.task)), say_directly(theirs.task), read_result()
    for turn in range(TURNS):
        words = f"And number {turn}"
        yield (
            until_heard(partial(desk.person.reply, thread, words), partial(_answered, desk, thread, turn + 2)),
            until_heard(partial(say_directly, words), read_result),
        )


def _answered(desk, thread, number):
    # Asking meanwhile would take the processor from what is measured.
    time.sleep(REST_SECONDS)
    desk.outcome(thread, number)


if __name__ == "__main__":
    assert [name for _, name in socket.if_nameindex()] == ["lo"]
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder) / "data") as server,
        ScriptedModel() as model,
        closing(Desk(server.person, model)) as desk,
    ):
        print(json.dumps([median(each) for each in zip(*_in_turns(desk, model), strict=True)]))
