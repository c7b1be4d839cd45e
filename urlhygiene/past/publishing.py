"""Puts into the record where pages are published."""

from collections.abc import Collection, Container, Iterable, Mapping, Sequence

from urlhygiene import urls
from urlhygiene.matching.comparison import SAMPLE_POSTS
from urlhygiene.past.memory import Memory, Seen
from urlhygiene.placing.slug_rules import SlugRules
from urlhygiene.record.facts import value_of
from urlhygiene.record.model import Record
from urlhygiene.record.spelling import name_of
from urlhygiene.record.targets import PageId
from urlhygiene.record.values import Holder, LastPlace, RecordedPage
from urlhygiene.site.model import Kind, Page, Problem
from urlhygiene.site.owner import Owner
from urlhygiene.support.values import replace


def publish(record: Record, pages: Iterable[Page], memory: Memory) -> Record:
    """Record each page at its URL. A page that the record lacks gets its id here."""
    facts, holders = {}, dict[str, Holder]()
    # Of two pages at one URL, the one that has it keeps it.
    for page in sorted(pages, key=lambda p: (record.latest(p.owner) != p.url, p.owner)):
        if not page.tracked or page.url in holders:
            continue
        page_id = record.ids.get(page.owner) or _welcome(record, page, memory)
        known = value_of(record.pages, page_id) or RecordedPage(page.owner)
        facts[page_id] = replace(known, url=page.url, first=known.first or page.url, fate=None)
        holders[page.url] = Holder(page_id)
        if known.url != page.url or known.fate:
            for url in filter(record.urls.__contains__, urls.spellings(page.url)):
                if record.holder(url) != page_id:
                    holders.setdefault(url, Holder(page_id))
    lost = [url for url, new in holders.items() if record.holder(url) != new.page]
    taken = {
        url: record.entries[url] for url in lost if url in record.holders and url in record.entries
    }
    memory.taken |= taken
    memory.losers |= {url: entry.page_id for url, entry in taken.items() if entry.page}
    return record.put(pages=facts, holders=holders)


def _welcome(record: Record, page: Page, memory: Memory) -> PageId:
    before = record.holders.get(page.url)
    page_id = record.new_id(page.url, page.owner.name, str(before.revision) if before else "")
    memory.born[page_id] = memory.step
    if page.owner.has_text and (version := memory.versions.get(page.owner)):
        memory.seen[page_id] = Seen(version, None)
        memory.edited.add(page_id)
    return page_id


def claim_aliases(
    record: Record, pages: Collection[Page], aliases: Mapping[Owner, Sequence[str]]
) -> tuple[Record, list[Problem]]:
    """Give published pages the old URLs that their front matter names, unless those are in use."""
    live = {urls.ignoring_slash(page.url): page for page in pages} if aliases else {}
    claims: dict[str, Page] = {}
    holders, problems = {}, []
    for page in sorted((page for page in pages if page.owner in aliases), key=lambda p: p.owner):
        for url in aliases[page.owner]:
            key, page_id = urls.ignoring_slash(url), record.ids.get(page.owner)
            rival = live.get(key) or claims.setdefault(key, page)
            if rival.source != page.source:
                clash = "would hide the page" if key in live else "is also an alias of"
                message = f"the alias {url} {clash} {name_of(rival)}."
                problems.append(
                    Problem("redirect", page.url, message, "Remove it.", page.source, clues=(url,))
                )
            elif page_id and rival is page and key not in live and record.holder(url) != page_id:
                holders[url] = Holder(page_id, is_alias=True)
    return record.put(holders=holders), problems


def note_places(record: Record, pages: Iterable[Page], rules: SlugRules) -> Record:
    """Record what each placed page's URL was made from, and the date in its feed id."""
    places, dated = {}, {}
    for page in pages:
        page_id = record.ids.get(page.owner, "")
        if page_id and page.kind is Kind.CONTENT and page.tracked and not page.meta.unreadable:
            if (basis := rules.basis(page)) or page.date:
                places[page_id] = LastPlace(page.url, basis, page.date)
            if (date := first_date(record, page)) != page.date:
                dated[page_id] = replace(record.page(page_id), first_date=date)
    return record.put(places=places, pages=dated)


