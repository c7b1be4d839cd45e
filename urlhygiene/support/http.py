"""HTTP requests with a time limit and a size limit. Builds make none, outside Netlify."""

import time
from email.message import Message
from http.client import HTTPException
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.request import HTTPRedirectHandler, Request, build_opener

from urlhygiene.errors import UserError
from urlhygiene.support import files

TIME_LIMIT = 30.0


class FetchError(UserError):
    """No answer, or one that was too slow or too large."""


class Response(NamedTuple):
    status: int
    headers: Message
    body: bytes


class _Stay(HTTPRedirectHandler):
    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


def fetch(
    url: str, *, follow: bool = True, time_limit: float = TIME_LIMIT, head: int | None = None
) -> Response:
    """GET an http or https URL. With `head`, read that many bytes and no more."""
    deadline = time.monotonic() + time_limit
    opener = build_opener() if follow else build_opener(_Stay)
    try:
        try:
            answer = opener.open(
                Request(url, headers={"User-Agent": "urlhygiene"}), None, time_limit
            )
        except HTTPError as error:
            error.close()
            return Response(error.code, error.headers, b"")
        with answer:
            body = bytearray()
            while (head is None or len(body) < head) and (chunk := answer.read1(2**16)):
                body += chunk
                if len(body) > files.MAX_BYTES:
                    raise OSError(f"the answer is over {files.MAX_BYTES // 2**20} MB")
                if time.monotonic() > deadline:
                    raise TimeoutError("timed out")
            if head is None and answer.length:
                raise OSError("the answer was cut short")
            return Response(answer.status, answer.headers, bytes(body))
    except (OSError, HTTPException, ValueError) as error:
        raise FetchError(f"{url}: {getattr(error, 'reason', error)}.") from None
