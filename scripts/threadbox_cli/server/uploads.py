"""Uploading what came off this machine."""

from threadbox_cli.server import api
from threadbox_cli.server.async_client import AsyncClient
from threadbox_cli.server.client import BRIEFLY, FOR_EVER, Unreachable


async def private_file(agent: AsyncClient, name: str, content: bytes, media_type: str | None = None) -> str:
    """A server that is away is waited for. A bucket that fails alone raises, so that it holds nothing else back."""
    media_type = media_type or ("text/x-diff" if name.endswith(".diff") else None)
    upload = api.create_upload(name=name, media_type=media_type, private=True).with_id()
    while True:
        try:
            return (await agent.on_disk(lambda client: client.create_file(upload, content), BRIEFLY))["file_id"]
        except Unreachable:
            if await _was_there(agent):
                raise


async def _was_there(agent: AsyncClient) -> bool:
    """Returns once the server is."""
    try:
        return bool(await agent.call(api.get_profile()))
    except Unreachable:
        await agent.call(api.get_profile(), FOR_EVER)
        return False
