"""Keeps the history's owners up to date with the source files, asking git where it can."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from urlhygiene.changes.displacement import follow_displaced
from urlhygiene.changes.following import Clues, Followed, follow
from urlhygiene.history.model import History
from urlhygiene.pipeline.placement import Choose
from urlhygiene.site.front_matter import title_of
from urlhygiene.site.model import Kind, Page, Site
from urlhygiene.site.sources import SourceTree, is_file, is_listing, split_owner
from urlhygiene.support.files import read_if_present
from urlhygiene.support.git import Repository


class Tracker:
    def __init__(self, site: Site, choose: Choose) -> None:
        self._site, self._choose = site, choose
        self._repository = Repository(site.root)
        self._old_texts: dict[str, str] = {}
        self.tree = SourceTree(site.root)
        self.followed: list[Followed] = []
        self.candidates: dict[str, list[str]] = {}
        """The likely new pages of each owner that could not be followed."""
        self._renames: list[Mapping[str, str]] = []

    def catch_up(self, history: History, known: Sequence[Page], kinds: Collection[Kind]) -> History:
        """Follow the owners of these kinds to the pages that they have become."""
        pages = [page for page in known if page.tracked]
        present = {page.owner for page in known}
        stand_ins = {
            owner: page.owner
            for page in pages
            for owner in page.stands_in_for
            if owner in history.by_owner and owner not in present
            if self._is_vanished(owner) or split_owner(owner)[0]
        }
        history = self._rename(history, stand_ins)
        if Kind.CONTENT in kinds:
            vanished = self._vanished(history, present, kinds)
            history = self._follow_displaced(history, [p for p in pages if not p.is_copy], vanished)
        vanished = self._vanished(history, present, kinds)
        if not vanished:
            return history
        clues = Clues(self._wanted, self._last_texts(vanished), _read)
        moves, candidates = follow(history, vanished, pages, clues)
        self.followed += moves
        self.candidates |= candidates
        return self._rename(history, {move.old: move.new for move in moves})

    def apply(self, history: History, but: Collection[str] = ()) -> History:
        """The same renames for another history, leaving the vanished owners in `but` alone."""
        kept = set(filter(self._is_vanished, but))
        for renames in self._renames:
            history = history.renamed({old: new for old, new in renames.items() if old not in kept})
        return history

    def _vanished(self, history: History, present: set[str], kinds: Collection[Kind]) -> list[str]:
        return [
            owner
            for owner, entries in history.by_owner.items()
            if owner not in present and _kind_of(owner) in kinds
            if self._is_vanished(owner) and not any(entry.settled for entry in entries)
        ]

    def _follow_displaced(
        self, history: History, pages: Sequence[Page], vanished: list[str]
    ) -> History:
        leaving = {
            page.source: page
            for page in pages
            if (latest := history.latest(page.owner)) and latest not in self._wanted(page)
        }
        has_newcomer = any(not history.latest(page.owner) for page in pages)
        if not (leaving and (len(leaving) > 1 or has_newcomer or vanished or history.twins)):
            return history
        old_texts = {}
        for source, texts in self._repository.recent_versions(self._site.content, leaving).items():
            title = title_of(_read(leaving[source]))
            if text := next((text for text in texts if title_of(text) != title), None):
                old_texts[source] = text
        if not old_texts:
            return history
        gone = self._last_texts(vanished)
        old_texts |= {owner: gone[owner] for owner in vanished if owner in gone}
        moves, renames = follow_displaced(history, pages, old_texts, _read)
        self.followed += moves
        return self._rename(history, renames)

    def _rename(self, history: History, renames: Mapping[str, str]) -> History:
        self._renames.append(renames)
        return history.renamed(renames)

    def _is_vanished(self, owner: str) -> bool:
        return is_listing(owner) or self.tree.find(split_owner(owner)[1]) is None

    def _wanted(self, page: Page) -> list[str]:
        return [option.url for option in self._choose(page)]

    def _last_texts(self, vanished: Iterable[str]) -> dict[str, str]:
        names = {split_owner(owner)[1] for owner in vanished if _kind_of(owner) is Kind.CONTENT}
        if unknown := sorted(names - self._old_texts.keys()):
            found = self._repository.last_versions(unknown)
            self._old_texts |= {name: found.get(name, "") for name in unknown}
        return {name: text for name, text in self._old_texts.items() if text}


def _read(page: Page) -> str:
    return read_if_present(page.path) if page.kind is Kind.CONTENT else ""


def _kind_of(owner: str) -> Kind:
    return Kind.LISTING if is_listing(owner) else Kind.FILE if is_file(owner) else Kind.CONTENT
