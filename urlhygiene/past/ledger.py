"""Which page each line of the lock means, and which URLs the lock has lost or never had.

A line names a file, and means the page that was in that file when the line was written. A line
that a build or a command has rewritten is a new line, so no decision is ever made twice.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from msgspec import Struct

from urlhygiene.past.binding import Binder
from urlhygiene.past.lineage import Life, Lineage
from urlhygiene.past.past import Lock
from urlhygiene.record.model import Entry, Line
from urlhygiene.record.target import GONE, PageTarget
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.support.values import replace

_Key = tuple[Entry, str]


class Meaning(Struct):
    """A line, with the pages that its names stood for."""

    line: Line
    page: Life | None
    """None for a listing, a file, or a URL with no owner."""
    others: Mapping[Owner, Life]
    """Its target's page, and a listing's posts."""

    def given_to(self, heirs: Mapping[Owner, Owner]) -> "Meaning":
        entry = self.line.entry
        if entry.owner is None or entry.owner not in heirs:
            return self
        return replace(self, line=Line(replace(entry, owner=heirs[entry.owner])))


class Ledger:
    def __init__(self, lineage: Lineage) -> None:
        self._lineage = lineage
        self._lock = Lock()
        self._ever: dict[_Key, Meaning] = {}
        self.standing: dict[_Key, Meaning] = {}
        self.last: dict[str, Meaning] = {}
        """The newest line for each URL that the lock has had, even if it has since left."""
        self.shown: dict[str, Life] = {}
        """The last page that was published at a URL and left it, since the URL's line was new."""
        self.shown_in: dict[str, str] = {}
        """The file that the page was in at the time."""
        self.recorded_as: dict[Life, str] = {}
        """The file name under which the lock last took in a line of each page."""
        self.forgotten: set[str] = set()
        self.deleted: set[str] = set()
        """URLs whose lines left a format 1 lock, where that was the way to forget them."""

    def pages_settled_by(self, lock: Lock) -> dict[Life, Life]:
        """The pages that the next lock moves or retires, each with a copy of it as it is now."""
        lines = () if lock is self._lock else lock.lines
        entries = (line.entry for line in lines if line.entry.settled)
        urls = (entry.url for entry in entries if entry.owner and not entry.owner.language)
        known = (self.last[url] for url in urls if url in self.last)
        pages = {each.page for each in known if each.page and not each.line.entry.settled}
        return {page: replace(page, is_alive=False) for page in pages}

    def note_departure(self, page: Life, path: str, options: Sequence[str]) -> None:
        """A page has left the URL that it was published at, which was its first free option."""

        def is_free(url: str) -> bool:
            known = self.last.get(url)
            return known is None or known.page is page or known.line.entry.target == GONE

        if options:
            url = next(filter(is_free, options), options[-1])
            self.shown[url], self.shown_in[url] = page, path

    def read(self, lock: Lock, merged: Sequence[Lock], settled: Mapping[Life, Life]) -> None:
        """Take in the next version of the lock. `settled` is from `pages_settled_by`."""
        if lock is self._lock and not merged:
            return
        lines = {(line.entry, line.first): line for line in lock.lines}
        kept = {entry.url for entry, _ in lines}
        gone = {entry.url for entry, _ in self.standing} - kept
        if self._lock.format == 1 and lock.format:
            self.deleted |= gone
        sides = [side for side in merged if side.format != 1]
        known = kept | self.last.keys()
        left_out = [line for side in sides for line in side.lines if line.entry.url not in known]
        entering = [line for key, line in lines.items() if key not in self.standing]

        self._lock = lock
        standing_urls = {entry.url for entry, _ in self.standing.keys() & lines.keys()}
        binder = Binder(
            self._lineage,
            self._last_page,
            standing_urls,
            self._is_unnamed,
            settled,
            self._superseded(),
        )
        bound = binder.bind([*left_out, *entering])
        new = {(line.entry, line.first): self._mean(line, page) for line, page in bound}
        new |= {key: self._ever[key] for key in new.keys() & self._ever.keys() if key[0].alias}
        self.standing = {key: new.get(key) or self._kept(key, line) for key, line in lines.items()}
        # No build leaves a lock with URLs gone, old lines back, or pages under their old names.
        is_stale = bool(gone or self._ever.keys() & new.keys()) or self._has_old_names(new.values())
        self._weigh(new.values(), is_stale)

        self._ever.update(self.standing)
        departed = (m for m in (*self.last.values(), *new.values()) if m.line.entry.url not in kept)
        heirs = self._sourceless_renamed(new.values())
        departed = (each.given_to(heirs) for each in departed)
        self.last = {each.line.entry.url: each for each in (*departed, *self.standing.values())}
        self.forgotten.update(lock.forgotten, *(side.forgotten for side in sides))
        self.forgotten -= kept
        self.deleted -= kept

    def _superseded(self) -> dict[Entry, Life]:
        pages = ((entry, each.page) for (entry, _), each in self.standing.items())
        return {e: page for e, page in pages if page and e.owner and e.owner.superseded}

    def _weigh(self, new: Collection[Meaning], is_stale: bool) -> None:
        """Set the new lines against what we saw published. A build's or a user's word stands."""
        if is_stale:
            self.shown |= self._taken_over(new)
        for each in [each for each in new if self._is_decision(each, is_stale)]:
            self._note_decision(each)
        for each in new:
            self._note_recorded(each)
        for url in self._hand_over({each.page for each in new if not each.line.entry.alias}):
            if not is_stale:
                self.shown.pop(url, None)

    def _sourceless_renamed(self, new: Iterable[Meaning]) -> dict[Owner, Owner]:
        """Those whose lines are gone, but for a URL that is another's now, as after a revert."""
        standing = {entry.owner for entry, _ in self.standing}
        entries = (each.line.entry for each in new if each.line.entry.url in self.last)
        lasts = ((self.last[entry.url], entry.owner) for entry in entries)
        changes = ((last.line.entry.owner, owner) for last, owner in lasts if not last.page)
        return {
            was: now
            for was, now in changes
            if was and now and was.kind is now.kind is not OwnerKind.FILE and was not in standing
        }

    def _kept(self, key: _Key, line: Line) -> Meaning:
        """A line that stands as it did, though a listing's posts may have been rewritten."""
        meaning = self.standing[key]
        return meaning if meaning.line.posts == line.posts else self._mean(line, meaning.page)

    def _is_unnamed(self, page: Life) -> bool:
        owners = (line.entry.owner for line in self._lock.lines)
        is_renamed = page.path != self.recorded_as.get(page)
        return is_renamed and all(owner.name != page.path for owner in owners if owner)

    def _has_old_names(self, new: Iterable[Meaning]) -> bool:
        names = {m.page: m.line.entry.owner.name for m in new if m.page and m.line.entry.owner}
        return any(p.is_alive and p.path != name for p, name in (self.recorded_as | names).items())

    def _taken_over(self, new: Iterable[Meaning]) -> dict[str, Life]:
        """The earlier page of each URL that a new line gives to another, where either was there."""
        lines = ((each.line.entry.url, each.page) for each in new)
        return {
            url: holder
            for url, page in lines
            if page and (holder := self._holder(url)) and holder is not page
            if self._is_at(page, url) or url in holder.addresses
        }

    def _is_decision(self, new: Meaning, is_stale: bool) -> bool:
        """Whether a new line outranks what we saw published at its URL.

        A stale lock, as a revert or a merge leaves it, may be from before another page had the URL.
        """
        entry, page = new.line.entry, new.page
        if entry.alias or entry.settled or not page or self.shown.get(entry.url, page) is page:
            return True
        return not is_stale and (not page.is_recorded or self._is_at(page, entry.url))

    def _note_decision(self, new: Meaning) -> None:
        entry, page, before = new.line.entry, new.page, self._holder(new.line.entry.url)
        self.shown.pop(entry.url, None)
        is_given = page and page.is_alive and not (page.is_recorded or entry.settled or entry.alias)
        is_lost = before and not (before.is_alive or before.is_settled)
        if page and before and is_given and is_lost and not self._is_at(page, entry.url):
            before.became = page  # the user has moved a lost page to one with no past

    def _note_recorded(self, new: Meaning) -> None:
        entry = new.line.entry
        if new.page and entry.owner:
            self.recorded_as[new.page] = entry.owner.name
            if not (entry.settled or entry.alias):
                new.page.is_recorded = True
                new.page.addresses |= {entry.url}

    def _is_at(self, page: Life, url: str) -> bool:
        return page.is_alive and url in self._lineage.urls(page)

    def _hand_over(self, rewritten: set[Life | None]) -> Iterator[str]:
        """A build that sees one page take another's file and URL leaves that line as it stands.

        Gives such lines to the page that has the file now, and yields their URLs.
        """
        for each in self.standing.values():
            entry = each.line.entry
            heir = self._lineage.alive.get(entry.owner.name) if entry.owner and each.page else None
            if not (heir and each.page) or heir is each.page or entry.settled:
                continue
            is_seen = (
                rewritten & {each.page, heir}
                and self.recorded_as.get(heir, heir.path) == heir.path
                and self._has_url_of(each.page)
            )
            if is_seen and entry.url in self._lineage.urls(heir)[:1]:
                each.page, heir.is_recorded, self.recorded_as[heir] = heir, True, heir.path
                yield entry.url

    def _has_url_of(self, page: Life) -> bool:
        """Whether the lock knows where a page is now, if it is anywhere.

        When two pages swap files, each one's URL is on a line that is yet to be handed over.
        """

        def is_for_its_file(entry: Entry) -> bool:
            name = entry.owner.name if entry.owner and not entry.settled else None
            return name == page.path == self.recorded_as.get(page)

        options = self._lineage.urls(page)[:1] if page.is_alive else ()
        lines = (each for each in self.standing.values() if each.line.entry.url in options)
        return not options or any(m.page is page or is_for_its_file(m.line.entry) for m in lines)

    def _last_page(self, url: str) -> Life | None:
        page = self.shown.get(url) or (self.last[url].page if url in self.last else None)
        return page and page.final()

    def _holder(self, url: str) -> Life | None:
        """The page that last had a URL, unless it is one that the past knows only by name."""
        page = self._last_page(url)
        return page if page and page.text_id else None

    def _mean(self, line: Line, page: Life | None) -> Meaning:
        target, lineage = line.entry.target, self._lineage
        named = [*line.posts, *([target.owner] if isinstance(target, PageTarget) else ())]
        others = {
            owner: lineage.alive.get(owner.name, lives[-1])
            for owner in named
            if owner.kind is OwnerKind.SOURCE and not owner.superseded
            if (lives := lineage.once_at(owner.name))
        }
        return Meaning(line, page, others)
