"""Takes out of the record each new way to something unlisted. It then counts as lost.

What a stored copy has is public already, and the user's word may lead anywhere.
"""

from collections.abc import Iterator

from urlhygiene import urls
from urlhygiene.matching.changes import Candidate, Lost, Trace
from urlhygiene.record.facts import value_of
from urlhygiene.record.model import Record
from urlhygiene.record.targets import (
    Anchor,
    AnchorFate,
    NoTarget,
    PageId,
    PageLink,
    StoredTarget,
    UrlTarget,
)
from urlhygiene.record.values import Holder, RecordedPage
from urlhygiene.site import file_kinds
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Page
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.support.values import replace


def withhold(record: Record, stored: Record, catalog: Catalog) -> tuple[Record, dict[PageId, Lost]]:
    """Leave behind the past of each page and file that has moved to an unlisted URL."""
    heirs: dict[PageId, Owner] = {}
    for page in list(_reached_anew(record, stored, catalog)):
        record, left = _parted(record, stored, page)
        heirs |= dict.fromkeys(left, page.owner)
    left_files, images = {}, set()
    for page_id, was in _changed_files(record, stored).items():
        end = was.fate.url if isinstance(was.fate, UrlTarget) else was.url
        if end != was.url and (file := urls.to_file(end)) in catalog.unlisted:
            left_files[page_id] = replace(was, fate=None)
            if file_kinds.is_download(was.url[1:]):
                heirs[page_id] = Owner(file, OwnerKind.BUILT)
            else:  # it goes as if it were deleted, with no question
                images.add(was.url)
    record = record.put(pages=left_files).without_urls(images)
    return record, {key: Lost(Trace.UNLISTED, (Candidate(o),)) for key, o in heirs.items()}


def _reached_anew(record: Record, stored: Record, catalog: Catalog) -> Iterator[Page]:
    """Find the unlisted pages that something would lead to, which no stored copy has lead there."""
    targets = (each.target for each in stored.entries.values())
    known = {each.url for each in targets if isinstance(each, UrlTarget)}
    for owner, page in catalog.by_owner.items():
        # An earlier release put hidden pages at their titles' slugs, with redirects.
        is_public = page.url in known or (page.is_hidden and page.slug and not page.meta.slug)
        if is_public or owner not in record.ids:
            continue
        last = value_of(stored.pages, record.ids[owner])
        # One with no URL is the user's new target, unless it has left and its URLs were forgotten.
        was_elsewhere = last and last.url != page.url and (last.url or last.has_left)
        has_moved = was_elsewhere and not _is_stored(record, stored, page)
        if (has_moved or _new_urls(record, stored, page)) and page.file in catalog.unlisted:
            yield page


def _is_stored(record: Record, stored: Record, page: Page) -> bool:
    """Whether a stored copy has a page at its present URL, or the user has named that."""
    entry = stored.entries.get(page.url)
    is_there = entry and entry.page and (entry.is_alias or entry.page.url == page.url)
    return bool(is_there) and record.holder(page.url) == record.ids[page.owner]


def _new_urls(record: Record, stored: Record, page: Page) -> list[str]:
    """Return those of a page's old URLs that no stored copy leads to its present one.

    A revert of `forget` or `retire` gives a URL back to its page, though no build has.
    """
    own = stored.holder(page.url) if _is_stored(record, stored, page) else None
    old = (url for url in record.addresses(record.ids[page.owner]) if url != page.url)
    return [u for u in old if stored.holder(u) != own or stored.holders[u].revision.is_decision]


