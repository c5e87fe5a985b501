"""Taking back the last round's files and conversation together, and bringing them back."""

from typing import Any

from threadbox_cli.clients.driver import Failure
from threadbox_cli.worker.changes import settling, wording
from threadbox_cli.worker.changes.history import Outcome, PastRound, Plan, Undone
from threadbox_cli.worker.errands.errand import Errand

_OF_THE_CONVERSATION = ("conversation_id", "rewind_before", "planning", "news_told")


async def undo(errand: Errand) -> Outcome:
    files = errand.files
    if not files.history.rounds:
        raise Failure("There is no round to undo.")
    last, posts = files.history.rounds[-1], (await errand.thread())["post_count"]
    if last.conflicts:
        raise Failure(f"That round resolved conflicts with others' commits, in {wording.named(last.conflicts)}.")
    plan = errand.plan or await _committed(errand, "undone", last.after, last.before)
    await files.switch(plan.old, plan.new)
    files.thread.change(**(rewound := _rewound(last)))
    stayed = f"These stay as the round left them: {wording.named(last.left_out)}." if last.left_out else ""
    with files.changing() as history:
        history.undone.append(Undone(round=history.rounds.pop(), facts=plan.facts))
        history.undone_posts.append((last.beginning.first_seq, posts))
        history.serial += 1
        if not rewound:
            history.news.append(
                f'Your person undid your round that began with "{last.beginning.request}". Its changes to the files'
                " are taken back, so take it that it never happened."
            )
        told = "The agent has forgotten it." if rewound else "The agent cannot forget it, and will be told."
        return errand.done(history, f"The round “{last.beginning.request}” is undone.", told, stayed)


async def redo(errand: Errand) -> Outcome:
    files = errand.files
    if not files.history.undone:
        raise Failure("There is no round to redo.")
    last = files.history.undone[-1]
    plan = errand.plan or await _committed(errand, "redone", last.round.before, last.round.after)
    await files.switch(plan.old, plan.new)
    files.thread.change(**last.facts)
    with files.changing() as history:
        history.rounds.append(history.undone.pop().round)
        history.undone_posts.pop()
        history.serial += 1
        if not _rewound(last.round):
            history.news.append(
                f'Your person brought back your round that began with "{last.round.beginning.request}".'
            )
        return errand.done(history, f"The round “{last.round.beginning.request}” is back.")


async def _committed(errand: Errand, what: str, old: str, new: str) -> Plan:
    files, measured = errand.files, await errand.reviewed()
    now, wanted = await files.after_switching(measured.git, old, new)
    if wanted != now.tree:
        await settling.keep(files, settling.ref_for(files, what), wanted, now.tree)
    facts = {name: getattr(files.thread.facts, name) for name in _OF_THE_CONVERSATION}
    return await errand.commit_to(Plan(errand_id=errand.id, old=now.tree, new=wanted, facts=facts))


def _rewound(round: PastRound) -> dict[str, Any]:
    """The conversation's facts as they were before the round. There are none if its client cannot go back."""
    began = round.beginning
    earlier = {"planning": began.planning, "news_told": began.news_told}
    if began.began_conversation:
        return earlier | {"conversation_id": None, "rewind_before": None}
    return earlier | {"conversation_id": round.conversation_id, "rewind_before": began.turn_id} if began.turn_id else {}
