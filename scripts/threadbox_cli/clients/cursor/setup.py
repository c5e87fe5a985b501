"""What Threadbox puts in Cursor's settings."""

from threadbox_cli.client_settings.entries import JsonServer
from threadbox_cli.client_settings.settings_files import SettingsFile
from threadbox_cli.clients.setup import Setup, mcp_server

SETUP = Setup(
    "Cursor",
    home_variable=None,
    default_home="~/.cursor",
    files=lambda connection: [SettingsFile(connection.folder.parent / "mcp.json", JsonServer(mcp_server(connection)))],
    next_step="Restart Cursor. It gets Threadbox's tools, but its own prompts do not reach the inbox.",
)
