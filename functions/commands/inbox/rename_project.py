from pydantic import Field

from threadbox.access import permissions
from threadbox.api.arguments import CommandArguments, Name
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.common import limits
from threadbox.common.errors import invalid, not_found
from threadbox.model.accounts import Caller, RenamedProject
from threadbox.model.head import Project
from threadbox.threads import project_rules
from threadbox.threads.routing.pointer_records import KnownProject


class RenameProject(CommandArguments):
    project: Name = Field(description="A name or an id.")
    name: Name


class ProjectRenamed(Result):
    project: Project


def _known(call: Call, project_id: str) -> Project | None:
    keys = [KnownProject.at(scope_id, project_id) for scope_id in permissions.scopes(call.caller)]
    call.tx.prefetch(*keys)
    return next((known.project for known in map(call.tx.get, keys) if known), None)


@command("/api/projects/rename", who="people")
def rename_project(call: Call, args: RenameProject) -> ProjectRenamed:
    """Give a project another name, for you and your agents. Its id stays, and its old name still leads to it."""
    person = call.tx.expect(call.caller.person.key)
    caller = Caller(person, None)
    if (project := _known(call, project_rules.named(caller, args.project).id)) is None:
        raise not_found("project", "project")
    other_id = project_rules.named(caller, args.name).id
    if other_id != project.id and _known(call, other_id):
        raise invalid("name", "another project has that name. Choose a different one.")

    person.renamed_projects[project.id] = RenamedProject(name=args.name, original=project.name)
    if args.name == project.name:
        del person.renamed_projects[project.id]
    if len(person.renamed_projects) > limits.RENAMED_PROJECTS:
        raise invalid(
            "project", f"at most {limits.RENAMED_PROJECTS} projects can be renamed. Give one its first name back."
        )
    call.tx.put(person)
    return ProjectRenamed(project=project_rules.as_called_by(caller, project))


handler = http_handler(rename_project)
