"""Pushing a thread's changes, and opening a pull request. Each push is one more commit, of just what was reviewed."""

from threadbox_cli.clients.driver import Failure
from threadbox_cli.repository import landing, pull_requests, trees
from threadbox_cli.repository.git import Git, GitFailed
from threadbox_cli.repository.pull_requests import Found, ToolFailed
from threadbox_cli.worker.changes import wording
from threadbox_cli.worker.changes.history import History, Outcome, Plan, PullRequest
from threadbox_cli.worker.changes.measuring import Measured
from threadbox_cli.worker.errands.errand import Errand


async def run(errand: Errand) -> Outcome:
    repository, plan = errand.files.repository, errand.plan
    if not (plan and plan.pull_request and await _was_pushed(repository, plan.pull_request, plan.commit)):
        plan = await errand.commit_to(await _planned(errand))
        assert plan.pull_request
        target = f"{plan.commit}:refs/heads/{plan.pull_request.branch}"
        try:
            await repository.slowly("push", "--quiet", "--no-follow-tags", plan.pull_request.remote, target)
        except GitFailed:
            # Only its answer may have been lost.
            if not await _was_pushed(repository, plan.pull_request, plan.commit):
                raise
    pull = plan.pull_request
    with errand.files.changing() as history:
        was_open = pull.state == "open"
        history.pull_request = pull
    found, trouble = await _opened(repository, pull, plan)
    with errand.files.changing() as history:
        history.pull_request = pull.model_copy(update=found._asdict())
        if found.state == "pushed":
            where = f"Open the pull request at {found.url}" if found.url else "Open the pull request from that branch."
            return errand.done(history, f"Pushed to {wording.code(pull.branch)}.", trouble, where)
        return errand.done(history, f"{'Updated' if was_open else 'Opened'} the pull request: {found.url}")


async def _opened(repository: Git, pull: PullRequest, plan: Plan) -> tuple[Found, str]:
    trouble = ""
    if pull.tool:
        try:
            found = await pull_requests.find(repository, pull.tool, pull.branch)
            if found and found.state == "open":
                return found, ""
            message = await repository.line("log", "-1", "--no-show-signature", "--format=%B", plan.commit)
            return await pull_requests.create(repository, pull.tool, plan.base, pull.branch, message), ""
        except ToolFailed as error:
            trouble = f"`{pull.tool}` could not open it: {wording.code(str(error)[:300])}."
    url = await _address_of(repository, pull.remote)
    return Found(pull_requests.link_to_open(url, plan.base, pull.branch), "pushed"), trouble


async def _planned(errand: Errand) -> Plan:
    files, repository, measured = errand.files, errand.files.repository, await errand.reviewed()
    history, base = files.history, measured.base_branch
    earlier = (
        history.pull_request if history.pull_request and history.pull_request.state in ("pushed", "open") else None
    )
    remote = earlier.remote if earlier else await _remote_for(repository, base)
    if not (
        onto := earlier.onto if earlier and earlier.base == measured.base else await _fetched(repository, remote, base)
    ):
        raise Failure(f"{remote} has no branch {wording.code(base)} to open a pull request against. Push that first.")
    wanted = await trees.merged(measured.git, onto, measured.base, measured.tree)
    branch = earlier.branch if earlier else await _free_name(errand, remote, history)
    tip = await _fetched(repository, remote, branch) if earlier else ""
    commit = await _commit(errand, measured, onto, wanted, tip, earlier)
    pull = PullRequest(
        **(earlier.model_dump(include={"url", "state"}) if earlier else {}),
        branch=branch,
        remote=remote,
        tool=pull_requests.tool_for(await _address_of(repository, remote)),
        onto=onto,
        base=measured.base,
        pushed_tree=wanted,
        content=measured.content,
    )
    return Plan(errand_id=errand.id, base=base, commit=commit, pull_request=pull)


async def _commit(
    errand: Errand, measured: Measured, onto: str, wanted: str, tip: str, earlier: PullRequest | None
) -> str:
    """What others have pushed to the branch meanwhile stays in it."""
    repository = errand.files.repository
    tree = await trees.merged(measured.git, tip, earlier.pushed_tree, wanted) if tip and earlier else wanted
    parents = [onto] if not tip else [tip] if await repository.contains(tip, onto) else [tip, onto]
    if parents == [tip] and tree == await repository.line("rev-parse", f"{tip}^{{tree}}"):
        return tip
    message = await errand.message_through_hooks(measured)
    for each in (wanted, tree):
        await trees.copy_into(repository, measured.git, each)
    return await landing.commit(repository, tree, parents, message)


async def _free_name(errand: Errand, remote: str, history: History) -> str:
    stem = history.branch or f"threadbox/{errand.files.thread.thread_id[:-14]}"
    name, number = stem, 1
    while await _remote_tip(errand.files.repository, remote, name):
        name = f"{stem}-{(number := number + 1)}"
    return name


async def _remote_for(repository: Git, base: str) -> str:
    remotes = (await repository.line("remote")).splitlines()
    preferred = [await repository.maybe("config", f"branch.{base}.remote"), "origin", *remotes]
    if not (remote := next((each for each in preferred if each in remotes), None)):
        raise Failure("This repository has no remote to push to.")
    return remote


async def _address_of(repository: Git, remote: str) -> str:
    return await repository.maybe("config", f"remote.{remote}.url")


async def _remote_tip(repository: Git, remote: str, branch: str) -> str:
    return (await repository.line("ls-remote", remote, f"refs/heads/{branch}")).partition("\t")[0]


async def _fetched(repository: Git, remote: str, branch: str) -> str:
    """The branch's tip there, if it has that branch."""
    if (tip := await _remote_tip(repository, remote, branch)) and not await repository.commit_of(tip):
        await repository.slowly("fetch", "--quiet", "--no-write-fetch-head", remote, f"refs/heads/{branch}")
    return tip


async def _was_pushed(repository: Git, pull: PullRequest, commit: str) -> bool:
    return await repository.contains(await _fetched(repository, pull.remote, pull.branch), commit)
