from collections import Counter
from contextlib import nullcontext, suppress

import pytest

from streams import projector
from tests.faults.history import Broken, History
from tests.faults.simulation import simulate
from threadbox.api import receipts
from threadbox.channels.outbound import relays
from threadbox.inbox import feeds
from threadbox.store import transaction
from threadbox.threads.changes import errand_rules
from threadbox.threads.lifecycle import batches
from threadbox.threads.load import open_post
from threadbox.threads.signals.signal_rules import Signal
from threadbox.threads.waits import next_event
from threadbox.threads.work import queue_rules

pytestmark = pytest.mark.slow


def test_every_promise_holds_under_faults(box, monkeypatch):
    counts = simulate(box, 0, 400, monkeypatch)

    assert len(counts) >= 27


def receipts_are_not_kept(monkeypatch):
    put = transaction.Transaction.put
    monkeypatch.setattr(
        transaction.Transaction,
        "put",
        lambda tx, record: (record.KIND == "receipt" and record.result) or put(tx, record),
    )


def a_lost_race_counts_as_committed(monkeypatch):
    commit = transaction.Transaction.commit

    def careless(tx):
        kinds = {record.KIND for _, record in tx._actions.values()}
        with suppress(transaction.Conflict) if kinds & {"post", "receipt", "arrival"} == {"post"} else nullcontext():
            commit(tx)

    monkeypatch.setattr(transaction.Transaction, "commit", careless)


def a_refusal_does_not_look_for_the_receipt(monkeypatch):
    receipt = receipts.Request.receipt

    def blind_to_answers(request, call):
        found = receipt(request, call)
        is_post = found and "post" in found.result
        return None if is_post and open_post(call, found.result["post"][0])[1].answers else found

    monkeypatch.setattr(receipts.Request, "receipt", blind_to_answers)


def a_resumed_close_ignores_what_has_changed(monkeypatch):
    monkeypatch.setattr(
        batches,
        "Turn",
        lambda index, head, request_id, changed, turn=batches.Turn: turn(index, head, request_id, False),
    )


def the_sender_does_not_check_again(monkeypatch):
    monkeypatch.setattr(
        "threadbox.threads.signals.current_signals.uncancelled",
        lambda tx, head, post, number, person: Signal(person.person_id, number, frozenset({"request"})),
    )


def the_projector_takes_doubled_records_for_old_ones(monkeypatch):
    project, seen = projector.project_thread, Counter()
    monkeypatch.setattr(
        projector,
        "project_thread",
        lambda thread_id: seen.update([thread_id]) or seen[thread_id] > 3 or project(thread_id),
    )
    monkeypatch.setattr(History, "check_nothing_is_missed", lambda *_: None)


def a_relay_is_sent_again_after_a_lost_answer(monkeypatch):
    attempt = relays.Attempt
    monkeypatch.setattr(
        relays,
        "Attempt",
        lambda result, *more, **named: attempt(result.replace("unconfirmed", "retry"), *more, **named),
    )


def a_wait_takes_its_caller_for_granted(monkeypatch):
    monkeypatch.setattr(queue_rules, "handed_over", lambda work, *_: queue_rules.without_one_input(work))


def the_next_wait_confirms_nothing(monkeypatch):
    monkeypatch.setattr(queue_rules, "received", lambda work, seq: work)


def a_wait_authenticates_once(monkeypatch):
    monkeypatch.setattr("threadbox.access.tokens.authenticate_again", lambda tx, caller: caller)


def a_departure_sets_no_timer(monkeypatch):
    monkeypatch.setattr("threadbox.accounts.departures.PASSES", ())


def a_reader_that_fell_behind_gets_only_the_latest_change(monkeypatch):
    after = feeds.changes_after
    monkeypatch.setattr(feeds, "changes_after", lambda *given: (found := after(*given))[-1:] * len(found))


def a_cursor_skips_an_entry_of_the_mailbox(monkeypatch):
    cursor = next_event.Cursor
    monkeypatch.setattr(next_event, "Cursor", lambda *given: cursor(*given[:3], *[each + 1 for each in given[3:]]))


