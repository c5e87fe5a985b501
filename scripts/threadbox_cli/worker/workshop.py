"""What all the rounds and errands of a worker that drives a client share."""

from pathlib import Path

from anyio.abc import TaskGroup

from threadbox_cli.clients import registry
from threadbox_cli.machine import places
from threadbox_cli.server import api
from threadbox_cli.server.async_client import AsyncClient
from threadbox_cli.worker import menus
from threadbox_cli.worker.changes.thread_files import ThreadFiles
from threadbox_cli.worker.conversation_states import ConversationStates
from threadbox_cli.worker.folders import Folder
from threadbox_cli.worker.live_conversations import LiveConversations
from threadbox_cli.worker.options import Options
from threadbox_cli.worker.presence import Presence
from threadbox_cli.worker.thread_folder import ThreadFolder, ThreadFolders


class Workshop:
    def __init__(
        self,
        agent: AsyncClient,
        me: api.ProfileView,
        options: Options,
        threads: ThreadFolders,
        presence: Presence,
        project_ids: list[str],
        states: ConversationStates,
        tasks: TaskGroup,
    ) -> None:
        assert options.driver
        self.agent, self.me, self.options, self.driver, self.threads = agent, me, options, options.driver, threads
        self.folders = [Folder(id, *each) for id, each in zip(project_ids, options.folders.items(), strict=True)]
        self.presence, self.states = presence, states
        self.live = LiveConversations(options.driver, options.command, agent.blocking.environment, states, tasks)

    @property
    def private(self) -> list[Path]:
        """What a client is denied."""
        return places.private_paths(self.options.data, registry.connection_folders(), self.options.folders.values())

    def offered(self, menu: api.Menu) -> api.Menu:
        return menus.offered(menu, allows_unasked=self.options.allows_unasked)

    def files_of(self, thread: ThreadFolder) -> ThreadFiles:
        variables = self.agent.blocking.environment | {"THREADBOX_THREAD_ID": thread.thread_id}
        return ThreadFiles(thread, self.options.data, variables)

    def serves(self, files: ThreadFiles) -> bool:
        return files.folder in self.options.folders.values()

    def is_shared(self, folder: Folder, thread: ThreadFolder, delegated_from: str | None) -> bool:
        """Whether the thread works in the person's own folder. Work delegated from a worktree needs one too."""
        if (facts := thread.facts).folder == str(folder.path):
            return facts.worktree is None
        parent = self.parent_in(folder, delegated_from)
        return not (self.options.worktrees or (parent and parent.worktree))

    def parent_in(self, folder: Folder, thread_id: str | None) -> ThreadFiles | None:
        """The files of a thread that any worker on this machine has in the same project."""
        kept = (each / thread_id for each in self.options.data.conversations.glob("*/")) if thread_id else ()
        found = (self.files_of(ThreadFolder(each)) for each in kept)
        return next((each for each in found if each.folder == folder.path and each.place.exists()), None)
