"""Sets what was built against what was published. It writes nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from urlhygiene.changes.model import Changes
from urlhygiene.changes.moves import list_changes
from urlhygiene.changes.tracking import Tracked
from urlhygiene.errors import located
from urlhygiene.history.model import Entry, History
from urlhygiene.history.reconcile import reconcile
from urlhygiene.history.target import PageTarget, UrlTarget
from urlhygiene.pipeline import collisions, lost_urls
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


@dataclass(frozen=True)
class Plan:
    catalog: Catalog
    tracked: Tracked
    before: History
    """The history as it was, with vanished files followed to their new names."""
    history: History
    """The history once this build is published."""
    changes: Changes
    redirects: Redirects
    resolver: Resolver
    problems: Sequence[Problem]
    notices: Sequence[str]


def make_plan(job: Job, placement: Placement, inventory: Inventory, stock: Stock) -> Plan:
    catalog, pages, slugs = stock.catalog, inventory.pages, job.settings.slug_options
    _check_failed(inventory)
    unplaced = [page for page in pages if page.owner not in placement.pages]
    placement = identify(job, placement, unplaced, sources=False)
    before = _without_dropped_pages(placement.history, job.recorded, catalog)
    own_aliases = {p.owner: aliases(job, p, certain=True) for p in pages if p.meta.aliases}
    now = reconcile(before, pages, own_aliases)
    changes = list_changes(before, catalog.by_owner.values(), placement.tracked.renamed)
    rules = [*_uncertain_aliases(job, catalog), *job.rules]
    derived = derive(now.history, catalog, rules, with_id=bool(slugs and slugs.with_id))
    problems = [
        *inventory.problems,
        *(problem for problem in placement.problems if problem.url in catalog.file_at),
        *now.problems,
        *derived.problems,
        *collisions.find(pages, inventory.assets),
        *lost_urls.describe(derived.lost, job.tree, inventory.failed, placement.tracked.candidates),
    ]
    has_moves = any(move.page.kind is Kind.CONTENT for move in changes.moved)
    notices = [*placement.notices, *stock.notices, *(inventory.if_pages_move if has_moves else ())]
    return Plan(
        catalog,
        placement.tracked,
        before,
        now.history,
        changes,
        derived.redirects,
        derived.resolver,
        problems,
        [*dict.fromkeys(notices), *now.notices],
    )


def _check_failed(inventory: Inventory) -> None:
    """A generator may drop a page for its slug with no word of why."""
    for source, slug in inventory.failed.items():
        if slug:
            with located(source):
                check_slug(slug, "slug")


def _without_dropped_pages(history: History, recorded: History, catalog: Catalog) -> History:
    """Drop the entries that came from another version of the site, if this one lacks their page."""
    own = {entry.url for entry in recorded.entries}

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
