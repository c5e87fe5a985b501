"""What each released format wrote still opens whole. `python -m tests.tools.format_sample` writes a sample."""

import json
import re
import shutil
from pathlib import Path

import pytest

from tests.support.actor import Actor
from tests.support.furnishing import attempt, steady
from tests.support.terminal import run_in_box
from tests.support.times import at
from threadbox.model.record import FORMAT
from threadbox.store.item import Item

SAMPLES = sorted(Path(__file__).parent.glob("*.zip"))


def as_far_as(then, now):
    """A later release may add fields."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {name: as_far_as(then[name], value) for name, value in now.items() if name in then}
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return list(map(as_far_as, then, now))
    return now


def with_the_first_person_named(answer):
    """The one answer that was changed on purpose: other people used to see the first person as "You"."""
    return json.loads(re.sub(r'("name": "|Started by |Mentions |## )You\b', r"\1Admin", json.dumps(answer)))


def test_every_format_has_a_sample():
    assert {int(each.stem.partition("-")[0]) for each in SAMPLES} == set(range(1, FORMAT + 1))


@pytest.mark.parametrize("source", ["data folder", "archive"])
@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_it_answers_as_it_did_and_goes_on_working(box, tmp_path, sample, source):
    shutil.unpack_archive(sample, tmp_path)
    known = json.loads((tmp_path / "known.json").read_text())
    actors = _, agent, stranger = [Actor(box, token) for token in known["tokens"]]

    with at(known["at"]):
        if source == "archive":
            assert run_in_box(box.person, "import", tmp_path / "archive.zip").exit_code == 0
        else:
            box.switch_to(tmp_path / "data")

        for item in box.items():
            stored, record = json.loads(item["data"]["S"]), Item.from_raw_data(item).record()
            assert as_far_as(stored, record.model_dump(mode="json")) == stored
        for name, number, arguments, then in known["answers"] + known.get("posts", []):
            now = attempt(actors[number], name, json.loads(arguments))
            expected = with_the_first_person_named(then) if actors[number] is stranger else then
            if name == "search":
                # The same hits must be found, but their ranking may be tuned.
                now, expected = (
                    each | {"items": sorted(each.get("items", []), key=lambda hit: hit["post_id"] or hit["thread_id"])}
                    for each in (now, expected)
                )
            if name == "list_changes":
                # A row that has gained a field since is a change.
                now, expected = (each | {"cursor": None} for each in (now, expected))
            assert as_far_as(expected, steady(now)) == steady(expected), name
        pairings = {each["channel"]: each["pairing"] for each in actors[0].list_channels()["items"]}
        assert as_far_as(known.get("pairings", {}), pairings) == known.get("pairings", {})
        assert agent.send_message(**known["message"])["post_id"] == known["sent"]["post_id"]
        assert agent.send_message(body="More", thread="daily")["thread_id"] == known["sent"]["thread_id"]
        # A row that lacks a newer field is behind, and not wrong.
        assert (box.invoke("Reconcile")["wrong"], box.invoke("Reconcile")["drift"]) == (0, 0)
