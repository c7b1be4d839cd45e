"""`verify`: asks a deployed site for every URL that it should answer."""

import re
import secrets
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import msgspec

from urlhygiene import urls
from urlhygiene.commands.expectations import Expectation, Hosting
from urlhygiene.hosts import copies, refresh
from urlhygiene.hosts.host import Ability
from urlhygiene.html.our_markup import MODULE_TAG, SCRIPTS
from urlhygiene.html.scan import scan
from urlhygiene.settings.schema import Settings
from urlhygiene.support.http import FetchError, Response
from urlhygiene.support.progress import Progress
from urlhygiene.support.retrying import RetryingClient
from urlhygiene.urls import SiteUrl
from urlhygiene.visitors import page_index

_SILENT_IN_A_ROW = 10
_MOST_RESPELLINGS = 2
_LIKE_A_PAGE = re.compile(rb"<title|not found|404", re.IGNORECASE)


class Verifier:
    def __init__(self, site: SiteUrl, settings: Settings, client: RetryingClient) -> None:
        self._site, self._client = site, client
        self._not_found = b""
        """What the site shows for a URL that it never had."""
        server, self._nowhere = "", f"/urlhygiene-{secrets.token_hex(4)}/"
        with suppress(FetchError):
            response = client.ask_once(site.absolute(self._nowhere))
            server = response.headers.get("Server", "")
            if response.status in (200, 404) and _LIKE_A_PAGE.search(response.body):
                self._not_found = response.body
        self._index = self._read_index() if MODULE_TAG.search(self._not_found) else None
        """What the script of that page knows, if it has ours."""
        self._hosting = Hosting(settings, server)
        self._can = self._hosting.can

    def _read_index(self) -> page_index.PageIndex | None:
        with suppress(FetchError, msgspec.MsgspecError):
            response = self._client.ask(self._site.absolute(f"/{SCRIPTS}/{page_index.FILE}"))
            return msgspec.json.decode(response.body, type=page_index.PageIndex)
        return None

    def _is_left_to_the_script(self, expected: Expectation) -> bool:
        """Whether the host has no answer but its 404 page, and that gives the right one."""
        has_no_file = expected.is_file and not self._hosting.has_rule(expected)
        if not (self._index and (has_no_file or self._hosting.is_beyond(expected))):
            return False
        wanted = urls.encode(expected.target) or None
        return "?" not in expected.url and self._index.target(expected.url) == wanted

    def can_be_served(self, expected: Expectation) -> bool:
        is_for_the_script = (self._index and expected.tree) or self._is_left_to_the_script(expected)
        return bool(is_for_the_script) or not self._hosting.is_beyond(expected)

    def run(self, asked: Sequence[Expectation], concurrency: int, progress: Progress) -> list[str]:
        """Return a line for each URL that is answered wrongly."""
        faults = []
        with ThreadPoolExecutor(concurrency) as pool:
            try:
                jobs = [(each.url, pool.submit(self._check, each)) for each in asked]
                for url, job in progress(jobs, "Asking the site"):
                    if fault := job.result():
                        faults.append(f"{url} {fault}")
                    is_silent = not self._client.has_had_answer
                    if is_silent and len(faults) == min(len(jobs), _SILENT_IN_A_ROW):
                        raise FetchError(
                            f"{self._site} {fault} Check the URL, and that the site is up."
                        )
            finally:
                self._client.stop()
                pool.shutdown(cancel_futures=True)
        return faults

    def _check(self, expected: Expectation) -> str | None:
        url = self._site.absolute(expected.url)
        try:
            response = self._client.ask(url)
            for _ in range(_MOST_RESPELLINGS):
                if not self._is_respelling(url, response, expected):
                    break
                url = urls.follow(url, urls.encode_pattern(response.location))
                response = self._client.ask(url)
        except FetchError as error:
            return f"gave no answer: {str(error).partition(': ')[2]}"
        return self._judge(url, response, expected)

    def _is_respelling(self, url: str, response: Response, expected: Expectation) -> bool:
        """Whether the host only sends the visitor to its own spelling of the same URL."""
        to = urls.follow(url, response.location)
        if not 300 <= response.status < 400 or to == url:
            return False
        return self._is_at(to, url) and not self._is_right_redirect(url, response, expected)

    def _is_right_redirect(self, url: str, response: Response, expected: Expectation) -> bool:
        to = urls.follow(url, response.location)
        wanted, given = ({*urls.parameters(urls.split(e)[1])} for e in (expected.location, to))
        is_there = self._is_at(to, expected.location) and wanted <= given
        return response.status in (301, 308) and is_there

    def _judge(self, url: str, response: Response, expected: Expectation) -> str | None:
        status, has_rule = response.status, self._hosting.has_rule(expected)
        if expected.status is None:
            return f"is lost: its page is gone, and it answered {status}. Move or retire it."
        wanted = f"301 to {expected.location}" if expected.target else str(expected.status)
        if 300 <= status < 400:
            if self._is_right_redirect(url, response, expected):
                return None
            return f"answered {status} to {response.location}, not {wanted}."
        if status == 404 and self._is_left_to_the_script(expected):
            return None
        if status == 200 and self._is_not_found_page(expected.url, response.body):
            is_all_it_can_do = expected.status == 410 and Ability.GONE not in self._can
            return None if is_all_it_can_do else "answered 200 with the site's not-found page."
        if status == 200 and (to := scan(response.body).refresh) is not None:
            return self._judge_refresh(urls.follow(url, to), response, expected, wanted)
        # Netlify serves such a twin as it is, and can have no rule for it.
        is_twin = urls.ignoring_html(expected.target or "none") == urls.ignoring_html(expected.url)
        is_right = {
            200: is_twin or (expected.is_file and not has_rule),
            404: expected.status == 410 and Ability.GONE not in self._can,
        }
        is_as_expected = status == expected.status or is_right.get(status)
        return None if is_as_expected else f"answered {status}, not {wanted}."

    def _judge_refresh(
        self, to: str, response: Response, expected: Expectation, wanted: str
    ) -> str | None:
        if copies.is_one(response.body) and self._is_at(to, expected.target or expected.url):
            return None
        if expected.status == 200:  # a page of the site may itself be a refresh page
            is_ours = refresh.has_our_mark(response.body)
            return "is a refresh page, not the live page." if is_ours else None
        if not self._is_at(to, expected.target):
            return f"is a refresh page that leads to {to}, not a {wanted}."
        if not self._hosting.has_rule(expected):
            return None
        return (
            f"is a refresh page, not a real {wanted}. Deploy the host's rules, and check that "
            "hosts names it. If it reads none, set hosts: [html]."
        )

    def _is_not_found_page(self, url: str, body: bytes) -> bool:
        """A host that shows the home page for any URL is right to show it at the top."""
        # The page may repeat the URL that was asked for.
        shown = self._not_found.replace(self._nowhere.encode(), urls.encode(url).encode())
        return bool(shown) and body == shown and url != "/"

    def _is_at(self, full: str, url: str) -> bool:
        """Whether a full URL is another, or one of the site's, as far as the host can tell."""
        if not url:
            return False
        (origin, rest), (right_origin, right) = map(
            urls.split_origin, (full, self._site.absolute(url))
        )
        (path, _, fragment), (right_path, _, right_fragment) = urls.split(rest), urls.split(right)
        paths = [urls.decode(urls.drop_index(each)) for each in (path, right_path)]
        if Ability.CASE not in self._can:
            paths = [each.lower() for each in paths]
        if Ability.HTML_SUFFIX not in self._can:
            paths = [each.removesuffix(".html").removesuffix("/") for each in paths]
        return (
            SiteUrl(right_origin).is_at(origin)
            and paths[0] in (paths[1], f"{paths[1]}/")
            and urls.decode(fragment) == urls.decode(right_fragment)
        )
