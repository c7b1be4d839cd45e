"""The history before this build and after it, as far as pages, feeds and files go."""

from collections.abc import Collection, Container, Sequence
from typing import NamedTuple

from urlhygiene.build import site_address, snapshots
from urlhygiene.build.inventory import Inventory
from urlhygiene.build.job import Job
from urlhygiene.build.placement import Placement, aliases
from urlhygiene.notices import unrecorded
from urlhygiene.notices.unrecorded import Unrecorded
from urlhygiene.record.anchors import after_takeovers
from urlhygiene.record.model import Entry, History
from urlhygiene.record.reconcile import reconcile
from urlhygiene.record.target import PageTarget, UrlTarget
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Problem
from urlhygiene.support.values import replace


class Recorded(NamedTuple):
    before: History
    after: History
    unrecorded: Unrecorded
    from_past: Collection[str]
    orphaned: Collection[str]
    problems: Sequence[Problem]
    notices: Sequence[str]


def record(job: Job, placement: Placement, inventory: Inventory, catalog: Catalog) -> Recorded:
    known, files = placement.known, {entry.url for entry in placement.departed_files}
    own = snapshots.own_urls(job, known, placement.history, catalog) | files
    before = _without_dropped_pages(placement.history, own, catalog)
    strangers = sorted(placement.history.urls.intersection(known.recalled) - before.urls)
    found = unrecorded.sort_out(placement.followed.unrecorded, before, catalog)
    before = before.with_entries([*found.usable, *before.entries])

    pages = inventory.pages
    own_aliases = {p.owner: aliases(job, p, certain=True) for p in pages if p.meta.aliases}
    now = reconcile(before, pages, own_aliases, inventory.held)
    dates = {
        placement.first_url(page): date
        for page in catalog.by_owner.values()
        if page.date and (date := placement.first_date(page)) != page.date
    }
    holders = {entry.url: entry.owner for entry in now.history.entries}
    left_for = {
        entry.url: page.url
        for entry in before.deciding(catalog.by_owner).values()
        if entry.owner
        and (page := catalog.by_owner.get(entry.owner))
        and holders[entry.url] != page.owner
    }
    anchors = frozenset(after_takeovers(before.anchors, left_for))
    sites, site_problems = site_address.check(job)
    return Recorded(
        before,
        replace(now.history, sites=sites, anchors=anchors, dates={**before.dates, **dates}),
        found,
        {*known.restored, *known.recalled, *files, *(entry.url for entry in found.usable)},
        {*strangers, *(entry.url for entry in found.orphaned)},
        [*now.problems, *site_problems],
        [
            *unrecorded.of_snapshots(job, before.urls.intersection(known.recalled), strangers),
            *now.notices,
        ],
    )


def _without_dropped_pages(history: History, own: Container[str], catalog: Catalog) -> History:
    """Drop the entries that came from another version of the site, if this one lacks their page."""

    def is_kept(entry: Entry) -> bool:
        if entry.url in own or entry.owner in catalog.by_owner:
            return True
        if isinstance(entry.target, PageTarget):
            return entry.target.owner in catalog.by_owner
        return entry.settled and not isinstance(entry.target, UrlTarget)

    return history.with_entries(filter(is_kept, history.entries))
