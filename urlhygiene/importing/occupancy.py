"""Whether the site has room for a redirect. An import never overrules what it does already."""

from contextlib import suppress

from urlhygiene import urls
from urlhygiene.build.dry_run import DryRun
from urlhygiene.hosts import nginx
from urlhygiene.importing.rows import GONE
from urlhygiene.record.model import Entry
from urlhygiene.record.targets import Target
from urlhygiene.redirects.model import Redirect
from urlhygiene.redirects.resolver import NoDestinationError, Resolver
from urlhygiene.redirects.rules import RedirectRule

_MOST_FOLDERS = 100
_ALWAYS_FITS = 200
"""Characters of two encoded URLs, below which no rule is too long."""


def leads_to(target: Target, destination: str | None, resolver: Resolver) -> bool:
    try:
        return resolver.destination(target) == destination
    except NoDestinationError:
        return False


class Occupancy:
    def __init__(self, site: DryRun) -> None:
        self._job, self._catalog, self._resolver = site.job, site.plan.catalog, site.plan.resolver
        self._recorded = site.job.stored.file.record.urls
        self._entries = {urls.ignoring_slash(e.url): e for e in site.plan.record.entries.values()}
        self._rules = {urls.ignoring_slash(r.old): r for r in site.job.rules if not r.tree}

    def entry(self, url: str) -> Entry | None:
        return self._entries.get(urls.ignoring_slash(url))

    def rule(self, url: str) -> RedirectRule | None:
        return self._rules.get(urls.ignoring_slash(url))

    def live(self, url: str) -> str | None:
        """The URL of the page or file that a redirect from this one would hide."""
        stem, file_at = urls.ignoring_slash(url), self._catalog.file_at
        file = self._catalog.find(url) or file_at.get(stem) or file_at.get(f"{stem}/")
        return self._catalog.url_of(file) if file else None

    def is_known(self, url: str) -> bool:
        """Whether it is live, or the history sends it somewhere."""
        return bool(self.live(url) or self._recorded_end(url))

    def refusal(self, url: str, destination: str | None, resolver: Resolver) -> str:
        return self._clash(url, destination, resolver) or self._excess(url, destination)

    def _excess(self, url: str, destination: str | None) -> str:
        """Why a build could not write this redirect, if it could not."""
        path = urls.split(url)[0]
        if path.count("/") > _MOST_FOLDERS:
            return f"is over {_MOST_FOLDERS} folders deep; shorten it"
        is_long = len(urls.encode(url) + urls.encode(destination or "")) > _ALWAYS_FITS
        if is_long and nginx.HOST in self._job.settings.host_options:
            redirect = Redirect(url, destination, paths=tuple(urls.spellings(path)))
            if not nginx.takes(redirect, self._job.site.url.base):
                return "is too long for nginx; shorten it, or take nginx out of the hosts setting"
        return ""

    def _clash(self, url: str, destination: str | None, resolver: Resolver) -> str:
        """Why the URL cannot go to this destination, if the site has another use for it."""
        if live := self.live(url):
            return "" if destination == live else "already is a live page"
        if rule := self.rule(url):
            agrees = leads_to(rule.target, destination, resolver)
            return "" if agrees else f"goes elsewhere in the {rule.origin} setting; change it there"
        if now := self._recorded_end(url):
            return "" if now == (destination or GONE) else f"already goes to {now}"
        # A page that has yet to get its URL would make way, even for another case of it.
        file = self._catalog.by_caseless_url.get(urls.ignoring_case(url), "")
        page = self._catalog.page_of.get(file)
        if page and page.url != destination and page.url not in self._recorded:
            return f"differs only by case from the new page {page.url}; build, then import again"
        return ""

    def _recorded_end(self, url: str) -> str | None:
        """Return where the history leads a URL: to another, to `GONE`, or nowhere."""
        entry = self.entry(url)
        if entry and (step := self._resolver.step(entry)):
            with suppress(NoDestinationError):
                return self._resolver.destination(step) or GONE
        return None
