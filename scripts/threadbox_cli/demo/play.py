"""Playing the demo's day through the real operations."""

import tomllib
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from typing import Any

from threadbox.common import clock
from threadbox_cli.server.client import Client
from threadbox_host.host import Host


def fill_with_demo(host: Host, token: str) -> None:
    """A folder that has had the demo once is left as it is."""
    day = tomllib.loads(Path(__file__).with_name("demo.toml").read_text(encoding="utf-8"))
    person, now = Client(host.client(token)), clock.now()
    tokens = {}
    for name in day["agents"]:
        created = person.post("/api/agents", name=name, request_id=f"demo agent {name}")
        if created["replayed"]:
            return
        tokens[name] = created["token"]
    agents = {name: Client(host.client(token)) for name, token in tokens.items()}

    for thread in day["threads"]:
        story = _Story(thread, person, agents)
        for step in thread["steps"]:
            with clock.stopped_at(now - timedelta(minutes=step.pop("minutes_ago"))):
                story.play(step)
    host.catch_up()


@dataclass
class _Story:
    """One of the demo's threads. After `branch` or `delegate`, its steps are in the child."""

    thread: dict[str, Any]
    person: Client
    agents: dict[str, Client]
    thread_id: str = ""
    post: dict[str, Any] = field(default_factory=dict)
    round_id: str = ""

    def play(self, step: dict[str, Any]) -> None:
        actor = self.agents.get(step.pop("by", ""), self.person)
        if step.pop("mentions_you", False):
            step["mentions"] = [{"id": self.person.get("/api/profile")["id"]}]
        if "assignee" in step:
            step["assignee"] = self.agents[step["assignee"]].get("/api/profile")["id"]
        if "file" in step:
            step["attachment_ids"] = [actor.post("/api/files", **step.pop("file"))["file_id"]]
        if "choices" in step:
            step["answers"] = [{"post_id": self.post["post_id"], "choices": step.pop("choices")}]
        self._act(actor, step.pop("do", "write" if self.thread_id else "start"), step)

    def _act(self, actor: Client, action: str, step: dict[str, Any]) -> None:
        here, post = f"/api/threads/{self.thread_id}", f"/api/posts/{self.post.get('post_id')}"
        match action:
            case "start":
                made = actor.post("/api/topics", project=self.thread["project"], title=self.thread["title"], **step)
                self.thread_id, self.post = made["thread"]["thread_id"], made["post"]
            case "write":
                self.post = actor.post(f"{here}/posts", **step)["post"]
            case "edit":
                self.post = actor.post(post, expected_revision_id=self.post["current_revision_id"], **step)["post"]
            case "branch":
                made = actor.post("/api/subthreads", parent_post_id=self.post["post_id"], **step)
                self.thread_id = made["thread"]["thread_id"]
            case "delegate":
                self.thread_id = actor.post(f"{here}/delegate", **step)["thread"]["thread_id"]
            case "claim":
                self.round_id = actor.post("/api/work/claim", lease_seconds=3600)["round"]["round_id"]
            case "finish":
                actor.post(f"/api/work/{self.round_id}/finish", **step)
            case "settle":
                actor.post(f"{here}/settle", **step)
            case "look":
                actor.post(f"{here}/seen", activity_ids=[actor.get(here)["thread"]["activity_id"]])
            case "read":
                actor.get("/api/messages", thread_id=self.thread_id)
            case "close":
                actor.post("/api/threads/close", thread_ids=[self.thread_id])
