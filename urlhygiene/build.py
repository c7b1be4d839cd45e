"""One build of a site. Adapters call `place` before rendering and `finish` after it."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from enum import Enum, auto

from urlhygiene import robots, sitemap
from urlhygiene.errors import UserError
from urlhygiene.files import Folder
from urlhygiene.history import format as lock_format
from urlhygiene.history.model import History
from urlhygiene.history.store import HistoryFile
from urlhygiene.hosts import netlify
from urlhygiene.lint import baseline
from urlhygiene.lint.findings import Finding, failing, lint
from urlhygiene.model import Address, Page, Site
from urlhygiene.netlify_build import PUBLISHED, NetlifyBuild
from urlhygiene.planning import Inventory, Plan, Planner
from urlhygiene.prose import count, cut
from urlhygiene.publishing import Publisher
from urlhygiene.redirect_rules import RedirectRule
from urlhygiene.report import Report, tally
from urlhygiene.settings import Settings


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

    def place(self, pages: Iterable[Page], occupied: Iterable[Address] = ()) -> Mapping[str, Page]:
        with self._told_to_netlify():
            return self.planner.place(pages, occupied)

    def settle(self, inventory: Inventory, files: Iterable[str] = ()) -> Plan:
        """Work out the redirects, with no need of an output folder."""
        self.plan = self.planner.settle(inventory, {*files, *inventory.assets})
        return self.plan

    def finish(self, inventory: Inventory, *, strict: bool = False, doomed: bool = False) -> Report:
        """Write, lint and save. `strict` fails on warnings; `doomed` means the generator will."""
        with self._told_to_netlify():
            output = Folder(self.site.output)
            files = {*output.walk()} - {*inventory.stale}
            plan = self.settle(inventory, files | self._files_to_come())
            publisher = Publisher(self.site, self.settings, plan, output)
            survey, notices = publisher.publish(inventory.stale, self._hosts())
            self.findings = lint(survey, self.settings.rules)
            accepted = baseline.read(self.site.root)
            fresh = baseline.subtract(self.findings, accepted, survey.router)
            report = Report(
                pages=sum(document.is_page for document in survey.documents.values()),
                redirects=len(plan.redirects),
                findings=fresh,
                moves=plan.moves,
                followed=plan.followed,
                notices=[
                    *plan.notices,
                    *notices,
                    *(self._netlify.notices if self._netlify else ()),
                ],
                accepted=len(self.findings) - len(fresh),
            )
            self.report = (
                self._conclude(report, strict, doomed) if self.mode is Mode.BUILD else report
            )
        if self._netlify:
            self._netlify.tell(self.report)
        return self.report

    def _conclude(self, report: Report, strict: bool, doomed: bool) -> Report:
        plan = self.plan
        failed = failing(report.findings, "warning" if strict else self.settings.fail_on)
        failure = self._lock_failure() or (f"urlhygiene found {tally(failed)}." if failed else "")
        advice = list(self._advice(failed))
        saves = not self._is_locked() and (not self._netlify or self._netlify.request.production)
        if failure or doomed:
            # The generator's own URLs are public already, and files are about to be renamed.
            changed = saves and self.planner.is_first and self.file.save(plan.before)
        else:
            changed = saves and self.file.save(plan.history)
            if self._netlify:
                self._netlify.remember(plan.history, plan.served, self.site)
                if "netlify" in self.settings.hosts:
                    block = netlify.render(plan.redirects, plan.served, self.site.url)
                    self._netlify.lift_redirects(block, self.site)
        if changed and os.environ.get("CI") and not self._netlify:
            advice.append(
                f"{self.file.name} changed in CI, and needs committing: build on your own "
                "machine and commit it. Set locked: true to fail here instead."
            )
        to_commit = self.file.name if changed and not self._netlify else ""
        return replace(report, failure=failure, advice=advice, to_commit=to_commit)

    def _advice(self, failed: Sequence[Finding]) -> Iterator[str]:
        if self.planner.is_first and self.plan.moves:
            yield from _adoption_advice(self.plan, self.settings)
        if (
            any(map(baseline.is_acceptable, failed))
            and not (self.site.root / baseline.FILE).exists()
        ):
            yield "To accept today's findings and fail only on new ones: urlhygiene baseline"
        if self._netlify and any(finding.rule == "url-lost" for finding in failed):
            published = self.site.canonical_url.absolute(PUBLISHED)
            yield f"If your history lacks that URL, first run: urlhygiene import {published}"

    def _is_locked(self) -> bool:
        variable = os.environ.get("URLHYGIENE_LOCKED", "").lower()
        return self.settings.locked or variable not in ("", "0", "false", "no", "off")

    def _lock_failure(self) -> str:
        known = set(self._recorded.entries)
        history = self.plan.history
        missing = history.with_entries(entry for entry in history.entries if entry not in known)
        if not (self._is_locked() and missing.entries):
            return ""
        wanted = {f"{entry.url}\t" for entry in missing.entries}
        lines = lock_format.lines(history, self.site.version)
        shown = [line for line in lines if line[: line.index("\t") + 1] in wanted]
        return "\n".join(
            [
                f"{self.file.name} is locked, and lacks {count(len(shown), 'line')}. "
                "Build without the lock, and commit the file.",
                *cut([f"  {line}" for line in shown], 50),
            ]
        )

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
    written = {"history": settings.history}
    if "nginx" in settings.hosts:
        written["nginx.dir"] = settings.nginx.dir
    for key, name in written.items():
        if (site.root / name).resolve().is_relative_to(output) and not site.root.is_relative_to(
            output
        ):
            raise UserError(
                f"{key}: {name} lies in the output folder, which is published and may be "
                "emptied. Choose a place outside it."
            )


def _adoption_advice(plan: Plan, settings: Settings) -> Iterator[str]:
    deploy = {
        "netlify": "_redirects for Netlify (in the output)",
        "nginx": f"{settings.nginx.dir}/ for nginx",
        "html": "refresh pages for other hosts (in the output)",
    }
    yield f"First build: {count(len(plan.moves), 'URL')} moved, and each old one redirects."
    yield f"Commit {settings.history}. Deploy {'; '.join(deploy[host] for host in settings.hosts)}."
    yield "To keep the old URLs instead, run `urlhygiene pin --all --first` or set `slugs: false`."
    if explicit := sum(bool(page.meta.slug) for page in plan.served.by_owner.values()):
        yield f"Left alone: {count(explicit, 'page')} with a slug of their own."
