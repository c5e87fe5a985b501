"""Taking all of a thread's changes back, and keeping them under a ref."""

from threadbox_cli.repository import trees
from threadbox_cli.worker.changes import settling, wording
from threadbox_cli.worker.changes.history import Outcome, PastRound, Plan
from threadbox_cli.worker.changes.measuring import Measured
from threadbox_cli.worker.errands.errand import Errand


async def run(errand: Errand) -> Outcome:
    files, plan = errand.files, errand.plan or await errand.commit_to(await _planned(errand))
    if files.worktree is None:
        await files.switch(plan.old, plan.new)
    stays = await settling.tidy_worktree(files, errand.shop.live, plan.old, plan.new)
    command = wording.code(f"git diff-tree --binary {plan.ref} | git apply")
    back = f"To get them back, run {command} in {files.repository.folder.name}."
    with files.changing() as history:
        settling.settled(history, "discarded", plan.new, f"Your person discarded all your changes so far. {back}")
        return errand.done(history, "The changes are discarded.", back, stays)


async def _planned(errand: Errand) -> Plan:
    files, measured = errand.files, await errand.reviewed()
    old, new = measured.tree, measured.base
    if files.worktree is None:
        old, new = measured.now.tree, await _without(files.history.rounds, measured)
    await files.after_switching(measured.git, old, new)
    await settling.keep(files, ref := settling.ref_for(files, "discarded"), new, old)
    return Plan(errand_id=errand.id, old=old, new=new, ref=ref)


async def _without(rounds: list[PastRound], measured: Measured) -> str:
    """Round by round, so that what the person has done to the same files stays. What is committed stays too."""
    git, tree = measured.git, measured.now.tree

    async def unlike_the_base(other: str) -> set[str]:
        return {each.path for each in await trees.entries(git, measured.base, other)}

    uncommitted = await unlike_the_base(tree)
    for past in reversed(rounds):
        uncommitted -= set(past.paths) - await unlike_the_base(past.after)
        changes = [each for each in await trees.entries(git, past.before, past.after) if each.path in uncommitted]
        # Where a commit has touched a file since, there is no telling how much of the round it holds.
        unclear = {*past.conflicts, *(await unlike_the_base(past.head) if past.head else ())}
        if unclear := unclear & {each.path for each in changes}:
            raise trees.InTheWay(unclear)
        tree = await trees.merged(git, tree, past.after, await trees.applied(git, past.after, changes, backwards=True))
    return tree
