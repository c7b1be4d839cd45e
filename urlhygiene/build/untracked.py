"""The `untracked` setting: pages that come and go, and whose URLs stay out of the record."""

from collections.abc import Iterable

from urlhygiene import urls
from urlhygiene.placing.slug_rules import SlugRules
from urlhygiene.record.model import Entry, Record
from urlhygiene.settings.schema import Settings
from urlhygiene.site.model import Page


def without(settings: Settings, record: Record) -> Record:
    """Drop those URLs. A user's redirect from one stays, unless it leads to such a page."""
    is_untracked = settings.is_untracked

    def is_kept(entry: Entry) -> bool:
        if entry.target or not is_untracked(entry.url):
            return True
        latest = entry.is_alias and entry.owner and record.latest(entry.owner)
        return bool(latest and not is_untracked(latest))

    if not settings.untracked:
        return record
    return record.without_urls({url for url, each in record.entries.items() if not is_kept(each)})


def folders(
    settings: Settings, rules: SlugRules, record: Record, pages: Iterable[Page]
) -> tuple[str, ...]:
    """Find the folders of sources that hold no other page. Git need not be asked about them."""
    if not settings.untracked:
        return ()
    sources = {page.source: settings.is_untracked(rules.options(page)[0].url) for page in pages}
    sources |= {fact.value.owner.source: False for fact in without(settings, record).pages.values()}

    def above(wanted: bool) -> set[str]:
        paths = (path for path, is_untracked in sources.items() if is_untracked is wanted)
        return {folder for path in paths for folder in urls.folders(urls.folder(path))}

    return tuple(sorted(above(True) - above(False) - {"/"}))
