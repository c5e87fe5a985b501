"""Reading and writing one of a client's settings files, without ever damaging it."""

import os
from dataclasses import dataclass
from pathlib import Path

import click
from tomlkit.exceptions import TOMLKitError

from threadbox_cli.client_settings.entries import Entries, is_ours
from threadbox_cli.client_settings.toml_text import BOM
from threadbox_cli.machine.notes import Json
from threadbox_host.whole_files import replacing


@dataclass(frozen=True)
class SettingsFile:
    path: Path
    entries: Entries

    @property
    def _blank(self) -> str:
        return "" if self.path.suffix == ".toml" else "{}\n"

    def with_entries(self) -> tuple[str | None, Json]:
        """The new text, or None if the file has them already, and what was found there."""
        before = self._read()
        is_blank = not (before or "").removeprefix(BOM).strip()
        try:
            after, found = self.entries.install(self._blank if is_blank or before is None else before)
        except (ValueError, TOMLKitError, RecursionError) as error:
            raise self._refusal(error) from None
        return None if after == before else after, found | ({"blank": before} if is_blank else {})

    def entries_alone(self) -> str:
        return self.entries.install(self._blank)[0].strip()

    def has_our_entries(self) -> bool:
        return is_ours(self._read() or "")

    def without_entries(self, found: Json) -> tuple[bool, str | None]:
        """Whether that changes the file, and its new text. None if there was no file before."""
        if not ((before := self._read()) or "").removeprefix(BOM).strip() or before is None:
            return False, None
        try:
            after = self.entries.uninstall(before, found)
        except (ValueError, TOMLKitError, RecursionError) as error:
            raise self._refusal(error) from None
        return after != before, found["blank"] if "blank" in found and after == self._blank else after

    def _read(self) -> str | None:
        try:
            return self.path.read_bytes().decode()
        except FileNotFoundError:
            return None
        except UnicodeDecodeError:
            raise self._refusal("it is not saved as UTF-8") from None
        except OSError as error:
            raise self._refusal(error.strerror) from None

    def _refusal(self, cause: object) -> click.ClickException:
        return click.ClickException(
            f"Cannot read {self.path}: {cause}. Correct that and try again. No file was changed."
        )

    def require_writable(self) -> None:
        target = self.path.resolve()
        folder = next(each for each in target.parents if each.exists())
        if not os.access(folder, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
            raise click.ClickException(f"{self.path} is read-only. No file was changed.")

    def write(self, text: str | None) -> None:
        """Whole or not at all. A link, as to a folder of dotfiles, stays a link."""
        target = self.path.resolve()
        if text is None:
            target.unlink(missing_ok=True)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        with replacing(target, mode=target.stat().st_mode if target.exists() else 0o600) as file:
            file.write(text.encode())
