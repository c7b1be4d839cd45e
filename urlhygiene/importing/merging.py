"""Importing another `urls.lock`, or the `urlhygiene.json` of a deployed site."""

from collections.abc import Collection, Container, Iterator
from contextlib import suppress
from pathlib import PurePosixPath

from urlhygiene import urls
from urlhygiene.build.dry_run import DryRun
from urlhygiene.build.netlify import PUBLISHED
from urlhygiene.commands.editing import known_past
from urlhygiene.importing import Imported
from urlhygiene.importing.occupancy import Occupancy
from urlhygiene.past.memory import Memory
from urlhygiene.past.publishing import adopt, publish
from urlhygiene.record import editing
from urlhygiene.record.model import Entry, Record
from urlhygiene.record.public import bundle, masking
from urlhygiene.record.spelling import spell_owner
from urlhygiene.record.targets import Anchor
from urlhygiene.redirects.derivation import derive
from urlhygiene.redirects.resolver import NoDestinationError, Resolver
from urlhygiene.support.values import replace


def merge(data: bytes, source: str, site: DryRun) -> Imported:
    ours, pages, occupancy = known_past(site), site.plan.catalog.by_owner, Occupancy(site)
    unplaced: list[str] = []
    copy = bundle.parse(data, source, site.job.site.version, unplaced).copy
    other = masking.unmasked(copy, ours, site.job.sources.tree, site.job.site.content).record
    other = _with_our_names(other, ours, site)

    def is_new(entry: Entry) -> bool:
        if entry.owner in pages:
            return entry.url not in ours.entries or ours.entries[entry.url].owner not in pages
        return entry.url not in site.plan.record.urls and not occupancy.live(entry.url)

    new = {
        url for url, entry in other.entries.items() if url not in ours.forgotten and is_new(entry)
    }
    known = other.entries.keys() - new
    # This site's deploys fail for the lost URLs of its published copy, until they are settled.
    is_deploys = data.lstrip().startswith(b"{") or urls.split(source)[0].endswith(
        PurePosixPath(PUBLISHED).name
    )
    refused = dict(_clashes(other, new, occupancy, site))
    while True:  # leaving one URL out can strand another
        new -= refused.keys()
        lost, faults = _failures(other, new, site)
        for url, page in () if is_deploys else lost.items():
            faults[url] = (
                f"{url} belongs to {page}, which is not here; move or retire it with --add."
            )
        if not faults:
            break
        refused |= faults
    unplaced += (f"{source}: {why}" for why in refused.values())
    unplaced += (
        f"{url} was added, but its page {page} is not here. Move or retire it."
        for url, page in lost.items()
    )
    published = {*site.plan.past.committed, *site.job.stored.deployed.told.urls}
    record = _with_feed_ids(_added(ours, other, new), other, published)
    if record.is_built and not ours.is_built:
        unknown = [page for owner, page in pages.items() if owner not in other.ids]
        record = adopt(record, unknown, site.job.sources.slug_rules, Memory())
    return Imported(record, len(record.urls - ours.urls), len(known - refused.keys()), unplaced)


def _with_our_names(other: Record, ours: Record, site: DryRun) -> Record:
    """Rename the pages that the other file knows by other names, as a shared URL shows."""
    known = {*site.plan.catalog.by_owner, *ours.ids}
    pages = {
        entry.page_id: replace(entry.page, owner=owner)
        for url, entry in other.entries.items()
        if entry.page and entry.owner and entry.owner not in known and not entry.target
        if (own := site.plan.record.entries.get(url)) and (owner := own.owner)
    }
    return other.put(pages=pages)


def _added(record: Record, other: Record, new: Collection[str]) -> Record:
    """Add some of another record's URLs. Where both have a page, ours stands."""
    refused = other.urls.difference(new, record.holders)
    other = other.without_urls(other.urls.difference(new))
    theirs = {key: fact.value for key, fact in other.pages.items()}
    ids = {
        key: (not page.has_left and record.ids.get(page.owner))
        or (record.new_id(key) if key in record.pages else key)
        for key, page in theirs.items()
    }
    other = editing.unite(other.put(pages={ids[key]: page for key, page in theirs.items()}), ids)
    pages = {
        k: page
        for k, (_, page) in other.pages.items()
        if not (k in record.pages and record.page(k).url)
    }
    # Of moved files, a command saves only the user's word.
    files = {key: page for key, page in pages.items() if page.is_old_file and page.fate}
    holders = {
        u: each for u, (_, each) in other.holders.items() if u in new or u not in record.holders
    }
    anchors = {
        url: fate
        for url, (_, fate) in other.old_anchors.items()
        if url not in record.old_anchors and Anchor(url).page_url not in refused
    }
    record = record if record.site_lines else record.with_sites(other.sites)
    record = record.put(pages=files, by_user=True)
    return record.put(pages=pages, holders=holders, old_anchors=anchors).pruned()


def _with_feed_ids(record: Record, other: Record, published: Container[str]) -> Record:
    """Give a post its feed id from there, if it was copied in and built before this import."""
    pages = {
        key: editing.with_start_of(own, theirs)
        for owner, key in record.ids.items()
        if (own := record.page(key)).first not in published
        if (theirs := other.named(owner)) and theirs.first and theirs.url == own.first
    }
    return record.put(pages=pages)


def _clashes(
    other: Record, new: Collection[str], occupancy: Occupancy, site: DryRun
) -> Iterator[tuple[str, str]]:
    """Yield the redirects that were chosen there and would overrule this site, with the reasons.

    A page's former address is no choice, and may have gone to another page since.
    """
    plan = site.plan
    resolver = Resolver(
        _added(plan.record, other, other.urls - plan.record.urls), plan.catalog, site.job.rules
    )
    for url, entry in other.entries.items():
        why = ""
        if entry.target and entry.owner in plan.catalog.by_owner:
            # A build would take the page for a newcomer in a retired page's file.
            why = "was moved or retired there, but its page is still here" if url in new else ""
        elif entry.is_moved_file and entry.target and not resolver.landing(entry.target):
            why = "leads to a file that is not here" if url in new else ""
        elif (entry.target or entry.is_alias) and (step := resolver.step(entry)):
            with suppress(NoDestinationError):  # `_failures` finds those
                destination = resolver.destination(step)
                why = occupancy.refusal(url, destination, resolver)
        if why:
            yield url, f"{url} {why}."


def _failures(
    other: Record, new: Collection[str], site: DryRun
) -> tuple[dict[str, str], dict[str, str]]:
    """Return the URLs that a build would find lost, with their pages, and those at fault."""
    plan = site.plan
    record = publish(_added(plan.record, other, new), plan.catalog.pages, Memory())
    derived = derive(record, plan.catalog, site.job.rules)
    return (
        {e.url: spell_owner(e.page.owner) for e in derived.lost if e.page and e.url in new},
        {problem.url: problem.message for problem in derived.problems if problem.url in new},
    )
