"""Taking all of a thread's changes back, and keeping them under a ref."""

from threadbox_cli.repository import trees
from threadbox_cli.worker.changes import settling, wording
from threadbox_cli.worker.changes.history import Outcome, Plan
from threadbox_cli.worker.errands.errand import Errand


async def run(errand: Errand) -> Outcome:
    files, plan = errand.files, errand.plan or await errand.commit_to(await _planned(errand))
    if files.worktree is None:
        await files.switch(plan.old, plan.new)
    stays = await settling.tidy_worktree(files, errand.shop.live, plan.old, plan.new)
    back = f"To get them back, run {wording.code(f'git cherry-pick --no-commit {plan.ref}')} in {files.folder.name}."
    with files.changing() as history:
        settling.settled(history, "discarded", plan.new, f"Your person discarded all your changes so far. {back}")
        return errand.done(history, "The changes are discarded.", back, stays)


async def _planned(errand: Errand) -> Plan:
    files, measured = errand.files, await errand.reviewed()
    old, new = measured.tree, measured.base
    if files.worktree is None:
        # Round by round, so that what the person has done to the same files stays. What is committed stays too.
        old = new = measured.now.tree
        for each in reversed(files.history.rounds):
            new = await trees.merged(measured.git, new, each.after, each.before)
        uncommitted = {each.path for each in await trees.entries(measured.git, measured.base, old)}
        committed = [each for each in await trees.entries(measured.git, old, new) if each.path not in uncommitted]
        new = await trees.applied(measured.git, new, committed, backwards=True)
    await files.after_switching(measured.git, old, new)
    await settling.keep(files, ref := settling.ref_for(files, "discarded"), new, old)
    return Plan(errand_id=errand.id, old=old, new=new, ref=ref)
