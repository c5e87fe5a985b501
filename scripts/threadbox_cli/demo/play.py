"""Playing the demo's day through the real operations."""

import tomllib
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any

from threadbox.common import clock
from threadbox_cli.server import api
from threadbox_cli.server.client import Client
from threadbox_host.host import Host


def fill_with_demo(host: Host, token: str) -> None:
    """A folder that has had the demo once is left as it is."""
    day = tomllib.loads(Path(__file__).with_name("demo.toml").read_text(encoding="utf-8"))
    person, now = Client(host.client(token)), clock.now()
    tokens = {}
    for name in day["agents"]:
        created = person.call(api.create_agent(name=name, request_id=f"demo agent {name}"))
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
    post_id: str = ""
    revision_id: str = ""
    round_id: str = ""

    def play(self, step: dict[str, Any]) -> None:
        actor = self.agents.get(step.pop("by", ""), self.person)
        if step.pop("mentions_you", False):
            step["mentions"] = [{"id": self.person.call(api.get_profile())["id"]}]
        if "assignee" in step:
            step["assignee"] = self.agents[step["assignee"]].call(api.get_profile())["id"]
        if "file" in step:
            step["attachment_ids"] = [actor.call(api.create_upload(**step.pop("file")))["file_id"]]
        if "choices" in step:
            step["answers"] = [{"post_id": self.post_id, "choices": step.pop("choices")}]
        self._act(actor, step.pop("do", "write" if self.thread_id else "start"), step)

    def _act(self, actor: Client, action: str, step: dict[str, Any]) -> None:
        here = self.thread_id
        match action:
            case "start":
                topic = api.create_topic(project=self.thread["project"], title=self.thread["title"], **step)
                self._go_on_from(actor.call(topic)["post"])
            case "write":
                self._go_on_from(actor.call(api.create_post(thread_id=here, **step))["post"])
            case "edit":
                edit = api.edit_post(post_id=self.post_id, expected_revision_id=self.revision_id, **step)
                self._go_on_from(actor.call(edit)["post"])
            case "branch":
                branch = api.create_subthread(parent_post_id=self.post_id, **step)
                self.thread_id = actor.call(branch)["thread"]["thread_id"]
            case "delegate":
                self.thread_id = actor.call(api.delegate_work(thread_id=here, **step))["thread"]["thread_id"]
            case "claim":
                claimed = actor.call(api.claim_work(lease_seconds=3600))["round"]
                assert claimed
                self.round_id = claimed["round_id"]
            case "finish":
                actor.call(api.finish_work(round_id=self.round_id, **step))
            case "settle":
                actor.call(api.settle_discussion(thread_id=here, **step))
            case "look":
                so_far = actor.call(api.get_discussion(thread_id=here))["thread"]["activity_id"]
                actor.call(api.mark_seen(thread_id=here, activity_ids=[so_far]))
            case "read":
                actor.call(api.read_thread(thread_id=here))
            case "close":
                actor.call(api.close_threads(thread_ids=[here]))

    def _go_on_from(self, post: api.PostView | None) -> None:
        assert post
        self.thread_id, self.post_id, self.revision_id = post["thread_id"], post["post_id"], post["current_revision_id"]
