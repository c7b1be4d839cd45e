"""What a user means by a URL, a source or a folder on the command line."""

from collections.abc import Iterable

from msgspec import Struct

from urlhygiene import urls
from urlhygiene.record.model import Entry, Record
from urlhygiene.record.spelling import read_owner
from urlhygiene.record.targets import PageId
from urlhygiene.site.catalog import Catalog
from urlhygiene.urls import SiteUrl


class Names(Struct, frozen=True):
    catalog: Catalog
    site_url: SiteUrl

    def url(self, typed: str) -> str | None:
        """None for what is not a URL of this site."""
        if urls.is_external(typed) and not self.site_url.local(typed):
            return None
        return self.site_url.parse_old(typed.removesuffix("*")) if urls.is_url(typed) else None

    def paths(self, typed: str) -> list[str]:
        return self.catalog.readings(typed.removesuffix("*"))

    def entries(self, typed: str, record: Record) -> list[Entry]:
        """Return the entries for one URL, with or without its slash."""
        url = None if typed.endswith("*") else self.url(typed)
        key = url and urls.ignoring_slash(url)
        return [
            each for each in record.entries.values() if key and urls.ignoring_slash(each.url) == key
        ]

    def sources(self, typed: str, record: Record) -> set[PageId]:
        """Find the pages of a name, with their copies. Of several, those with no fate yet."""
        paths, spelled = self.paths(typed), read_owner(typed)
        named = {
            k for k in record.urls_of if (o := record.page(k).owner) == spelled or o.name in paths
        }
        absent = {key for key in named if self.is_absent(key, record)}
        unsettled = {key for key in absent if not record.page(key).fate}
        return unsettled or (named - absent) or absent

    def pages(self, typed: str, record: Record) -> set[PageId]:
        """Find the pages that are named by a URL or a source, as opposed to by a folder."""
        by_url = {entry.page_id for entry in self.entries(typed, record) if entry.page}
        return by_url or self.sources(typed, record)

    def is_absent(self, page_id: PageId, record: Record) -> bool:
        page = record.page(page_id)
        return page.has_left or page.owner not in self.catalog.by_owner

    def absent_in_folder(self, typed: str, record: Record) -> set[PageId]:
        """Find the pages that are not built, and whose source or last URL lies in a folder."""
        absent = {key: record.page(key) for key in record.urls_of if self.is_absent(key, record)}
        if url := self.url(typed):
            return {key for key in absent if tails(record.addresses(key)[-1:], url)}
        return {
            k
            for k, page in absent.items()
            for folder in self.paths(typed)
            if tails([page.owner.name], folder)
        }


def tails(paths: Iterable[str], folder: str) -> list[str]:
    """What follows the folder in each of the paths that lie in it."""
    folder = f"{folder.rstrip('/')}/"
    return [path[len(folder) :] for path in paths if path.startswith(folder)]
