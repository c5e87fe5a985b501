"""Giving a thread a worktree that runs: a whole checkout, the ignored files that it needs, and its set-up."""

from contextlib import suppress
from pathlib import Path

from threadbox.common.file_names import PROJECT_FILE
from threadbox_cli.clients.driver import Ask, Failure
from threadbox_cli.machine.notes import digest
from threadbox_cli.machine.processes import Ran
from threadbox_cli.repository import checkpoints, secret_files, trees, worktrees
from threadbox_cli.repository.git import Git, GitFailed
from threadbox_cli.server import api, uploads
from threadbox_cli.server.client import FOR_EVER, Refused, Unreachable
from threadbox_cli.worker.changes import project_commands, wording
from threadbox_cli.worker.changes.thread_files import ThreadFiles
from threadbox_cli.worker.progress import Progress
from threadbox_cli.worker.round import Round
from threadbox_host.whole_files import write_privately

SHOWN_TO_THE_AGENT = 2_000
_USUAL_SET_UP = {
    "pnpm-lock.yaml": "pnpm install",
    "yarn.lock": "yarn install",
    "bun.lock": "bun install",
    "package-lock.json": "npm ci",
    "uv.lock": "uv sync",
    "poetry.lock": "poetry install",
    "Gemfile.lock": "bundle install",
    "composer.lock": "composer install",
}
_PACKAGES = {"node_modules", ".venv", "venv", "vendor"}


async def make_worktree(files: ThreadFiles, base_branch: str | None, delegated_at: Path | None, base: str) -> list[str]:
    """Returns notes for the person. Delegated work starts from the files at `delegated_at`, and has their `base`."""
    place, repository, notes = files.worktree, files.repository, list[str]()
    assert place
    if not files.history.branch:
        notes += await _choose_start(files, place, base_branch, delegated_at, base)
    if files.history.state != "open":
        await _go_on_from_the_base(files, place)
    if files.is_checked_out:
        return notes
    if not files.half_mark.exists() and place.exists() and any(place.iterdir()):
        raise Failure(f"{place} is no longer a git worktree. Move it away, and then retry.")
    with files.changing() as history:
        history.set_up_with, history.before, history.beginning = None, None, None
    write_privately(files.half_mark, "")
    await worktrees.remove(repository, files.data.worktrees / place.name)
    notes += await worktrees.check_out(repository, place, history.branch, history.start)
    included = await worktrees.copy_included(repository, files.folder, place)
    files.disposable.write(await worktrees.ignored_files(place))
    with files.changing() as history:
        history.not_its_own, history.last_ignored = sorted({*history.not_its_own, *included}), []
    files.half_mark.unlink()
    return notes


async def _choose_start(
    files: ThreadFiles, place: Path, asked: str | None, delegated_at: Path | None, base: str
) -> list[str]:
    repository, usual = files.repository, f"threadbox/{place.name}"
    base = asked or base or await repository.branch()
    if not (start := await repository.tip_of(base) if base else await repository.commit_of("HEAD")):
        raise Failure(
            f"{files.folder.name} has no branch called {wording.code(base)}. Make it, or start another thread."
        )
    if earlier := await repository.tip_of(usual):
        # An earlier release made the worktree, and kept no record of its base.
        branch, start, notes = usual, await repository.maybe("merge-base", earlier, start) or earlier, []
    else:
        branch = await worktrees.free_branch(repository, place.name)
        because = ", since you have a branch called threadbox" * (branch != usual)
        notes = [f"This thread works on the branch {branch}{because}."]
        start = await _as_it_is_now(files, delegated_at) if delegated_at else start
    with files.changing() as history:
        history.branch, history.base, history.start = branch, base, start
    return notes