def a_lapse_ends_its_round(monkeypatch):
    cut_off = queue_rules.cut_off
    monkeypatch.setattr(queue_rules, "cut_off", lambda *given, can_go_on: cut_off(*given, can_go_on=False))


def a_cancel_leaves_the_round(monkeypatch):
    monkeypatch.setattr(queue_rules, "cancelled", lambda work: work)


def a_takeover_says_nothing(monkeypatch):
    monkeypatch.setattr("threadbox.threads.work.rounds.say_if_run_again", lambda *_: None)


def a_finish_puts_its_input_back(monkeypatch):
    monkeypatch.setattr(queue_rules, "finished", queue_rules.put_back)


def any_revision_can_be_landed(monkeypatch):
    monkeypatch.setattr(errand_rules, "require_possible", lambda *_: None)


def an_errand_that_has_begun_can_be_cancelled(monkeypatch):
    monkeypatch.setattr(errand_rules, "require_cancellable", lambda errand: None)


def an_errand_is_offered_to_nobody(monkeypatch):
    offer = errand_rules.offer
    monkeypatch.setattr(errand_rules, "offer", lambda errand: offer(errand).model_copy(update={"agent_id": "nobody"}))


def a_machines_agents_outlive_it(monkeypatch):
    monkeypatch.setattr("threadbox.accounts.agents.of_machine", lambda token: [])


# With the promise that each breaks, the moves that can show it, and the first seed that does.
PLANTED = {
    receipts_are_not_kept: ("A write appears at most once", "send retry", 0),
    a_lost_race_counts_as_committed: ("An acknowledged write appears", "reply", 0),
    a_refusal_does_not_look_for_the_receipt: ("A refused write never appears", "send answer retry", 1),
    a_resumed_close_ignores_what_has_changed: ("No old close ends resumed work", "close reply retry", 4),
    the_sender_does_not_check_again: ("No cancelled signal is sent", "send answer see", 0),
    the_projector_takes_doubled_records_for_old_ones: ("Projections equal their rebuild", "reply look", 0),
    a_relay_is_sent_again_after_a_lost_answer: ("A post reaches a chat at most once", "message send", 5),
    a_wait_takes_its_caller_for_granted: ("Input reaches a live wait or a worker", "wait", 0),
    the_next_wait_confirms_nothing: ("Input that a live wait got starts no round", "wait", 0),
    a_wait_authenticates_once: ("A revoked agent gets nothing", "revoke", 0),
    a_departure_sets_no_timer: ("A revoked agent's questions end", "revoke", 0),
    a_reader_that_fell_behind_gets_only_the_latest_change: ("A tab misses no change", "send", 0),
    a_cursor_skips_an_entry_of_the_mailbox: ("An agent on a socket gets each reply once", "tell", 0),
    a_lapse_ends_its_round: ("A round outlives sleep", "sleep", 0),
    a_cancel_leaves_the_round: ("A round that was cancelled or taken over cannot finish", "sleep", 0),
    a_takeover_says_nothing: ("Nothing runs twice unannounced", "sleep", 0),
    a_finish_puts_its_input_back: ("Ended work is never run again", "sleep", 0),
    any_revision_can_be_landed: ("Only the latest revision can be landed", "errand", 0),
    an_errand_that_has_begun_can_be_cancelled: ("A cancelled errand is not carried out", "errand", 0),
    an_errand_is_offered_to_nobody: ("An errand is offered until it ends", "errand", 0),
    a_machines_agents_outlive_it: ("A revoked machine and its agents can do nothing", "machine", 0),
}


@pytest.mark.parametrize("plant", PLANTED, ids=lambda plant: plant.__name__)
def test_a_planted_fault_is_caught(box, monkeypatch, plant):
    promise, moves, first_seed = PLANTED[plant]
    plant(monkeypatch)

    def search():
        # A change to the product can change what a seed does, and then a later one catches it.
        for seed in range(first_seed, 40):
            with pytest.MonkeyPatch.context() as for_this_seed:
                simulate(box, seed, 60, for_this_seed, dict.fromkeys(moves.split(), 1))

    with pytest.raises(Broken, match=f"^{promise}"):
        search()
