"""Edits to the record's old anchors, which keep them right when a URL or an id is used again."""

from collections import defaultdict
from collections.abc import Callable, Collection, Container, Mapping

from urlhygiene import urls
from urlhygiene.record.facts import value_of
from urlhygiene.record.model import Record
from urlhygiene.record.targets import (
    GONE,
    Anchor,
    AnchorFate,
    NoTarget,
    PageId,
    PageLink,
    SectionKey,
    StoredTarget,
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
        known = had[losers.get(path) or record.holder(path)]
        # Under another of the page's URLs, a branch may have found what this line calls lost.
        if fate is not NoTarget.BACK and not (fate is NoTarget.LOST and fragment in known):
            known[fragment] = fate
    for url, (_, fate) in record.old_anchors.items():
        path, _, fragment = url.partition("#")
        if fate is not NoTarget.BACK and (kept := record.addresses(losers.get(path))):
            lines[f"{kept[-1]}#{fragment}"] = had[losers[path]][fragment]
    for path, page_id in losers.items():
        taker = record.holder(path)
        taken = set(map(urls.escape, ids(taker))) - had[taker].keys()
        fates = dict.fromkeys(map(urls.escape, ids(page_id)), NoTarget.LOST) | had[page_id]
        for fragment, fate in fates.items():
            forward = PageLink(page_id, fragment) if fate is NoTarget.LOST else fate
            lines[f"{path}#{fragment}"] = NoTarget.BACK if fragment in taken else forward
    return record.put(old_anchors=lines)


def with_merged_sections(before: Record, after: Record) -> Record:
    """Keep the deep links of a URL that another branch has handed over.

    That branch wrote lines for the sections that it knew, and this one may have added more.
    """
    lost = {
        page_id: page.url
        for page_id, (_, page) in before.pages.items()
        if (now := value_of(after.holders, page.url)) and now.page != page_id and not now.is_alias
        if before.holder(page.url) == page_id and now.page and page_id in after.urls_of
    }
    links = (
        PageLink(page_id, urls.escape(name))
        for page_id, name in (before.sections if lost else ())
        if page_id in lost and name and not before.anchor_lines((page_id, name))
    )
    lines = {f"{lost[link.page]}#{link.fragment}": link for link in links}
    return after.put(old_anchors={u: e for u, e in lines.items() if u not in after.old_anchors})


def after_shifts(record: Record, latest: Record, moves: Mapping[SectionKey, str]) -> Record:
    """Let old anchors follow the sections whose ids have shifted since the last build.

    Any that the user or git has added since may mean the id as it is now.
    """
    links = {
        url: PageLink(fate.page, urls.escape(moves[fate.section]))
        for url, (revision, fate) in (record.old_anchors.items() if moves else ())
        if isinstance(fate, PageLink) and fate.section in moves and not revision.is_decision
        if value_of(latest.old_anchors, url) == fate
        if (record.holder(Anchor(url).page_url), Anchor(url).id) not in latest.sections
    }
    return record.put(old_anchors=links)


def shortened(
    record: Record, went: Mapping[SectionKey, AnchorFate], folded: Container[SectionKey]
) -> Record:
    """Lead each link past a section that just `went`, or whose page is gone.

    Its id may be used again. One that was `folded` into another is passed only with its page, as
    a heading that is put back has its old text.
    """

    def onward(section: SectionKey) -> AnchorFate | None:
        page = value_of(record.pages, section[0])
        if (section in went and section not in folded) or (page and page.has_left):
            return record.heir(section) or went.get(section)
        return None

    def end(link: PageLink) -> StoredTarget:
        fate: StoredTarget = link
        passed = set()
        while isinstance(fate, PageLink) and fate not in passed:
            passed.add(fate)
            if (heir := onward(fate.section)) and heir != GONE and not isinstance(heir, NoTarget):
                fate = heir
        return fate

    return record.with_links(end)
