"""HTTP requests with a time limit and a size limit. A build makes none unasked."""

import io
import time
from collections.abc import Mapping
from functools import cache
from http.client import HTTPResponse, IncompleteRead
from socket import socket
from typing import TYPE_CHECKING, Any, NamedTuple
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


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    """Names match in any case."""
    body: bytes
    """As it was sent, never decompressed. From status 300 on, it is read only for `head`."""

    @property
    def location(self) -> str:
        """Headers are read as Latin-1, but servers write paths in UTF-8."""
        return self.headers.get("Location", "").encode("latin-1").decode(errors="replace")


def fetch(
    url: str,
    *,
    follow: bool = True,
    time_limit: float = TIME_LIMIT,
    head: int | None = None,
    headers: Mapping[str, str] | None = None,
) -> Response:
    """GET an http or https URL. With `head`, stop reading once that many bytes have come."""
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
                decode_content=False,
            )
            response = Response(answer.status, answer.headers, _read_body(answer, head))
            if not (follow and answer.get_redirect_location()):
                return response
            location = urljoin(location, response.location)
        raise OSError(f"redirects more than {_MOST_REDIRECTS} times")
    except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
        raise FetchError(f"{url}: {_reason(error)}.") from None


def _read_body(answer: "BaseHTTPResponse", head: int | None) -> bytes:
    """Read what is wanted of a body. Its connection is reused only if nothing is left unread."""
    body = bytearray()
    try:
        if answer.status >= 300 and head is None:
            if answer.length_remaining is not None and answer.length_remaining <= _CHUNK:
                answer.drain_conn()
            return b""
        while (head is None or len(body) < head) and (chunk := answer.read1(_CHUNK)):
            body += chunk
            if len(body) > files.MAX_BYTES:
                raise OSError(f"the answer is over {files.MAX_BYTES // 2**20} MB")
        return bytes(body)
    finally:
        answer.close()
        answer.release_conn()


def _reason(error: BaseException) -> str:
    """The first cause of a failure, without the layers that urllib3 wraps it in."""
    if isinstance(error, TimeoutError):
        return "timed out"
    if isinstance(error, IncompleteRead):
        return "the answer was cut short"
    cause = error.__cause__ or next((a for a in error.args if isinstance(a, Exception)), None)
    return _reason(cause) if cause else str(error)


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

    manager = urllib3.PoolManager(maxsize=_MOST_CONNECTIONS)
    if proxy:
        login = urls.decode(urllib3.util.parse_url(proxy).auth or "")
        headers = urllib3.make_headers(proxy_basic_auth=login or None)
        manager = urllib3.ProxyManager(proxy, proxy_headers=headers, maxsize=_MOST_CONNECTIONS)
    pools: dict[str, Any] = dict(manager.pool_classes_by_scheme)
    for scheme, pool in pools.items():
        connection = type("Connection", (pool.ConnectionCls,), {"response_class": _TimedResponse})
        pools[scheme] = type("Pool", (pool,), {"ConnectionCls": connection})
    manager.pool_classes_by_scheme = pools
    return manager


class _TimedResponse(HTTPResponse):
    """An answer that must arrive whole, headers included, within its socket's timeout.

    urllib3 times each read on its own, so a server that sends a byte at a time never times out.
    """

    def __init__(self, sock: socket, *args: Any, **kwargs: Any) -> None:
        super().__init__(sock, *args, **kwargs)
        self.fp = io.BufferedReader(_TimedStream(self.fp.detach(), sock))


class _TimedStream(io.RawIOBase):
    """A socket's stream, on which each read gets only the time that earlier reads left."""

    def __init__(self, stream: io.RawIOBase, sock: socket) -> None:
        self._stream, self._socket = stream, sock
        self._deadline = time.monotonic() + (sock.gettimeout() or 0)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        self._socket.settimeout(_time_left(self._deadline))
        return self._stream.readinto(buffer)

    def close(self) -> None:
        self._stream.close()
        super().close()


def _time_left(deadline: float) -> float:
    if (seconds := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return seconds
