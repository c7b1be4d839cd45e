"""Where pages went, worked out with no ids in the sources.

A wrong redirect is worse than a question, so only a clear one-to-one match counts.
"""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from urlhygiene import urls
from urlhygiene.changes import similarity
from urlhygiene.changes.model import Clue, Evidence, Renamed
from urlhygiene.history.model import SAMPLE_POSTS, History
from urlhygiene.site.front_matter import title_of
from urlhygiene.site.model import Page
from urlhygiene.site.owner import Owner
from urlhygiene.slugs import slugify, tidy

Keys = Callable[[Owner], Iterable[Hashable]]

_UNRELATED = 0.1
_FEW_PHRASES = 10
_DEEPEST = 6
_MOST_TO_RANK = 250_000


@dataclass(frozen=True)
class Clues:
    wanted: Callable[[Page], Iterable[str]]
    """The URLs that a page would take, besides the generator's own."""
    old_texts: Mapping[str, str]
    """The last known text of vanished sources."""
    read: Callable[[Page], str]


def follow(
    history: History, vanished: Collection[Owner], pages: Sequence[Page], clues: Clues
) -> tuple[list[Renamed], dict[Owner, list[Owner]]]:
    """The moves that are clear, and the likely candidates for each owner that is left."""
    moves = _recorded_moves(history, vanished, pages)
    left = set(vanished) - {move.old for move in moves}
    taken = {move.new for move in moves}
    candidates: dict[Owner, list[Owner]] = {}
    # A tag can only become a tag, and a French page a French one.
    for family in sorted({owner.named("") for owner in left}):
        matcher = _Matcher(
            history,
            {owner for owner in left if owner.named("") == family},
            {page.owner: page for page in pages if page.owner.named("") == family},
            taken,
            clues,
        )
        if family.is_listing:
            matcher.match_listings()
        else:
            matcher.match_sources()
        moves += matcher.moves
        candidates |= matcher.candidates()
    return moves, candidates


def _recorded_moves(
    history: History, vanished: Collection[Owner], pages: Sequence[Page]
) -> list[Renamed]:
    """Renames that one side of a merge had followed already."""
    present = {page.owner for page in pages}
    heirs = {owner: present.intersection(history.twins.get(owner, ())) for owner in vanished}
    return [
        Renamed(o, heirs[o].pop(), Evidence(Clue.SAME_URL))
        for o in sorted(heirs)
        if len(heirs[o]) == 1
    ]


