"""Edits to the record's old anchors. Each leads straight to where its section is now."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping

from urlhygiene import urls
from urlhygiene.record.model import Record
from urlhygiene.record.targets import (
    GONE,
    AnchorFate,
    NoTarget,
    PageId,
    PageLink,
    SectionKey,
    UrlTarget,
)


def linked(record: Record, losers: Mapping[str, PageId]) -> Record:
    """Name each target by its page, as its URL may pass to another.

    `losers` has the pages that have just lost a URL, by that URL.
    """
    links = {}
    for url, (_, target) in record.old_anchors.items():
        if isinstance(target, UrlTarget):
            path, query, fragment = urls.split(target.url)
            if not query and (page_id := losers.get(path) or record.holder(path)):
                links[url] = PageLink(page_id, fragment)
    return record.put(old_anchors=links)


def handed_over(
    record: Record, losers: Mapping[str, PageId], ids: Callable[[PageId], Collection[str]]
) -> Record:
    """Keep the deep links of each URL that has gone to another page.

    Such a URL has no redirect any more. So each id of its old page gets a line there, and the
    lines that it had are written again under a URL that the old page keeps.
    """
    had: dict[PageId, dict[str, AnchorFate]] = defaultdict(dict)
    lines: dict[str, AnchorFate] = {}
    for url, (_, fate) in record.old_anchors.items():
        path, _, fragment = url.partition("#")
        if fate is not NoTarget.BACK:
            had[losers.get(path) or record.holder(path)][fragment] = fate
            kept = record.addresses(losers.get(path))[-1:]
            lines |= {f"{each}#{fragment}": fate for each in kept}
    for path, page_id in losers.items():
        taker = record.holder(path)
        taken = set(map(urls.escape, ids(taker))) - had[taker].keys()
        fates = dict.fromkeys(map(urls.escape, ids(page_id)), NoTarget.LOST) | had[page_id]
        for fragment, fate in fates.items():
            forward = PageLink(page_id, fragment) if fate is NoTarget.LOST else fate
            lines[f"{path}#{fragment}"] = NoTarget.BACK if fragment in taken else forward
    return record.put(old_anchors=lines)


def shortened(record: Record, went: Mapping[SectionKey, AnchorFate]) -> Record:
    """Lead each anchor past the sections that have moved on, whose ids may be used again.

    `went` adds the sections of pages that have no URL left, and so no lines.
    """

    def end(fate: AnchorFate) -> AnchorFate:
        passed = set()
        while isinstance(fate, PageLink) and fate not in passed:
            passed.add(fate)
            heir = record.heir(fate.section) or went.get(fate.section)
            if heir and heir not in (GONE, NoTarget.LOST):
                fate = heir
        return fate

    return record.put(old_anchors={url: end(each) for url, (_, each) in record.old_anchors.items()})
