"""Landing a thread's changes as one commit on their base branch."""

from threadbox_cli.clients.driver import Failure
from threadbox_cli.repository import landing, trees
from threadbox_cli.repository.git import GitFailed
from threadbox_cli.worker.changes import settling, wording
from threadbox_cli.worker.changes.history import Outcome, Plan
from threadbox_cli.worker.changes.measuring import Measured
from threadbox_cli.worker.errands.errand import Errand


async def run(errand: Errand) -> Outcome:
    files, repository, plan = errand.files, errand.files.repository, errand.plan
    if files.worktree and (checkout := await landing.checkout_of(repository, files.history.base)):
        await errand.wait_for_folder(checkout)
    # A plan that had changed nothing yet is made again, since the files may no longer be those that were reviewed.
    if plan is None or not await repository.contains(await repository.tip_of(plan.base), plan.commit):
        plan = await errand.commit_to(await _planned(errand))
    if files.worktree:
        await _fast_forward(errand, plan)
    elif not plan.was_there:
        await landing.commit_in_place(repository, plan.base, plan.commit)
    stays = await settling.tidy_worktree(files, errand.shop.live, plan.old, plan.commit)
    branch, commit = wording.code(plan.base), wording.code(plan.commit[:8])
    said = f"{branch} has these changes already." if plan.was_there else f"Merged into {branch} as {commit}."
    with files.changing() as history:
        goes_on = " Your worktree now starts from there." * bool(files.worktree)
        settling.settled(history, "landed", plan.commit, f"Your person merged your changes into {branch}.{goes_on}")
        return errand.done(history, said, stays)


async def _planned(errand: Errand) -> Plan:
    files, repository, measured = errand.files, errand.files.repository, await errand.reviewed()
    await _on_the_tip(errand, measured)
    message = await errand.message_through_hooks(measured)
    # Hooks can take minutes.
    tip, tree = await _on_the_tip(errand, measured)
    is_there = tree == await repository.line("rev-parse", f"{tip}^{{tree}}")
    commit = tip if is_there else await landing.commit(repository, tree, [tip], message)
    if files.worktree:
        await settling.keep(files, settling.ref_for(files, "landed"), measured.base, measured.tree)
    return Plan(errand_id=errand.id, base=measured.base_branch, commit=commit, old=measured.tree, was_there=is_there)


async def _on_the_tip(errand: Errand, measured: Measured) -> tuple[str, str]:
    repository = errand.files.repository
    if not (tip := await repository.tip_of(measured.base_branch)):
        raise Failure("There is no branch to merge into. It was deleted, has no commit, or none was checked out.")
    if errand.files.worktree is None:
        await landing.require_nothing_under_way(repository)
        await landing.require_none_staged_otherwise(repository, measured.entries)
    tree = await trees.merged(measured.git, tip, measured.base, measured.tree)
    await trees.copy_into(repository, measured.git, tree)
    return tip, tree


async def _fast_forward(errand: Errand, plan: Plan) -> None:
    repository = errand.files.repository
    try:
        await landing.fast_forward(repository, plan.base, plan.commit)
    except GitFailed as error:
        # Git lists the files on indented lines, in whatever language it speaks.
        if files := [line.strip() for line in str(error).splitlines() if line.startswith("\t")]:
            advice = "Commit or move them, and merge again."
            raise Failure(f"Your own checkout has uncommitted work in {wording.named(files)}. {advice}") from None
        raise
