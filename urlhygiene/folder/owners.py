"""Who each built page is: the source that it names or lies at, or the history's page at its URL."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from urlhygiene import urls
from urlhygiene.html.scan import Scan
from urlhygiene.html.tokens import parse_tag
from urlhygiene.matching.comparison import compare
from urlhygiene.matching.state import PageState, Text
from urlhygiene.record.model import History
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
    def __init__(self, history: History, tree: SourceTree, content: str) -> None:
        self._history, self._tree, self._content = history, tree, content
        recorded = [o for o in history.by_owner if not o.superseded and self._is_unsettled(o)]
        self._recorded = set(recorded)
        self._at = {history.latest(o): o for o in recorded if o.kind is not OwnerKind.BUILT}

    def owners(
        self, pages: Sequence[Page], named: Mapping[str, str], text_of: Callable[[Page], Text]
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
        found.update(list(self._by_text(pages, found, text_of)))
        claim(self._unnamed)
        claim(lambda page: Owner(page.file, OwnerKind.BUILT))  # the history has its name elsewhere
        return {page.file: owner for owner, page in found.items()}

    def _is_unsettled(self, owner: Owner) -> bool:
        return not any(entry.settled for entry in self._history.by_owner[owner])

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
        self, pages: Sequence[Page], found: Mapping[Owner, Page], text_of: Callable[[Page], Text]
    ) -> Iterator[tuple[Owner, Page]]:
        """Recorded sources whose page is not where convention puts it, such as blog posts."""
        done = {page.file for page in found.values()}
        left = (o for o in self._recorded - found.keys() if o.kind is OwnerKind.SOURCE)
        old = [
            PageState(owner, partial(Text, read_if_present(path)), partial(self._urls, owner))
            for owner in sorted(left)
            if not owner.language and (path := self._tree.find(owner.name))
        ]
        new = {
            PageState(page.owner, partial(text_of, page), partial(list, [page.url])): page
            for page in (pages if old else ())
            if page.file not in done and page.kind is Kind.CONTENT
        }
        return ((was.owner, new[now]) for was, now, _ in compare(old, new))

    def _urls(self, owner: Owner) -> list[str]:
        return self._history.addresses(owner)[::-1]
