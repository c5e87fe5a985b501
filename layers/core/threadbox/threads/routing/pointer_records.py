"""What a message is routed by. These are items and not indexes, because an index lags."""

from threadbox.model.head import Project
from threadbox.model.record import Key, Record


class Pointer(Record):
    """From a task, a thread name or an agent session to its current thread."""

    KIND = "pointer"

    pointer_id: str
    thread_id: str

    @staticmethod
    def at(pointer_id: str) -> Key["Pointer"]:
        return Key(f"pointer#{pointer_id}", "pointer")

    @property
    def key(self) -> Key["Pointer"]:
        return self.at(self.pointer_id)


class KnownProject(Record):
    """Keeps the first spelling of a project's name in a scope."""

    KIND = "project"

    scope_id: str
    project: Project

    @staticmethod
    def at(scope_id: str, project_id: str) -> Key["KnownProject"]:
        return Key(f"projects#{scope_id}", project_id)

    @property
    def key(self) -> Key["KnownProject"]:
        return self.at(self.scope_id, self.project.id)
