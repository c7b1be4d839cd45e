"""Sets what was built against what was published. It writes nothing."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache

from msgspec import Struct

from urlhygiene.build import explaining, site_address, untracked
from urlhygiene.build.inventory import Inventory, OutputFiles
from urlhygiene.build.job import Job
from urlhygiene.build.placement import Placement
from urlhygiene.build.recording import record_build
from urlhygiene.build.routing import Routing
from urlhygiene.errors import located
from urlhygiene.matching.changes import Change
from urlhygiene.notices import collisions, schedule, versions
from urlhygiene.output import sitemap
from urlhygiene.output.documents import Document
from urlhygiene.past.changes import changes_between
from urlhygiene.past.evidence import note_texts
from urlhygiene.past.joining import Past
from urlhygiene.past.slug_rules import check_slug
from urlhygiene.record.model import Record
from urlhygiene.redirects.anchors import AnchorResolver, Anchors
from urlhygiene.redirects.model import Redirects
from urlhygiene.redirects.resolver import Resolver
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Kind, Problem
from urlhygiene.support.values import replace
from urlhygiene.urls import SiteUrl


class Plan(Struct, frozen=True):
    catalog: Catalog
    is_first: bool
    """Whether no build has recorded this site yet."""
    past: Past
    orphaned: Record
    """What only git or a deploy knows, and is left out because its pages are gone."""
    before: Record
    """The record as it was, with its pages under today's names."""
    record: Record
    """The record once this build is published."""
    changes: Sequence[Change]
    routing: Routing
    redirects: Redirects
    resolver: Resolver
    anchors: Anchors
    anchor_resolver: AnchorResolver
    problems: Sequence[Problem]
    notices: Sequence[str]

    def to_store(self, record: Record) -> Record:
        """Bring a record's fingerprints up to date, which only saving it needs."""
        noted = note_texts(record, self.past.memory, with_sections=self.past.sections is not None)
        return self.past.with_least_revisions(noted)


def make_plan(
    job: Job,
    placement: Placement,
    off_urls: Collection[str],
    inventory: Inventory,
    files: OutputFiles,
    documents: Mapping[str, Document],
) -> Plan:
    """`off_urls` stay in the record, though this build neither serves nor loses them."""
    catalog, settings, past = files.catalog, job.settings, placement.past
    _check_failed(inventory)
    own_urls = {*_own_urls(job, placement), *off_urls}
    recorded = record_build(placement, catalog, inventory, job.site.url, job.slug_rules, own_urls)
    record = recorded.after
    if past.sections:
        followed = past.sections.follow(untracked.without(settings, record))
        record = replace(record, old_anchors=followed.old_anchors)
    routing = _routing(job, catalog, documents)
    routes = routing.route(record.without_urls(off_urls), past.stored)
    sites, site_problems = site_address.check(job.recorded.sites, job.own_address)
    record = replace(record, old_anchors=routes.record.old_anchors).with_sites(sites).pruned()
    record, before = (untracked.without(settings, each) for each in (record, recorded.before))
    tracked = [page for page in catalog.by_owner.values() if not settings.is_untracked(page.url)]
    changes = changes_between(
        before if placement.is_first else past.stored, record, tracked, past.memory.evidence
    )
    waiting = schedule.waiting(routes.lost, routes.record, inventory.held)
    lost = [e for e in routes.lost if e not in waiting and not settings.is_untracked(e.url)]
    losses, why_unknown = explaining.losses(
        job, placement, routes.record, lost, inventory, documents
    )
    problems = [
        *inventory.problems,
        *(problem for problem in placement.problems if problem.url in catalog.file_at),
        *recorded.problems,
        *site_problems,
        *routes.problems,
        *explaining.anchor_problems(job, past, routes, catalog, is_rendered=bool(documents)),
        *collisions.find(inventory.pages, inventory.assets),
        *losses,
    ]
    moved = {change.new for change in changes if change.cause}
    has_moves = any(page.url in moved and page.kind is Kind.CONTENT for page in tracked)
    notices = [
        *placement.notices,
        *([_RIVAL_SITEMAP] if files.has_rival_sitemap and job.writes_sitemap else ()),
        *(inventory.if_pages_move if has_moves else ()),
        *(inventory.if_first if placement.is_first else ()),
        *why_unknown,
        *explaining.on_the_past(job, placement, recorded, record, catalog),
        *schedule.notices(waiting),
        *versions.notices(job.site, job.file.versions, job.recorded, catalog, routes.redirects),
    ]
    return Plan(
        catalog,
        placement.is_first,
        past,
        placement.record.with_only(recorded.dropped),
        replace(before, old_anchors=past.stored.old_anchors),
        record,
        changes,
        routing,
        routes.redirects,
        routes.resolver,
        routes.anchors,
        routes.anchor_resolver,
        problems,
        list(dict.fromkeys(notices)),
    )


_RIVAL_SITEMAP = (
    f"Another plugin or template writes {sitemap.FILE}, and ours replaces it. "
    "Turn that one off, or set sitemap to False to keep it."
)


def _own_urls(job: Job, placement: Placement) -> Iterator[str]:
    """Yield the URLs that this build answers for. A laptop may be behind the live site."""
    assert placement.caught_up
    yield from placement.caught_up.own_urls
    for url in job.recorded.urls - job.file.record.urls:
        page_id = placement.record.holder(url)
        if job.environment.could_deploy or page_id in placement.past.memory.seen:
            yield url


def _routing(job: Job, catalog: Catalog, documents: Mapping[str, Document]) -> Routing:
    @cache
    def ids(file: str) -> Collection[str]:
        if documents:
            return documents[file].ids if file in documents else ()
        return job.contents.ids(catalog.page_of[file]) if file in catalog.page_of else ()

    url = job.site.url
    former = site_address.accepted(job.recorded.sites, job.own_address).before(str(url))
    return Routing(
        url,
        list(map(SiteUrl.parse, former)),
        job.settings,
        job.rules,
        job.anchor_rules,
        catalog,
        ids,
    )


def _check_failed(inventory: Inventory) -> None:
    """A generator may drop a page for its slug with no word of why."""
    for source, slug in inventory.failed.items():
        if slug:
            with located(source):
                check_slug(slug, "slug")
