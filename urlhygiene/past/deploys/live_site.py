"""Reads files from the site's own address, past any cache."""

import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from urlhygiene import urls
from urlhygiene.past.deploys.store import Answer, NoAnswerError
from urlhygiene.urls import SiteUrl

if TYPE_CHECKING:
    from urlhygiene.support.http import Response

_FRESH = {"Cache-Control": "no-cache", "Pragma": "no-cache"}
_BUSY = (408, 429)
_MOST_SPELLINGS = 4
"""Another build may have chosen the same one by chance."""


class LiveSite(NamedTuple):
    url: SiteUrl

    def name(self, path: str) -> str:
        return self.url.absolute(path)

    def read(self, path: str) -> Sequence[bytes]:
        if not self.url.origin:
            raise NoAnswerError(Answer.UNREADABLE, "the site's URL is unknown.")
        if self.url.is_reserved:
            raise NoAnswerError(Answer.UNREADABLE, f"{self.url} is a name for examples and tests.")
        url = self.name(path)
        # Many CDNs ignore a request's cache headers, and know a file by its query too.
        query = f"?fresh={secrets.token_hex(6)}" if path.endswith(".json") else ""
        answers = _until_fresh(url, query)
        bodies = _bodies(next(answers), url)
        with suppress(NoAnswerError):
            for response in answers:
                bodies += _bodies(response, url)
        return list(dict.fromkeys(bodies))

    def page(self, path: str) -> bytes | None:
        with suppress(NoAnswerError):
            for response in _until_fresh(self.name(path), ""):
                if response.status == 200 or (response.status == 404 and _is_fresh(response)):
                    return response.body
        return None


def _until_fresh(url: str, query: str) -> Iterator["Response"]:
    """Ask again in other spellings, while the answer comes from a cache all the same."""
    for attempt in range(1 + _MOST_SPELLINGS):
        yield (response := _get(_respelled(url) if attempt else url, query))
        if _is_fresh(response):
            return


def _is_fresh(response: "Response") -> bool:
    return response.headers.get("Age", "0") == "0"


def _get(url: str, query: str) -> "Response":
    from urlhygiene.support.http import FetchError, NoServerError, fetch  # slow to import

    try:
        return fetch(url + query, headers=_FRESH)
    except FetchError as error:
        answer = Answer.UNREADABLE if isinstance(error, NoServerError) else Answer.OUTAGE
        raise NoAnswerError(answer, str(error).replace(query, "")) from None


def _bodies(response: "Response", url: str) -> list[bytes]:
    status, file = response.status, url.rpartition("/")[2]
    if status >= 500 or status in _BUSY:
        raise NoAnswerError(Answer.OUTAGE, f"{url} answered {status}.")
    if not urls.decode(urls.split(response.url)[0]).endswith(f"/{file}"):
        raise NoAnswerError(Answer.UNREADABLE, f"{url} leads to another page, such as a login.")
    if status not in (200, 404):
        raise NoAnswerError(Answer.UNREADABLE, f"{url} answered {status}.")
    if status == 200 and response.body.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        cause = f"{url} shows a page, such as a login or a maintenance page."
        raise NoAnswerError(Answer.UNREADABLE, cause)
    return [response.body] if status == 200 else []


def _respelled(url: str) -> str:
    """Percent-encode some letters of a path's last name. To a cache, that is a new file."""

    def encoded(found: re.Match[str]) -> str:
        is_picked = found[0][0] != "%" and (found.start() == 0 or secrets.randbits(1))
        return f"%{ord(found[0]):02X}" if is_picked else found[0]

    origin, path = urls.split_origin(url)
    start = path.rstrip("/").rfind("/") + 1
    return origin + path[:start] + re.sub(r"%..|[^/]", encoded, path[start:])