def note_old_dates(record: Record, memory: Memory) -> Record:
    """Take a post's date from its last text, where its head has changed and the record has none."""
    places = {
        page_id: LastPlace("", "", was.page.date)
        for page_id, was in memory.touched.items()
        if was and page_id in record.pages and page_id not in record.places
        if not (now := memory.seen[page_id].version).has_text_of(was) and now.head != was.head
        if now.page and now.page.date  # which is known, while describing an old page is slow
        if was.page and was.page.date
    }
    return record.put(places=places)


def first_date(record: Record, page: Page) -> str:
    """Return the day that a post was first published with."""
    known, last = record.named(page.owner), value_of(record.places, record.ids.get(page.owner, ""))
    return page.date and ((known and known.first_date) or (last and last.date) or page.date)


def adopt(record: Record, pages: Collection[Page], rules: SlugRules, memory: Memory) -> Record:
    """Record the generator's own URLs, which were public before the first build with us."""
    tracked = [page for page in pages if page.tracked]
    record = publish(record, (replace(page, address=page.native) for page in tracked), memory)
    known = {
        record.ids[p.owner]: p for p in tracked if p.kind is Kind.CONTENT and p.owner in record.ids
    }
    return record.put(
        pages={
            k: replace(record.page(k), unused_slug=rules.unused_slug(p)) for k, p in known.items()
        },
        places={
            k: LastPlace(p.native.url, "native", p.date) for k, p in known.items() if rules.basis(p)
        },
    )


def as_deployed(record: Record, deployed: Record) -> Record:
    """Put each page where the last deploy has it, with the first URL and date of its feed id.

    Git and a laptop take every commit for published, though a push of several is one deploy.
    """
    pages, places = {}, dict[PageId, LastPlace]()
    for told_id in deployed.texts.keys() & deployed.pages.keys():
        told = deployed.page(told_id)
        page_id = record.holder(told.url)
        known = value_of(record.pages, page_id)
        if not known or known.has_left or known.fate or told.url not in record.addresses(page_id):
            continue
        if page_id == told_id or (told_id not in record.pages and known.owner == told.owner):
            first = told.first if told.first and told.first not in record.forgotten else known.first
            known = replace(known, feed_ids=told.feed_ids or known.feed_ids)
            pages[page_id] = replace(known, url=told.url, first=first, first_date=told.first_date)
            places |= {page_id: place} if (place := value_of(deployed.places, told_id)) else {}
    return record.put(pages=pages, places=places)


def note_posts(record: Record, listings: Iterable[Page], held: Container[str]) -> Record:
    """Record posts to know each listing by. Those on record stay, so that its line rarely changes.

    `held` are the sources that this build holds back until their date.
    """
    pages = {}
    for listing in listings:
        if listing.members and (page_id := record.ids.get(listing.owner)):
            members = [record.ids[post] for post in sorted(listing.members) if post in record.ids]
            known = record.page(page_id)
            kept = [
                post
                for post in known.posts
                if post in members
                or (post in record.pages and record.page(post).owner.source in held)
            ]
            pages[page_id] = replace(
                known, posts=tuple(dict.fromkeys([*kept, *members]))[:SAMPLE_POSTS]
            )
    return record.put(pages=pages)


def without_weak_samples(record: Record, lost: Iterable[PageId], live: Container[Owner]) -> Record:
    """Forget the post or two that have dropped a listing. A later tag of theirs is no heir."""
    pages = {
        page_id: replace(page, posts=())
        for page_id in lost
        if (page := value_of(record.pages, page_id)) and 0 < len(page.posts) < SAMPLE_POSTS
        if all(post in record.pages and record.page(post).owner in live for post in page.posts)
    }
    return record.put(pages=pages)
