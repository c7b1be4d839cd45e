"""`apply`: the steps of a build, on a folder that is built already."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from urlhygiene.build.dry_run import DryRun
from urlhygiene.build.finishing.judging import Outcome, Strictness
from urlhygiene.build.inventory import Inventory
from urlhygiene.build.job import Job, Mode
from urlhygiene.build.steps import begin, finish
from urlhygiene.errors import UserError
from urlhygiene.folder import describing, listings, reading
from urlhygiene.folder.feeds.ids import FeedIds
from urlhygiene.folder.generator import UnknownGenerator, open_folder_job, site_of
from urlhygiene.folder.leftovers import Leftovers
from urlhygiene.folder.output import Output
from urlhygiene.folder.owners import Namer, named_source
from urlhygiene.folder.texts import BuiltTexts
from urlhygiene.hosts import refresh
from urlhygiene.html.scan import Scan
from urlhygiene.output import sitemap
from urlhygiene.output.links import Link
from urlhygiene.record.facts import value_of
from urlhygiene.record.model import Record
from urlhygiene.record.store import RecordFiles
from urlhygiene.settings.config import Config
from urlhygiene.site.model import Kind, Page
from urlhygiene.site.owner import OwnerKind
from urlhygiene.site.sources import SourceTree
from urlhygiene.support.gc_pause import gc_paused
from urlhygiene.support.progress import Progress
from urlhygiene.support.values import replace
from urlhygiene.support.wording import listed
from urlhygiene.urls import SiteUrl

_QUARTOS_DRAFT = re.compile(r"<!DOCTYPE html>\s*<html[^<>]*>\s*</html>\s*")
_PREVIEWED = (
    "{} written by `{}`, so a draft may be published. Delete the folder, and build it with `{}`."
)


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
    output = Output(folder, config, is_dry=mode is Mode.DRY_RUN)
    output.remove_private_files()
    files = RecordFiles(config.root, config.settings.history)
    built = _Built(output, config.root, url, files.record, progress)
    _refuse_previews(built.found, UnknownGenerator(config))
    site = site_of(config, folder, built.found.url, url if url != config.address(None) else None)
    # MkDocs always published one, and its successors do not.
    is_compressed = f"{sitemap.FILE}.gz" in built.found.files or bool(config.mkdocs_file)
    site = replace(site, compress_sitemap=is_compressed)
    rules = [*built.redirects.values(), *describing.anchor_redirects(built.found)]
    job = open_folder_job(config, site, mode, files, asks_site, rules)
    job = replace(job, sources=replace(job.sources, contents=built.texts), output=output)
    inventory, placement = built.inventory(job), begin(job)
    # A page that has become a listing must not be looked for among the others.
    had_text = {o.name for o in job.stored.record.ids if o.kind is OwnerKind.BUILT}
    placement.place(
        page
        for page in inventory.pages
        if page.kind is Kind.CONTENT or (page.tracked and page.file in had_text)
    )
    inventory = built.with_the_past(inventory, placement.record, job.stored.record)
    outcome = finish(job, placement, inventory, Strictness())
    notices = [*outcome.report.notices, *built.notices(job, inventory, outcome)]
    outcome = outcome._replace(report=replace(outcome.report, notices=notices))
    return DryRun(job, outcome.plan, outcome)


def _refuse_previews(found: reading.Found, generator: UnknownGenerator) -> None:
    """Two servers write to the usual folder, drafts too. Each leaves its mark on the pages."""
    files = [
        found.prefix + file
        for file, document in found.documents.items()
        if any("/livereload.js?mindelay=" in each.href for each in document.references)
    ]
    if files:
        raise UserError(_PREVIEWED.format(f"{listed(files)}:", "hugo server", "hugo"))
    is_local = found.built_for.origin.startswith("http://localhost:")
    if (
        is_local
        and "_config.yml" in generator.config_files
        and generator.address != found.built_for
    ):
        raise UserError(_PREVIEWED.format("the site was", "jekyll serve", "jekyll build"))


class _Built:
    """The folder as the generator left it. `before` is the record on disk."""

    def __init__(
        self, output: Output, root: Path, url: SiteUrl | None, before: Record, progress: Progress
    ) -> None:
        self._output, self.texts = output, BuiltTexts(output, SourceTree(root), before)
        self._before = before
        self._sources: dict[str, str] = {}
        self._ours: set[str] = set()
        """The refresh pages of an earlier run."""
        self._drafts: set[str] = set()
        self.found = reading.read(output, root, url, progress, self._look)
        pages = describing.page_redirects(self.found)
        self.redirects = {file: rule for file, rule in pages.items() if file not in self._ours}
        self._leftovers = Leftovers(self.found, before, self.texts, output.of_other_sites)

    def _look(self, page: Page, found: Scan) -> None:
        if found.refresh is not None:
            is_marked = refresh.has_our_mark(found.text.encode(errors="replace"))
            if is_marked and page.file not in self._output.of_other_sites:
                self._ours.add(page.file)
        elif _QUARTOS_DRAFT.fullmatch(found.text) and not self._is_recorded_empty(page):
            self._drafts.add(page.file)
        elif page.kind is not Kind.FILE:
            self.texts.add(page.file, found)
            self._sources[page.file] = named_source(found)

    def _is_recorded_empty(self, page: Page) -> bool:
        """0.2 took a draft for a page, and an upgrade must not report that as lost."""
        text = value_of(self._before.texts, self._before.holder(page.url))
        return text is not None and not (text.fingerprint.title or text.fingerprint.size)

    def inventory(self, job: Job) -> Inventory:
        found, record = self.found, job.stored.record
        not_ours = {*self.redirects, *self._leftovers.stale, *self._leftovers.copies(record)}
        not_ours |= self._drafts
        documents = {
            f: d for f, d in found.documents.items() if f not in not_ours and f not in self._ours
        }
        # What is left of refresh pages and static HTML is served, but is none of the site's pages.
        pages = [
            d.page for d in documents.values() if d.refresh is None and d.page.kind is not Kind.FILE
        ]
        pages += describing.feed_pages(found, not_ours)
        owners = Namer(record, job.sources.tree, job.site.content).owners(
            [page for page in pages if page.tracked], self._sources, self.texts.version
        )
        pages = describing.as_named(
            pages, owners, self.texts.titles, self.redirects.values(), record, found
        )
        documents |= {
            p.file: replace(documents[p.file], page=p) for p in pages if p.file in documents
        }
        taken = {*found.documents, *not_ours, *(page.file for page in pages)}
        return Inventory(
            pages,
            describing.assets(found, taken, record),
            redirect_pages=self._ours,
            announced={
                *self._leftovers.in_sitemap,
                *describing.homes(found, self.redirects.values()),
            },
            documents=documents,
            not_ours=not_ours,
            marked=self._output.marked,
            canonicals_for=found.built_for,
            has_sources=False,
            own_passages={
                file: list(found.kinds.own_passages(each)) if each.ids else []
                for file, each in documents.items()
                if each.page.kind is Kind.LISTING
            },
        )

    def with_the_past(self, inventory: Inventory, record: Record, stored: Record) -> Inventory:
        """Follow listings and feeds, and keep feed ids. `record` has the posts of today."""
        feed_ids = FeedIds(self.found, record, stored)
        feed_ids.keep(inventory.pages)

        def annotate(record: Record, links: Sequence[Link]) -> Record:
            return feed_ids.noted(self._leftovers.noted(record, inventory.pages, links))

        followed = listings.with_predecessors(inventory.pages, record)
        return replace(inventory, pages=followed, annotate=annotate)

    def notices(self, job: Job, inventory: Inventory, outcome: Outcome) -> Iterator[str]:
        links, is_first = outcome.built.links, outcome.plan.is_first
        yield from self._leftovers.notices(inventory.pages, links, is_first)
        if not job.stored.record.texts and any(f.rule == "url-lost" for f in outcome.findings):
            name = job.stored.file.snapshot_name
            yield f"With no {name}, no page can be followed by its text. Commit that file."
