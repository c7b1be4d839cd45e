"""`apply`: the steps of a build, on a folder that is built already."""

from collections.abc import Collection, Mapping
from pathlib import Path

from urlhygiene import urls
from urlhygiene.build import moved_files
from urlhygiene.build.inventory import Inventory, Prebuilt
from urlhygiene.build.job import Job, Mode
from urlhygiene.build.judging import Outcome, Strictness
from urlhygiene.build.placement import begin, place
from urlhygiene.build.steps import finish
from urlhygiene.folder import describing, memory, reading, redirect_pages
from urlhygiene.folder.generator import open_folder_job, snapshot_path
from urlhygiene.folder.leftovers import Leftovers
from urlhygiene.folder.output import Output
from urlhygiene.folder.owners import Namer, named_source
from urlhygiene.folder.texts import BuiltTexts, Fingerprints
from urlhygiene.hosts import refresh
from urlhygiene.html.scan import Scan
from urlhygiene.output import sitemap
from urlhygiene.output.links import linked_files
from urlhygiene.past import snapshot_file
from urlhygiene.past.snapshot_file import SnapshotFile
from urlhygiene.reporting.report import Report
from urlhygiene.settings.config import Config
from urlhygiene.site.model import Kind, Page
from urlhygiene.support.gc_pause import gc_paused
from urlhygiene.support.progress import Progress
from urlhygiene.support.values import replace
from urlhygiene.urls import SiteUrl


@gc_paused()
def apply(
    folder: Path, url: SiteUrl | None, config: Config, mode: Mode, progress: Progress
) -> Report:
    run = _Run(folder, url, config, mode, progress)
    job, inventory = run.describe()
    named = [page for page in inventory.pages if page.kind is Kind.CONTENT]
    outcome = finish(job, place(job, begin(job), named), inventory, Strictness())
    report = run.remember(job, inventory, outcome)
    job.environment.tell(report)
    return report


class _Run:
    def __init__(
        self, folder: Path, url: SiteUrl | None, config: Config, mode: Mode, progress: Progress
    ) -> None:
        self._output = output = Output(folder, is_dry=mode is Mode.DRY_RUN)
        self._file = SnapshotFile(snapshot_path(config))
        known = (each.fingerprint for each in self._file.pages)
        self._today = Fingerprints(output, known, with_sections=config.settings.anchors)
        self._sources: dict[str, str] = {}
        self._ours: set[str] = set()
        """The refresh pages of an earlier run."""
        self._found = found = reading.read(output, config.root, url, progress, self._look)
        pages = redirect_pages.of_pages(found)
        self._redirects = {file: rule for file, rule in pages.items() if file not in self._ours}
        rules = [*self._redirects.values(), *redirect_pages.of_anchors(found)]
        # MkDocs always published one, and its successors do not.
        is_compressed = f"{sitemap.FILE}.gz" in found.files or bool(config.mkdocs_file)
        self._job = open_folder_job(config, folder, found.url, mode, rules, is_compressed)
        self._seen = self._file.by_owner(self._job.file.history)
        self._leftovers = Leftovers(found)
        self._stale = self._leftovers.at_old_urls(self._job.file.history, self._seen, self._today)

    def _look(self, page: Page, found: Scan) -> None:
        if found.refresh is not None:
            if refresh.has_our_mark(found.text.encode(errors="replace")):
                self._ours.add(page.file)
        elif page.kind in (Kind.CONTENT, Kind.LISTING):
            self._today.add(page.file, found)
            self._sources[page.file] = named_source(found)

    def describe(self) -> tuple[Job, Inventory]:
        job, found, today = self._job, self._found, self._today
        not_ours = {*self._redirects, *self._stale, *self._leftovers.copies(job.recorded)}
        documents = {
            f: d for f, d in found.documents.items() if f not in not_ours and f not in self._ours
        }
        # What is left of refresh pages and static HTML is served, but is none of the site's pages.
        pages = [
            d.page for d in documents.values() if d.refresh is None and d.page.kind is not Kind.FILE
        ]
        pages += describing.feeds(found, not_ours)
        owners = Namer(job.recorded, job.tree, job.site.content).owners(
            [page for page in pages if page.tracked], self._sources, lambda p: today.text(p.file)
        )
        titles = {file: each.title for file, each in today.items()}
        pages = describing.as_named(
            pages, owners, titles, self._redirects.values(), job.recorded, found
        )
        documents |= {
            p.file: replace(documents[p.file], page=p) for p in pages if p.file in documents
        }
        kept = memory.as_snapshot(self._seen, self._file.files, job.file.history, pages, today)
        snapshots = [kept, *job.snapshots]
        texts = BuiltTexts(pages, today, snapshots)
        inventory = Inventory(
            pages,
            describing.assets(found, {*found.documents, *not_ours, *(p.file for p in pages)}),
            redirect_pages=self._ours,
            has_sitemap=True,
            prebuilt=Prebuilt(documents, not_ours, self._output.marked, found.built_for),
        )
        return replace(job, snapshots=snapshots, other_texts=texts, output=self._output), inventory

    def remember(self, job: Job, inventory: Inventory, outcome: Outcome) -> Report:
        """Save the snapshot if the history was saved, and add to the report what only we know."""
        plan, report, links = outcome.plan, outcome.report, outcome.built.links
        pages = [page for page in inventory.pages if page.file in self._today]
        orphans = self._leftovers.orphans(pages, links)
        history = plan.before if report.failure else plan.history
        lines = list(
            memory.updated(self._seen, history, plan.catalog.by_owner, self._today, orphans)
        )
        # Each is told of once, unless a new page has its text. A new page cannot be one.
        fresh = {each.url for each in self._seen.values() if each.twin or not each.is_orphan}
        may_be_any = plan.is_first and self._leftovers.are_likely
        suspects = {p.file for p in pages if p.file in orphans and (may_be_any or p.url in fresh)}
        notices = [*report.notices, *self._notices(suspects | self._stale, outcome)]
        if job.may_save and (plan.is_first or not report.failure):
            # A file that was linked to once stays known for as long as it is there.
            linked = linked_files(links).union(map(urls.to_file, self._file.files))
            if self._file.save(lines, moved_files.digests(job, inventory, linked)):
                names = filter(None, [report.to_commit, snapshot_file.FILE])
                report = replace(report, to_commit=" and ".join(names) * job.environment.can_commit)
        return replace(report, notices=notices)

    def _notices(self, suspects: Collection[str], outcome: Outcome) -> list[str]:
        name, has_losses = snapshot_file.FILE, any(f.rule == "url-lost" for f in outcome.findings)
        notices: Mapping[str, bool] = {
            self._leftovers.notice(suspects): bool(suspects),
            f"{name} is from a newer urlhygiene, and was passed over.": self._file.is_newer,
            f"With no {name}, no page can be followed by its text. Commit that file.": (
                has_losses and not self._file.pages and not self._job.snapshots
            ),
        }
        return [notice for notice, applies in notices.items() if applies]
