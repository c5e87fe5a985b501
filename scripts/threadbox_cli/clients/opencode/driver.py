"""Driving OpenCode, which speaks the Agent Client Protocol."""

from threadbox_cli.clients.acp.driver import speaking_it

DRIVER = speaking_it("OpenCode", ["opencode", "acp"], "opencode-ai")
