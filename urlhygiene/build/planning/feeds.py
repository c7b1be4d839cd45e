"""Feeds, which many sites turn off in development. Such a build neither records nor loses them."""

from urlhygiene.build.inventory import Inventory
from urlhygiene.record.model import Entry, Record
from urlhygiene.record.targets import PageTarget
from urlhygiene.site.model import Kind, Purpose, Site
from urlhygiene.site.owner import OwnerKind
from urlhygiene.support.values import replace
from urlhygiene.urls import SiteUrl


def tracked(site: SiteUrl, inventory: Inventory) -> Inventory:
    """Feeds that a plugin's site builds with no address cannot be the published ones."""
    if site.origin or not inventory.has_sources:
        return inventory
    return replace(inventory, pages=[p for p in inventory.pages if p.kind is not Kind.FEED])


def switched_off(site: Site, inventory: Inventory, record: Record, *, deploys: bool) -> list[Entry]:
    """Return the entries that this build has to leave alone."""
    built = {page.owner.family for page in inventory.pages if page.kind is Kind.FEED}
    may_lose = site.url.origin or not inventory.has_sources
    if may_lose and site.purpose is not Purpose.DEVELOPMENT and (built or deploys):
        return []

    def is_off(entry: Entry) -> bool:
        target = entry.target.owner if isinstance(entry.target, PageTarget) else None
        feeds = (each for each in (entry.owner, target) if each and each.kind is OwnerKind.FEED)
        return any(each.family not in built for each in feeds)

    return list(filter(is_off, record.entries.values()))
