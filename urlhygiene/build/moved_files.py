"""Downloads and images that have moved or gone. They enter the lock only then."""

import hashlib
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from functools import cached_property

from urlhygiene import urls
from urlhygiene.build.inventory import Inventory
from urlhygiene.matching.changes import Clue, Evidence
from urlhygiene.matching.files import likeliest
from urlhygiene.past.memory import Memory
from urlhygiene.record.facts import Table, value_of
from urlhygiene.record.model import Record
from urlhygiene.record.targets import PageId, UrlTarget
from urlhygiene.record.values import Holder, LastFile, RecordedPage
from urlhygiene.site import file_kinds
from urlhygiene.site.model import Kind
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.site.sources import SourceTree, clean_name
from urlhygiene.support.values import replace

_OURS = re.compile(r"sitemap[-\d]*\.xml(?:\.gz)?|robots\.txt|urlhygiene\.json")
"""What an earlier run may have written into a folder that no generator has emptied since."""

Move = tuple[str, str | None]
"""An old URL, and the new one. None for a download that was deleted."""


class Finder:
    def __init__(
        self,
        content: str,
        tree: SourceTree,
        inventory: Inventory,
        is_untracked: Callable[[str], bool],
    ) -> None:
        self._content, self._tree, self._is_untracked = content, tree, is_untracked
        self._assets = inventory.assets
        self._live = {*inventory.assets, *(page.file for page in inventory.pages)}
        self._pages = {page.owner: page for page in inventory.pages if page.kind is Kind.FILE}
        """Attachments and static HTML, which are in the lock while they live."""

    def follow(
        self,
        record: Record,
        went: Mapping[str, str | None],
        last: Table[str, LastFile],
        own: Container[str],
        memory: Memory,
    ) -> Record:
        """Record the files that have left: by `went`, which git shows, and by the `last` digests.

        Only a URL in `own` can count as deleted.
        """
        moves = list(self._by_digests(last, own))
        record = self._with_renames(record, went, moves, memory)
        moves += self._by_git(went)
        return self._with_moves(record, sorted(moves, key=lambda move: move[1] is not None))

    def _by_digests(self, last: Table[str, LastFile], own: Container[str]) -> Iterator[Move]:
        gone = [url for url in sorted(last) if urls.to_file(url) not in self._live]
        holders = defaultdict(list)
        for file, source in self._sources.items() if gone else ():
            holders[_digest(self._tree, source)].append(urls.from_file(file))
        for url in gone:
            if copies := holders[last[url].value.digest]:
                yield url, likeliest(url, copies)
            elif file_kinds.is_download(url[1:]) and url in own and last[url].value.is_linked:
                yield url, None

    @cached_property
    def _sources(self) -> dict[str, str]:
        """The source of each file that we follow, by output file."""
        sources = {**self._assets, **{page.file: owner.name for owner, page in self._pages.items()}}
        return {
            file: source
            for file, source in sources.items()
            if file_kinds.is_followed(file) and not _OURS.fullmatch(file)
        }

    def _by_git(self, went: Mapping[str, str | None]) -> Iterator[Move]:
        """A site may copy a source into the folder of each language."""
        outputs = defaultdict(list)
        for file, source in self._assets.items() if went else ():
            outputs[source].append(file)
        for source, heir in went.items():
            old = posixpath.relpath(source, self._content)
            if heir is None:
                yield urls.from_file(old), None
                continue
            new = posixpath.relpath(heir, self._content)
            for file in (file for file in outputs[heir] if f"/{file}".endswith(f"/{new}")):
                yield urls.from_file(file.removesuffix(new) + old), urls.from_file(file)

    def _with_renames(
        self, record: Record, went: Mapping[str, str | None], moves: Iterable[Move], memory: Memory
    ) -> Record:
        at, new_urls = {page.url: owner.name for owner, page in self._pages.items()}, dict(moves)
        pages: dict[PageId, RecordedPage] = {}
        for owner, page_id in sorted(record.ids.items()):
            page = record.page(page_id)
            if (
                owner.kind is OwnerKind.FILE
                and page.first
                and not page.fate
                and owner not in self._pages
            ):
                heir = owner.named(went.get(owner.name) or at.get(new_urls.get(page.url) or "", ""))
                is_free = heir not in record.ids and all(p.owner != heir for p in pages.values())
                if heir in self._pages and is_free:
                    pages[page_id] = replace(page, owner=heir)
                    memory.evidence[page_id] = Evidence(Clue.SAME_TEXT)
        return record.put(pages=pages)

    def _with_moves(self, record: Record, moves: Iterable[Move]) -> Record:
        """A file that is back at its URL is noted as leading there, which ends any decision."""
        files = {
            k: p
            for k, (_, p) in record.pages.items()
            if p.owner.kind is OwnerKind.FILE and not p.first
        }
        pages = {
            key: replace(page, fate=UrlTarget(page.url))
            for key, page in files.items()
            if urls.to_file(page.url) in self._assets and page.url and page.owner not in self._pages
        }
        holders = {}
        for old, new in moves:
            if self._is_open(record, old, new):
                owner = Owner(clean_name(f"{self._content}/{urls.to_file(old)}"), OwnerKind.FILE)
                page_id, fate = (
                    record.holder(old) or record.new_id(old),
                    UrlTarget(new) if new else None,
                )
                pages[page_id], holders[old] = RecordedPage(owner, old, fate=fate), Holder(page_id)
                # Its earlier URLs go straight there too, as another file may take the one between.
                for key, page in files.items():
                    if new and page.fate == UrlTarget(old) and key not in pages:
                        pages[key] = replace(page, fate=fate)
        return record.put(pages=pages, holders=holders)

    def _is_open(self, record: Record, old: str, new: str | None) -> bool:
        """Whether a URL is ours to send on. The user's word on it stands."""
        file, fact = urls.to_file(old), record.pages.get(record.holder(old))
        if file in self._live or self._is_untracked(old) or not file_kinds.is_followed(file):
            return False
        if fact is None:
            return old not in record.holders
        revision, page = fact
        if page.first or page.owner.kind is not OwnerKind.FILE or revision.is_decision:
            return False
        return page.fate in (None, UrlTarget(old)) or (
            isinstance(page.fate, UrlTarget) and bool(new)
        )

    def with_digests(self, record: Record, linked: Container[str | None]) -> Record:
        """Note today's files, and no others. `linked` are those that pages link to."""
        found = {}
        for file, source in self._sources.items():
            url = urls.from_file(file)
            if not self._is_untracked(url) and (digest := _digest(self._tree, source)):
                was = value_of(record.files, url)
                found[url] = LastFile(digest, file in linked or bool(was and was.is_linked))
        files = record.put(files=found).files
        return replace(record, files={url: files[url] for url in found})


def _digest(tree: SourceTree, source: str) -> str:
    """Return nothing for a theme's file."""
    path = tree.find(source)
    if not (path and path.is_file()):
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]
