"""Scheduled posts, which one build may list while another holds them back until their date."""

from collections.abc import Collection, Iterable, Iterator
from datetime import UTC, datetime

from urlhygiene.record.model import Entry, Record
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Page
from urlhygiene.site.owner import Owner
from urlhygiene.support.git import Repository
from urlhygiene.support.wording import listed


def waiting(
    lost: Iterable[Entry], record: Record, held: Collection[str], live: Collection[str]
) -> list[Entry]:
    """Pick the entries of held-back posts and of their listings, unless they were `live`."""

    def waits(entry: Entry) -> bool:
        if not (entry.owner and entry.page) or entry.url in live:
            return False
        posts = (record.page(post).owner for post in entry.page.posts if post in record.pages)
        return any(each.source in held for each in (entry.owner, *posts))

    return list(filter(waits, lost))


def notices(entries: Iterable[Entry]) -> Iterator[str]:
    if held := [entry.url for entry in entries]:
        yield f"Held back for now, and kept in the history: {listed(held)}."


def came_due(
    record: Record, catalog: Catalog, owners: Collection[Owner | None], git: Repository | None
) -> set[Owner]:
    """Pick the posts and listings that came due after their author's build held them back."""
    pages = [page for owner, page in catalog.by_owner.items() if owner in owners]
    new = [page for page in pages if page.due and not record.latest(page.owner)]
    due = {page.owner for page in new if _was_scheduled(page, record, catalog, git)}
    sources = {owner.source for owner in due}
    listings = (page for page in pages if any(post.source in sources for post in page.members))
    return due | {page.owner for page in listings if not record.latest(page.owner)}


def _was_scheduled(page: Page, record: Record, catalog: Catalog, git: Repository | None) -> bool:
    """Whether a post's date lay ahead when its file was added."""
    assert page.due
    added = git.first_committed(page.source) if git else None
    if added is None and page.path and page.path.exists():
        added = datetime.fromtimestamp(page.path.stat().st_mtime, UTC)
    if added and page.due > added:
        return True
    # A shallow clone cannot tell. There, only a post that is newer than all the rest passes.
    recorded = (p.due for p in catalog.pages if p.due and record.latest(p.owner))
    return bool(git and git.is_shallow) and all(page.due > date for date in recorded)
