"""An attached diff, Markdown or text file, opened in the app."""

from typing import Literal

import webencodings
from markupsafe import Markup

from threadbox.api.http import Response
from threadbox.common import limits
from threadbox.common.errors import not_found
from threadbox.files.load_file import open_file
from threadbox.model.files import Attachment
from threadbox.store import bucket
from threadbox.threads.questions.action_layout import visible
from web.allowance import Allowance
from web.colouring import Colouring
from web.pages.visit import Visit
from web.review import diff_markup, diffs
from web.review.readable_files import style_of

COLOURING_SECONDS = 0.4
MOST_LINES_UNFOLDED = 1_000


def fragment(visit: Visit, file_id: str) -> Response:
    file = open_file(visit.call, file_id)
    style = style_of(file.attachment)
    if style is None or file.deleted or (content := bucket.read(file.object_name)) is None:
        raise not_found("file that can be shown", words="That file cannot be shown here, or is no longer there.")
    text: str = webencodings.decode(content, "utf-8")[0]
    if style == "markdown" and len(text) > limits.BODY_BYTES:
        style = "text"
    files = [] if style == "markdown" else _files(visible(text.replace("\r\n", "\n")), style, file.attachment)
    colours = Colouring(Allowance(), COLOURING_SECONDS)
    return visit.render(
        "post/attachment.html",
        file=file.attachment,
        post_id=visit.text("post"),
        style=style,
        text=text,
        files=[
            (
                each,
                Markup(diff_markup.name_of(each)),
                Markup(diff_markup.lines_of(each, colours, signs=int(style == "diff"))),
            )
            for each in files
        ],
        folded=len(files) > 1 and text.count("\n") > MOST_LINES_UNFOLDED,
    )


def _files(text: str, style: Literal["diff", "text"], file: Attachment) -> list[diffs.ChangedFile]:
    """None if it has too many lines or files to show one by one."""
    if text.count("\n") > diff_markup.MOST_LINES:
        return []
    if style == "diff":
        return found if len(found := diffs.files_in(text)) <= diff_markup.MOST_FILES else []
    lines = [diffs.Line("same", line, new=number) for number, line in enumerate(diffs.lines_of(text), start=1)]
    return [diffs.ChangedFile(file.name, lines=lines)]
