"""Sets what was built against what was published. It writes nothing."""

from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass

from urlhygiene.changes.model import Changes
from urlhygiene.changes.moves import list_changes
from urlhygiene.errors import located
from urlhygiene.history.model import Entry, History
from urlhygiene.history.reconcile import reconcile
from urlhygiene.history.target import PageTarget, UrlTarget
from urlhygiene.output.documents import Document
from urlhygiene.pipeline import collisions, lost_urls, unrecorded
from urlhygiene.pipeline.candidates import check_slug
from urlhygiene.pipeline.inventory import Inventory, Stock
from urlhygiene.pipeline.job import Job
from urlhygiene.pipeline.placement import Placement, aliases, identify
from urlhygiene.redirects.derivation import derive
from urlhygiene.redirects.model import Redirects
from urlhygiene.redirects.resolver import Resolver
from urlhygiene.redirects.rules import RedirectRule
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Kind, Problem
from urlhygiene.site.owner import OwnerKind


@dataclass(frozen=True)
class Plan:
    catalog: Catalog
    is_first: bool
    """Whether no build has recorded this site yet."""
    from_git: Collection[str]
    """The URLs that git knows to have been published, and the history file lacks."""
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
    own = {*job.recorded.urls, *known.restored}
    before = _without_dropped_pages(placement.history, own, catalog)
    found = unrecorded.sort_out(placement.followed.unrecorded, before, catalog)
    before = before.with_entries([*found.usable, *before.entries])
    own_aliases = {p.owner: aliases(job, p, certain=True) for p in pages if p.meta.aliases}
    now = reconcile(before, pages, own_aliases)
    changes = list_changes(before, catalog.by_owner.values(), placement.followed.renamed)
    rules = [*_uncertain_aliases(job, catalog), *job.rules]
    derived = derive(now.history, catalog, rules, with_id=bool(slugs and slugs.with_id))
    losses, why_unknown = lost_urls.report(job, placement, inventory, derived.lost, documents)
    problems = [
        *inventory.problems,
        *(problem for problem in placement.problems if problem.url in catalog.file_at),
        *now.problems,
        *derived.problems,
        *collisions.find(pages, inventory.assets),
        *losses,
    ]
    has_moves = any(move.page.kind is Kind.CONTENT for move in changes.moved)
    notices = [*placement.notices, *stock.notices, *(inventory.if_pages_move if has_moves else ())]
    notices += (
        *why_unknown,
        *unrecorded.notices(known, found, catalog, derived.redirects, job.file.name),
    )
    return Plan(
        catalog,
        placement.is_first,
        {*known.restored, *(entry.url for entry in found.usable)},
        {entry.url for entry in found.orphaned},
        before,
        now.history,
        changes,
        derived.redirects,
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
