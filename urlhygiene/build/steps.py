"""One build, from where the generator has rendered the placed pages. Each step gets its part."""

from collections.abc import Collection, Iterator, Mapping
from functools import cache, partial

from urlhygiene import urls
from urlhygiene.build import site_address
from urlhygiene.build.finishing.concluding import Conclusion
from urlhygiene.build.finishing.judging import Outcome, Strictness, judge
from urlhygiene.build.finishing.writing import Writer, Written
from urlhygiene.build.inventory import Inventory, OutputFiles, sort_files
from urlhygiene.build.job import Job, Mode
from urlhygiene.build.marking import Marker
from urlhygiene.build.placement import Placement
from urlhygiene.build.planning import anchors, feeds
from urlhygiene.build.planning.explaining import Explainer
from urlhygiene.build.planning.moved_files import CopiedFiles
from urlhygiene.build.planning.plan import Plan, make_plan
from urlhygiene.build.planning.recording import own_urls, record_build
from urlhygiene.build.planning.routing import Routing
from urlhygiene.hosts import stale
from urlhygiene.notices import unguarded
from urlhygiene.output.documents import Document, read_documents
from urlhygiene.output.links import linked_files
from urlhygiene.output.section_links import to_numbered_ids
from urlhygiene.past.sections.built import note_links
from urlhygiene.placing.url_assignment import Surroundings
from urlhygiene.privacy import guards
from urlhygiene.privacy.guards import Guards
from urlhygiene.privacy.unlisted import Unlisted
from urlhygiene.record.model import Record
from urlhygiene.record.targets import UrlTarget
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Page
from urlhygiene.support.gc_pause import gc_paused
from urlhygiene.support.values import replace
from urlhygiene.urls import SiteUrl


def begin(job: Job) -> Placement:
    return Placement(
        job.site,
        job.settings,
        job.stored,
        job.sources,
        job.rules,
        is_public=job.is_for_the_public,
        deploys=job.deploys,
    )


@gc_paused()
def finish(job: Job, placement: Placement, inventory: Inventory, strictness: Strictness) -> Outcome:
    steps = _Steps(job, placement, inventory)
    documents = inventory.documents or read_documents(steps.files.catalog, job.output)
    unlisted = steps.unlisted(documents)
    plan = steps.plan(unlisted)
    writer = Writer(job.site, job.settings, job.environment, job.hosts, job.output)
    written = writer.write(plan, documents, steps.files, inventory, job.sources, unlisted)
    to_store = partial(steps.to_store, plan, written)
    outcome = judge(job.site, job.settings, plan, inventory, written, to_store)
    if job.mode is Mode.BUILD:
        conclusion = Conclusion(job, outcome, written, steps.local)
        outcome = outcome._replace(report=conclusion.report(strictness))
    if inventory.keeps_old_files and (outcome.report.failure or job.mode is Mode.PREVIEW):
        # No URL was saved. If these pages move again, the next build can clear them away.
        pages, saved = plan.catalog.by_owner.values(), job.stored.file.record.urls
        stale.note_unrecorded(job.output, [page.file for page in pages if page.url not in saved])
    return outcome


def plan_only(job: Job, placement: Placement, inventory: Inventory) -> Plan:
    """Go as far as a build can with no page rendered."""
    steps = _Steps(job, placement, inventory)
    return steps.plan(steps.unlisted({}))


