"""What an agent's client offers in a project, and what its person last chose there."""

from typing import Annotated

from pydantic import ConfigDict, Field

from threadbox.common import limits
from threadbox.model.record import Key, Record, Value
from threadbox.model.work import AgentOptions

PLAN = "plan"
"""The mode that /plan chooses, whatever the client calls it."""
Word = Annotated[str, Field(min_length=1, max_length=limits.ID)]
Detail = Annotated[str, Field(max_length=limits.STEP)]


class Reported(Value):
    """A worker sends it, and it is kept as it came."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class MenuModel(Reported):
    value: Word
    label: Word
    efforts: Annotated[list[Word], Field(max_length=limits.MODES)] = []


class MenuMode(Reported):
    value: Word
    label: Word
    detail: Detail = ""
    asks: bool = Field(default=False, description="It is known to ask its person before it runs a risky command.")


class MenuCommand(Reported):
    name: Word
    detail: Detail = ""


class OptionsInUse(Reported):
    model: Word | None = None
    effort: Word | None = None
    mode: Word | None = None


class Menu(Reported):
    models: Annotated[list[MenuModel], Field(max_length=limits.MODELS)] = []
    modes: Annotated[list[MenuMode], Field(max_length=limits.MODES)] = []
    commands: Annotated[list[MenuCommand], Field(max_length=limits.COMMANDS)] = []
    usual: OptionsInUse = Field(default=OptionsInUse(), description="What it starts with when nothing is chosen.")
    can_steer: bool = False


class ProjectMenu(Record):
    KIND = "menu"

    agent_id: str
    project_id: str
    menu: Menu

    @staticmethod
    def partition(agent_id: str) -> str:
        return f"menus#{agent_id}"

    @staticmethod
    def at(agent_id: str, project_id: str) -> Key["ProjectMenu"]:
        return Key(ProjectMenu.partition(agent_id), project_id)

    @property
    def key(self) -> Key["ProjectMenu"]:
        return self.at(self.agent_id, self.project_id)


class RememberedOptions(Record):
    KIND = "remembered_options"

    agent_id: str
    project_id: str
    options: AgentOptions = AgentOptions()

    @staticmethod
    def at(agent_id: str, project_id: str) -> Key["RememberedOptions"]:
        return Key(f"options#{agent_id}", project_id)

    @property
    def key(self) -> Key["RememberedOptions"]:
        return self.at(self.agent_id, self.project_id)
