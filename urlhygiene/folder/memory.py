"""Turns `urls.snapshot` into a snapshot for the pipeline, and brings it up to date afterwards."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from urlhygiene.folder.leftovers import twin_of
from urlhygiene.matching.fingerprint import Fingerprint
from urlhygiene.past.snapshot import Snapshot
from urlhygiene.past.snapshot_file import Seen
from urlhygiene.record.model import History
from urlhygiene.site.model import Page
from urlhygiene.site.owner import Owner


def as_snapshot(
    seen: Mapping[Owner, Seen],
    digests: Mapping[str, str],
    history: History,
    pages: Sequence[Page],
    today: Mapping[str, Fingerprint],
) -> Snapshot:
    """A recorded page with no line is taken to be unchanged, so no old text is sought in it."""
    # Where the user has moved a page since, the snapshot is from before that word.
    undone = {o: each.owner for o, each in seen.items() if each.owner not in history.by_owner}
    prints = {undone.get(owner, owner): each.fingerprint for owner, each in seen.items()}
    live = {page.url for page in pages}
    twins = {each.twin for each in seen.values() if each.url not in live}
    for page in pages:
        if page.url in twins:  # its leftover is cleared away, and they can be compared at last
            prints.pop(page.owner, None)
        elif page.file in today and history.latest(page.owner) and page.owner not in seen:
            prints[page.owner] = today[page.file]
    return Snapshot(history.renamed(undone), prints, files=digests, is_committed=True)


def updated(
    seen: Mapping[Owner, Seen],
    history: History,
    live: Mapping[Owner, Page],
    today: Mapping[str, Fingerprint],
    orphans: Collection[str],
) -> Iterator[Seen]:
    """A fingerprint stays while it describes its page, and once its page is gone."""
    last = {(each.url, each.first): each for each in seen.values()}
    known = {each.url for each in seen.values()}
    new = {p.url: today[p.file] for p in live.values() if p.url not in known and p.file in today}
    for owner in history.by_owner:
        url, first = history.latest(owner), history.firsts.get(owner)
        if not (url and first and owner.has_text):
            continue
        page, before = live.get(owner), last.get((url, first))
        if page is None or page.file not in today:
            yield from [before._replace(owner=owner, twin="")] if before else ()
            continue
        now, is_orphan = today[page.file], page.file in orphans
        kept = before.fingerprint if before and before.fingerprint.still_describes(now) else now
        twin = (
            before.twin or ("" if before.is_orphan else twin_of(now, new))
            if before and is_orphan
            else ""
        )
        yield Seen(url, owner, first, kept, is_orphan, twin)
