"""An attached diff, Markdown or text file, opened in the app."""

import webencodings

from threadbox.api.arguments import Arguments, Count
from threadbox.api.http import Response
from threadbox.common import limits
from threadbox.common.errors import not_found
from threadbox.files.load_file import open_file
from threadbox.model.files import File
from threadbox.store import bucket
from web.pages.visit import Visit
from web.review import shown_files
from web.review.readable_files import style_of


class _Wanted(Arguments):
    number: Count


def text_of(file: File) -> str | None:
    if style_of(file.attachment) is None or file.deleted or (content := bucket.read(file.object_name)) is None:
        return None
    return str(webencodings.decode(content, "utf-8")[0]).replace("\r\n", "\n")


def _opened(visit: Visit, file_id: str) -> tuple[File, str]:
    if (text := text_of(file := open_file(visit.call, file_id))) is None:
        raise not_found("file that can be shown", words="That file cannot be shown here, or is no longer there.")
    return file, text


def fragment(visit: Visit, file_id: str) -> Response:
    file, text = _opened(visit, file_id)
    style, files = style_of(file.attachment), []
    if style == "diff":
        files = shown_files.of_diff(text)
    elif style == "text" or len(text) > limits.BODY_BYTES:
        style, files = "text", shown_files.of_text(text, file.attachment.name)
    return visit.render(
        "post/attachment.html",
        file=file.attachment,
        post_id=visit.text("post"),
        style=style,
        text=text[: shown_files.MOST_BYTES],
        is_cut=len(text) > shown_files.MOST_BYTES,
        files=files,
    )


def part(visit: Visit, file_id: str, number: str) -> Response:
    lines = shown_files.one_part(_opened(visit, file_id)[1], _Wanted.read({"number": number}).number)
    return visit.render("post/part_of_a_diff.html", lines=lines)
