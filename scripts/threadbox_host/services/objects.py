"""S3 on disk: the few calls that the functions make, and the signed URLs that they hand out."""

import hmac
import os
import re
from datetime import datetime
from pathlib import Path
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from botocore.auth import S3SigV4QueryAuth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

from threadbox.common import clock
from threadbox.common.errors import for_full_disk
from threadbox_host.messages import Request, Response
from threadbox_host.whole_files import replacing

PREFIX = "/objects"

_NAME = re.compile(r"(?:/[\w-][\w.-]*)+", re.ASCII)
_FOR_BROWSERS = [
    ("access-control-allow-origin", "*"),
    ("access-control-allow-methods", "GET, PUT"),
    ("access-control-allow-headers", "*"),
    # On AWS the bucket is another site. Here it shares the app's address, so nothing from it may run.
    ("content-security-policy", "sandbox; default-src 'none'"),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "private, max-age=900"),
]


class Objects:
    def __init__(self, folder: Path, public_url: str) -> None:
        self._folder, self._public_url = folder, public_url

    def answer_sdk(self, request: Request) -> Response:
        """A function's own call. It never left the process, so there is no signature to doubt."""
        name = unquote(request.path).removeprefix(PREFIX)
        if not _NAME.fullmatch(name):
            return _error(404, "NoSuchKey")
        path = self._folder / name.lstrip("/")
        try:
            if request.method == "PUT":
                _store(path, request.body, once=("if-none-match", "*") in request.headers)
            elif request.method == "DELETE":
                path.unlink(missing_ok=True)
            else:
                return _read(path, request)
        except FileNotFoundError:
            return _error(404, "NoSuchKey")
        except FileExistsError:
            return _error(412, "PreconditionFailed")
        return Response(200, [], b"")

    def answer_signed(self, request: Request) -> Response:
        if request.method == "OPTIONS":
            return Response(200, _FOR_BROWSERS, b"")
        query = dict(parse_qsl(request.query))
        try:
            answer = self.answer_sdk(request) if self._is_signed(request, query) else _error(403, "AccessDenied")
        except OSError as error:
            if (refusal := for_full_disk(error)) is None:
                raise
            answer = Response.refusing(refusal)
        asked = [(name, query.get(f"response-{name}")) for name in ("content-type", "content-disposition")]
        overrides = [(name, value) for name, value in asked if value and answer.status < 300]
        return Response(answer.status, [*answer.headers, *overrides, *_FOR_BROWSERS], answer.body)

    def _is_signed(self, request: Request, query: dict[str, str]) -> bool:
        """Signs the request again, as botocore did. A proxy may have changed Host, so the public address is used."""
        try:
            signed_at = datetime.strptime(query["X-Amz-Date"], "%Y%m%dT%H%M%S%z")
            expired = (clock.now() - signed_at).total_seconds() > int(query["X-Amz-Expires"])
            sent = dict(request.headers) | {
                "host": urlsplit(self._public_url).netloc,
                "content-length": str(len(request.body)),
            }
            headers = {name: sent[name] for name in query["X-Amz-SignedHeaders"].split(";") if name != "host"}
            signature = query["X-Amz-Signature"].encode()
        except (KeyError, ValueError):
            return False
        unsigned = urlencode(
            {name: value for name, value in query.items() if name != "X-Amz-Signature"}, quote_via=quote
        )
        again = AWSRequest(request.method, f"{self._public_url}{request.path}?{unsigned}", headers)
        again.context["timestamp"] = query["X-Amz-Date"]
        credentials = Credentials(os.environ["AWS_ACCESS_KEY_ID"], os.environ["AWS_SECRET_ACCESS_KEY"])
        signer = S3SigV4QueryAuth(credentials, "s3", os.environ["AWS_DEFAULT_REGION"])
        expected = signer.signature(signer.string_to_sign(again, signer.canonical_request(again)), again)
        return hmac.compare_digest(expected.encode(), signature) and not expired


def _read(path: Path, request: Request) -> Response:
    """Of ranges it knows only "from here on"."""
    wanted = re.fullmatch(r"bytes=([1-9][0-9]{0,15})-", dict(request.headers).get("range", ""))
    with path.open("rb") as file:
        about, offset = os.fstat(file.fileno()), file.seek(int(wanted[1]) if wanted else 0)
        if wanted and offset >= about.st_size:
            return _error(416, "InvalidRange")
        headers = [("content-length", str(about.st_size - offset)), ("etag", f'"{about.st_mtime_ns}-{about.st_size}"')]
        headers += [("content-range", f"bytes {offset}-{about.st_size - 1}/{about.st_size}")] * bool(wanted)
        return Response(206 if wanted else 200, headers, file.read() if request.method == "GET" else b"")


def _store(path: Path, content: bytes, *, once: bool) -> None:
    """Whole and on disk before it has its name."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with replacing(path, only_if_new=once) as file:
        file.write(content)


def _error(status: int, code: str) -> Response:
    return Response(status, [("content-type", "application/xml")], f"<Error><Code>{code}</Code></Error>".encode())
