"""Asks one server for many URLs, and asks again when it is busy or silent."""

import time
from base64 import b64encode
from contextlib import suppress
from threading import Event

from urlhygiene.support.http import FetchError, Response, fetch

_RETRIED = (429, 502, 503, 504)
_FIRST_WAIT = 0.5
_LONGEST_WAIT = 60.0
_PAGE_START = 2**21
"""Enough for nearly any page. A connection can be used again only after a whole answer."""


class RetryingClient:
    """A client that threads share, so that a 429 to one of them holds back all."""

    def __init__(self, time_limit: float, retries: int, login: str = "") -> None:
        basic = b64encode(login.encode(errors="surrogateescape")).decode()
        self._headers = {"Authorization": f"Basic {basic}"} if login else {}
        self.has_had_answer = False
        self._time_limit, self._retries = time_limit, retries
        self._resume_at = 0.0
        self._stopped = Event()

    def ask(self, url: str) -> Response:
        """The status, the headers and the start of the page. Redirects are not followed."""
        from urllib3 import Retry
        from urllib3.exceptions import InvalidHeader

        # Left to itself, urllib3 would not retry a body that stalls, nor wake up on `stop`.
        retry = Retry(self._retries, status_forcelist=_RETRIED, backoff_factor=_FIRST_WAIT)
        while retry.total:
            retry = retry.increment()
            wait = min(retry.get_backoff_time() or _FIRST_WAIT, _LONGEST_WAIT)
            with suppress(FetchError):
                response = self.ask_once(url)
                if not retry.is_retry("GET", response.status):
                    return response
                with suppress(InvalidHeader, ValueError, OverflowError):  # none, or no real date
                    asked = retry.parse_retry_after(response.headers.get("Retry-After", ""))
                    wait = min(asked or wait, _LONGEST_WAIT)
                if response.status == 429:
                    self._resume_at = max(self._resume_at, time.monotonic() + wait)
            self._stopped.wait(wait)
        return self.ask_once(url)

    def stop(self) -> None:
        """End every wait now, and send no more requests."""
        self._stopped.set()

    def ask_once(self, url: str) -> Response:
        if self._stopped.wait(max(0.0, self._resume_at - time.monotonic())):
            raise FetchError(f"{url}: stopped.")
        response = fetch(
            url, follow=False, time_limit=self._time_limit, head=_PAGE_START, headers=self._headers
        )
        self.has_had_answer = True
        return response
