"""A person's own machine: an empty home folder, a repository, and the threadbox command."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from tests.support.actor import eventually
from tests.support.server import STAND_INS, THREADBOX
from tests.support.times import shortened
from threadbox_cli.machine.waiting_times import SETTING


class Laptop:
    def __init__(self, person, programs=()):
        # Short, since Codex keeps a socket in the home folder and a socket's path has a limit.
        self.root, self.person = Path(tempfile.mkdtemp(prefix="tb")).resolve(), person
        self.workers = []
        self.home, self.repository = self.root / "home", self.root / "shop"
        for folder in (self.home, self.repository, self.root / "tmp"):
            folder.mkdir()
        path = ":".join([*map(str, programs), str(STAND_INS), "/usr/bin", "/bin"])
        self.env = {"HOME": str(self.home), "PATH": path, "TMPDIR": str(self.root / "tmp"), "LANG": "C.UTF-8"}
        subprocess.run(["git", "init", "--quiet"], cwd=self.repository, env=self.env, check=True)

    def git(self, *arguments, at=None):
        somebody = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
        return subprocess.check_output(
            ["git", *somebody, *arguments], cwd=at or self.repository, env=self.env, text=True
        )

    def commit(self, **files):
        for name, content in files.items():
            (self.repository / name).write_text(content)
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", "Begin")

    def work(self, *arguments, through=None, within=(), **seconds):
        """Starts a worker, and returns once it is online."""
        env = self.signed_in | ({"THREADBOX_URL": through.url} if through else {})
        env[SETTING] = f"{env.get(SETTING, '')} {shortened(**seconds)[SETTING]}"
        self.workers.append(
            subprocess.Popen([*within, THREADBOX, "work", *map(str, arguments)], cwd=self.repository, env=env)
        )
        running = [each for each in self.workers if each.poll() is None]
        eventually(lambda: len(self.person.list_workers()["items"]) == len(running), 60)
        return self.workers[-1]

    def give(self, body, **arguments):
        agent_id = self.person.get_profile()["default_agent_id"]
        return self.person.create_topic(body=body, assignee=agent_id, **arguments)["thread"]

    def outcome(self, thread, number=1):
        """The post that ended that round."""
        ended = eventually(lambda: [each for each in self.person.posts(thread) if each["outcome"]][number - 1 :], 60)
        return ended[0]

    def request_in(self, thread):
        def find():
            posts = self.person.posts(thread)
            return next((post for post in posts if any(each["state"] == "open" for each in post["questions"])), None)

        return eventually(find, 60)

    def close(self):
        for worker in self.workers:
            worker.terminate()
            worker.wait(20)
        shutil.rmtree(self.root, ignore_errors=True)

    @property
    def signed_in(self):
        return self.env | {"THREADBOX_URL": self.person.place.url, "THREADBOX_TOKEN": self.person.token}

    def threadbox(self, *arguments, **variables):
        options = {"capture_output": True, "text": True, "timeout": 120, "cwd": self.repository}
        return subprocess.run([THREADBOX, *map(str, arguments)], env=self.signed_in | variables, **options)

    def connect(self, client, *flags, through=None):
        url = (through or self.person.place).url
        done = self.threadbox("connect", client, "--install", *flags, THREADBOX_URL=url)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def write(self, name, content):
        (path := self.home / name).parent.mkdir(parents=True, exist_ok=True)
        content = content if isinstance(content, bytes | str) else json.dumps(content)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def files(self):
        return {str(each.relative_to(self.home)): each.read_bytes() for each in self.home.rglob("*") if each.is_file()}


def posts_in_the_inbox(person):
    return [post for row in person.rows() for post in person.posts(row)]


def open_requests(person):
    return [post for post in posts_in_the_inbox(person) if any(each["state"] == "open" for each in post["questions"])]


def open_request(person, seconds=60):
    [post] = eventually(lambda: open_requests(person), seconds)
    return post


def ending_of(person, post, seconds=20):
    question = eventually(lambda: (found := person.question(post))["state"] != "open" and found, seconds)
    return question["state"], question["ended_because"]


def post_saying(person, words, seconds=60):
    [post] = eventually(lambda: [each for each in posts_in_the_inbox(person) if words in each["body"]], seconds)
    return post
