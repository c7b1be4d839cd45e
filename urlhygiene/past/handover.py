"""What becomes of a page's anchors when another page takes one of its URLs.

That URL has no redirect any more, so nothing else would lead its deep links to the old page.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from urlhygiene import urls
from urlhygiene.record.model import Record
from urlhygiene.record.targets import NoTarget, PageId, PageLink, StoredTarget, UrlTarget


def handed_over(before: Record, record: Record, losers: Mapping[str, PageId]) -> Record:
    """Mend the anchors that name a page by a URL which it has lost. `losers` has it by that URL."""

    def followed(url: str) -> UrlTarget | PageLink:
        path, query, fragment = urls.split(url)
        own = record.addresses(losers[path])
        return (
            UrlTarget(urls.join(own[-1], query, fragment))
            if own
            else PageLink(losers[path], fragment)
        )

    lost_by = defaultdict(list)
    for url, page_id in losers.items():
        lost_by[page_id].append(url)
    respelled: dict[str, StoredTarget | NoTarget] = {}
    moved: dict[str, StoredTarget | NoTarget] = {}
    forwards: dict[str, PageLink] = {}
    for url, (_, old) in before.old_anchors.items():
        path, _, fragment = urls.split(url)
        target = old if isinstance(old, NoTarget) else before.onward(old)
        is_outdated = isinstance(target, UrlTarget) and urls.split(target.url)[0] in losers
        target = followed(target.url) if is_outdated and isinstance(target, UrlTarget) else target
        respelled[url] = target
        page_id = before.holder(path)
        if is_forward(url, old) or old in (NoTarget.BACK, NoTarget.FORGOTTEN):
            continue
        if not record.addresses(page_id) and old is not NoTarget.LOST:
            continue  # with no other URL to name the page by, its lines stay as they are
        forwards |= forwarded(lost_by[page_id], page_id, [urls.decode(fragment)])
        if path in losers and isinstance(new := followed(url), UrlTarget):
            moved[new.url] = target
    return record.put(old_anchors={**respelled, **forwards, **moved})


def forwarded(lost: Iterable[str], page_id: PageId, ids: Collection[str]) -> dict[str, PageLink]:
    """Lead the ids that a page had at its lost URLs to that page."""
    fragments = [urls.escape(each) for each in ids if each]
    return {f"{url}#{each}": PageLink(page_id, each) for url in lost for each in fragments}


def is_forward(url: str, target: StoredTarget | NoTarget) -> bool:
    """Whether an anchor is about the page that had its URL before, and not the one that has it."""
    return isinstance(target, PageLink) and target.fragment == url.partition("#")[2]


def leading_to(record: Record, page_id: PageId, name: str) -> list[str]:
    """Find the anchors whose target is one section of a page."""
    fragment = urls.escape(name)
    targets = {
        PageLink(page_id, fragment),
        *(UrlTarget(f"{url}#{fragment}") for url in record.urls_of.get(page_id, ())),
    }
    return [url for url, (_, target) in record.old_anchors.items() if target in targets]
