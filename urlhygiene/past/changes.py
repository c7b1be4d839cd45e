"""What differs between two records, and why."""

import re
from collections.abc import Iterable, Iterator, Mapping

from urlhygiene import urls
from urlhygiene.matching.changes import Cause, Change, Evidence, Fate, Renamed, Subject
from urlhygiene.record.facts import value_of
from urlhygiene.record.model import Record
from urlhygiene.record.spelling import name_of
from urlhygiene.record.targets import GONE, Anchor, PageId, PageLink, UrlTarget
from urlhygiene.record.values import LastText
from urlhygiene.site.model import SLUG, Page, UrlPart
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.slugs import tidy

_DATE = re.compile(r"\d+|\b(?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)[a-z]*", re.IGNORECASE)


_SUBJECTS = {OwnerKind.FEED: Subject.FEED, OwnerKind.FILE: Subject.FILE}


def changes_between(
    old: Record, new: Record, pages: Iterable[Page], evidence: Mapping[PageId, Evidence]
) -> list[Change]:
    """List the pages of the new record that are new, moved or renamed, and what else has moved."""
    changes = [*_of_pages(old, new, pages, evidence), *_of_files_and_sections(old, new)]
    return sorted(changes, key=lambda each: (each.cause is None, each.old or "", each.new or ""))


def subject_of(owner: Owner) -> Subject:
    is_html = owner.name.endswith(urls.PAGE_SUFFIXES)
    return Subject.PAGE if is_html else _SUBJECTS.get(owner.kind, Subject.PAGE)


def _of_pages(
    old: Record, new: Record, pages: Iterable[Page], evidence: Mapping[PageId, Evidence]
) -> Iterator[Change]:
    # Where two ids have proved to be one page, its URL shows which was kept.
    earlier = {new.holder(old.page(key).url): key for key in old.pages.keys() - new.pages.keys()}
    for page in pages:
        page_id, subject = new.ids.get(page.owner, ""), subject_of(page.owner)
        old_id = page_id if page_id in old.pages else earlier.get(page_id)
        url = next(reversed(old.addresses(old_id)), None)
        if not (page_id and old_id and url):
            yield Change(Fate.ADDED, subject, None, page.url, name_of(page))
            continue
        was = old.page(old_id).owner
        why = evidence.get(page_id) or evidence.get(new.ids.get(page.owner.original, ""))
        renamed = Renamed(was, page.owner, why) if why and was != page.owner else None
        if url != page.url:
            cause = _cause(url, page, value_of(old.texts, old_id))
            yield Change(Fate.MOVED, subject, url, page.url, name_of(page), cause, renamed)
        elif renamed and subject is not Subject.FEED:  # which users know only by its URL
            yield Change(Fate.RENAMED, subject, url, url, name_of(page), renamed=renamed)


def _of_files_and_sections(old: Record, new: Record) -> Iterator[Change]:
    for url, entry in new.entries.items():
        is_news = entry.is_moved_file and (
            url not in old.entries or old.entries[url].target != entry.target
        )
        if is_news and isinstance(entry.target, UrlTarget) and entry.target.url != url:
            yield Change(Fate.MOVED, Subject.FILE, url, entry.target.url)
    for url, (_, fate) in new.old_anchors.items():
        path, name = Anchor(url).page_url, Anchor(url).id
        if not isinstance(fate, PageLink) or old.heir((new.holder(path), name)):
            continue
        is_taken = old.holder(path) not in ("", new.holder(path))
        is_retired = path in new.entries and new.entries[path].target == GONE
        end = None if is_taken or is_retired else new.url_of(fate)
        if end and end != url and not new.page(fate.page).has_left:
            yield Change(Fate.MOVED, Subject.ANCHOR, url, end)


def _cause_outside_slug(old: str, page: Page) -> Cause | None:
    if page.pattern is None:  # such as a folder's index
        return Cause.FOLDER if UrlPart.FOLDER in page.url_parts and old != page.native.url else None
    start, _, ending = page.pattern.url.partition(SLUG)
    slug = page.pattern.slug_in(old)
    may_hold_slashes = page.meta.slug or page.meta.id or "/" in page.slug
    if slug and ("/" not in slug or may_hold_slashes):
        return None
    if not old.endswith(ending):
        return Cause.PATTERN
    if UrlPart.FOLDER in page.url_parts:
        folders = [list(map(tidy, urls.segments(url)[:-1])) for url in (old, page.url)]
        return Cause.TIDIED if folders[0] == folders[1] else Cause.FOLDER
    if old.count("/") != page.url.count("/"):
        return Cause.PATTERN
    if UrlPart.DATE in page.url_parts and _DATE.sub("0", old).startswith(_DATE.sub("0", start)):
        return Cause.DATE
    return Cause.CATEGORY if UrlPart.CATEGORY in page.url_parts else Cause.PATTERN


def _cause(old: str, page: Page, last: LastText | None) -> Cause:
    if cause := _cause_outside_slug(old, page):
        return cause
    if old == page.native.url:
        return Cause.OWN_SLUG if page.meta.slug else Cause.TITLE_SLUG if page.slug else Cause.TIDIED
    if page.meta.slug or not page.slug:
        return Cause.NEW_SLUG if page.meta.slug and page.pattern else Cause.GENERATOR
    return Cause.TITLE_SLUG if last and last.fingerprint.title == page.title else Cause.NEW_TITLE
