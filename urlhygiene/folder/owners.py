"""Who each built page is: the source that it names or lies at, or the record's page at its URL."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from urlhygiene import urls
from urlhygiene.folder.texts import RULES
from urlhygiene.html.scan import Scan
from urlhygiene.html.tokens import parse_tag
from urlhygiene.matching.text import Text
from urlhygiene.past.memory import Memory, Seen
from urlhygiene.past.search.finding import Search
from urlhygiene.past.state import State, Version
from urlhygiene.record.model import Record
from urlhygiene.site.model import Kind, Page
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.site.sources import SourceTree, clean_name
from urlhygiene.support.files import read_if_present

_EDIT_LINK = re.compile(r"""<a [^<>]*\brel=["']?edit\b[^<>]*>""")
_IN_A_REPOSITORY = re.compile(r"/(?:edit|_edit|blob|raw|src(?:/branch)?)/[^/]+/(.+\.\w+)")
_SPHINX_COPY = re.compile(r"(?:^|/)_sources/(.+)\.txt")
_SOURCE_FOLDERS = ("", "source/", "docs/", "docs/source/", "doc/")
_UNNAMED = {Kind.CONTENT: OwnerKind.BUILT, Kind.FEED: OwnerKind.FEED}


def named_source(found: Scan) -> str:
    """The path that a page gives for its source, from wherever its generator counts."""
    if "_sources/" in found.text:
        copies = (_SPHINX_COPY.search(reference.href) for reference in found.references)
        paths = {each[1] for each in copies if each}
        return urls.decode(paths.pop()) if len(paths) == 1 else ""
    at = max(found.text.find('rel="edit"'), found.text.find("rel=edit"))
    link = _EDIT_LINK.match(found.text, found.text.rfind("<", 0, at)) if at > 0 else None
    path = link and _IN_A_REPOSITORY.search(urls.split(parse_tag(link[0]).get("href"))[0])
    return urls.decode(path[1]) if path else ""


class Namer:
    def __init__(self, record: Record, tree: SourceTree, content: str) -> None:
        self._record, self._tree, self._content = record, tree, content
        recorded = [owner for owner, page_id in record.ids.items() if not record.page(page_id).fate]
        self._recorded = set(recorded)
        # What is named by its file takes the kind that it has today.
        self._at = {
            url: o
            for o in recorded
            if urls.from_file(o.name) != (url := record.latest(o)) or o.source
            if o.kind is not OwnerKind.BUILT
        }

    def owners(
        self, pages: Sequence[Page], named: Mapping[str, str], version_of: Callable[[Page], Version]
    ) -> dict[str, Owner]:
        """By output file. `named` has the `named_source` of each."""
        times = Counter(named.get(page.file) for page in pages)
        found: dict[Owner, Page] = {}

        def claim(clue: Callable[[Page], Owner | None]) -> None:
            done = {page.file for page in found.values()}
            for page in pages:
                if page.file not in done and (owner := clue(page)):
                    found.setdefault(owner, page)

        def by_name(page: Page) -> Owner | None:
            path = named.get(page.file)
            return self._in_project(path) if path and times[path] == 1 else None

        claim(by_name)
        claim(self._by_convention)
        claim(lambda page: self._at.get(page.url))
        claim(lambda page: self._unnamed(page) if self._unnamed(page) in self._recorded else None)
        found.update(list(self._by_text(pages, found, version_of)))
        claim(self._unnamed)
        claim(lambda page: Owner(page.file, OwnerKind.BUILT))  # the record has its name elsewhere
        return {page.file: owner for owner, page in found.items()}

    def _exists(self, name: str) -> bool:
        return Owner(name) in self._recorded or self._tree.find(name) is not None

    def _in_project(self, path: str) -> Owner | None:
        """A path may start above the project's folder, or below it."""
        parts = clean_name(path).split("/")
        if ".." in parts or not parts[0] or not path.isprintable():
            return None
        names = [*(folder + "/".join(parts) for folder in _SOURCE_FOLDERS)]
        names += ("/".join(parts[at:]) for at in range(1, len(parts) - 1))
        return Owner(next(filter(self._exists, names), names[0]))

    def _by_convention(self, page: Page) -> Owner | None:
        """The source from which MkDocs and its successors would make this file."""
        stem = posixpath.splitext(page.file)[0]
        folder, name = posixpath.split(stem)
        stems = [stem, *((posixpath.join(folder, "README"), folder) if name == "index" else ())]
        names = [clean_name(f"{self._content}/{each}.md") for each in stems if each]
        on_disk = (name for name in names if self._tree.find(name))
        found = next(on_disk, None) or next(filter(self._exists, names), None)
        return Owner(found) if found and page.kind is not Kind.FEED else None

    def _unnamed(self, page: Page) -> Owner:
        return Owner(urls.nfc(page.file), _UNNAMED.get(page.kind, OwnerKind.TEMPLATE))

    def _by_text(
        self,
        pages: Sequence[Page],
        found: Mapping[Owner, Page],
        version_of: Callable[[Page], Version],
    ) -> Iterator[tuple[Owner, Page]]:
        """Recorded sources whose page is not where convention puts it, such as blog posts."""
        done, memory = {page.file for page in found.values()}, Memory()
        for owner in sorted(self._recorded - found.keys()):
            if owner == Owner(owner.name) and (path := self._tree.find(owner.name)):
                source = Version(owner, partial(Text, read_if_present(path)), RULES)
                memory.seen[self._record.ids[owner]] = Seen(source, None)
        new = {
            p.owner: p
            for p in pages
            if memory.seen and p.file not in done and p.kind is Kind.CONTENT
        }
        record = Record({key: self._record.pages[key] for key in memory.seen}, self._record.holders)
        search = Search(
            record, State({o: version_of(page) for o, page in new.items()}), memory
        ).run()
        return ((record.page(key).owner, new[owner]) for key, (owner, _) in search.found.items())
