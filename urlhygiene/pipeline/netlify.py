"""The Python half of the Netlify Build plugin.

A Netlify build cannot commit, so the history also lives in the build cache and in a copy that is
published with the site. The JavaScript half names a folder in `URLHYGIENE_NETLIFY`, through which
the two halves talk: it leaves `request.json` and any cached history there, and finds `report.json`
and the history to cache.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.history import format as lock_format
from urlhygiene.history.model import History
from urlhygiene.hosts import netlify
from urlhygiene.hosts.host import Deployment
from urlhygiene.lint.findings import Finding
from urlhygiene.pipeline.environment import Environment, Recalled
from urlhygiene.reporting.findings import describe_all
from urlhygiene.reporting.report import Report
from urlhygiene.site.model import Site, Status
from urlhygiene.support import files
from urlhygiene.support.text import unicode_lines_of
from urlhygiene.support.wording import command
from urlhygiene.urls import SiteUrl

VARIABLE = "URLHYGIENE_NETLIFY"
PUBLISHED = "/.well-known/urlhygiene.lock"
_HISTORY = "urls.lock"


class Request(msgspec.Struct, frozen=True):
    production: bool
    publish_history: bool
    publish_dir: str
    production_url: str = ""
    deploy_urls: tuple[str, ...] = ()


class Netlify(Environment):
    can_commit = False

    def __init__(self, variables: Mapping[str, str]) -> None:
        super().__init__(variables)
        self._folder = Path(variables[VARIABLE])
        request = files.read_bytes(self._folder / "request.json")
        self._request = msgspec.json.decode(request, type=Request)
        self._production = SiteUrl.parse(self._request.production_url)
        self.may_save = self._request.production

    def adjust(self, site: Site) -> Site:
        """A preview's canonicals are production's, even if its site URL is its own."""
        origin = self._production.origin
        is_deploys = any(site.url.is_at(urls.split_origin(u)[0]) for u in self._request.deploy_urls)
        if origin and (is_deploys or not site.url.origin):
            return replace(site, canonical_url=SiteUrl(origin, site.canonical_url.base))
        return site

    def recall(self, site: Site) -> Recalled:
        """The cache, and the published copy, which is never behind."""
        cache, cached, notices = self._folder / _HISTORY, None, []
        try:
            if cache.exists():
                cached = _parse(files.read_bytes(cache), "the build cache", site.version)
        except UserError as error:
            notices.append(f"The cached history was passed over: {error}")
        try:
            published = self._download(site)
        except UserError as error:
            if cached is None and self._request.production:
                raise UserError(
                    f"cannot read the history that the live site holds: {error} There is no build "
                    "cache either, so this deploy would overwrite the only copy.\n"
                    "  Retry the deploy once the site answers. If the committed history is whole, "
                    "set the plugin's input publish_history = false for one deploy."
                ) from None
            published = History()
            notices.append(f"The published history could not be read: {error}")
        return Recalled((cached or History()).merged(published), notices)

    def _download(self, site: Site) -> History:
        from urlhygiene.support.http import fetch

        if not self._request.publish_history:
            return History()
        production = self._production
        live = SiteUrl(production.origin or site.url.origin, production.base or site.url.base)
        if not live.origin:
            raise UserError("the site's URL is unknown; set the plugin's input site_url.")
        url = live.absolute(PUBLISHED)
        response = fetch(url)
        if response.status == 404:  # a first deploy
            return History()
        if response.status != 200:
            raise UserError(f"{url} answered {response.status}.")
        return _parse(response.body, url, site.version)

    def remember(self, history: History, deployment: Deployment) -> None:
        """Leave the history for the cache, and publish what is public anyway."""
        site, catalog = deployment.site, deployment.catalog
        files.replace(self._folder / _HISTORY, lock_format.dump({site.version: history}).encode())
        if self._request.publish_history:
            public = {
                owner
                for owner, page in catalog.by_owner.items()
                if page.status is Status.LISTED and not page.meta.noindex
            }
            shown = history.only(public)
            posts = {o: tuple(p for p in ps if p in public) for o, ps in shown.posts.items()}
            text = lock_format.dump({site.version: replace(shown, posts=posts)})
            deployment.output.update(PUBLISHED[1:], text.encode())
        elif (site.output / PUBLISHED[1:]).exists():  # an earlier build's
            deployment.output.remove(PUBLISHED[1:])
        # Netlify reads `_redirects` at the top only, and a site may be built below that.
        top = Path(self._request.publish_dir).resolve()
        if netlify.HOST in deployment.hosts and top in site.output.resolve().parents:
            netlify.install(
                files.Folder(top), netlify.render(deployment.redirects, catalog, site.url)
            )

    def advise(self, failed: Sequence[Finding], site: Site) -> Iterator[str]:
        if any(finding.rule == "url-lost" for finding in failed):
            published = site.canonical_url.absolute(PUBLISHED)
            yield f"If your history lacks that URL, first run: {command('import', published)}"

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
    versions = lock_format.parse(unicode_lines_of(data, name), name)
    if not versions and not data.startswith(b"# urlhygiene"):
        raise UserError(f"{name} holds no history.")
    return versions.get(version, History())
