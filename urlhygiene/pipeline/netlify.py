"""The Python half of the Netlify Build plugin.

A Netlify build cannot commit, so the history also lives in the build cache and in a copy that is
published with the site. The JavaScript half names a folder in `URLHYGIENE_NETLIFY`, through which
the two halves talk: it leaves `request.json` and any cached history there, and finds `report.json`
and the history to cache.
"""

import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.history import format as lock_format
from urlhygiene.history.model import History
from urlhygiene.hosts import netlify
from urlhygiene.lint.findings import Finding
from urlhygiene.pipeline.planning import Plan
from urlhygiene.reporting.text import Report, describe_all
from urlhygiene.site.model import Site, Status
from urlhygiene.support import files
from urlhygiene.urls import SiteUrl

PUBLISHED = "/.well-known/urlhygiene.lock"
_HISTORY = "urls.lock"


class Request(msgspec.Struct, frozen=True):
    production: bool
    publish_history: bool
    publish_dir: str
    production_url: str = ""
    deploy_urls: tuple[str, ...] = ()


class NetlifyBuild:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.request = msgspec.json.decode(files.read_bytes(folder / "request.json"), type=Request)
        self._notices: list[str] = []
        self._live_site = SiteUrl()

    @classmethod
    def current(cls) -> "NetlifyBuild | None":
        folder = os.environ.get("URLHYGIENE_NETLIFY")
        return cls(Path(folder)) if folder else None

    def adjust(self, site: Site) -> Site:
        """A preview's canonicals are production's, even if its site URL is its own."""
        production = SiteUrl.parse(self.request.production_url)
        self._live_site = SiteUrl(
            production.origin or site.url.origin, production.base or site.url.base
        )
        is_deploys = any(site.url.is_at(urls.split_origin(u)[0]) for u in self.request.deploy_urls)
        if production.origin and (is_deploys or not site.url.origin):
            return replace(site, canonical_url=SiteUrl(production.origin, site.canonical_url.base))
        return site

    def recall(self, version: str) -> History:
        """What earlier builds knew: the published copy, which is never behind, and the cache."""
        cache = self._folder / _HISTORY
        try:
            cached = (
                _parse(files.read_bytes(cache), "the build cache", version)
                if cache.exists()
                else None
            )
        except UserError as error:
            cached = None
            self._notices.append(f"The cached history was passed over: {error}")
        try:
            published = self._download(version)
        except UserError as error:
            if cached is None and self.request.production:
                raise UserError(
                    f"cannot read the history that the live site holds: {error} There is no build "
                    "cache either, so this deploy would overwrite the only copy.\n"
                    "  Retry the deploy once the site answers. If the committed history is whole, "
                    "set the plugin's input publish_history = false for one deploy."
                ) from None
            published = History()
            self._notices.append(f"The published history could not be read: {error}")
        return (cached or History()).merged(published)

    def _download(self, version: str) -> History:
        from urlhygiene.support.http import fetch

        if not self.request.publish_history:
            return History()
        if not self._live_site.origin:
            raise UserError("the site's URL is unknown; set the plugin's input site_url.")
        url = self._live_site.absolute(PUBLISHED)
        response = fetch(url)
        if response.status == 404:  # a first deploy
            return History()
        if response.status != 200:
            raise UserError(f"{url} answered {response.status}.")
        return _parse(response.body, url, version)

    def remember(self, plan: Plan, site: Site, hosts: Collection[str]) -> None:
        """Leave the history for the cache, and publish what is public anyway."""
        history, catalog = plan.history, plan.catalog
        files.replace(self._folder / _HISTORY, lock_format.dump({site.version: history}).encode())
        if self.request.publish_history:
            public = {
                owner
                for owner, page in catalog.by_owner.items()
                if page.status is Status.LISTED and not page.meta.noindex
            }
            shown = history.only(public)
            posts = {o: tuple(p for p in ps if p in public) for o, ps in shown.posts.items()}
            text = lock_format.dump({site.version: replace(shown, posts=posts)})
            files.Folder(site.output).update(PUBLISHED[1:], text.encode())
        elif (site.output / PUBLISHED[1:]).exists():  # an earlier build's
            files.Folder(site.output).remove(PUBLISHED[1:])
        # Netlify reads `_redirects` at the top only, and a site may be built below that.
        top = Path(self.request.publish_dir).resolve()
        if "netlify" in hosts and top in site.output.resolve().parents:
            netlify.install(files.Folder(top), netlify.render(plan.redirects, catalog, site.url))

    def advice(self, failed: Sequence[Finding], site: Site) -> Iterator[str]:
        yield from self._notices
        if any(finding.rule == "url-lost" for finding in failed):
            published = site.canonical_url.absolute(PUBLISHED)
            yield f"If your history lacks that URL, first run: urlhygiene import {published}"

    def tell(self, outcome: Report | UserError) -> None:
        if isinstance(outcome, UserError):
            summary, details, failure = "urlhygiene stopped the build.", [], str(outcome)
        else:
            summary, *details = outcome.summary().split("\n")
            details += (text for _, text in describe_all(outcome.findings))
            failure = outcome.failure
        data = {"summary": summary, "details": "\n".join(details), "failure": failure}
        files.replace(self._folder / "report.json", msgspec.json.encode(data))


def _parse(data: bytes, name: str, version: str) -> History:
    versions = lock_format.parse(files.decode_text(data, name), name)
    if not versions and not data.startswith(b"# urlhygiene"):
        raise UserError(f"{name} holds no history.")
    return versions.get(version, History())