def _parted(record: Record, stored: Record, page: Page) -> tuple[Record, list[PageId]]:
    """Part a page from its past, and return the ids that are left with that.

    At a new URL, the page itself is the new one, so that all that pointed at it stays behind. Each
    old URL has the fate of the page that a stored copy has it for, and of no other.
    """
    page_id, is_new = record.ids[page.owner], not _is_stored(record, stored, page)
    groups: dict[PageId, list[str]] = {page_id: []} if is_new else {}
    unrecorded = "" if record.page(page_id).fate else page_id
    for url in _new_urls(record, stored, page):
        known = stored.holder(url)
        is_taken = known != page_id and known in record.pages and not record.page(known).has_left
        groups.setdefault(unrecorded if is_taken or not known else known, []).append(url)
    pages, holders = {}, dict[str, Holder]()
    for known, old in groups.items():
        if known != page_id and known in record.pages:  # it is gone, and has these URLs back
            holders |= dict.fromkeys(old, Holder(known))
            continue
        left = page_id if is_new and known == page_id else record.new_id(page_id, *old)
        was = value_of(stored.pages, known) or replace(record.page(page_id), fate=None)
        pages[left] = replace(was, url="".join(old[-1:]), has_left=True)
        holders |= dict.fromkeys(old, Holder(left))
    is_only_in_git = (
        is_new and page.url not in stored.holders and record.holder(page.url) == page_id
    )
    record = record.put(pages=pages, holders=holders)
    return record.without_urls([page.url] if is_only_in_git else ()), list(pages)


def _changed_files(record: Record, stored: Record) -> dict[PageId, RecordedPage]:
    """Find the files that this run, and not the user, has found moved, deleted or back."""
    return {
        page_id: page
        for page_id, (revision, page) in record.pages.items()
        if page.is_old_file and not revision.is_decision and page != value_of(stored.pages, page_id)
    }


def without_new_files(record: Record, stored: Record) -> Record:
    """Leave what became of files for a build to record, as only that sees the links to them."""
    changed = _changed_files(record, stored)
    pages = {**record.pages, **{key: stored.pages[key] for key in changed.keys() & stored.pages}}
    new = {page.url for key, page in changed.items() if key not in stored.pages}
    return replace(record, pages=pages).without_urls(new)


def _is_unlisted(link: PageLink, record: Record, catalog: Catalog) -> bool:
    end = value_of(record.pages, link.page)
    page = catalog.by_owner.get(end.owner) if end and not end.has_left else None
    return page is not None and page.file in catalog.unlisted


def withhold_targets(record: Record, stored: Record, catalog: Catalog) -> Record:
    """Leave a page or a URL that was sent to a section behind, if that goes to an unlisted page."""

    def has_strayed(was: StoredTarget | None, now: StoredTarget | None) -> bool:
        if not (isinstance(was, PageLink) and was.fragment and isinstance(now, PageLink)):
            return False
        has_moved = was.page != now.page and was.page in record.pages
        return has_moved and _is_unlisted(now, record, catalog)

    pages = {
        key: replace(now, fate=was.fate)
        for key, (_, was) in stored.pages.items()
        if was.fate and (now := value_of(record.pages, key)) and has_strayed(was.fate, now.fate)
    }
    holders = {
        url: was
        for url, (_, was) in stored.holders.items()
        if url in record.holders and has_strayed(was.target, record.holders[url].value.target)
    }
    return record.put(pages=pages, holders=holders)


def withhold_anchors(record: Record, stored: Record, catalog: Catalog) -> Record:
    """Return the record with no anchor from one page to another, unlisted one, but the user's."""

    def gives_away(url: str, link: PageLink) -> bool:
        own = record.holder(Anchor(url).page_url)
        sent_to = record.page(own).sent_to if own in record.pages else ""
        return link.page not in (own, sent_to) and _is_unlisted(link, record, catalog)

    fates: dict[str, AnchorFate] = {}
    for url, (revision, fate) in record.old_anchors.items():
        if isinstance(fate, PageLink) and not revision.is_decision and gives_away(url, fate):
            # An older anchor goes on leading to where the section was, in case that comes back.
            was = value_of(stored.old_anchors, url)
            fates[url] = (
                was if isinstance(was, PageLink) and not gives_away(url, was) else NoTarget.LOST
            )
    return record.put(old_anchors=fates)
