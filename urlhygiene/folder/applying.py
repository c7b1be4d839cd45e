"""`apply`: the steps of a build, on a folder that is built already."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from urlhygiene.build.dry_run import DryRun
from urlhygiene.build.finishing.judging import Outcome, Strictness
from urlhygiene.build.inventory import Inventory
from urlhygiene.build.job import Job, Mode
from urlhygiene.build.steps import begin, finish
from urlhygiene.errors import UserError
from urlhygiene.folder import describing, leftovers, listings, reading, redirect_pages
from urlhygiene.folder.feed_ids import FeedIds
from urlhygiene.folder.generator import open_folder_job, with_arguments
from urlhygiene.folder.leftovers import Leftovers
from urlhygiene.folder.output import Output
from urlhygiene.folder.owners import Namer, named_source
from urlhygiene.folder.texts import BuiltTexts
from urlhygiene.hosts import refresh
from urlhygiene.html.scan import Scan
from urlhygiene.output import sitemap
from urlhygiene.output.links import Link
from urlhygiene.record.model import Record
from urlhygiene.record.store import RecordFiles
from urlhygiene.reporting.report import Report
from urlhygiene.settings.config import Config
from urlhygiene.site.model import Kind, Page
from urlhygiene.site.owner import OwnerKind
from urlhygiene.site.sources import SourceTree
from urlhygiene.support.gc_pause import gc_paused
from urlhygiene.support.progress import Progress
from urlhygiene.support.values import replace
from urlhygiene.urls import SiteUrl


@gc_paused()
def apply(
    folder: Path,
    url: SiteUrl | None,
    config: Config,
    mode: Mode,
    progress: Progress,
    asks_site: bool = False,
) -> DryRun:
    if config.root.resolve().is_relative_to(folder.resolve()):
        raise UserError(
            f"{folder} would hold {config.settings.history} and the servers' files, and publish "
            "them. Run this from the folder above it."
        )
    run = _Run(folder, url, config, mode, progress, asks_site)
    job, inventory = run.describe()
    placement = begin(job)
    # A page that has become a listing must not be looked for among the others.
    had_text = {o.name for o in job.stored.record.ids if o.kind is OwnerKind.BUILT}
    placement.place(
        page
        for page in inventory.pages
        if page.kind is Kind.CONTENT or (page.tracked and page.file in had_text)
    )
    inventory = run.with_the_past(inventory, placement.record)
    outcome = finish(job, placement, inventory, Strictness())
    run.output.make_copies()
    outcome = outcome._replace(report=run.with_leftovers(inventory, outcome))
    job.environment.tell(outcome.report, job.site)
    return DryRun(job, outcome.plan, outcome)


class _Run:
    def __init__(
        self,
        folder: Path,
        url: SiteUrl | None,
        config: Config,
        mode: Mode,
        progress: Progress,
        asks_site: bool,
    ) -> None:
        self.output = output = Output(folder, is_dry=mode is Mode.DRY_RUN)
        files = RecordFiles(config.root, config.settings.history)
        self._before = files.record
        known = (text.fingerprint for _, text in self._before.texts.values())
        self._today = BuiltTexts(output, SourceTree(config.root), known)
        self._sources: dict[str, str] = {}
        self._ours: set[str] = set()
        """The refresh pages of an earlier run."""
        self._found = found = reading.read(output, config.root, url, progress, self._look)
        pages = redirect_pages.of_pages(found)
        self._redirects = {file: rule for file, rule in pages.items() if file not in self._ours}
        rules = [*self._redirects.values(), *redirect_pages.of_anchors(found)]
        # MkDocs always published one, and its successors do not.
        is_compressed = f"{sitemap.FILE}.gz" in found.files or bool(config.mkdocs_file)
        job = open_folder_job(
            config, folder, found.url, mode, rules, is_compressed, files, asks_site
        )
        is_named = url is not None and url != config.address(None)
        self._job = replace(job, site=with_arguments(job.site, folder, url if is_named else None))
        self._leftovers = Leftovers(found)
        self._stale = self._leftovers.at_old_urls(self._before, self._today)

    def _look(self, page: Page, found: Scan) -> None:
        if found.refresh is not None:
            if refresh.has_our_mark(found.text.encode(errors="replace")):
                self._ours.add(page.file)
        elif page.kind is not Kind.FILE:
            self._today.add(page.file, found)
            self._sources[page.file] = named_source(found)

    def describe(self) -> tuple[Job, Inventory]:
        job, found, today = self._job, self._found, self._today
        copies = self._leftovers.copies(job.stored.record, self._stale)
        not_ours = {*self._redirects, *self._stale, *copies}
        documents = {
            f: d for f, d in found.documents.items() if f not in not_ours and f not in self._ours
        }
        # What is left of refresh pages and static HTML is served, but is none of the site's pages.
        pages = [
            d.page for d in documents.values() if d.refresh is None and d.page.kind is not Kind.FILE
        ]
        pages += describing.feed_pages(found, not_ours)
        owners = Namer(job.stored.record, job.sources.tree, job.site.content).owners(
            [page for page in pages if page.tracked], self._sources, today.version
        )
        pages = describing.as_named(
            pages, owners, today.titles, self._redirects.values(), job.stored.record, found
        )
        documents |= {
            p.file: replace(documents[p.file], page=p) for p in pages if p.file in documents
        }
        taken = {*found.documents, *not_ours, *(page.file for page in pages)}
        inventory = Inventory(
            pages,
            describing.assets(found, taken, job.stored.record),
            redirect_pages=self._ours,
            announced=self._leftovers.in_sitemap,
            documents=documents,
            not_ours=not_ours,
            marked=self.output.marked,
            canonicals_for=found.built_for,
            has_sources=False,
            own_passages={
                file: list(found.kinds.own_passages(each)) if each.ids else []
                for file, each in documents.items()
                if each.page.kind is Kind.LISTING
            },
        )
        sources = replace(job.sources, contents=today)
        return replace(job, sources=sources, output=self.output), inventory

    def with_the_past(self, inventory: Inventory, record: Record) -> Inventory:
        """Follow listings and feeds, and keep feed ids. `record` has the posts of today."""
        feed_ids = FeedIds(self._found, record, self._job.stored.record)
        feed_ids.keep(inventory.pages)
        pages = [page for page in inventory.pages if page.file in self._today.titles]

        def annotate(record: Record, links: Sequence[Link]) -> Record:
            orphans = self._leftovers.orphans(pages, links)
            record = self._leftovers.without_later_copies(record, self._before, links, orphans)
            record = leftovers.noted(record, self._before, inventory.pages, orphans, self._today)
            return feed_ids.noted(record)

        followed = listings.with_predecessors(inventory.pages, record)
        return replace(inventory, pages=followed, annotate=annotate)

    def with_leftovers(self, inventory: Inventory, outcome: Outcome) -> Report:
        """Return the report, with the pages that may be leftovers."""
        plan, report = outcome.plan, outcome.report
        pages = [page for page in inventory.pages if page.file in self._today.titles]
        orphans = self._leftovers.orphans(pages, outcome.built.links)
        # Each is told of once, unless a new page has its text. A new page cannot be one.
        texts = self._before.texts.items()
        fresh = {
            self._before.page(k).url for k, (_, text) in texts if text.twin or not text.is_orphan
        }
        may_be_any = plan.is_first and self._leftovers.are_likely
        suspects = {
            page.file
            for page in pages
            if page.file in orphans
            if may_be_any or page.url in fresh or (page.members and self._leftovers.are_likely)
        }
        return replace(
            report, notices=[*report.notices, *self._notices(suspects | self._stale, outcome)]
        )

    def _notices(self, suspects: Collection[str], outcome: Outcome) -> Iterator[str]:
        job, has_losses = self._job, any(f.rule == "url-lost" for f in outcome.findings)
        if suspects:
            yield self._leftovers.notice(suspects)
        if has_losses and not job.stored.record.texts:
            name = job.stored.file.snapshot_name
            yield f"With no {name}, no page can be followed by its text. Commit that file."
