"""Sets what was built against what was published. It writes nothing."""

from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct

from urlhygiene.build import untracked
from urlhygiene.build.inventory import Inventory, Stock
from urlhygiene.build.job import Job
from urlhygiene.build.placement import Placement
from urlhygiene.build.recording import record
from urlhygiene.build.routing import Routes, route
from urlhygiene.build.slug_rules import check_slug
from urlhygiene.errors import located
from urlhygiene.matching.changes import Changes, Relocated
from urlhygiene.notices import collisions, lost_urls, schedule, unrecorded, versions
from urlhygiene.output.documents import Document
from urlhygiene.past.moves import list_changes
from urlhygiene.record.anchors import Anchor
from urlhygiene.record.model import Entry, History
from urlhygiene.record.target import UrlTarget
from urlhygiene.redirects.anchors import AnchorResolver, Anchors
from urlhygiene.redirects.model import Redirects
from urlhygiene.redirects.resolver import Resolver
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Kind, Problem


class Plan(Struct, frozen=True):
    catalog: Catalog
    is_first: bool
    """Whether no build has recorded this site yet."""
    from_past: Collection[str]
    """The URLs that git or a snapshot knows to have been published, and the history file lacks."""
    orphaned: Collection[str]
    """More such URLs, which are left out because their pages are gone."""
    before: History
    """The history as it was, with vanished files followed to their new names."""
    history: History
    """The history once this build is published."""
    changes: Changes
    redirects: Redirects
    resolver: Resolver
    anchors: Anchors
    anchor_resolver: AnchorResolver
    problems: Sequence[Problem]
    notices: Sequence[str]


def make_plan(
    job: Job,
    placement: Placement,
    inventory: Inventory,
    stock: Stock,
    documents: Mapping[str, Document],
) -> Plan:
    catalog, pages, is_untracked = stock.catalog, inventory.pages, job.settings.is_untracked
    _check_failed(inventory)
    recorded = record(job, placement, inventory, catalog)
    routes = route(job, recorded.after, placement.known.departures, catalog, documents)
    tracked = [page for page in catalog.by_owner.values() if not is_untracked(page.url)]
    changes = list_changes(recorded.before, tracked, placement.followed.renamed)._replace(
        relocated=_relocated(job, placement, routes)
    )
    waiting = schedule.waiting(routes.lost, routes.history, inventory.held)
    lost = [entry for entry in routes.lost if entry not in waiting and not is_untracked(entry.url)]
    losses, why_unknown = lost_urls.report(job, placement, inventory, lost, documents)
    problems = [
        *inventory.problems,
        *(problem for problem in placement.problems if problem.url in catalog.file_at),
        *recorded.problems,
        *routes.problems,
        *collisions.find(pages, inventory.assets),
        *losses,
    ]
    has_moves = any(move.page.kind is Kind.CONTENT for move in changes.moved)
    notices = [
        *placement.notices,
        *stock.notices,
        *(inventory.if_pages_move if has_moves else ()),
        *(inventory.if_first if placement.is_first else ()),
        *why_unknown,
        *unrecorded.notices(job, placement.known, recorded.unrecorded, catalog, routes.redirects),
        *schedule.notices(waiting),
        *versions.notices(job, catalog, routes.redirects),
        *recorded.notices,
    ]
    return Plan(
        catalog,
        placement.is_first,
        recorded.from_past,
        recorded.orphaned,
        untracked.without(job, recorded.before).merged(placement.set_aside),
        untracked.without(job, routes.history).merged(placement.set_aside),
        changes,
        routes.redirects,
        routes.resolver,
        routes.anchors,
        routes.anchor_resolver,
        problems,
        list(dict.fromkeys(notices)),
    )


def _relocated(job: Job, placement: Placement, routes: Routes) -> tuple[Relocated, ...]:
    """The files and sections whose move the history has yet to record."""
    new: list[Entry | Anchor] = [
        *placement.departed_files,
        *(routes.history.anchors - job.recorded.anchors),
    ]
    return tuple(
        sorted(Relocated(e.url, e.target.url) for e in new if isinstance(e.target, UrlTarget))
    )


def _check_failed(inventory: Inventory) -> None:
    """A generator may drop a page for its slug with no word of why."""
    for source, slug in inventory.failed.items():
        if slug:
            with located(source):
                check_slug(slug, "slug")
