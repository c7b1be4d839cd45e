"""HTTP requests with a time limit and a size limit."""

import socket
import ssl
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from http.client import IncompleteRead
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urljoin, urlsplit
from urllib.request import getproxies, proxy_bypass

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.support import files

if TYPE_CHECKING:
    from urllib3 import BaseHTTPResponse, PoolManager

TIME_LIMIT = 30.0
_MOST_REDIRECTS = 10
_MOST_CONNECTIONS = 64
_CHUNK = 2**16


class FetchError(UserError):
    """No answer, or one that was too slow or too large."""


class NoServerError(FetchError):
    """The name does not resolve, nothing listens there, or its certificate is refused."""


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    """Names match in any case."""
    body: bytes
    """Decoded by its `Content-Encoding`. From status 300 on, it is read only for `head`."""
    url: str = ""
    """Where the redirects ended."""

    @property
    def location(self) -> str:
        """The `Location` header. It was read as Latin-1, but servers write paths in UTF-8."""
        return self.headers.get("Location", "").encode("latin-1").decode(errors="replace")


def fetch(
    url: str,
    *,
    follow: bool = True,
    time_limit: float = TIME_LIMIT,
    head: int | None = None,
    headers: Mapping[str, str] | None = None,
) -> Response:
    """GET an http or https URL. With `head`, stop reading once that many bytes have come.

    The time limit is checked before each request and between the chunks of a body. It is also the
    socket's timeout, which is all that bounds the wait for headers or for one chunk.
    """
    import urllib3

    deadline, location = time.monotonic() + time_limit, url
    try:
        # urllib3 would read each redirect's body whole, and keep to the first host's proxy.
        for _ in range(_MOST_REDIRECTS + 1):
            answer = _connections(_proxy_for(location)).request(
                "GET",
                location,
                headers={"User-Agent": "urlhygiene", **(headers or {})},
                timeout=urllib3.Timeout(total=_time_left(deadline)),
                retries=False,
                redirect=False,
                preload_content=False,
            )
            body = _read_body(answer, head, deadline)
            response = Response(answer.status, answer.headers, body, location)
            if not (follow and answer.get_redirect_location()):
                return response
            location = urljoin(location, response.location)
        raise OSError(f"redirects more than {_MOST_REDIRECTS} times")
    except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
        cause = _first_cause(error)
        is_absent = isinstance(cause, socket.gaierror | ConnectionRefusedError | ssl.SSLError)
        raise (NoServerError if is_absent else FetchError)(f"{url}: {_reason(cause)}.") from None


def _read_body(answer: "BaseHTTPResponse", head: int | None, deadline: float) -> bytes:
    """Read what is wanted of a body. Its connection is reused only if nothing is left unread."""
    from urllib3.exceptions import HTTPError

    try:
        if answer.status < 300 or head is not None:
            return _read_chunks(answer, head, deadline)
        if answer.length_remaining is not None and answer.length_remaining <= _CHUNK:
            with suppress(OSError, HTTPError):  # it is read only to keep the connection
                _read_chunks(answer, None, deadline)
        return b""
    finally:
        answer.close()
        answer.release_conn()


def _read_chunks(answer: "BaseHTTPResponse", head: int | None, deadline: float) -> bytes:
    body = bytearray()
    while (head is None or len(body) < head) and (chunk := answer.read1(_CHUNK, True)):
        body += chunk
        if len(body) > files.MAX_BYTES:
            raise OSError(f"the answer is over {files.MAX_BYTES // 2**20} MB")
        if time.monotonic() > deadline:
            raise TimeoutError
    return bytes(body)


def _first_cause(error: BaseException) -> BaseException:
    """Take off the layers that urllib3 wraps a failure in."""
    cause = error.__cause__ or next((a for a in error.args if isinstance(a, Exception)), None)
    is_telling = isinstance(error, TimeoutError | IncompleteRead)
    return _first_cause(cause) if cause and not is_telling else error


def _reason(cause: BaseException) -> str:
    if isinstance(cause, TimeoutError):
        return "timed out"
    return "the answer was cut short" if isinstance(cause, IncompleteRead) else str(cause)


def _proxy_for(url: str) -> str | None:
    """The proxy that `http_proxy`, `https_proxy` and `no_proxy` choose for a URL."""
    parts = urlsplit(url)
    proxy = getproxies().get(parts.scheme)
    if not proxy or proxy_bypass(parts.netloc):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


@cache
def _connections(proxy: str | None) -> "PoolManager":
    """The open connections through one proxy, or through none. All threads share them."""
    import urllib3

    if not proxy:
        return urllib3.PoolManager(maxsize=_MOST_CONNECTIONS)
    login = urls.decode(urllib3.util.parse_url(proxy).auth or "")
    headers = urllib3.make_headers(proxy_basic_auth=login or None)
    return urllib3.ProxyManager(proxy, proxy_headers=headers, maxsize=_MOST_CONNECTIONS)


def _time_left(deadline: float) -> float:
    if (seconds := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return seconds
