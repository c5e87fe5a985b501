"""Where Threadbox keeps things on a machine, and which of those no agent may read."""

from collections.abc import Iterable
from pathlib import Path

from threadbox_host.data_folder import DataFolder

DEFAULT_DATA = Path("~/.threadbox")
DEMO_DATA = Path("~/.threadbox-demo")
DEPLOYMENTS, EMULATED = Path("~/.threadbox-aws"), Path("~/.threadbox-emulator")
"""Each holds a data folder for every stack."""
WORK = Path("~/.threadbox-work")
"""Worktrees and fetched files, which agents must be able to read."""


def data_folder(data: Path | None) -> DataFolder:
    return DataFolder((data or DEFAULT_DATA).expanduser().resolve())


def work_folder(part: str) -> Path:
    (folder := WORK.expanduser().resolve()).mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder / part


def private_paths(data: DataFolder, others: Iterable[Path], in_use: Iterable[Path] = ()) -> list[Path]:
    """`in_use` are folders that agents work in."""
    needed = [Path.home().resolve(), *in_use]
    paths = [each.resolve() for each in others]
    for folder in [data, data_folder(DEFAULT_DATA), data_folder(DEMO_DATA)]:
        paths += _private_in(folder, needed)
    for parent in (DEPLOYMENTS.expanduser().resolve(), EMULATED.expanduser().resolve()):
        stacks = [DataFolder(each) for each in sorted(parent.glob("*/"))]
        is_whole = not any(_holds_work(each, needed) for each in stacks)
        paths += [parent] if is_whole else [path for each in stacks for path in _private_in(each, needed)]
    return [path for path in dict.fromkeys(paths) if not any(other in path.parents for other in paths)]


def is_a_file(private: Path) -> bool:
    """By its name, since it may not be there yet."""
    return private.suffix.startswith((".json", ".sqlite"))


def _private_in(folder: DataFolder, needed: list[Path]) -> list[Path]:
    """A client cannot work inside a folder that it is denied. Where one must, the secrets are denied one by one."""
    if not _holds_work(folder, needed):
        return [folder.path]
    journal = [folder.journal.with_name(folder.journal.name + ending) for ending in ("", "-wal", "-shm")]
    return [
        folder.credentials,
        folder.login,
        folder.parameters,
        *journal,
        folder.objects,
        folder.agents,
        folder.allowed,
        folder.checkpoints,
    ]


def _holds_work(folder: DataFolder, needed: list[Path]) -> bool:
    from_earlier_releases = [*folder.worktrees.glob("*/"), *folder.conversations.glob("*/*/files/*")]
    return bool(from_earlier_releases) or any(each.is_relative_to(folder.path) for each in needed)
