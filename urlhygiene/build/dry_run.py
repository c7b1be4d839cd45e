"""A site as its next build would find it, which is what the commands work on."""

from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from urlhygiene.build.finishing.judging import Outcome
from urlhygiene.build.job import Job
from urlhygiene.build.planning import feeds
from urlhygiene.build.planning.plan import Plan
from urlhygiene.site.model import Purpose
from urlhygiene.support.values import replace
from urlhygiene.urls import SiteUrl


class DryRun(Struct, frozen=True, dict=True):
    job: Job
    plan: Plan
    outcome: Outcome | None
    """None unless the pages were rendered."""
    is_strict: bool = False
    """Whether the site's config makes warnings fail a build."""

    @property
    def rendered(self) -> Outcome:
        assert self.outcome is not None
        return self.outcome

    @cached_property
    def address(self) -> SiteUrl:
        """Where the site is published, which a config for development does not say."""
        site, generator = self.job.site, self.job.sources.generator
        if site.purpose is not Purpose.DEVELOPMENT:
            return site.url
        public = SiteUrl.parse(generator.written_url(generator.config_files[-1]))
        return public if public.origin else site.url

    def as_published(self) -> "DryRun":
        """Return the site with its feeds, which a config for development often lacks."""
        return replace(self, plan=feeds.put_back(self.plan, self.job.site.content))


class Needs(NamedTuple):
    """What a command asks of its dry run."""

    render: bool = False
    """Without it, the build need only get as far as its plan."""
    live_site: bool = False
    """Whether to read the last deploy's record, on a laptop too."""
    left_out: Collection[Path] = ()
    """Sources to do without, as absolute paths."""


PLAN_ONLY = Needs()
