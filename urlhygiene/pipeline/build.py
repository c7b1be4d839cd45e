"""One build of a site. Adapters call `place` before rendering and `finish` after it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from enum import Enum, auto

from urlhygiene.errors import UserError
from urlhygiene.history.model import History
from urlhygiene.history.store import HistoryFile
from urlhygiene.lint import baseline
from urlhygiene.lint.findings import Finding, failing, lint
from urlhygiene.output import robots, sitemap
from urlhygiene.pipeline import judging
from urlhygiene.pipeline.netlify import NetlifyBuild
from urlhygiene.pipeline.planning import Inventory, Plan, Planner
from urlhygiene.pipeline.writing import Publisher
from urlhygiene.redirects.rules import RedirectRule
from urlhygiene.reporting.text import Report, tally
from urlhygiene.settings.schema import Settings
from urlhygiene.site.model import Address, Page, Site
from urlhygiene.support.files import Folder
from urlhygiene.support.gc_pause import gc_paused


class Mode(Enum):
    BUILD = auto()
    PREVIEW = auto()
    """Reports, but never saves and never fails."""
    SURVEY = auto()
    """For a command, which does its own reporting: a preview in a scratch folder."""


class Build:
    plan: Plan
    """Known after `settle` or `finish`."""
    findings: Sequence[Finding]
    """Known after `finish`. Those in the baseline are among them."""
    report: Report

    def __init__(
        self,
        site: Site,
        settings: Settings,
        mode: Mode = Mode.BUILD,
        *,
        more_rules: Iterable[RedirectRule] = (),
        previous: History | None = None,
    ) -> None:
        """`more_rules` are another plugin's redirects, and `previous` a preview's last history."""
        self._netlify = NetlifyBuild.current() if mode is Mode.BUILD else None
        self.site = self._netlify.adjust(site) if self._netlify else site
        self.settings, self.mode = settings, mode
        with self._told_to_netlify():
            _check_locations(self.site, settings)
            self.file = HistoryFile(site.root, settings.history, site.version)
            self._recorded = self.file.history
            if self._netlify:
                self._recorded = self._recorded.merged(self._netlify.recall(site.version))
            if not self._recorded.built:  # a new version starts from what the others know
                previous = self.file.other_versions().merged(previous or History())
            self.planner = Planner(
                self.site, settings, self._recorded, inherited=previous, more_rules=more_rules
            )

    @gc_paused()
    def place(self, pages: Iterable[Page], occupied: Iterable[Address] = ()) -> Mapping[str, Page]:
        with self._told_to_netlify():
            return self.planner.place(pages, occupied)

    def settle(self, inventory: Inventory, files: Iterable[str] = ()) -> Plan:
        """Work out the redirects, with no need of an output folder."""
        self.plan = self.planner.settle(inventory, {*files, *inventory.assets})
        return self.plan

    @gc_paused()
    def finish(self, inventory: Inventory, *, strict: bool = False, doomed: bool = False) -> Report:
        """Write, lint and save. `strict` fails on warnings; `doomed` means the generator will."""
        with self._told_to_netlify():
            output = Folder(self.site.output)
            files = {*output.walk()} - {*inventory.stale}
            plan = self.settle(inventory, files | self._files_to_come())
            publisher = Publisher(self.site, self.settings, plan, output)
            survey, notices = publisher.publish(inventory, self._hosts())
            self.findings = lint(survey, self.settings.rules)
            accepted = baseline.read(self.site.root)
            fresh = baseline.subtract(self.findings, accepted, survey.router)
            report = Report(
                pages=sum(document.is_page for document in survey.documents.values()),
                redirects=len(plan.redirects),
                findings=fresh,
                moves=plan.moves,
                followed=plan.followed,
                notices=[*plan.notices, *notices],
                accepted=len(self.findings) - len(fresh),
            )
            self.report = (
                self._conclude(report, strict, doomed) if self.mode is Mode.BUILD else report
            )
        if self._netlify:
            self._netlify.tell(self.report)
        return self.report

    def _conclude(self, report: Report, strict: bool, doomed: bool) -> Report:
        plan, settings, name, netlify = self.plan, self.settings, self.file.name, self._netlify
        failed = failing(report.findings, "warning" if strict else settings.fail_on)
        failure = f"urlhygiene found {tally(failed)}." if failed else ""
        if locked := judging.is_locked(settings):
            failure = (
                judging.lock_failure(self._recorded, plan.history, name, self.site.version)
                or failure
            )

        saves = not locked and (not netlify or netlify.request.production)
        if failure or doomed:
            # The generator's own URLs are public already, and files are about to be renamed.
            changed = saves and self.planner.is_first and self.file.save(plan.before)
        else:
            changed = saves and self.file.save(plan.history)
            if netlify:
                netlify.remember(plan, self.site, settings.hosts)

        to_commit = name if changed and not netlify else ""
        advice = [
            *(
                judging.adoption_advice(plan, settings)
                if self.planner.is_first and plan.moves
                else ()
            ),
            *(judging.restart_advice(self.site, name) if self.planner.is_first else ()),
            *judging.baseline_advice(failed, self.site),
            *(judging.ci_advice(name) if to_commit else ()),
            *(netlify.advice(failed, self.site) if netlify else ()),
        ]
        return replace(report, failure=failure, advice=advice, to_commit=to_commit)

    def _hosts(self) -> Sequence[str]:
        # A preview's server reads no redirect file, and a real nginx must not get a preview's.
        return list(dict.fromkeys(self.settings.hosts)) if self.mode is Mode.BUILD else ["html"]

    def _files_to_come(self) -> set[str]:
        """Files of ours that a page may link to. A development config may lack the site's URL."""
        written = {sitemap.FILE: self.settings.sitemap, robots.FILE: self.settings.robots}
        return {file for file, is_written in written.items() if is_written}

    @contextmanager
    def _told_to_netlify(self) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            if self._netlify:
                self._netlify.tell(error)
            raise


def _check_locations(site: Site, settings: Settings) -> None:
    output = site.output.resolve()
    if site.root.is_relative_to(output):  # a site that is built into its own folder
        return
    written = {"history": settings.history}
    if "nginx" in settings.hosts:
        written["nginx.dir"] = settings.nginx.dir
    for key, name in written.items():
        if (site.root / name).resolve().is_relative_to(output):
            raise UserError(
                f"{key}: {name} lies in the output folder, which is published and may be "
                "emptied. Choose a place outside it."
            )
