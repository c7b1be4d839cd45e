"""Where a build runs: whether it is deployed, and where it finds what earlier deploys left."""

import posixpath
import sys
from collections.abc import Mapping
from typing import Any, NamedTuple

from urlhygiene import urls
from urlhygiene.build.services import ANY_TAG, ci_run, is_on, lasting_origin
from urlhygiene.errors import UserError, located
from urlhygiene.hosts import HOSTS, netlify, providers
from urlhygiene.hosts.host import Deployment, Host
from urlhygiene.hosts.providers import Provider
from urlhygiene.past.deploys import last_deploy, mike_versions
from urlhygiene.past.deploys.last_deploy import Deployed, Place
from urlhygiene.past.deploys.live_site import LiveSite
from urlhygiene.past.deploys.pages_branch import BranchStore
from urlhygiene.past.deploys.store import Answer, Store
from urlhygiene.record.model import Record
from urlhygiene.record.public import bundle
from urlhygiene.reporting.formats import github_news
from urlhygiene.reporting.report import Report
from urlhygiene.settings.schema import Settings
from urlhygiene.site.model import Site
from urlhygiene.support.files import Folder, read_if_present
from urlhygiene.support.git import Repository
from urlhygiene.support.values import replace
from urlhygiene.urls import SiteUrl

DEPLOY = "URLHYGIENE_DEPLOY"
_READ_THE_DOCS_VERSIONS = ("latest", "stable")


class Published(NamedTuple):
    """The record that a build which passed leaves for the next, and the file that shows it."""

    whole: Record
    public: bytes


class Environment:
    """A laptop or a plain CI job. Beside the lock, its only memory is the deployed site."""

    may_save = True
    """False for a build that will not become the live site."""
    keeps_a_copy = False
    """Whether the next build finds this one's record even if the site does not show it."""

    def __init__(self, variables: Mapping[str, str]) -> None:
        self.is_locked = is_on(variables.get("URLHYGIENE_LOCKED"))
        self._run = run = ci_run(variables)
        self.is_ci, self.branch = run is not None, run.branch if run else ""
        self._word = variables.get(DEPLOY, "").strip().lower()
        self.is_forced = self._word == "force"
        self.is_excused = bool(self._word) and not is_on(self._word)
        """Whether the user has said that this build is not deployed."""
        self._is_production = run is not None and not run.is_pull_request
        self._is_github = is_on(variables.get("GITHUB_ACTIONS"))
        self.is_versioned = is_on(variables.get("READTHEDOCS"))
        """Whether the service builds each version of the sources for a sub-path of its own.

        A link that names one version must then fare the same in the build of each.
        """
        self._variables = variables

    def deploys(self, *, is_pushed: bool) -> bool:
        """Whether nobody will look at this build before it replaces the live site."""
        return is_on(self._word) if self._word else is_pushed or self._is_production

    def is_other_branch(self, site: Site, deployed: Deployed) -> bool:
        """Whether this is CI for a branch that is neither the default nor the deployed one."""
        if site.branch or self._word or not (self._run and self.branch):
            return False
        return (
            not self._run.is_default_branch and bundle.token(self.branch) != deployed.notes.branch
        )

    def branch_to_note(self, last: str) -> str:
        """Return the token of the deployed branch. A site may deploy both main and its tags."""
        is_beside_tags = self._run and self._run.is_default_branch and last == bundle.token(ANY_TAG)
        return bundle.token(self.branch) if self.branch and not is_beside_tags else last

    def provider(self, site: Site) -> Provider | None:
        return providers.of(site, lambda name: is_on(self._variables.get(name)))

    def hosts(self, settings: Settings, site: Site) -> dict[Host, Any]:
        """Those of the settings. By default, a provider gets no rules that it would misread."""
        provider = self.provider(site)
        if settings.hosts is not None or not (provider and provider.has_own_dialect):
            return settings.host_options
        others = {h: o for h, o in settings.host_options.items() if h is not netlify.HOST}
        return {HOSTS[provider.host]: None, **others}

    def adjust(self, site: Site) -> Site:
        """The site with what only the service knows of its address."""
        return site

    def last_deploy(self, site: Site, settings: Settings, lock: Record) -> Deployed:
        """Read what earlier deploys published, which the lock may lack."""
        if settings.published is False:
            return Deployed(Answer.UNREADABLE, "published is false, so it is not asked.")
        named = self._named_url(settings)
        if named and not site.version:
            return last_deploy.read([Place(LiveSite(named))], lock)
        top, version = (named, site.version) if named else self._top_and_version(site)
        path, stores = last_deploy.path_of(version), list[Store]([LiveSite(top)])
        branch = None
        if site.branch and (repository := Repository.around(site.root)):
            branch = BranchStore(repository, site.branch)
            stores = [branch, *stores] if branch.is_readable else stores
        # The site's address matters little once its branch has answered.
        formers = [*stores[1:], *(LiveSite(SiteUrl.parse(e)) for e in lock.sites.before(str(top)))]
        places = [Place(stores[0], path), *(Place(each, path, is_former=True) for each in formers)]
        deployed = last_deploy.read(places, lock)
        if branch and branch.may_be_behind and deployed.place == places[0] and places[1:]:
            live = last_deploy.read(places[1:2], lock).public
            deployed = replace(deployed, public=[*deployed.public, *live])
        if site.version and deployed.answer <= Answer.NO_RECORD:
            return mike_versions.with_versions(deployed, stores[0], site, lock)
        if version and deployed.answer is Answer.NO_RECORD:
            others = (name for name in _READ_THE_DOCS_VERSIONS if name != version)
            return replace(deployed, versions=last_deploy.read_versions(stores[0], others, lock))
        return deployed

    def _named_url(self, settings: Settings) -> SiteUrl | None:
        if isinstance(settings.published, bool) or not settings.must_read_the_site:
            return None
        with located("published"):
            return SiteUrl.parse(urls.parse_external(settings.published).removesuffix(bundle.FILE))

    def _top_and_version(self, site: Site) -> tuple[SiteUrl, str]:
        """Split the address of a site whose versions lie side by side."""
        url = SiteUrl(lasting_origin(self._variables, site.url.origin), site.url.base)
        version = site.version
        if self.is_versioned and not version:
            url = SiteUrl.parse(self._variables.get("READTHEDOCS_CANONICAL_URL") or str(url))
            version = self._variables.get("READTHEDOCS_VERSION", "")
        top, last = posixpath.split(url.base)
        is_below = version and urls.decode(last) == version
        return (SiteUrl(url.origin, top.rstrip("/")), version) if is_below else (url, "")

    def remember(
        self, published: Published, settings: Settings, deployment: Deployment
    ) -> list[str]:
        """Keep what a build that passed has published, and return any notices."""
        is_shown = settings.published is not False
        return publish(published.public if is_shown else None, deployment.output)

    def tell(self, outcome: Report | UserError, site: Site | None = None) -> None:
        """Pass on how the build ended, to people who do not open its log."""
        if self._is_github and site and isinstance(outcome, Report):
            for line in github_news(outcome, site.root):
                print(line, file=sys.stdout, flush=True)


def publish(data: bytes | None, output: Folder) -> list[str]:
    """With nothing to publish, take away an earlier build's file."""
    there = read_if_present(output.path / bundle.FILE)
    if there and not bundle.is_ours(there):
        clash = f"The site has its own {bundle.FILE}, so its URLs cannot be recorded there."
        return [f"{clash} Rename that file."] if data else []
    if data:
        output.update(bundle.FILE, data)
    elif there:
        output.remove(bundle.FILE)
    return []
