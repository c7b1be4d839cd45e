"""The record before this build and after it, as far as pages, feeds and files go."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.build.inventory import Inventory
from urlhygiene.build.local_work import LocalWork
from urlhygiene.build.placement import Placement, aliases
from urlhygiene.build.stored import Stored
from urlhygiene.errors import located
from urlhygiene.matching.changes import Lost
from urlhygiene.past.advance import record_pages
from urlhygiene.past.joining import Past
from urlhygiene.past.publishing import claim_aliases, note_posts
from urlhygiene.placing.slug_rules import SlugRules, check_slug
from urlhygiene.privacy import withholding
from urlhygiene.record.editing import send_urls
from urlhygiene.record.facts import Revision
from urlhygiene.record.model import Entry, Record
from urlhygiene.record.targets import PageId, PageLink, PageTarget, Target, UrlTarget
from urlhygiene.record.values import FORGOTTEN, Holder
from urlhygiene.redirects.rules import OUR_SETTING, RedirectRule
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Problem
from urlhygiene.site.owner import Owner
from urlhygiene.support.values import replace
from urlhygiene.urls import SiteUrl


class Recorded(NamedTuple):
    before: Record
    after: Record
    dropped: Collection[str]
    """URLs that are left out: those of pages from elsewhere, and those never published."""
    orphaned: Record
    """What the record said of those."""
    withheld: Mapping[PageId, Lost]
    problems: Sequence[Problem]


def record_build(
    placement: Placement,
    catalog: Catalog,
    inventory: Inventory,
    site: SiteUrl,
    rules: SlugRules,
    redirects: Sequence[RedirectRule],
    own: Collection[str],
    local: LocalWork,
) -> Recorded:
    """`own` are the URLs that this build answers for. The loss of any other fails nothing."""
    record, pages, past = placement.record, list(catalog.by_owner.values()), placement.past
    _check_failed(inventory)
    record = _with_later_takeovers(record, past, catalog)
    record = _with_decisions_shared(record, catalog)
    record, withheld = withholding.withhold(record, past.stored, catalog)
    for page_id in withheld:  # its last text is the one that was listed
        past.memory.seen.pop(page_id, None)
    record = local.given_back(record, catalog)
    dropped = local.dropped_urls(record, catalog)
    record = local.with_public_firsts(local.without_anchors(record, dropped))
    dropped |= {entry.url for entry in _strangers(record, catalog, own)}
    before = _with_urls_of_copies(record.without_urls(dropped), past.stored, catalog)
    after = note_posts(record_pages(before, pages, rules, past.memory), pages, inventory.held)
    claimed = {page.owner: aliases(site, page, certain=True) for page in pages if page.meta.aliases}
    for owner, old in [(owner, url) for owner, some in claimed.items() for url in some]:
        for url, copy in urls_of_copies(old, owner, catalog):
            claimed.setdefault(copy, []).append(url)
    after, problems = claim_aliases(_with_others_rules(after, redirects, catalog), pages, claimed)
    dropped -= after.urls
    return Recorded(before, after, dropped, record.with_only(dropped), withheld, problems)


def own_urls(
    placement: Placement, stored: Stored, *, is_live_site: bool, is_locked: bool
) -> Iterator[str]:
    """Yield the URLs that this build answers for. A laptop may be behind the live site."""
    yield from placement.caught_up.own_urls
    if is_live_site and not is_locked:
        yield from placement.maybe_deployed()
    for url in stored.only_deployed:
        if is_live_site or placement.record.holder(url) in placement.past.memory.seen:
            yield url


def _check_failed(inventory: Inventory) -> None:
    """A generator may drop a page for its slug with no word of why."""
    for source, slug in inventory.failed.items():
        if slug:
            with located(source):
                check_slug(slug, "slug")


def _with_later_takeovers(record: Record, past: Past, catalog: Catalog) -> Record:
    """Leave a URL to a live page that took it while another branch sent it elsewhere."""
    holders = {
        page.url: Holder(page_id)
        for copy in past.memory.copies
        for page_id, (revision, page) in copy.numbered.pages.items()
        if page_id in record.pages and record.is_outvoted(page_id, page.url)
        if (latest := past.stored.pages.get(page_id)) and latest.revision == revision
        if record.page(page_id).owner in catalog.by_owner
    }
    return record.put(holders=holders)


def _with_decisions_shared(record: Record, catalog: Catalog) -> Record:
    """Let the user's word on a missing page's last URL cover that page.

    A checkout may know only that URL, from the log of a deploy that knows the page.
    """
    pages, holders = {}, {}
    for page_id, (_, page) in record.pages.items():
        revision, holder = record.holders.get(page.url, (Revision(), FORGOTTEN))
        is_missing = not page.fate and (page.has_left or page.owner not in catalog.by_owner)
        if is_missing and revision.is_decision and holder.is_alias and holder.page != page_id:
            pages[page_id] = replace(page, fate=holder.target or PageLink(holder.page))
            holders[page.url] = Holder(page_id)
    return record.put(pages=pages, by_user=True).put(holders=holders)


def _with_others_rules(record: Record, rules: Sequence[RedirectRule], catalog: Catalog) -> Record:
    """Record another plugin's redirects to listed pages, so that they outlast that plugin."""

    def is_open(url: str) -> bool:
        fact = record.holders.get(url)
        return fact is None or (fact.value.is_alias and not fact.revision.decisions)

    targets = {
        rule.old: target
        for rule in rules
        if rule.origin != OUR_SETTING and is_open(rule.old) and not catalog.find(rule.old)
        if (target := _listed_page(rule.target, catalog))
    }
    return send_urls(record, targets, by_user=False) if targets else record


