"""Which pages have a new URL, and why."""

from collections.abc import Collection, Iterable

from urlhygiene.changes.model import Cause, Changes, Moved, Renamed
from urlhygiene.history.model import History
from urlhygiene.site.model import Page


def list_changes(before: History, pages: Collection[Page], renamed: Iterable[Renamed]) -> Changes:
    """`before` knows the renamed pages by their new names already."""
    latest = [(before.latest(page.owner), page) for page in pages]
    moved = (Moved(old, page, _cause(old, page)) for old, page in latest if old and old != page.url)
    return Changes(
        tuple(renamed),
        tuple(sorted(moved, key=lambda move: move.old)),
        tuple(sorted((page for old, page in latest if not old), key=lambda page: page.url)),
    )


def _cause(old: str, page: Page) -> Cause:
    if page.pattern and not page.pattern.slug_in(old):
        return Cause.PATTERN
    if old == page.native.url:
        return Cause.OWN_SLUG if page.meta.slug else Cause.TITLE_SLUG if page.slug else Cause.TIDIED
    return Cause.NEW_SLUG if page.meta.slug else Cause.NEW_TITLE if page.slug else Cause.GENERATOR
