"""The builds of one site in one process, as a generator's events drive them."""

import gc
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import NoReturn, Protocol

from urlhygiene.build import netlify
from urlhygiene.build.dry_run import Needs
from urlhygiene.build.environment import Environment
from urlhygiene.build.finishing.judging import Outcome, Strictness
from urlhygiene.build.inventory import Inventory
from urlhygiene.build.job import Job, Mode, open_job
from urlhygiene.build.planning.plan import Plan
from urlhygiene.build.services import is_on
from urlhygiene.build.steps import begin, finish, plan_only
from urlhygiene.errors import UserError
from urlhygiene.past.git.generator import Generator
from urlhygiene.past.publishing import first_date
from urlhygiene.record import feed_ids
from urlhygiene.record.model import Record
from urlhygiene.redirects.rules import RedirectRule
from urlhygiene.settings.schema import Settings
from urlhygiene.site.model import Address, Page, Severity, Site
from urlhygiene.site.owner import Owner
from urlhygiene.support.values import replace
from urlhygiene.support.wording import printable
from urlhygiene.urls import SiteUrl


class Console(Protocol):
    """A generator's way to speak and to stop."""

    def show(self, messages: Sequence[tuple[Severity, str]], *, is_urgent: bool) -> None:
        """Urgent messages explain a failure, and are for a quiet build too."""

    def fail(self, message: str) -> NoReturn: ...


class Build:
    """Carries the placement from one of a generator's events to the next."""

    def __init__(self, job: Job) -> None:
        self.job, self.site = job, job.site
        self.placement = begin(job)

    @property
    def is_first(self) -> bool:
        """If so, no record reserves the URLs of pages that are still to be placed."""
        return self.placement.is_first

    def place(
        self, pages: Iterable[Page], occupied: Iterable[Address] = ()
    ) -> Mapping[Owner, Page]:
        """Decide the URLs of some more pages. The result has all pages so far."""
        self.placement.place(pages, occupied)
        return self.placement.pages

    def placed(self, page: Page) -> Page:
        return self.placement.pages.get(page.owner, page)

    def first_url(self, page: Page) -> str:
        return self.placement.first_url(page)

    def first_date(self, page: Page) -> str:
        return first_date(self.placement.record, page)

    def feed_id(self, page: Page) -> str:
        """Return the id that another generator's feeds gave a post, if they gave it one."""
        known = self.placement.record.named(page.owner)
        first = known.feed_ids[0] if known and known.feed_ids else ""
        return feed_ids.published(first, self.first_address)

    @cached_property
    def first_address(self) -> SiteUrl:
        """Where the site was first published. Feed ids hold it for ever."""
        return SiteUrl.parse(self.job.addresses.first(str(self.site.canonical_url)))

    def plan(self, inventory: Inventory) -> Plan:
        return plan_only(self.job, self.placement, inventory)


class Session:
    def __init__(self, console: Console) -> None:
        self.mode = Mode.BUILD
        self.is_running = False
        """False before `start`, and for the rest of a preview that met an error."""
        self.outcome: Outcome | None = None
        self.needs = Needs()
        """Set by a command."""
        self._console = console
        self._environment = Environment({})
        self._previewed: Record | None = None

    def start(self, mode: Mode, *, is_dirty: bool = False, is_pushed: bool = False) -> None:
        """A build that skips unchanged pages is a preview, unless it is deployed."""
        if (
            mode is Mode.BUILD
            and is_dirty
            and not environment_for(mode).deploys(is_pushed=is_pushed)
        ):
            mode = Mode.PREVIEW
        self.mode, self.is_running = mode_for(mode), True
        self._environment = environment_for(self.mode)

    def open(
        self,
        site: Site,
        settings: Settings,
        generator: Generator,
        rules: Iterable[RedirectRule] = (),
    ) -> Build:
        """`rules` are another plugin's redirects."""
        if self.outcome:
            self.outcome = None
            gc.collect()  # `gc_paused` has hidden the last build's cycles, which hold a git process
        previewed = self._previewed if self.mode is Mode.PREVIEW else None
        job = open_job(
            site,
            settings,
            self.mode,
            self._environment,
            generator,
            more_rules=rules,
            previewed=previewed,
            asks_site=self.needs.live_site,
        )
        return Build(job)

    def finish(self, build: Build, inventory: Inventory, strictness: Strictness) -> None:
        """Do all that follows rendering, show how it ended, and fail the build if it must."""
        self.outcome = outcome = finish(build.job, build.placement, inventory, strictness)
        report = outcome.report
        if self.mode is Mode.DRY_RUN:  # its command does the reporting
            return
        if self.mode is Mode.PREVIEW:
            # A heading that a preview showed is not public.
            self._previewed = replace(outcome.plan, built=None).to_store(outcome.plan.record)
        self._environment.tell(report, build.site)
        summary: tuple[Severity, str] = ("info", report.summary())
        self._console.show([*report.described_findings(), summary], is_urgent=bool(report.failure))
        if report.failure:
            self._console.fail(report.failure)

    @contextmanager
    def guard(self) -> Iterator[None]:
        """Turn bad input into a message. It fails a build, but a preview goes on without us."""
        try:
            yield
        except UserError as error:
            if self.mode is Mode.DRY_RUN:
                raise
            self.is_running = False
            self._environment.tell(error)
            message = printable(f"urlhygiene: {error}")
            if self.mode is Mode.BUILD:
                self._console.fail(message)
            self._console.show([("error", message)], is_urgent=True)


def mode_for(asked: Mode) -> Mode:
    is_preview = asked is Mode.BUILD and is_on(os.environ.get("URLHYGIENE_PREVIEW"))
    return Mode.PREVIEW if is_preview else asked


def environment_for(mode: Mode) -> Environment:
    is_netlify = mode is Mode.BUILD and os.environ.get(netlify.VARIABLE)
    return (netlify.Netlify if is_netlify else Environment)(os.environ)
