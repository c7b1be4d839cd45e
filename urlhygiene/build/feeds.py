"""Feeds, which many sites turn off in development. Such a build neither records nor loses them."""

from urlhygiene.build.inventory import Inventory
from urlhygiene.build.job import Job
from urlhygiene.record.model import Entry, History
from urlhygiene.record.target import PageTarget
from urlhygiene.site.model import Kind
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.support.values import replace


def is_main(owner: Owner) -> bool:
    """Whether it is a feed of the whole site, and not of one tag, category or author."""
    return owner.kind is OwnerKind.FEED and owner.name.count("/") < 2


def tracked(job: Job, inventory: Inventory) -> Inventory:
    """Feeds that are built with no address cannot be the published ones."""
    if job.site.url.origin:
        return inventory
    return replace(inventory, pages=[p for p in inventory.pages if p.kind is not Kind.FEED])


def switched_off(job: Job, inventory: Inventory, history: History) -> History:
    """The part of the history that this build has to leave alone."""
    built = {page.owner.family for page in inventory.pages if page.kind is Kind.FEED}
    may_lose = job.site.url.origin and not inventory.is_development
    if may_lose and (built or job.environment.could_deploy):
        return History()

    def is_off(entry: Entry) -> bool:
        target = entry.target.owner if isinstance(entry.target, PageTarget) else None
        feeds = (each for each in (entry.owner, target) if each and each.kind is OwnerKind.FEED)
        return any(each.family not in built for each in feeds)

    return History.of(line for line in history.lines() if is_off(line.entry))
