"""Putting Threadbox's entries into the text of a client's settings, and taking them out again.

Each kind of entry is a pair of pure functions over its text. `install` also returns what `uninstall` must know to
leave the file as it was found.
"""

import json
import re
from dataclasses import dataclass
from typing import Any, Protocol

from threadbox_cli.client_settings import json_text, toml_text
from threadbox_cli.machine.notes import Json

SERVER = "threadbox"
_PATIENCE = "mcp_optional_startup_grace_ms = 10000 # So that a first turn has Threadbox's tools"
"""Codex begins without a server that is still starting. One that is marked as required could stop it altogether."""
HOOK_MODULE = "threadbox_cli.hooks"
_DENIALS = "denials"


class Entries(Protocol):
    def install(self, text: str) -> tuple[str, Json]: ...
    def uninstall(self, text: str, found: Json) -> str: ...


@dataclass(frozen=True)
class JsonServer:
    server: Json

    def install(self, text: str) -> tuple[str, Json]:
        servers = _section(text, "mcpServers")
        if servers is None:
            return json_text.add(text, (), "mcpServers", {SERVER: self.server}), {"added": ["mcpServers"]}
        if SERVER not in servers:
            return json_text.add(text, ("mcpServers",), SERVER, self.server), {"added": []}
        if servers[SERVER] == self.server:
            return text, {}
        replaced = json_text.source(text, ("mcpServers", SERVER))
        found = {} if is_ours(replaced) else {"replaced": replaced}
        return json_text.replace(text, ("mcpServers", SERVER), json.dumps(self.server)), found

    def uninstall(self, text: str, found: Json) -> str:
        if SERVER not in (servers := _section(text, "mcpServers") or {}):
            return text
        if "replaced" in found:
            return json_text.replace(text, ("mcpServers", SERVER), found["replaced"])
        is_all_ours = len(servers) == 1 and "mcpServers" in found.get("added", ["mcpServers"])
        return json_text.remove(text, ("mcpServers",) if is_all_ours else ("mcpServers", SERVER))


@dataclass(frozen=True)
class JsonHooks:
    groups: dict[str, Json]
    """By event: a matcher and its hooks."""

    def install(self, text: str) -> tuple[str, Json]:
        if (hooks := _section(text, "hooks")) is None:
            groups = {event: [group] for event, group in self.groups.items()}
            return json_text.add(text, (), "hooks", groups), {"added": ["hooks", *groups]}
        for event, group in self.groups.items():
            if event not in hooks:
                text = json_text.add(text, ("hooks",), event, [group])
            elif group not in _typed(hooks[event], list, f"hooks.{event}"):
                # Last, since Codex remembers by position which of the person's own hooks they trust.
                text = json_text.add(_without_our_hooks(text, event), ("hooks", event), None, group)
        return text, {"added": [event for event in self.groups if event not in hooks]}

    def uninstall(self, text: str, found: Json) -> str:
        added = found.get("added", ["hooks", *self.groups])
        for event, groups in (_section(text, "hooks") or {}).items():
            text = _without_our_hooks(text, event) if isinstance(groups, list) else text
        for event, groups in (_section(text, "hooks") or {}).items():
            text = json_text.remove(text, ("hooks", event)) if groups == [] and event in added else text
        return json_text.remove(text, ("hooks",)) if _section(text, "hooks") == {} and "hooks" in added else text


@dataclass(frozen=True)
class JsonHooksAndDenials:
    hooks: JsonHooks
    rules: list[str]

    def install(self, text: str) -> tuple[str, Json]:
        text, found = self.hooks.install(text)
        added = []
        if _section(text, "permissions") is None:
            text, added = json_text.add(text, (), "permissions", {}), ["permissions"]
        if "deny" not in (_section(text, "permissions") or {}):
            text, added = json_text.add(text, ("permissions",), "deny", []), [*added, "deny"]
        for rule in [each for each in self.rules if each not in _denied(text)]:
            text, added = json_text.add(text, ("permissions", "deny"), None, rule), [*added, rule]
        return text, found | {_DENIALS: added}

    def uninstall(self, text: str, found: Json) -> str:
        """A rule that the person had written themselves stays."""
        added = found.get(_DENIALS, [] if found else ["permissions", "deny", *self.rules])
        for index, rule in reversed([*enumerate(_denied(text))]):
            text = json_text.remove(text, ("permissions", "deny", index)) if rule in added else text
        if "deny" in added and (_section(text, "permissions") or {}).get("deny") == []:
            text = json_text.remove(text, ("permissions", "deny"))
        if "permissions" in added and _section(text, "permissions") == {}:
            text = json_text.remove(text, ("permissions",))
        return self.hooks.uninstall(text, found)


@dataclass(frozen=True)
class TomlServer:
    server: Json

    def install(self, text: str) -> tuple[str, Json]:
        present = _typed(toml_text.parse(text).get("mcp_servers", {}), dict, "mcp_servers").get(SERVER)
        if present == self.server:
            return toml_text.with_first_line(text, _PATIENCE), {}
        changed = toml_text.with_first_line(toml_text.with_table(text, "mcp_servers", SERVER, self.server), _PATIENCE)
        return changed, {} if is_ours(str(present)) else {"before": text, "after": changed, "replaced": present}

    def uninstall(self, text: str, found: Json) -> str:
        return (
            str(found["before"])
            if text == found.get("after")
            else toml_text.with_table(
                toml_text.without_line(text, _PATIENCE), "mcp_servers", SERVER, found.get("replaced")
            )
        )


def remembered(first: Json | None, now: Json) -> Json:
    """What the first installation found, and the denials that any has added."""
    if first is None or _DENIALS not in now:
        return now if first is None else first
    return first | {_DENIALS: [*first.get(_DENIALS, []), *now[_DENIALS]]}


def _denied(text: str) -> list[Any]:
    return list(_typed((_section(text, "permissions") or {}).get("deny", []), list, "permissions.deny"))


def is_ours(text: str) -> bool:
    return f"-m {HOOK_MODULE} " in text or re.search(r"threadbox_cli\W+mcp\W+--connection", text) is not None


def _section(text: str, name: str) -> Json | None:
    settings = _typed(json_text.parse(text), dict, "the whole file")
    return _typed(settings[name], dict, name) if name in settings else None


def _typed(value: Any, kind: type, name: str) -> Any:
    if not isinstance(value, kind):
        raise ValueError(f"{name} should be {'a list' if kind is list else 'an object'}")
    return value


def _without_our_hooks(text: str, event: str) -> str:
    """Also from a group that the person has since added hooks of their own to."""
    for index, group in reversed([*enumerate(json_text.parse(text)["hooks"][event])]):
        hooks = group.get("hooks") if isinstance(group, dict) else None
        ours = [at for at, hook in enumerate(hooks or []) if is_ours(json.dumps(hook))]
        whole = hooks and len(ours) == len(hooks)
        for path in [()] if whole else [("hooks", at) for at in reversed(ours)]:
            text = json_text.remove(text, ("hooks", event, index, *path))
    return text
