from functools import partial

import pytest

from tests.support.shapes import NOW, post
from threadbox.model.work import Assignee, Work
from threadbox.threads.work import queue_rules


def assign(name):
    return partial(queue_rules.assigned, assignee=Assignee(id=name, kind="agent", name=name, person_id="robin"))


def queued_post(work):
    return post().model_copy(update={"is_input": True, "seq": work.queued.first_seq})


STEPS = {
    "input": partial(queue_rules.with_input, post=post()),
    "claim": lambda work: queue_rules.claimed(work, [queued_post(work)] * work.queued.count, 99, 60, NOW),
    "finish": queue_rules.finished,
    "lapse": partial(queue_rules.cut_off, last_seq=99, now=NOW, can_go_on=True),
    "resume": partial(queue_rules.resumed, now=NOW),
    "cancel": queue_rules.cancelled,
    "keep": assign("ada"),
    "reassign": assign("bo"),
}


@pytest.mark.parametrize(
    ("steps", "queued", "in_the_round"),
    [
        ("input input", 2, 0),
        ("input input claim", 0, 2),
        ("input claim input", 1, 1),
        ("input claim input finish", 1, 0),
        ("input claim input lapse", 2, 0),
        ("input" + " claim lapse" * 3, 1, 0),
        ("input" + " claim lapse" * 4, 0, 0),
        ("input" + " claim lapse" * 3 + " reassign claim lapse", 1, 0),
        ("input claim input cancel", 0, 0),
        ("input claim lapse input resume", 1, 1),
        ("input claim" + " lapse resume" * 5, 0, 1),
        ("input" + " claim lapse" * 4 + " resume", 0, 1),
        ("input claim keep", 0, 1),
        ("input claim input reassign", 2, 0),
    ],
)
def test_where_the_input_is_after(steps, queued, in_the_round):
    work = STEPS["keep"](Work())
    for step in steps.split():
        work = STEPS[step](work)

    assert (work.queued.count if work.queued else 0, work.round.inputs.count if work.round else 0) == (
        queued,
        in_the_round,
    )


def test_a_round_that_has_only_a_handover_is_cut_off_like_any_other():
    handed = queue_rules.handed_over(STEPS["input"](STEPS["keep"](Work())), post().seq, None, NOW)

    work = STEPS["lapse"](queue_rules.claimed(handed, [post()], 99, 60, NOW))

    assert (work.queued, queue_rules.stoppage(work)) == (None, "cut_off")
