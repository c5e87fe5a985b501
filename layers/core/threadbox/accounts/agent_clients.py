"""How each agent client is pointed at Threadbox. The terminal and the app show the same text."""

import json
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class AgentClient:
    name: str
    where: str
    configuration: Callable[[str, str], str]
    """From the server's address and the agent's token."""


def _claude(url: str, token: str) -> str:
    return f'claude mcp add --transport http --scope user threadbox {url}/mcp --header "Authorization: Bearer {token}"'


def _codex(url: str, token: str) -> str:
    return f'[mcp_servers.threadbox]\nurl = "{url}/mcp"\nhttp_headers = {{ Authorization = "Bearer {token}" }}'


def _cursor(url: str, token: str) -> str:
    server = {"url": f"{url}/mcp", "headers": {"Authorization": f"Bearer {token}"}}
    return json.dumps({"mcpServers": {"threadbox": server}}, indent=2)


AGENT_CLIENTS = {
    "claude": AgentClient("Claude Code", "Run this in a terminal:", _claude),
    "codex": AgentClient("Codex", "Add this to ~/.codex/config.toml:", _codex),
    "cursor": AgentClient("Cursor", "Add this to ~/.cursor/mcp.json:", _cursor),
}
