"""`verify`: asks a deployed site for every URL that it should answer."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.hosts import refresh
from urlhygiene.html.scan import scan
from urlhygiene.pipeline.dry_run import DryRun
from urlhygiene.support.http import FetchError
from urlhygiene.support.progress import Progress
from urlhygiene.support.retrying import RetryingClient
from urlhygiene.urls import SiteUrl

_SILENT_IN_A_ROW = 10


class Expectation(NamedTuple):
    url: str
    status: int | None
    """None for a lost URL, to which no answer is right."""
    target: str = ""


def expectations(site: DryRun) -> list[Expectation]:
    """For each recorded URL, each redirect, and each page that a redirect leads to."""
    plan, file = site.plan, site.job.file
    recorded = [entry.url for entry in file.history.entries]
    if not recorded:
        raise UserError(f"{file.name} holds no URL yet. Build and deploy the site first.")
    found: dict[str, Expectation] = {}
    for redirect in plan.redirects.exact:
        target = redirect.location or redirect.target or ""
        found[redirect.old] = Expectation(redirect.old, 301 if target else 410, target)
    targets = [urls.split(each.target)[0] for each in found.values() if each.target.startswith("/")]
    for url in (*recorded, *targets):
        if url not in found:
            known = plan.redirects.match(url) if url not in plan.catalog.file_at else None
            if known:
                found[url] = Expectation(url, 301 if known.target else 410, known.target or "")
            else:
                found[url] = Expectation(url, 200 if plan.catalog.find(url) else None)
    return sorted(found.values(), key=lambda each: each.url)


@dataclass
class Verifier:
    site: SiteUrl
    concurrency: int
    time_limit: float
    retries: int

    def __post_init__(self) -> None:
        self._client = RetryingClient(self.time_limit, self.retries)

    def run(self, expected: Sequence[Expectation], progress: Progress) -> list[tuple[str, str]]:
        """Each URL that is wrong, with what is wrong."""
        faults = []
        with ThreadPoolExecutor(self.concurrency) as pool:
            try:
                jobs = [(each.url, pool.submit(partial(self._check, each))) for each in expected]
                for url, job in progress(jobs, "Asking the site"):
                    if fault := job.result():
                        faults.append((url, fault))
                    if (
                        len(faults) == min(len(jobs), _SILENT_IN_A_ROW)
                        and not self._client.has_had_answer
                    ):
                        raise FetchError(
                            f"{self.site} {fault} Check the URL, and that the site is up."
                        )
            finally:
                self._client.stop()
                pool.shutdown(cancel_futures=True)
        return faults

    def _check(self, expected: Expectation) -> str | None:
        try:
            response = self._client.ask(self.site.absolute(expected.url))
        except FetchError as error:
            return f"gave no answer: {str(error).partition(': ')[2]}"
        status = response.status
        if expected.status is None:
            return f"is lost: its page is gone, and it answered {status}. Move or retire it."
        wanted = f"301 to {expected.target}" if expected.target else str(expected.status)
        if 300 <= status < 400:
            location = response.headers.get("Location", "")
            if expected.target and status in (301, 308) and self._is_right(location, expected):
                return None
            return f"answered {status} to {location}, not {wanted}."
        if status == 200 and scan(response.body).refresh is not None:
            if expected.status == 200:  # a page of the site may itself be a refresh page
                is_ours = refresh.has_our_mark(response.body)
                return "is a refresh page, not the live page." if is_ours else None
            return f"is a refresh page, not a real {wanted}. The host does not use the rules."
        # Netlify serves such a twin as it is, and can have no rule for it.
        is_twin = expected.target and urls.ignoring_html(expected.target) == urls.ignoring_html(
            expected.url
        )
        if status == expected.status or (status == 200 and is_twin):
            return None
        return f"answered {status}, not {wanted}."

    def _is_right(self, location: str, expected: Expectation) -> bool:
        origin, rest = urls.split_origin(location)
        if urls.is_external(expected.target):
            right_origin, right = urls.split_origin(expected.target)
            is_on_host = origin.lower() == right_origin
        else:
            right, is_on_host = (
                self.site.rooted(expected.target),
                not origin or self.site.is_at(origin),
            )
        (path, _, fragment), (right_path, _, right_fragment) = urls.split(rest), urls.split(right)
        if not origin and not location.startswith("/"):
            path = urls.resolve(self.site.rooted(urls.split(expected.url)[0]), path[1:])
        return is_on_host and urls.decode(f"{path}#{fragment}") == urls.decode(
            f"{right_path}#{right_fragment}"
        )
