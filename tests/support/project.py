"""A repository on a laptop, whose worker's agent runs whatever shell script it is given."""

import subprocess
from pathlib import Path

from tests.support.acp_worker import conversations, words, work
from tests.support.actor import eventually

LINES = "".join(f"line {number}\n" for number in range(1, 21))


class Project:
    def __init__(self, laptop, **files):
        self.laptop, self.person, self.folder, self.git = laptop, laptop.person, laptop.repository, laptop.git
        laptop.write(
            ".gitconfig", '[user]\nname = Robin\nemail = robin@example.org\n[protocol "file"]\nallow = always\n'
        )
        laptop.git("symbolic-ref", "HEAD", "refs/heads/main")
        laptop.commit(**{"a.txt": LINES, **files})

    def work(self, *flags, **options):
        self.worker = work(self.laptop, *flags, **options)
        return self

    def sh(self, script, at=None):
        """As the person."""
        return subprocess.check_output(["sh", "-ec", script], cwd=at or self.folder, env=self.laptop.env, text=True)

    def hook(self, name, script):
        (path := self.folder / ".git/hooks" / name).write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    def start(self, script, words="Change it", **arguments):
        self.laptop.write("script", script)
        return self.laptop.give(f"{words} script", **arguments)

    def thread(self, script, words="Change it", **arguments):
        self.laptop.outcome(thread := self.start(script, words, **arguments))
        return thread

    def round(self, thread, script, words="Go on"):
        """Returns the post that ends it."""
        self.laptop.write("script", script)
        ended = sum(bool(each["outcome"]) for each in self.person.posts(thread))
        self.person.reply(thread, f"{words} script")
        return self.laptop.outcome(thread, ended + 1)

    def changes(self, thread):
        return self.person.get_changes(thread_id=thread["thread_id"])["changes"]

    def paths(self, thread):
        return [each["path"] for each in self.changes(thread)["files"]]

    def text(self, file_id):
        return self.person.get_file(file_id=file_id)["text"] if file_id else ""

    def ask(self, operation, thread, **arguments):
        if operation not in ("run_checks", "fetch_file"):
            arguments = {"revision": self.changes(thread)["revision"]} | arguments
        return self.person.call(operation, thread_id=thread["thread_id"], **arguments)["errand"]

    def ended(self, errand):
        def look():
            found = self.person.get_errand(errand_id=errand["errand_id"])["errand"]
            return found["status"] in ("done", "failed") and found

        return eventually(look, 60)

    def do(self, operation, thread, **arguments):
        errand = self.ended(self.ask(operation, thread, **arguments))
        assert errand["status"] == "done", errand["reason"]
        return errand

    def refusal(self, operation, thread, **arguments):
        errand = self.ended(self.ask(operation, thread, **arguments))
        assert errand["status"] == "failed", errand["reason"]
        return errand["reason"]

    def worktree(self, thread):
        name = self.changes(thread)["branch"].removeprefix("threadbox")[1:]
        return Path(self.laptop.home, ".threadbox-work/worktrees", name)

    def subjects(self, branch="main", *git_flags):
        return self.git(*git_flags, "log", "--format=%s", branch).splitlines()

    def last_heard(self):
        return words(conversations(self.laptop)[-1][-1])

    def with_remote(self):
        self.sh(
            "git init -q --bare -b main ../remote.git; git remote add origin ../remote.git; git push -qu origin main"
        )
        self.git("remote", "set-url", "origin", remote := self.laptop.root / "remote.git")
        return remote


def changed_lines(diff):
    return sorted(line for line in diff.splitlines() if line[:1] in ("+", "-") and line[:4] not in ("+++ ", "--- "))
