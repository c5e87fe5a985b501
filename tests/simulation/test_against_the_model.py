import os

import pytest

from tests.simulation.game import Game
from threadbox.store import transaction

pytestmark = pytest.mark.slow

TURNS = 250
RACING_PROJECTORS = (150, 60)
SEEDS = range(int(os.environ.get("SIMULATION_SEEDS", "2")))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_product_agrees_with_the_model_and_with_its_own_rebuild(box, monkeypatch, seed):
    Game(box, seed, monkeypatch).play(TURNS)


def test_it_also_agrees_when_projectors_race_often(box, monkeypatch):
    Game(box, 0, monkeypatch).play(*RACING_PROJECTORS)


# Each of these plays a history that passes above, and names what must go wrong with the fault in place.


def test_the_model_notices_when_names_are_not_case_folded(box, monkeypatch):
    monkeypatch.setattr("threadbox.common.names.fold", lambda name: " ".join(name.split()))

    with pytest.raises(AssertionError, match=r"(?i)It routed '\s*deploy\s*' to the wrong thread"):
        Game(box, 0, monkeypatch).play(TURNS)


@pytest.mark.parametrize(
    ("kinds", "history", "noticed"),
    [
        ({"pointer", "project"}, [TURNS], "to the wrong thread"),
        ({"head", "post"}, [TURNS], "A change to the thread was lost"),
        ({"inbox_entry", "counts", "feed", "feed_page"}, RACING_PROJECTORS, "The counts differ from the rows"),
    ],
    ids=["pointer", "head", "counts"],
)
def test_the_model_notices_when_a_condition_is_removed(box, monkeypatch, kinds, history, noticed):
    unchanged = transaction.unchanged
    always = transaction.Item.pk.exists() | transaction.Item.pk.does_not_exist()
    monkeypatch.setattr(transaction, "unchanged", lambda record: always if record.KIND in kinds else unchanged(record))

    with pytest.raises(AssertionError, match=noticed):
        Game(box, 0, monkeypatch).play(*history)
