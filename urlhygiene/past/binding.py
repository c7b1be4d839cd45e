"""Which page a line means that has just entered the lock.

It names a file, and nearly always means the page that is in that file now. But a line may have been
written on a branch, or before the last edits of its commit, when another page had the file.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence

from msgspec import Struct

from urlhygiene.past.lineage import Life, Lineage
from urlhygiene.record.model import Entry, Line
from urlhygiene.site.owner import Owner, OwnerKind


class Binder(Struct, frozen=True):
    """What is known as one version of the lock is read."""

    lineage: Lineage
    last_page: Callable[[str], Life | None]
    """The page that last had a URL."""
    standing_urls: Collection[str]
    """Those that keep their line. A merge can add a second one, under a page's old name."""
    is_unnamed: Callable[[Life], bool]
    """Whether a page has been renamed to a name that the lock does not have."""
    settled: Mapping[Life, Life]
    """The pages that this version moves or retires, each with a copy of it from before the step."""
    superseded: Mapping[Entry, Life]
    """The superseded pages of the version before, by their entries."""

    def bind(self, lines: Iterable[Line]) -> Iterator[tuple[Line, Life | None]]:
        """Each line with its page. Listings, files and URLs with no owner have none."""
        groups: dict[tuple[Owner | None, bool], list[Line]] = defaultdict(list)
        for line in lines:
            groups[line.entry.owner, line.entry.settled].append(line)
        for (owner, is_settled), group in groups.items():
            if owner is None or owner.kind is not OwnerKind.SOURCE or not self.lineage.has_sources:
                yield from ((line, None) for line in group)
            elif is_settled or owner.superseded:
                departed = self._departed_page(owner, group)
                yield from ((line, departed) for line in group)
            else:
                yield from zip(group, self._pages(owner, group), strict=True)

    def _pages(self, owner: Owner, lines: Sequence[Line]) -> list[Life]:
        """Each line goes by its URL if that tells, and otherwise with the lines beside it."""
        rivals, in_file = self.lineage.once_at(owner.name), self.lineage.alive.get(owner.name)
        doubled = (e.url for e, *_ in lines if e.url in self.standing_urls or in_file is None)
        doubles = set(filter(None, map(self._claimant, doubled)))
        if len(rivals) < 2 and not doubles:
            return [rivals[0] if rivals else self._unseen_page(owner, lines)] * len(lines)

        live = {url: p for p in rivals if p.is_alive for url in self.lineage.urls(p)[:1]}
        possible = doubles | {p for p in rivals if p.is_alive or p.path == owner.name}

        def by_url(entry: Entry) -> Life | None:
            page = live.get(entry.url) or self._claimant(entry.url)
            # An alias may be the user's word against the page that had the URL.
            return page if page in possible and (page is in_file or not entry.alias) else None

        pages = [by_url(line.entry) for line in lines]
        usual = in_file if in_file and in_file in pages else next(filter(None, pages), in_file)
        usual = usual or (rivals[-1] if rivals else self._unseen_page(owner, lines))
        return [page or usual for page in pages]

    def _unseen_page(self, owner: Owner, lines: Sequence[Line]) -> Life:
        """For a name that no step has: a generated page's, or one that lasted between commits."""
        held = self._any_holder(lines)
        if held and held.is_alive and self.is_unnamed(held):
            return held
        return self.lineage.absent(owner)

    def _departed_page(self, owner: Owner, lines: Sequence[Line]) -> Life:
        """The page of lines that say it is gone. They do not follow a rename that we saw."""
        if known := [self.superseded[e] for e, *_ in lines if e in self.superseded]:
            return known[0]
        # A revert can give a superseded page, which has no text, its plain name back.
        held = self._any_holder(lines) if owner.superseded else self.last_page(lines[0].entry.url)
        if held and held in self.settled and not held.is_alive:  # a squash may hide its last name
            return held
        if held and (held.path == owner.name or held in self.lineage.once_at(owner.name)):
            has_left_file = held.path != owner.name and not lines[0].entry.settled
            if has_left_file or not held.is_alive:
                return held
            if held in self.settled:
                return self.settled[held]
        return self.lineage.absent(owner)

    def holder(self, url: str) -> Life | None:
        """The page that last had a URL, unless it is one that the past knows only by name."""
        page = self.last_page(url)
        return page if page and page.text_id else None

    def _claimant(self, url: str) -> Life | None:
        """Its holder, or a page that is known only by a standing line which says it is gone."""
        page = self.last_page(url)
        is_retired = page and page.is_settled and not page.is_alive and url in self.standing_urls
        return page if is_retired else self.holder(url)

    def _any_holder(self, lines: Iterable[Line]) -> Life | None:
        return next(filter(None, (self.holder(line.entry.url) for line in lines)), None)