def _listed_page(target: Target, catalog: Catalog) -> PageTarget | None:
    page, fragment = None, ""
    if isinstance(target, PageTarget):
        page, fragment = catalog.page_named(target.owner), target.fragment
    elif isinstance(target, UrlTarget):
        path, query, fragment = urls.split(target.url)
        page = None if query else catalog.page_of.get(catalog.find(path) or "")
    return PageTarget(page.owner, fragment) if page and catalog.is_listed(page) else None


def _strangers(record: Record, catalog: Catalog, own: Collection[str]) -> Iterator[Entry]:
    """Find what only another version, a preview, a deploy or a commit had, and leads nowhere."""
    own_pages = {record.holder(url) for url in own} & record.pages.keys()
    # A checkout that still builds a page's URL may be from before all that has become of it.
    own_pages -= {record.holder(url) for url in own if url in catalog.file_at}
    own_pages |= {record.page(each).sent_to for each in own_pages} - {""}
    for entry in record.entries.values():
        if entry.url in own or entry.page_id in own_pages or entry.owner in catalog.by_owner:
            continue
        if entry.page and entry.page.is_old_file:
            continue  # this build has just found it moved or gone
        target = entry.target
        is_missing = isinstance(target, PageTarget) and target.owner not in catalog.by_owner
        if target is None or is_missing or isinstance(target, UrlTarget):
            yield entry


def _with_urls_of_copies(record: Record, stored: Record, catalog: Catalog) -> Record:
    """Git knows a source's own URL. An untranslated page had it in each language's folder too."""
    holders = {}
    for url in record.urls - stored.urls:
        for copy_url, owner in urls_of_copies(url, record.entries[url].owner, catalog):
            if owner in record.ids and copy_url not in record.holders:
                holders[copy_url] = Holder(record.ids[owner], is_alias=True)
    return record.put(holders=holders)


def urls_of_copies(url: str, owner: Owner | None, catalog: Catalog) -> Iterator[tuple[str, Owner]]:
    original = catalog.by_owner.get(owner) if owner else None
    for copy in catalog.copies_of.get(original.owner, ()) if original else ():
        if original and url != original.url and copy.url.endswith(original.url):
            yield copy.url.removesuffix(original.url) + url, copy.owner
