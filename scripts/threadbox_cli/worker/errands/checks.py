"""Running a project's check command on a thread's files."""

from threadbox.common import limits
from threadbox.common.file_names import PROJECT_FILE
from threadbox.common.unicode import well_formed
from threadbox_cli.clients.driver import Failure
from threadbox_cli.worker.changes import project_commands
from threadbox_cli.worker.changes.history import Outcome
from threadbox_cli.worker.changes.measuring import measure
from threadbox_cli.worker.errands.errand import Errand


async def run(errand: Errand) -> Outcome:
    files = errand.files
    if (command := project_commands.read(files.folder, "check")) is None:
        raise Failure(f'Put `check = "COMMAND"` in a file `{PROJECT_FILE}` in {files.folder.name}.')
    if not await project_commands.is_allowed(files, "check", command, errand.asking):
        raise Failure("Their command was not allowed.")
    revision = (await measure(files)).revision
    with files.changing() as history:
        is_again, history.checks_begun = history.checks_begun == errand.id, errand.id
    ran = await project_commands.run(files, command)
    with files.changing() as history:
        output = well_formed(ran.output)[-limits.OUTPUT :]
        history.check = {"revision": revision, "command": command, "passed": not ran.code, "output": output}
        again = "They were started again, since the worker had stopped." * is_again
        return errand.done(history, "The checks failed." if ran.code else "The checks passed.", again)
