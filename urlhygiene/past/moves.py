"""Which pages have a new URL, and why."""

import re
from collections.abc import Collection, Iterable

from urlhygiene import urls
from urlhygiene.matching.changes import Cause, Changes, Moved, Renamed
from urlhygiene.record.model import History
from urlhygiene.site.model import SLUG, Page, UrlPart
from urlhygiene.slugs import tidy

_DATE = re.compile(r"\d+|\b(?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)[a-z]*", re.IGNORECASE)


def list_changes(before: History, pages: Collection[Page], renamed: Iterable[Renamed]) -> Changes:
    """`before` knows the renamed pages by their new names already."""
    latest = [(before.latest(page.owner), page) for page in pages]
    moved = (Moved(old, page, _cause(old, page)) for old, page in latest if old and old != page.url)
    return Changes(
        tuple(renamed),
        tuple(sorted(moved, key=lambda move: move.old)),
        tuple(sorted((page for old, page in latest if not old), key=lambda page: page.url)),
    )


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


def _cause(old: str, page: Page) -> Cause:
    if cause := _cause_outside_slug(old, page):
        return cause
    if old == page.native.url:
        return Cause.OWN_SLUG if page.meta.slug else Cause.TITLE_SLUG if page.slug else Cause.TIDIED
    return Cause.NEW_SLUG if page.meta.slug else Cause.NEW_TITLE if page.slug else Cause.GENERATOR
