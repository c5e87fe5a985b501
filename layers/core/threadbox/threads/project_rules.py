"""Which project a name means to a caller, and what the caller calls a project.

A rename is the person's own. The id stays, so agents that send the old name keep landing in the same project.
"""

from threadbox.common import names
from threadbox.model.accounts import Caller
from threadbox.model.head import Project


def named(caller: Caller, name: str) -> Project:
    for project_id, renamed in caller.person.renamed_projects.items():
        if names.fold(renamed.name) == names.fold(name):
            return Project(id=project_id, name=renamed.original)
    return Project(id=names.project_id(name), name=name)


def id_of(caller: Caller, name_or_id: str | None) -> str | None:
    return named(caller, name_or_id).id if name_or_id else None


def as_called_by(caller: Caller, project: Project) -> Project:
    renamed = caller.person.renamed_projects.get(project.id)
    return Project(id=project.id, name=renamed.name) if renamed else project


def order(project: Project) -> str:
    return names.order(project.name, project.id)
