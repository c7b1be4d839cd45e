"""Files that an earlier build left in the folder. They still answer, and so hide a rename."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress

import msgspec

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.folder import feeds
from urlhygiene.folder.kinds import SPHINX_INDEX
from urlhygiene.folder.leftovers import orphan_notes
from urlhygiene.folder.reading import Found
from urlhygiene.folder.texts import BuiltTexts
from urlhygiene.matching.fingerprint import Fingerprint
from urlhygiene.output import own_sitemap, sitemap
from urlhygiene.output.links import Link
from urlhygiene.record.facts import value_of
from urlhygiene.record.model import Record
from urlhygiene.record.targets import UrlTarget
from urlhygiene.site.model import Kind, Page
from urlhygiene.support.wording import listed

_DOCUMENT_NAMES = re.compile(rb'"?docnames"?: ?(\[.*?"\])')
_GENERATOR = re.compile(rb"""<meta name=["']?generator["']? content=["']?(\w+)""", re.IGNORECASE)
_CURES = {
    "hugo": "Delete the folder before you build, as `--cleanDestinationDir` may not empty it",
    "eleventy": "Delete the folder before you build",
    "sphinx": "Empty the folder with `make clean` or `sphinx-build -M clean`, and build",
}
_START_AFRESH = ("mkdocs", "zensical")
_WRITE_EVERY_PAGE = ("hugo", "eleventy")
_NANOSECONDS_APART = 15_000_000
"""Pages of one build are written closer together than this, and those of two builds are not."""


class Leftovers:
    def __init__(
        self, found: Found, before: Record, today: BuiltTexts, of_other_sites: Collection[str]
    ) -> None:
        self._found, self._before, self._today = found, before, today
        self._of_other_sites = of_other_sites
        pages = (f for f, d in found.documents.items() if d.refresh is None and "404" not in f)
        top = min(pages, key=lambda file: (file != urls.INDEX, len(file)), default=None)
        named = _GENERATOR.search(found.output.read(top)) if top else None
        is_sphinx = SPHINX_INDEX in found.files
        self._generator = "sphinx" if is_sphinx else named[1].decode().lower() if named else ""
        self.in_sitemap = set(
            map(found.with_its_slash, own_sitemap.listed(found.output, found.built_for))
        )
        self._listed = self._indexed() if is_sphinx else self.in_sitemap
        if self._generator == "nikola":  # its sitemap has whatever lies in the folder
            self._listed = {"/"}
        self._are_likely = self._generator in _CURES
        dates = found.output.dates() if self._generator in _WRITE_EVERY_PAGE else {}
        self._moments = {file: date // _NANOSECONDS_APART for file, date in dates.items()}
        end = self._moments.get(sitemap.FILE, 0) + 1  # a later date may be a minifier's
        written = (self._moments.get(urls.to_file(url), 0) for url in self._listed)
        self._of_last_build = {each for each in written if each <= end}
        suspects = [*self._at_old_urls(), *self._just_renamed()]
        self.stale = self._orphans(suspects, found.as_it_is().links) if suspects else set()

    def _orphans(self, pages: Iterable[Page], links: Iterable[Link]) -> set[str]:
        """The files of the pages that neither the generator's list nor another page leads to."""
        if self._generator in _START_AFRESH:
            return set()
        unlisted = {
            page.file
            for page in pages
            if page.file in self._today.titles and page.file not in self._of_other_sites
            if page.kind in (Kind.CONTENT, Kind.LISTING) and page.url != "/"
            if page.url not in self._listed and not self._found.documents[page.file].noindex
        }
        # Sphinx's list is whole, and it does not write again every page that links to an old one.
        if self._generator == "sphinx" and self._listed:
            return {
                file for file in unlisted if self._found.documents[file].page.kind is Kind.CONTENT
            }
        targets = defaultdict(list)
        for link in links if unlisted else ():
            for page in link.pages if link.destination.file else ():
                if page.file != link.destination.file:
                    targets[page.file].append(link.destination.file)
        # A later page of a listing can be a leftover too, so a link from there proves nothing.
        starts = (each.page for each in self._found.documents.values())
        queue = [
            p.file for p in starts if not self._listed or p.url in self._listed or p.url == "/"
        ]
        seen = set(queue)
        for file in queue:
            unlisted.difference_update(targets[file])
            queue += {*filter(None, targets[file])} - seen
            seen.update(filter(None, targets[file]))
        return unlisted

    def _at_old_urls(self) -> Iterator[Page]:
        """Find what lies at URLs that redirect: a page with its old title or text, or a listing."""
        record, today = self._before, self._today
        for entry in record.entries.values():
            last = value_of(record.texts, entry.page_id)
            is_old = entry.page and entry.url != entry.page.url and not entry.is_alias
            file = urls.to_file(entry.url) if entry.target or is_old else ""
            if file not in today.titles:
                continue
            page = self._found.documents[file].page
            if page.kind is Kind.LISTING and entry.page and not entry.page.owner.has_text:
                if self._are_likely and self._listed:
                    yield page
            elif last and _is_version_of(today.fingerprint(file), last.fingerprint):
                yield page

    def _just_renamed(self) -> Iterator[Page]:
        """Find the pages that the generator has stopped listing, as it lists their double anew.

        That cannot wait until the folder is cleaned, or a post would get a second feed id.
        """
        if not self._are_likely:
            return
        record, today, new = self._before, self._today, defaultdict(list)
        pages = [self._found.documents[file].page for file in today.titles]
        live = {page.url for _, page in record.pages.values() if not page.has_left}
        for page in pages:
            if page.url in self._listed and page.url not in live:
                new[today.titles[page.file]].append(page.file)
        for page in pages:
            last = value_of(record.texts, record.holder(page.url))
            if last and not last.is_orphan and page.url not in self._listed:
                doubles = map(today.fingerprint, new[last.fingerprint.title])
                if any(map(last.fingerprint.still_describes, doubles)) and self._is_old(page.file):
                    yield page

    def _is_old(self, file: str) -> bool:
        """Whether it may be from an earlier build, as no listed page was written along with it."""
        at = self._moments.get(file)
        return at is None or self._of_last_build.isdisjoint((at - 1, at, at + 1))

    def copies(self, record: Record) -> Iterator[str]:
        """Files and feeds at their old URLs, which the generator left there or we put there."""
        output, files = self._found.output, set(self._found.files)
        for entry in record.entries.values():
            file, owner = urls.to_file(entry.url), entry.owner
            if file not in files or file in self._found.documents:
                continue
            sent_to = entry.target.url if isinstance(entry.target, UrlTarget) else None
            new = sent_to or (owner and record.latest(owner))
            if new and new != entry.url and (heir := urls.to_file(new)) in files:
                is_feed = not sent_to and file.endswith(feeds.SUFFIXES)
                data = output.read(file)
                names_heir = is_feed and urls.encode(new).encode() in data
                is_beside = is_feed and urls.to_file(urls.folder(entry.url)) in self.stale
                if names_heir or is_beside or data == output.read(heir):
                    yield file

    def noted(self, record: Record, pages: Collection[Page], links: Sequence[Link]) -> Record:
        """Return the record with what a later run has to know of today's orphans."""
        before, orphans = self._before, self._orphans(pages, links)
        if self._are_likely:
            record = orphan_notes.without_later_copies(record, before, links, orphans)
        return orphan_notes.marked(record, before, pages, orphans, self._today)

    def notices(self, pages: Sequence[Page], links: Iterable[Link], is_first: bool) -> list[str]:
        """Tell of each orphan once, unless a new page has its text. A new page cannot be one."""
        orphans, texts = self._orphans(pages, links), self._before.texts.items()
        fresh = {self._before.page(k).url for k, (_, e) in texts if e.twin or not e.is_orphan}
        suspects = self.stale | {
            page.file
            for page in pages
            if page.file in orphans and self._is_old(page.file)
            if page.url in fresh or (self._are_likely and (is_first or page.members))
        }
        files = listed(self._found.prefix + file for file in sorted(suspects))
        cure = _CURES.get(self._generator, "Empty the output folder before you build")
        why = "may be left over from an earlier build, which hides a rename or a deletion"
        return [f"{files} {why}. {cure}."] if suspects else []

    def _indexed(self) -> set[str]:
        with suppress(UserError, msgspec.DecodeError):
            if found := _DOCUMENT_NAMES.search(self._found.output.read(SPHINX_INDEX)):
                names = msgspec.json.decode(found[1], type=list[str])
                ends = (".html", f"/{urls.INDEX}")
                return {urls.from_file(name + end) for name in names for end in ends}
        return set()


def _is_version_of(one: Fingerprint, other: Fingerprint) -> bool:
    return one.title == other.title or one.likeness(other) >= orphan_notes.ALIKE
