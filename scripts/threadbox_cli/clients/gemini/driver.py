"""Driving Gemini CLI, which speaks the Agent Client Protocol."""

from threadbox_cli.clients.acp.driver import speaking_it

DRIVER = speaking_it("Gemini CLI", ["gemini", "--acp"], "@google/gemini-cli")