class _Matcher:
    def __init__(
        self,
        history: History,
        old: set[Owner],
        pages: dict[Owner, Page],
        taken: set[Owner],
        clues: Clues,
    ) -> None:
        self.history, self.old, self.pages, self.clues = history, old, pages, clues
        self.new = {owner for owner in pages.keys() - taken if not history.latest(owner)}
        self.moves: list[Renamed] = []
        self.text, self.phrases = cache(self._text), cache(self._phrases)
        self.titles, self.names = cache(self._titles), cache(self._names)

    def match_listings(self) -> None:
        self.match_urls()
        # New posts say nothing of where an old listing went.
        members = {o: set(filter(self.history.latest, self.pages[o].members)) for o in self.new}
        listings = defaultdict(set)
        for owner, posts in members.items():
            for post in posts:
                listings[post].add(owner)

        def heirs(owner: Owner) -> Iterable[Owner]:
            if owner in members:
                return [owner]
            sample = set(self.history.posts.get(owner, ()))
            homes = set.intersection(*(listings[post] for post in sample)) if sample else set()
            # A short sample is all the posts that the listing had.
            return [h for h in homes if len(sample) == SAMPLE_POSTS or members[h] == sample]

        self.pair(Evidence(Clue.SAME_POSTS), heirs, bystanders=False)

    def match_sources(self) -> None:
        self.match_urls()
        if self.old and self.clues.old_texts:
            # A page can take one old page's URL and another's text.
            at_old_urls = {move.new for move in self.moves}
            self.new |= at_old_urls
            self.pair(
                Evidence(Clue.SAME_TEXT), lambda owner: filter(None, [self.text(owner).strip()])
            )
            self.match_content()
            self.new -= at_old_urls
        self.match_folders()
        self.pair(Evidence(Clue.SAME_TITLE), self.titles, unless=self.namesakes)
        for depth in range(_DEEPEST, 0, -1):
            self.match_names(slice(-depth, None))
        for depth in range(_DEEPEST, 0, -1):  # en/intro.md and fr/intro.md keep to their folders
            self.match_names(slice(depth))
        self.match_folders()

    def match_urls(self) -> None:
        for latest_only in (slice(-1, None), slice(None)):

            def keys(owner: Owner, span: slice = latest_only) -> Iterable[str]:
                if owner in self.pages:
                    page = self.pages[owner]
                    return map(urls.ignoring_slash, [page.native.url, *self.clues.wanted(page)])
                return map(urls.ignoring_slash, self.history.addresses(owner)[span])

            self.pair(Evidence(Clue.SAME_URL), keys, bystanders=False)

    def match_content(self) -> None:
        if self.old and self.new:
            for old, new, evidence in similarity.clear_matches(
                {owner: self.phrases(owner) for owner in self.old},
                {owner: self.phrases(owner) for owner in self.new},
                map(self.phrases, self.staying()),
            ):
                self.accept(old, new, evidence)

    def match_names(self, context: slice) -> None:
        def keys(owner: Owner) -> Iterable[Hashable]:
            return [(self.names(owner)[context], self.names(owner)[-1])]

        self.pair(Evidence(Clue.SAME_NAME), keys, unless=self.unrelated)

    def match_folders(self) -> None:
        """A page goes where the other pages of its folder went."""
        folders = defaultdict(set)
        for move in self.moves:
            folders[move.folders[0]].add(move.folders[1])
        for owner in sorted(self.old):
            parents = (owner.name[:at] for at, char in enumerate(owner.name) if char == "/")
            heirs = self.new & {
                owner.named(there + owner.name[len(here) :])
                for here in parents
                for there in folders.get(here, ())
            }
            if len(heirs) == 1:
                self.accept(owner, heirs.pop(), Evidence(Clue.WITH_FOLDER))

    def pair(
        self,
        evidence: Evidence,
        keys: Keys,
        *,
        bystanders: bool = True,
        unless: Callable[[Owner, Owner], bool] = lambda old, new: False,
    ) -> None:
        """Match the old and the new owner that alone share a key.

        With `bystanders`, a key that a staying page has too, such as the title "Overview",
        says nothing.
        """
        if not (self.old and self.new):
            return
        holders: dict[Hashable, set[Owner]] = defaultdict(set)
        for owner in (*self.old, *self.new, *(self.staying() if bystanders else ())):
            for key in keys(owner):
                holders[key].add(owner)
        pairs, mentions = set(), Counter[Owner]()
        for owners in holders.values():
            old, new = owners & self.old, owners & self.new
            if old and new:
                pair = (min(old), min(new))
                if len(owners) > 2:
                    mentions.update(dict.fromkeys(owners, 2))
                elif pair not in pairs:
                    pairs.add(pair)
                    mentions.update(pair)
        for before, after in sorted(pairs):
            if mentions[before] == mentions[after] == 1 and not unless(before, after):
                self.accept(before, after, evidence)

    def accept(self, old: Owner, new: Owner, evidence: Evidence) -> None:
        self.moves.append(Renamed(old, new, evidence))
        self.old.discard(old)
        self.new.discard(new)

    def staying(self) -> set[Owner]:
        return self.pages.keys() - self.new - {move.new for move in self.moves}

    def namesakes(self, old: Owner, new: Owner) -> bool:
        """Whether git shows that two pages share only a stock title, such as "Getting Started"."""
        is_stock = all(title.count("-") < 2 for title in self.titles(old))
        return is_stock and self.names(old)[-1] != self.names(new)[-1] and self.differ(old, new)

    def differ(self, old: Owner, new: Owner) -> bool:
        before, after = self.phrases(old), self.phrases(new)
        return len(before) > _FEW_PHRASES and similarity.overlap(before, after) < _UNRELATED

    def unrelated(self, old: Owner, new: Owner) -> bool:
        """Whether git shows that a file of the same name is another page altogether."""
        return not self.titles(old) & self.titles(new) and self.differ(old, new)

    def candidates(self) -> dict[Owner, list[Owner]]:
        """For each owner that is left, the new pages that resemble it most."""
        if len(self.old) * len(self.new) > _MOST_TO_RANK:
            return {}

        def likeness(old: Owner, new: Owner) -> float:
            return (
                similarity.overlap(self.phrases(old), self.phrases(new))
                + bool(self.titles(old) & self.titles(new))
                + (self.names(old)[-1] == self.names(new)[-1])
                + len(set(self.history.posts.get(old, ())) & set(self.pages[new].members))
            )

        ranked = {old: sorted((-likeness(old, new), new) for new in self.new) for old in self.old}
        return {
            old: [new for score, new in scores[:3] if -score >= _UNRELATED or len(scores) <= 3]
            for old, scores in ranked.items()
        }

    def _text(self, owner: Owner) -> str:
        if owner in self.pages:
            return self.clues.read(self.pages[owner])
        return self.clues.old_texts.get(owner.name, "")

    def _phrases(self, owner: Owner) -> frozenset[int]:
        return similarity.phrases(self.text(owner))

    def _titles(self, owner: Owner) -> frozenset[str]:
        """A title as its slugs. Without git, an old page's URL is all that is left of its title."""
        page = self.pages.get(owner)
        if page is None and not self.text(owner):
            return frozenset(urls.segments(self.history.latest(owner) or "/")[-1:])
        title = page.title if page else title_of(self.text(owner))
        short = slugify(title, language=page.language) if page else ""
        return frozenset({short, slugify(title, fillers=())} - {""})

    def _names(self, owner: Owner) -> tuple[str, ...]:
        """The parts of a path, with `guide/index.md` the same as `Guide.md`."""
        parts = [tidy(part) for part in posixpath.splitext(owner.name)[0].split("/")]
        return tuple(parts[:-1] if parts[-1] in ("index", "readme") and parts[1:] else parts)