async def _as_it_is_now(files: ThreadFiles, place: Path) -> str:
    """A commit of the files there, without any that may hold secrets."""
    git = await checkpoints.with_store(place, files.store)
    now = await checkpoints.take(git)
    if not (changes := await trees.entries(git, now.heads[0], now.tree)):
        return now.heads[0]
    secret = await secret_files.among(git, changes, await secret_files.blobs_in(git, now))
    tree = await trees.applied(git, now.tree, secret, backwards=True)
    await trees.copy_into(files.repository, git, tree)
    return await trees.note_commit(files.repository, tree, now.heads, "The files as they were when this was delegated")


async def _go_on_from_the_base(files: ThreadFiles, place: Path) -> None:
    repository, history = files.repository, files.history
    tip = await repository.tip_of(history.base)
    start = tip if await repository.contains(tip, history.start) else history.start
    try:
        if files.is_checked_out:
            await Git(place, files.variables).run("merge", "--quiet", "--ff-only", "--no-overwrite-ignore", start)
    except GitFailed:
        start = history.start
    with files.changing() as history:
        history.start, history.state = start, "open"


async def set_up(files: ThreadFiles, round: Round, progress: Progress) -> list[str]:
    """Returns notes for the person. A command that has changed is run again."""
    try:
        command = project_commands.read(files.folder, "setup")
    except Failure as failure:
        return [f"Nothing was set up. {failure}"]
    if command is None:
        return await _what_is_missing(files)
    if command == files.history.set_up_with:
        return []
    news, notes = list[str](), ["The setup command was not allowed, so the work went ahead without it."]
    if await project_commands.is_allowed(files, "setup", command, lambda questions: progress.asking(Ask(questions))):
        progress.doing(f"Setting up: {command}")
        ran, notes = await _run_set_up(files, command), []
        words = f"The set-up failed with exit code {ran.code}." if ran.code else "The worktree is set up."
        await _post(round, words, f"$ {command}\n{ran.output}\n")
        news = [f"{words} Its command was {command}. It printed:\n{ran.output[-SHOWN_TO_THE_AGENT:]}"] * bool(ran.code)
    with files.changing() as history:
        history.set_up_with, history.news = command, [*history.news, *news]
    return notes


async def _run_set_up(files: ThreadFiles, command: str) -> Ran:
    assert files.worktree
    known = files.disposable.read() or {}
    not_ours = {
        path for path, facts in (await worktrees.ignored_files(files.worktree)).items() if known.get(path) != facts
    }
    ran = await project_commands.run(files, command)
    made = await worktrees.ignored_files(files.worktree)
    files.disposable.write({path: facts for path, facts in made.items() if path not in not_ours})
    return ran


async def _post(round: Round, words: str, log: str) -> None:
    file_ids = []
    with suppress(Refused, Unreachable):
        file_ids = [await uploads.private_file(round.agent, "setup.log", log.encode(errors="replace"), "text/plain")]
    post = api.create_post(thread_id=round.thread.thread_id, body=words, attachment_ids=file_ids).with_id()
    await round.agent.call(post, FOR_EVER)


async def _what_is_missing(files: ThreadFiles) -> list[str]:
    """Said once for each project."""
    folder = files.folder
    if (folder / PROJECT_FILE).exists() or (said := files.data.path / "hinted" / digest(str(folder))).exists():
        return []
    ignored = (await checkpoints.status(files.repository)).ignored
    missing = [each for each in ignored if files.worktree and not (files.worktree / each).exists()]
    settings = [each for each in missing if secret_files.looks_secret(each)]
    packages = [each for each in missing if each.rpartition("/")[2] in _PACKAGES]
    usual = next((command for name, command in _USUAL_SET_UP.items() if (folder / name).exists()), "COMMAND")
    write_privately(said, "")
    hints = [
        "A worktree has none of the files that git ignores.",
        f"To give it {wording.named(settings)}, name each on a line of `{worktrees.INCLUDE}`." * bool(settings),
        f"It probably lacks {wording.named(packages)}." * bool(packages),
        f'To install packages and to run checks from here, put `setup = "{usual}"` and `check = "COMMAND"` in a file'
        f" `{PROJECT_FILE}` in {folder.name}.",
    ]
    return [" ".join(filter(None, hints))]
