"""Downloads and images that have moved or gone. They enter the lock only then.

An old URL leads to the file that has the bytes it last served, and then follows that file's edits.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator, Mapping
from functools import cached_property

from urlhygiene import urls
from urlhygiene.build.inventory import Inventory
from urlhygiene.build.planning.file_sources import FileSources, Move, namesakes
from urlhygiene.matching.changes import Clue, Evidence
from urlhygiene.matching.files import EMPTY_DIGEST, digests, likeliest
from urlhygiene.past.joining import Past
from urlhygiene.record.facts import value_of
from urlhygiene.record.model import Record
from urlhygiene.record.targets import PageId, UrlTarget
from urlhygiene.record.values import Holder, LastFile, RecordedPage
from urlhygiene.site import file_kinds
from urlhygiene.site.model import Kind, Status
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.site.sources import SourceTree, clean_name
from urlhygiene.support.values import replace


class CopiedFiles:
    """Those of one build. Each is read once at most."""

    def __init__(
        self,
        content: str,
        tree: SourceTree,
        inventory: Inventory,
        is_untracked: Callable[[str], bool],
        stored: Record,
        *,
        is_ci: bool,
    ) -> None:
        self._is_fresh = inventory.has_sources or is_ci
        """Whether a file that is there cannot be left over from an earlier build."""
        self._content, self._tree, self._is_untracked = content, tree, is_untracked
        self._assets = inventory.assets
        self._in_git = FileSources(content, inventory)
        self._page_urls = {page.owner: page.url for page in inventory.pages}
        self._live = {*inventory.assets, *(page.file for page in inventory.pages)}
        self._pages = {page.owner: page for page in inventory.pages if page.kind is Kind.FILE}
        """Attachments and static HTML, which are in the lock while they live."""
        sources = {**self._assets, **{page.file: owner.name for owner, page in self._pages.items()}}
        others = (page.file for page in inventory.pages if page.kind is not Kind.FILE)
        twins = file_kinds.twins(others, self._live)
        drafts = {page.file for page in inventory.pages if page.status is Status.DRAFT}
        self._sources = {
            urls.from_file(file): source
            for file, source in sources.items()
            if file_kinds.is_followed(file) and file not in twins and file not in drafts
        }
        self._stored = {file.digest for _, file in stored.files.values()}

    def follow(self, record: Record, past: Past, own: Container[str]) -> Record:
        """Record the files that have left, as git and their last digests show.

        Only a URL in `own` can count as deleted.
        """
        record = self._without_strangers(record)
        sent = _sent_on(record)
        found = [
            *self._by_digests(record, past, sent, own),
            *self._in_git.moves(past.files, record),
        ]
        found = [move for move in found if not _is_decided(record, move[0])]
        moves = dict(sorted(found, key=lambda move: move[1] is not None))
        # Earlier URLs go straight there too, as another file may take the one between.
        onward = {old: new for old, target in sent.items() if (new := moves.get(target))}
        record = self._with_renames(record, past, moves)
        return self._with_moves(record, onward | {o: n or onward.get(o) for o, n in moves.items()})

    def _without_strangers(self, record: Record) -> Record:
        """A file that takes the name of one that was seen deleted gets none of its old URLs."""
        last, lost = record.files, {}
        for url, target in _sent_on(record).items():
            served, now = value_of(last, url), self._digest(target)
            was = record.entries.get(target)
            was_deleted = target not in last or (
                was and was.page and was.page.is_old_file and not was.target
            )
            is_other = served and now not in ("", served.digest) and was_deleted
            page = value_of(record.pages, page_id := record.holder(url))
            is_ours = file_kinds.is_download(url[1:]) and not _is_decided(record, url)
            if page and is_other and is_ours:
                lost[page_id] = replace(page, fate=None)
        return record.put(pages=lost)

    def with_digests(self, record: Record, linked: Container[str | None]) -> Record:
        """Note what each URL serves today, and no others. `linked` are files that pages link to."""
        found = {}
        for url, target in (_sent_on(record) | {url: url for url in self._sources}).items():
            if not self._is_untracked(url) and (digest := self._digest(target)):
                was = value_of(record.files, url)
                is_linked = urls.to_file(url) in linked or bool(was and was.is_linked)
                found[url] = LastFile(digest, is_linked, len(self._by_digest[digest]) > 1)
            elif url in record.files and url != target:  # its bytes may yet come back
                found[url] = record.files[url].value
        files = record.put(files=found).files
        return replace(record, files={url: files[url] for url in found})

    def _digest(self, url: str) -> str:
        """Return nothing for a theme's file, and where there is no file."""
        return self._digests.get(url, "")

    @cached_property
    def _digests(self) -> Mapping[str, str]:
        """Line ends count only where they tell two files apart, or a stored digest has them."""
        paths = {url: self._tree.find(source) for url, source in self._sources.items()}
        both = {url: digests(path) for url, path in paths.items() if path and path.is_file()}
        forms = Counter(portable for _, portable in set(both.values()))
        return {
            url: exact if exact in self._stored or forms[portable] > 1 else portable
            for url, (exact, portable) in both.items()
        }

    @cached_property
    def _by_digest(self) -> Mapping[str, list[str]]:
        found = defaultdict(list)
        for url in self._sources:
            found[self._digest(url)].append(url)
        return found

    def _by_digests(
        self, record: Record, past: Past, sent: Mapping[str, str], own: Container[str]
    ) -> Iterator[Move]:
        last = record.files
        # Older snapshots add files that have gone since.
        there = last.keys() & past.latest.files.keys() or last.keys()
        had = {url: last[url].value.digest for url in there if sent.get(url, url) == url}
        times = Counter(had.values())
        for url in sorted(u for u in {*last, *sent} if urls.to_file(u) not in self._live):
            target = sent.get(url, "")
            served, now = value_of(last, url) or value_of(last, target), self._digest(target)
            if served is None or served.digest == now:
                continue
            copies = self._by_digest.get(served.digest, ())
            if served.digest == EMPTY_DIGEST:  # only its name tells it from any other empty file
                copies = namesakes(url, copies)
            were_there = {each for each in copies if had.get(each) == served.digest}
            # If its file was just edited, the copies that it had are no reason to leave it.
            if now and served.has_copies and len(copies) < times[served.digest]:
                continue
            heir = likeliest(url, {*copies} - were_there if served.has_copies else copies)
            if heir := heir or (None if target else self._with_its_page(url, record)):
                yield url, heir
            elif url in own and file_kinds.is_download(url[1:]) and served.is_linked:
                yield url, None

    def _with_its_page(self, url: str, record: Record) -> str | None:
        """Find the new file that a URL would serve, if the page of its folder had not moved."""
        folder = next(filter(record.holder, urls.folders(url)), "")
        page = value_of(record.pages, record.holder(folder))
        now = self._page_urls.get(page.owner) if page and not page.has_left else None
        new = now + url.removeprefix(folder) if now and now.endswith("/") else ""
        return new if new in self._sources and new not in record.files else None

    def _with_renames(self, record: Record, past: Past, moves: Mapping[str, str | None]) -> Record:
        """Follow the files that are in the lock while they live."""
        at = {page.url: owner.name for owner, page in self._pages.items()}
        heirs: dict[Owner, PageId] = {}
        for owner, page_id in sorted(record.ids.items()):
            page = record.page(page_id)
            is_missing = owner.kind is OwnerKind.FILE and owner not in self._pages
            if is_missing and page.first and not page.fate:
                name = past.files.get(owner.name) or at.get(moves.get(page.url) or "", "")
                if (heir := owner.named(name)) in self._pages and heir not in record.ids:
                    heirs.setdefault(heir, page_id)
        past.memory.evidence |= dict.fromkeys(heirs.values(), Evidence(Clue.SAME_TEXT))
        return record.put(pages={k: replace(record.page(k), owner=o) for o, k in heirs.items()})

    def _with_moves(self, record: Record, moves: Mapping[str, str | None]) -> Record:
        """A file that is back at its URL is noted as leading there, which ends any decision."""
        pages = {
            key: replace(page, fate=UrlTarget(page.url))
            for key, (_, page) in record.pages.items()
            if page.is_old_file and page.owner not in self._pages
            if page.url and urls.to_file(page.url) in self._assets
        }
        holders, entries = {}, record.entries
        # Only the user's word has put these in the record.
        back = {url for url in self._sources.keys() & entries.keys() if not entries[url].page}
        back = back if self._is_fresh else set()
        for old, new in {**moves, **{url: url for url in back}}.items():
            if old in back or self._is_open(record, old, new):
                owner = Owner(clean_name(f"{self._content}/{urls.to_file(old)}"), OwnerKind.FILE)
                page_id = record.holder(old) or record.new_id(old)
                owner = record.page(page_id).owner if page_id in record.pages else owner
                pages[page_id] = RecordedPage(owner, old, fate=UrlTarget(new) if new else None)
                holders[old] = Holder(page_id)
        return record.put(pages=pages, holders=holders)

    def _is_open(self, record: Record, old: str, new: str | None) -> bool:
        """Whether a URL is ours to send on. One that was retired, or sent to a page, is not."""
        file, page = urls.to_file(old), value_of(record.pages, record.holder(old))
        if file in self._live or self._is_untracked(old) or not file_kinds.is_followed(file):
            return False
        if page is None:
            return old not in record.holders
        if page.fate in (None, UrlTarget(old)):
            is_detached = page.owner.kind is OwnerKind.FILE and page.owner not in self._pages
            return page.is_old_file or (is_detached and bool(new))
        return bool(new) and page.is_old_file and isinstance(page.fate, UrlTarget)


def _is_decided(record: Record, url: str) -> bool:
    """Whether the user has said where a file went. Only a move of that target changes it."""
    fact = record.pages.get(record.holder(url))
    return bool(fact and fact.revision.is_decision and fact.value.fate)


def _sent_on(record: Record) -> dict[str, str]:
    """Return the URL that each moved file's old one leads to."""
    return {
        page.url: page.fate.url
        for _, page in record.pages.values()
        if page.is_old_file and isinstance(page.fate, UrlTarget)
    }
