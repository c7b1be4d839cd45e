"""The `Texts` of a built folder. Few pages change between runs, and only those are read again."""

import heapq
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, cached_property

from urlhygiene.html.scan import Scan, scan
from urlhygiene.matching.fingerprint import Fingerprint, digest
from urlhygiene.matching.page_text import PageText
from urlhygiene.matching.sections import Section
from urlhygiene.matching.state import Text
from urlhygiene.past.snapshot import Snapshot
from urlhygiene.site.model import Page
from urlhygiene.site.owner import Owner
from urlhygiene.support.files import Folder

_MOST_BYSTANDERS = 300


class Fingerprints(dict[str, Fingerprint]):
    """Today's, by output file."""

    def __init__(
        self, output: Folder, known: Iterable[Fingerprint], *, with_sections: bool
    ) -> None:
        self._output, self._with_sections = output, with_sections
        self._known = {each.digest: each for each in known if with_sections or not each.sections}
        self.text = cache(self._read)

    def add(self, file: str, found: Scan) -> None:
        text = PageText.of(found.text, found.title)
        known = self._known.get(digest(text))
        is_whole = known and known.title == text.title
        self[file] = (
            known if known and is_whole else text.fingerprint(with_sections=self._with_sections)
        )

    def _read(self, file: str) -> PageText:
        found = scan(self._output.read(file))
        return PageText.of(found.text, found.title)


class BuiltTexts:
    def __init__(
        self, pages: Iterable[Page], today: Fingerprints, snapshots: Sequence[Snapshot]
    ) -> None:
        self._pages = {p.owner: p for p in pages if p.owner.has_text and p.file in today}
        self._today, self._snapshots = today, snapshots
        self._recorded = {o for each in snapshots for o in each.history.by_owner if o.has_text}

    def owners(self, pages: Iterable[Page]) -> Collection[Owner]:
        return [owner for owner in self._pages if not owner.language]

    def text(self, owner: Owner) -> Text | None:
        if owner not in self._pages:
            return None
        file = self._pages[owner].file
        return self._today.text(file) if owner in self._relevant else self._today[file].outline()

    def of_page(self, page: Page) -> Text | None:
        return self.text(page.owner)

    def urls(self, owner: Owner) -> Sequence[str]:
        return [self._pages[owner].url]

    def sections(self, owner: Owner) -> Sequence[Section]:
        return text.sections() if isinstance(text := self.text(owner), PageText) else ()

    def ids(self, page: Page) -> Collection[str]:
        return {name for name, *_ in self._today[page.file].sections}

    def still_fits(self, owner: Owner, fingerprint: Fingerprint) -> bool:
        today = self.fingerprint(owner)
        return today is not None and fingerprint.still_describes(today)

    def fingerprint(self, owner: Owner) -> Fingerprint | None:
        return self._today[self._pages[owner].file] if owner in self._pages else None

    @cached_property
    def _relevant(self) -> set[Owner]:
        """The pages that are new or changed, and of the rest those most like any that has left."""
        changed, left, has_any_left = set[Owner](), set[int](), False
        for snapshot in self._snapshots:
            unfit = {o: each for o, each in snapshot.pages.items() if not self.still_fits(o, each)}
            has_any_left |= bool(unfit)
            changed |= self._pages.keys() - (snapshot.pages.keys() - unfit.keys())
            changed.update(e.owner for e in snapshot.history.entries if e.owner and e.settled)
            left.update(each for fingerprint in unfit.values() for each in fingerprint.hashes)
        if not has_any_left and all(owner in self._pages for owner in self._recorded):
            return set()  # new pages have nothing to be compared with
        shared: Mapping[Owner, int] = {
            owner: size
            for owner, page in (self._pages.items() if left else ())
            if owner not in changed
            and (size := len(left.intersection(self._today[page.file].hashes)))
        }
        return changed.union(heapq.nlargest(_MOST_BYSTANDERS, shared, key=shared.__getitem__))
