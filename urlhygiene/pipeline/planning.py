"""Sets what was built against what was published. It writes nothing."""

from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from urlhygiene.changes.model import Changes
from urlhygiene.changes.moves import list_changes
from urlhygiene.errors import located
from urlhygiene.history.model import Entry, History
from urlhygiene.history.reconcile import reconcile
from urlhygiene.history.target import PageTarget, UrlTarget
from urlhygiene.output.documents import Document
from urlhygiene.pipeline import (
    collisions,
    lost_urls,
    schedule,
    site_address,
    snapshots,
    unrecorded,
    untracked,
    versions,
)
from urlhygiene.pipeline.candidates import check_slug
from urlhygiene.pipeline.inventory import Inventory, Stock
from urlhygiene.pipeline.job import Job
from urlhygiene.pipeline.placement import Placement, aliases, identify
from urlhygiene.redirects.derivation import derive
from urlhygiene.redirects.former_paths import with_former_paths
from urlhygiene.redirects.model import Redirects
from urlhygiene.redirects.resolver import Resolver
from urlhygiene.redirects.rules import RedirectRule
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Kind, Problem
from urlhygiene.site.owner import OwnerKind
from urlhygiene.urls import SiteUrl


@dataclass(frozen=True)
class Plan:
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
    problems: Sequence[Problem]
    notices: Sequence[str]


def make_plan(
    job: Job,
    placement: Placement,
    inventory: Inventory,
    stock: Stock,
    documents: Mapping[str, Document],
) -> Plan:
    catalog, pages, slugs = stock.catalog, inventory.pages, job.settings.slug_options
    _check_failed(inventory)
    unplaced = [page for page in pages if page.owner not in placement.pages]
    placement = identify(job, placement, unplaced, set(OwnerKind) - {OwnerKind.SOURCE})
    assert placement.recollection
    known = placement.recollection.caught_up
    before = _without_dropped_pages(
        placement.history, snapshots.own_urls(job, known, placement.history, catalog), catalog
    )
    strangers = sorted(placement.history.urls.intersection(known.recalled) - before.urls)
    found = unrecorded.sort_out(placement.followed.unrecorded, before, catalog)
    before = before.with_entries([*found.usable, *before.entries])
    own_aliases = {p.owner: aliases(job, p, certain=True) for p in pages if p.meta.aliases}
    now = reconcile(before, pages, own_aliases, inventory.held)
    tracked = [p for p in catalog.by_owner.values() if not job.settings.is_untracked(p.url)]
    changes = list_changes(before, tracked, placement.followed.renamed)
    rules = [*_uncertain_aliases(job, catalog), *job.rules]
    derived = derive(now.history, catalog, rules, with_id=bool(slugs and slugs.with_id))
    redirects = _with_former_paths(job, derived.redirects, catalog)
    waiting = schedule.waiting(derived.lost, now.history, inventory.held)
    lost = [e for e in derived.lost if e not in waiting and not job.settings.is_untracked(e.url)]
    losses, why_unknown = lost_urls.report(job, placement, inventory, lost, documents)
    sites, site_problems = site_address.check(job)
    problems = [
        *inventory.problems,
        *(problem for problem in placement.problems if problem.url in catalog.file_at),
        *now.problems,
        *derived.problems,
        *collisions.find(pages, inventory.assets),
        *losses,
        *site_problems,
    ]
    has_moves = any(move.page.kind is Kind.CONTENT for move in changes.moved)
    notices = [*placement.notices, *stock.notices, *(inventory.if_pages_move if has_moves else ())]
    notices += (
        *why_unknown,
        *unrecorded.notices(job, known, found, catalog, redirects),
        *unrecorded.of_snapshots(
            job, [url for url in known.recalled if url in before.urls], strangers
        ),
        *schedule.notices(waiting),
        *versions.notices(job, catalog, redirects),
    )
    return Plan(
        catalog,
        placement.is_first,
        {*known.restored, *known.recalled, *(entry.url for entry in found.usable)},
        {*strangers, *(entry.url for entry in found.orphaned)},
        untracked.without(job, before),
        replace(untracked.without(job, now.history), sites=sites),
        changes,
        redirects,
        derived.resolver,
        problems,
        list(dict.fromkeys([*notices, *now.notices])),
    )


def _check_failed(inventory: Inventory) -> None:
    """A generator may drop a page for its slug with no word of why."""
    for source, slug in inventory.failed.items():
        if slug:
            with located(source):
                check_slug(slug, "slug")


def _with_former_paths(job: Job, redirects: Redirects, catalog: Catalog) -> Redirects:
    former = site_address.accepted(job).before(str(job.site.url))
    return with_former_paths(redirects, catalog, job.site.url, list(map(SiteUrl.parse, former)))


def _without_dropped_pages(history: History, own: Container[str], catalog: Catalog) -> History:
    """Drop the entries that came from another version of the site, if this one lacks their page."""

    def is_kept(entry: Entry) -> bool:
        if entry.url in own or entry.owner in catalog.by_owner:
            return True
        if isinstance(entry.target, PageTarget):
            return entry.target.owner in catalog.by_owner
        return entry.settled and not isinstance(entry.target, UrlTarget)

    return history.with_entries(filter(is_kept, history.entries))


def _uncertain_aliases(job: Job, catalog: Catalog) -> Iterator[RedirectRule]:
    """Aliases that redirect in this build, but are not recorded."""
    for page in catalog.by_owner.values():
        for url in aliases(job, page, certain=False):
            if not catalog.find(url):
                yield RedirectRule(url, PageTarget(page.owner), origin="aliases")
