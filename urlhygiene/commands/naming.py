"""What a user means by a URL, a source or a folder on the command line."""

from collections.abc import Iterable

from msgspec import Struct

from urlhygiene import urls
from urlhygiene.record.format import read_owner
from urlhygiene.record.model import Entry, History
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.owner import Owner
from urlhygiene.urls import SiteUrl


class Names(Struct, frozen=True):
    catalog: Catalog
    site_url: SiteUrl

    def url(self, typed: str) -> str | None:
        """None for what is not a URL of this site."""
        if urls.is_external(typed) and not self.site_url.local(typed):
            return None
        is_url = typed.startswith("/") or urls.is_external(typed)
        return self.site_url.parse_old(typed.removesuffix("*")) if is_url else None

    def paths(self, typed: str) -> list[str]:
        return self.catalog.readings(typed.removesuffix("*"))

    def entries(self, typed: str, history: History) -> list[Entry]:
        """The entries for one URL, with or without its slash."""
        url = None if typed.endswith("*") else self.url(typed)
        key = url and urls.ignoring_slash(url)
        return [entry for entry in history.entries if key and urls.ignoring_slash(entry.url) == key]

    def sources(self, typed: str, history: History) -> set[Owner]:
        """The owners with this name: a page, and its copies in other languages."""
        paths, spelled = self.paths(typed), read_owner(typed)
        return {
            owner
            for owner in history.by_owner
            if owner == spelled or (owner.name in paths and not owner.superseded)
        }

    def owners(self, typed: str, history: History) -> set[Owner]:
        """The pages that are named by a URL or a source, as opposed to by a folder."""
        by_url = {entry.owner for entry in self.entries(typed, history) if entry.owner}
        return by_url or self.sources(typed, history)

    def absent_in_folder(self, typed: str, history: History) -> set[Owner]:
        """The owners with no page today whose source or last URL lies in a folder."""
        absent = history.by_owner.keys() - self.catalog.by_owner.keys()
        if url := self.url(typed):
            return {owner for owner in absent if tails([history.latest(owner) or ""], url)}
        return {o for o in absent for folder in self.paths(typed) if tails([o.name], folder)}


def tails(paths: Iterable[str], folder: str) -> list[str]:
    """What follows the folder in each of the paths that lie in it."""
    folder = f"{folder.rstrip('/')}/"
    return [path[len(folder) :] for path in paths if path.startswith(folder)]