class _Steps:
    def __init__(self, job: Job, placement: Placement, inventory: Inventory) -> None:
        self._job, self._placement = job, placement
        self._inventory = inventory = feeds.tracked(job.site.url, inventory)
        content = job.site.content if inventory.has_sources else "."  # named as in the output
        self._copied = CopiedFiles(
            content,
            job.sources.tree,
            inventory,
            job.settings.is_untracked,
            job.stored.record,
            is_ci=job.environment.is_ci,
        )
        self._off_urls = self._identify_the_rest()
        placement.note_later_moves(inventory.pages)
        self.local = placement.local_work(inventory.pages, inventory.early)
        served = placement.record.without_urls(self._off_urls)
        self.files: OutputFiles = sort_files(
            job.output, job.settings, inventory, served, job.site.content
        )

    def _identify_the_rest(self) -> set[str]:
        """Find what a generator tells of only at its end: files, feeds and listings.

        Return the URLs of the feeds that this build has switched off.
        """
        job, placement, inventory = self._job, self._placement, self._inventory
        unplaced = [page for page in inventory.pages if page.owner not in placement.pages]
        state, is_live_site = placement.look(unplaced, Surroundings()), job.answers_for_live_pages
        if job.settings.files:
            # A laptop or a branch may just be behind the live site.
            own = (job.stored.record if is_live_site else job.stored.file.record).files
            placement.record = self._copied.follow(placement.record, placement.past, own)
        off = feeds.switched_off(job.site, inventory, placement.record, deploys=is_live_site)
        placement.identify(unplaced, replace(state, unknown={e.owner for e in off if e.owner}))
        return {entry.url for entry in off}

    def plan(self, unlisted: Unlisted) -> Plan:
        job, placement, off, local = self._job, self._placement, self._off_urls, self.local
        held = {*self._inventory.held, *local.held}
        inventory = replace(self._inventory, held=held)
        catalog, documents = self.files.catalog.hiding(unlisted), unlisted.documents
        own = {
            *own_urls(
                placement,
                job.stored,
                is_live_site=job.answers_for_live_pages,
                is_locked=job.is_locked,
            ),
            *off,
        }
        # Only a deploy's rules are sure to be public, and only a rendered page to be listed.
        redirects = job.rules if job.deploys and documents else ()
        recorded = record_build(
            placement,
            catalog,
            inventory,
            job.site.url,
            job.sources.slug_rules,
            redirects,
            own,
            local,
        )
        sites, moved = site_address.check(job.known_addresses, job.own_address)
        sites = site_address.with_public(sites, job.site, job.sources.generator)
        pages = documents.values()
        built = anchors.built_pages(pages, job.output, inventory) if pages else None
        routing = self._routing(catalog, documents)
        plan = make_plan(placement, recorded, routing, sites, off, local, built)
        is_ci, configs = job.environment.is_ci, job.sources.generator.config_files
        # With no sources, only a later commit's lock clears a mark. A first run's URLs are public.
        can_mark = inventory.has_sources or bool(job.sources.repository and not plan.is_first)
        marked = Marker(local, plan.record, catalog).record(
            configs, has_sources=inventory.has_sources, adds=can_mark and not (is_ci or job.deploys)
        )
        plan = replace(plan, record=marked)
        explainer = Explainer(
            plan,
            placement,
            inventory,
            job.stored,
            job.sources,
            documents,
            is_ci=is_ci,
            is_live_site=job.answers_for_live_pages,
        )
        return replace(
            plan,
            problems=[*plan.problems, *moved, *explainer.problems()],
            traces=explainer.traces,
            notices=explainer.notices(),
            news=[
                *explainer.news(job.site, local.newly_left(plan.record, recorded.dropped)),
                *unguarded.notices(plan.changes, unlisted.guards),
            ],
        )

    def unlisted(self, documents: Mapping[str, Document]) -> Unlisted:
        job, catalog, record = self._job, self.files.catalog, self._placement.record
        rules = guards.in_folder(job.output.path, catalog.files) if documents else []
        rules += guards.in_sources(job.site) if job.sources.generator.suffixes else []
        moves = {}
        for url, entry in record.entries.items():
            if page := entry.owner and catalog.by_owner.get(entry.owner):
                moves[url] = page.file
            elif isinstance(entry.target, UrlTarget):
                moves[url] = urls.to_file(entry.target.url)
        guarded = Guards.read(job.site, rules, job.settings.disallowed)
        return Unlisted(job.site.url, catalog, guarded, documents, self._inventory.announced, moves)

    def _routing(self, catalog: Catalog, documents: Mapping[str, Document]) -> Routing:
        job, url = self._job, self._job.site.url

        @cache
        def ids(file: str) -> Collection[str]:
            if documents:
                return documents[file].ids if file in documents else ()
            page = catalog.page_of.get(file)
            return {*job.sources.contents.ids(page), *self._built_heirs(page)} if page else ()

        former = list(map(SiteUrl.parse, job.addresses.before(str(url))))
        return Routing(url, former, job.settings, job.rules, job.anchor_rules, catalog, ids)

    def _built_heirs(self, page: Page) -> Iterator[str]:
        """Yield the ids that old anchors lead to, and that only a build can show to be gone."""
        record, watch = self._placement.record, self._placement.past.sections
        page_id = record.ids.get(page.owner)
        for section in record.heirs - watch.sources.shown if watch else ():
            if section[0] == page_id and section in record.sections and not record.is_lost(section):
                yield section[1]

    def to_store(self, plan: Plan, written: Written, record: Record) -> Record:
        links, documents = written.edited.links, written.edited.documents
        if self._job.settings.files and record is plan.record:
            record = self._copied.with_digests(record, linked_files(links))
        record = note_links(plan.to_store(record), to_numbered_ids(links, documents))
        return self._inventory.annotate(record, links)
