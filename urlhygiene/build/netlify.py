"""The Python half of the Netlify Build plugin.

Beside the record that it publishes, a Netlify build keeps a copy in the build cache, which has
unlisted pages too. The JavaScript half names a folder in `URLHYGIENE_NETLIFY`, through which the
two halves talk: it leaves `request.json` and any cached history there, and finds `report.json` and
the history to cache.
"""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from urlhygiene import urls
from urlhygiene.build.environment import Environment, Published, publish
from urlhygiene.errors import UserError
from urlhygiene.hosts import netlify
from urlhygiene.hosts.host import Deployment
from urlhygiene.hosts.providers import NETLIFY, Provider
from urlhygiene.hosts.users_redirects import FILE
from urlhygiene.past.deploys import last_deploy
from urlhygiene.past.deploys.last_deploy import Deployed, Place
from urlhygiene.past.deploys.live_site import LiveSite
from urlhygiene.past.deploys.store import Answer
from urlhygiene.record.model import Record
from urlhygiene.record.public import bundle
from urlhygiene.reporting.report import Report
from urlhygiene.settings.schema import Settings
from urlhygiene.site.model import Site
from urlhygiene.site.sources import source_name
from urlhygiene.support import files, marked_block
from urlhygiene.support.values import replace
from urlhygiene.urls import SiteUrl

VARIABLE = "URLHYGIENE_NETLIFY"
PUBLISHED = "/.well-known/urlhygiene.lock"
"""Where version 0.1 published its lock. A site that it deployed last has nothing else."""
_CACHE = "urls.lock"


class Request(msgspec.Struct, frozen=True):
    production: bool
    publish_history: bool
    publish_dir: str
    production_url: str = ""
    deploy_urls: tuple[str, ...] = ()


class _CachedSite(msgspec.Struct):
    """A build may have several sites, as for languages. The cache has each one's record."""

    names: set[str]
    """Of its lock and its place in the output, so that it is still known if one of those moves."""
    record: str


class Netlify(Environment):
    keeps_a_copy = True

    def __init__(self, variables: Mapping[str, str]) -> None:
        super().__init__(variables)
        self._folder = Path(variables[VARIABLE])
        self._report = self._folder / "report.json"
        request = files.read_bytes(self._folder / "request.json")
        self._request = msgspec.json.decode(request, type=Request)
        self._production = SiteUrl.parse(self._request.production_url)
        self.may_save = self._is_production = self._request.production
        self.is_ci, self.branch = True, ""
        self._top = Path(self._request.publish_dir).resolve()
        # Another site has been built first. Its rules must stay as if they were the user's.
        if self._report.exists() and (rules := files.read_if_present(self._top / FILE)):
            files.replace(self._top / FILE, marked_block.unmarked(rules).encode())

    def provider(self, site: Site) -> Provider:
        return NETLIFY

    def adjust(self, site: Site) -> Site:
        """A preview's canonicals are production's, even if its site URL is its own."""
        origin = self._production.origin
        is_deploys = any(site.url.is_at(urls.split_origin(u)[0]) for u in self._request.deploy_urls)
        if origin and (is_deploys or not site.url.origin):
            return replace(site, canonical_url=SiteUrl(origin, site.canonical_url.base))
        return site

    def last_deploy(self, site: Site, settings: Settings, lock: Record) -> Deployed:
        """Read the cache, and the published record, which is never behind."""
        cached, notices = None, []
        try:
            names = self._names(site, settings)
            if own := [each.record for each in self._cached(names) if each.names & names]:
                cached = bundle.parse(own[0].encode(), "the build cache", site.version).copy
        except UserError as error:
            notices = [f"The cached history was passed over: {error}"]
        # A cache may be cleared, so its lack shows no first deploy.
        unasked = Answer.UNREADABLE if lock.is_built and not cached else Answer.NO_RECORD
        live = Deployed(unasked, "there is no build cache.")
        if self._publishes(settings):
            live = last_deploy.read(self._places(site, settings), lock)
        if cached and live.answer > Answer.NO_RECORD:
            notices.append(
                f"The site's record could not be read, so the cache was used: {live.cause}"
            )
        answer = Answer.READ if cached else live.answer
        return replace(live, answer=answer, cached=cached, notices=[*notices, *live.notices])

    def _names(self, site: Site, settings: Settings) -> set[str]:
        lock, output = site.root / settings.history, site.output.resolve()
        return {source_name(lock, self._folder), source_name(output, self._top)}

    def _cached(self, names: set[str]) -> list[_CachedSite]:
        """An earlier release cached just one record, which is taken for the named site's."""
        text = files.read_if_present(self._folder / _CACHE)
        with suppress(msgspec.DecodeError):
            return msgspec.json.decode(text, type=list[_CachedSite])
        return [_CachedSite(names, text)] if text else []

    def _publishes(self, settings: Settings) -> bool:
        is_wanted = self._request.publish_history and settings.published is not False
        return is_wanted or settings.must_read_the_site

    def _places(self, site: Site, settings: Settings) -> list[Place]:
        production, output = self._named_url(settings) or self._production, site.output.resolve()
        below = output.relative_to(self._top).parts if output.is_relative_to(self._top) else ()
        folder = "".join(f"/{urls.escape(part)}" for part in below)
        bases = dict.fromkeys([production.base] if production.base else [folder, site.url.base])
        sites = [LiveSite(SiteUrl(production.origin or site.url.origin, base)) for base in bases]
        return [*map(Place, sites), *(Place(each, PUBLISHED, site.version) for each in sites)]

    def remember(
        self, published: Published, settings: Settings, deployment: Deployment
    ) -> list[str]:
        site, public = deployment.site, published.public if self._publishes(settings) else None
        own = _CachedSite(self._names(site, settings), bundle.dump(published.whole).decode())
        others = [each for each in self._cached(own.names) if not each.names & own.names]
        files.replace(self._folder / _CACHE, msgspec.json.encode([own, *others]))
        # Netlify takes `_redirects` from the top only.
        is_below = self._top in site.output.resolve().parents
        top = files.Folder(self._top) if is_below else deployment.output
        if (top.path / PUBLISHED[1:]).exists():  # an earlier release's, which would go stale
            top.remove(PUBLISHED[1:])
        if is_below and netlify.HOST in deployment.hosts:
            netlify.install(top, deployment, is_proxied=False)
        return publish(public, deployment.output)

    def tell(self, outcome: Report | UserError, site: Site | None = None) -> None:
        if isinstance(outcome, UserError):
            summary, details, failure = "urlhygiene stopped the build.", [], str(outcome)
        else:
            summary, *details = outcome.summary().split("\n")
            details += (text for _, text in outcome.described_findings())
            failure = outcome.failure
        if self._report.exists():
            other = msgspec.json.decode(files.read_bytes(self._report), type=dict[str, str])
            details += filter(None, [other["summary"], other["details"]])
            failure = failure or other["failure"]
        data = {"summary": summary, "details": "\n".join(details), "failure": failure}
        files.replace(self._report, msgspec.json.encode(data))
