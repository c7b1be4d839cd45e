"""Keeps the history's owners up to date with the source files, asking git where it can."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from urlhygiene.changes.displacement import follow_displaced
from urlhygiene.changes.following import Clues, follow
from urlhygiene.changes.model import Renamed
from urlhygiene.history.model import History
from urlhygiene.site.front_matter import title_of
from urlhygiene.site.model import Kind, Page
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.site.sources import SourceTree
from urlhygiene.support.files import read_if_present
from urlhygiene.support.git import Repository


@dataclass(frozen=True)
class Tracked:
    history: History
    renamed: tuple[Renamed, ...] = ()
    steps: tuple[Mapping[Owner, Owner], ...] = ()
    """The renames that were made, in order, to make them in another history too."""
    candidates: Mapping[Owner, list[Owner]] = field(default_factory=dict)
    """The likely new pages of each owner that could not be followed."""

    def then(self, step: Mapping[Owner, Owner], renamed: Iterable[Renamed] = ()) -> "Tracked":
        history, steps = self.history.renamed(step), (*self.steps, step)
        return replace(self, history=history, renamed=(*self.renamed, *renamed), steps=steps)


@dataclass(frozen=True)
class Tracker:
    tree: SourceTree
    content: str
    repository: Repository | None
    wanted: Callable[[Page], list[str]]

    def catch_up(self, so_far: Tracked, known: Sequence[Page], *, sources: bool) -> Tracked:
        """Follow the owners of sources, or else of listings and files, to today's pages."""
        pages = [page for page in known if page.tracked]
        present = {page.owner for page in known}
        so_far = so_far.then(
            {
                owner: page.owner
                for page in pages
                for owner in page.stands_in_for
                if owner in so_far.history.by_owner and owner not in present
                if self.tree.lacks(owner) or owner.language
            }
        )
        if sources:
            vanished = self._vanished(so_far.history, present, sources)
            so_far = self._follow_displaced(so_far, [p for p in pages if not p.is_copy], vanished)
        if not (vanished := self._vanished(so_far.history, present, sources)):
            return so_far
        clues = Clues(self.wanted, self._last_texts(vanished), _read)
        renamed, candidates = follow(so_far.history, vanished, pages, clues)
        so_far = replace(so_far, candidates={**so_far.candidates, **candidates})
        return so_far.then({each.old: each.new for each in renamed}, renamed)

    def _vanished(self, history: History, present: set[Owner], sources: bool) -> list[Owner]:
        return [
            owner
            for owner, entries in history.by_owner.items()
            if owner not in present and (owner.kind is OwnerKind.SOURCE) == sources
            if self.tree.lacks(owner) and not any(entry.settled for entry in entries)
        ]

    def _follow_displaced(
        self, so_far: Tracked, pages: Sequence[Page], vanished: list[Owner]
    ) -> Tracked:
        history = so_far.history
        leaving = {
            page.source: page
            for page in pages
            if (latest := history.latest(page.owner)) and latest not in self.wanted(page)
        }
        has_newcomer = any(not history.latest(page.owner) for page in pages)
        is_possible = leaving and (len(leaving) > 1 or has_newcomer or vanished or history.twins)
        if not (is_possible and self.repository):
            return so_far
        old_texts = {}
        for source, texts in self.repository.recent_versions(self.content, leaving).items():
            title = title_of(_read(leaving[source]))
            if text := next((text for text in texts if title_of(text) != title), None):
                old_texts[Owner(source)] = text
        if not old_texts:
            return so_far
        gone = self._last_texts(vanished)
        old_texts |= {Owner(name): text for name, text in gone.items()}
        renamed, step = follow_displaced(history, pages, old_texts, _read)
        return so_far.then(step, renamed)

    def _last_texts(self, vanished: Iterable[Owner]) -> dict[str, str]:
        names = {o.name for o in vanished if o.kind is OwnerKind.SOURCE and not o.superseded}
        return self.repository.last_versions(sorted(names)) if names and self.repository else {}


def _read(page: Page) -> str:
    return read_if_present(page.path) if page.kind is Kind.CONTENT else ""
