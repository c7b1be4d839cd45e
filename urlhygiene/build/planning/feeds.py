"""Feeds, which many sites turn off in development. Such a build neither records nor loses them."""

from urlhygiene import urls
from urlhygiene.build.inventory import Inventory
from urlhygiene.build.planning.plan import Plan
from urlhygiene.record.model import Entry, Record
from urlhygiene.record.targets import PageTarget
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Address, Kind, Page, Purpose, Site
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.support.values import replace
from urlhygiene.urls import SiteUrl


def tracked(site: SiteUrl, inventory: Inventory) -> Inventory:
    """Feeds that a plugin's site builds with no address cannot be the published ones."""
    if site.origin or not inventory.has_sources:
        return inventory
    return replace(inventory, pages=[p for p in inventory.pages if p.kind is not Kind.FEED])


def switched_off(site: Site, inventory: Inventory, record: Record, *, deploys: bool) -> list[Entry]:
    """Return the entries that this build has to leave alone."""
    built = {_switch(page.owner) for page in inventory.pages if page.kind is Kind.FEED}
    may_lose = site.url.origin or not inventory.has_sources
    if may_lose and site.purpose is not Purpose.DEVELOPMENT and (built or deploys):
        return []

    def is_off(entry: Entry) -> bool:
        target = entry.target.owner if isinstance(entry.target, PageTarget) else None
        feeds = (each for each in (entry.owner, target) if each and each.kind is OwnerKind.FEED)
        return any(_switch(each) not in built for each in feeds)

    return list(filter(is_off, record.entries.values()))


def _switch(feed: Owner) -> Owner:
    """One setting turns on the feeds of all tags, while a feed of the whole site has its own."""
    return feed if feed.is_main_feed else feed.family


def put_back(plan: Plan, content: str) -> Plan:
    """Add the feeds that are switched off, where they were last published, and their redirects."""
    record, catalog, lost = plan.record, plan.catalog, {entry.url for entry in plan.lost}

    def is_sent_along(feed: Owner) -> bool:
        listing = record.listing_of(feed)
        return bool(listing and listing.fate)

    off = [
        Page(page.owner, address, address, Kind.FEED)
        for page in map(record.page, record.ids.values())
        if page.owner.kind is OwnerKind.FEED and page.owner not in catalog.by_owner
        if page.url and not (page.fate or page.url in lost or is_sent_along(page.owner))
        for address in [Address(page.url, urls.to_file(page.url))]
    ]
    if not off:
        return plan
    catalog = Catalog([*catalog.pages, *off], catalog.files, content).hiding(catalog.unlisted)
    routes = replace(plan.routing, catalog=catalog).route(record, record)
    return replace(plan, catalog=catalog, redirects=routes.redirects, resolver=routes.resolver)
