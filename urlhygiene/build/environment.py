"""Where a build runs: whether it may be deployed, and where it finds what earlier deploys left."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from urlhygiene.errors import UserError
from urlhygiene.hosts import HOSTS
from urlhygiene.hosts.host import Deployment, Host
from urlhygiene.past import live_site
from urlhygiene.past.live_site import Deployed
from urlhygiene.record.model import Record
from urlhygiene.reporting.formats import github_notice
from urlhygiene.reporting.report import Report
from urlhygiene.settings.schema import Settings
from urlhygiene.site.model import Site
from urlhygiene.urls import SiteUrl

_SERVICES = (
    *("GITHUB_ACTIONS", "GITLAB_CI", "NETLIFY", "READTHEDOCS", "TF_BUILD", "JENKINS_URL"),
    *("CF_PAGES", "WORKERS_CI"),
)
_PULL_REQUEST_IDS = (
    *("CI_MERGE_REQUEST_IID", "CIRCLE_PULL_REQUEST", "TRAVIS_PULL_REQUEST", "BITBUCKET_PR_ID"),
    *("BUILDKITE_PULL_REQUEST", "SYSTEM_PULLREQUEST_PULLREQUESTID", "CI_COMMIT_PULL_REQUEST"),
)
_PULL_REQUEST_KINDS = {
    "GITHUB_EVENT_NAME": ("pull_request", "pull_request_target", "merge_group"),
    "CI_PIPELINE_SOURCE": ("merge_request_event", "external_pull_request_event"),
    "READTHEDOCS_VERSION_TYPE": ("external",),
    "CONTEXT": ("deploy-preview", "branch-deploy"),
    "VERCEL_ENV": ("preview",),
}


def is_on(value: str | None) -> bool:
    return (value or "").strip().lower() not in ("", "0", "false", "no", "off")


class Published(NamedTuple):
    """The record that a build which passed leaves for the next, and the part that is no secret."""

    whole: Record
    public: Record


class Environment:
    """A laptop or a plain CI job. Beside the lock, its only memory is the live site."""

    may_save = True
    """False for a build that will not become the live site."""
    can_commit = True
    """Whether a changed lock outlives the build."""

    def __init__(self, variables: Mapping[str, str]) -> None:
        self.is_locked = is_on(variables.get("URLHYGIENE_LOCKED"))
        is_service = any(is_on(variables.get(name)) for name in _SERVICES)
        self.is_ci = is_on(variables.get("CI") or str(is_service))
        is_pull_request = any(is_on(variables.get(name)) for name in _PULL_REQUEST_IDS) or any(
            variables.get(name) in kinds for name, kinds in _PULL_REQUEST_KINDS.items()
        )
        self.could_deploy = self.is_ci and not is_pull_request
        """Whether nobody will look at this build before it replaces the live site."""
        self._is_github = is_on(variables.get("GITHUB_ACTIONS"))
        self.is_gitlab = is_on(variables.get("GITLAB_CI"))
        self.is_versioned = is_on(variables.get("READTHEDOCS"))
        """Whether the service builds each version of the sources for a sub-path of its own.

        A link that names one version must then fare the same in the build of each.
        """
        builds_for = (h for h in HOSTS.values() if any(is_on(variables.get(v)) for v in h.builders))
        self.host = next(builds_for, None)
        """The host whose own builder this is."""

    def hosts(self, settings: Settings) -> dict[Host, Any]:
        """Those of the settings. By default, a builder's own host takes the place of its rival."""
        if settings.hosts is not None or self.host is None:
            return settings.host_options
        others = {h: o for h, o in settings.host_options.items() if not h.is_rival_of(self.host)}
        return {self.host: None, **others}

    def adjust(self, site: Site) -> Site:
        """The site with what only the service knows of its address."""
        return site

    def remembers(self, settings: Settings) -> bool:
        return bool(settings.published)

    def last_deploy(self, site: Site, settings: Settings, *, is_build: bool) -> Deployed:
        """Read what earlier deploys published, which the lock may lack."""
        if not settings.published:
            return Deployed()
        way_out = (
            "Retry once the site answers. For a first deploy, or if the committed history is "
            "whole, run this one build with CI=false. Or turn off the setting published."
        )
        places = [live_site.RecordUrl(self._live_url(settings) or site.url)]
        return live_site.read(places, way_out if is_build and self.could_deploy else None)

    def _live_url(self, settings: Settings) -> SiteUrl | None:
        return live_site.named(settings.published) if isinstance(settings.published, str) else None

    def remember(
        self, published: Published | None, settings: Settings, deployment: Deployment
    ) -> None:
        """Keep what a build that passed has published. None if this one `remembers` nothing."""
        live_site.publish(published and published.public, deployment.output)

    def highlight(self, notices: Sequence[str]) -> None:
        """Put notices where people see them without opening the log of a build that passed."""
        for notice in notices if self._is_github else ():
            print(github_notice(notice), file=sys.stdout, flush=True)

    def tell(self, outcome: Report | UserError) -> None:
        """Pass on how the build ended."""
