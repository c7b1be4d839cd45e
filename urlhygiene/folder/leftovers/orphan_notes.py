"""What the record keeps of pages that nothing leads to, so that a later run can follow them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence, Set

from urlhygiene import urls
from urlhygiene.folder import listings
from urlhygiene.folder.texts import BuiltTexts
from urlhygiene.matching.fingerprint import Fingerprint
from urlhygiene.output.links import Link
from urlhygiene.record.model import Record
from urlhygiene.record.values import LastText
from urlhygiene.site.model import Kind, Page
from urlhygiene.support.values import replace

ALIKE = 0.3
_MOST_HOLDERS = 20
"""A phrase that more new pages have leads to none of them."""
_NO_OUTLINE = "0"
"""An empty one would be filled in by the next run, which must change nothing."""


def without_later_copies(
    record: Record, before: Record, links: Iterable[Link], orphans: Set[str]
) -> Record:
    """Let a new copy be the heir of a file that only leftovers link to, if any page does."""
    used = {e.destination.file for e in links if any(p.file not in orphans for p in e.pages)}
    kept = {
        url: was
        for url, (_, now) in record.files.items()
        if (was := before.files.get(url)) and was.value == replace(now, has_copies=False)
        if urls.to_file(url) not in used
    }
    return replace(record, files={**record.files, **kept})


def marked(
    record: Record, before: Record, pages: Collection[Page], orphans: Set[str], today: BuiltTexts
) -> Record:
    """Mark the orphans in the record, each with any new page that it may be a leftover of."""
    texts = {
        p.url: record.texts[k].value for p in pages if (k := record.holder(p.url)) in record.texts
    }
    new = {url: text.fingerprint for url, text in texts.items() if url not in before.urls}
    holders = defaultdict(list)
    for url, fingerprint in new.items() if orphans else ():
        for each in fingerprint.hashes:
            holders[each].append(url)
    twins, news = {}, []
    for page in (page for page in pages if page.file in orphans and record.holder(page.url)):
        text, is_old = texts.get(page.url), page.url in before.urls
        if text and text.is_orphan:
            twins[page.url] = text.twin
        elif page.kind is Kind.LISTING:  # only an orphaned one has its text on record
            texts[page.url] = LastText(page.owner, today.fingerprint(page.file), _NO_OUTLINE, True)
            news += [page] if is_old else []
        elif text and is_old:
            twins[page.url] = _twin_of(text.fingerprint, new, holders)
    live = [page for page in pages if page.file not in orphans and news]
    twins |= listings.twins_of(news, live, record, before.urls, twins)
    noted = {
        record.holder(p.url): replace(text, is_orphan=p.file in orphans, twin=twins.get(p.url, ""))
        for p in pages
        if (text := texts.get(p.url))
    }
    return record.put(texts=noted)


def _twin_of(
    orphan: Fingerprint, new: Mapping[str, Fingerprint], holders: Mapping[int, Sequence[str]]
) -> str:
    """Among the URLs of some new pages, that of the one which is most like an orphan, if any is."""
    groups = (holders.get(each, ()) for each in orphan.hashes)
    votes = Counter(url for group in groups if len(group) <= _MOST_HOLDERS for url in group)
    return next((url for url, _ in votes.most_common(1) if orphan.likeness(new[url]) >= ALIKE), "")
