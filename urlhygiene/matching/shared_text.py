"""Where the text of old pages went, when many pages share a template."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from itertools import chain, filterfalse, repeat

from urlhygiene.matching.likeness import LONGEST_STUB, TELLING, Overlap
from urlhygiene.matching.text import FEWEST_PHRASES, PageState, Text, runs, words

_PART = 0.1
"""The share of an old page's own phrases that makes another page a part of it."""
_MARGIN = 2
"""How many times more text a clear heir has than the runner-up."""
_MOST_COPIES = 4
"""A phrase on more new pages than this is a template's."""
_COPY = 0.9


class SharedText:
    """A phrase is a page's own if no other page of the old state has it.

    That discounts templates. It takes linear time, as each own phrase counts for few new pages.
    """

    def __init__(
        self, old: Collection[PageState], new: Collection[PageState], others: Iterable[PageState]
    ) -> None:
        self._common = set[int]()
        """The phrases of templates, as far as they matter."""
        self._held: dict[PageState, Counter[PageState]] = defaultdict(Counter)
        self._sole: dict[PageState, Counter[PageState]] = defaultdict(Counter)
        self._overlaps: dict[tuple[PageState, PageState], Overlap] = {}
        # Each phrase of the new pages, with an old page that has it. There may be a million.
        origins, repeats = dict[int, PageState | None](), Counter[int]()
        for page in new:
            repeats.update(origins.keys() & page.packed_phrases)
            origins.update(zip(page.packed_phrases, repeat(None)))
        related = []
        for page in old:
            if len(kept := origins.keys() & page.packed_phrases) >= FEWEST_PHRASES:
                related.append(page)
                self._common.update(filter(origins.__getitem__, kept))
                origins.update(zip(kept, repeat(page)))
        strangers = list(_strangers(others, related)) if related else []
        self._common |= _also_in(strangers, origins.keys())
        for page in new if related else ():
            self._count(page, origins, repeats)

        # Of the many pages that went long ago, only those whose own text is back need weighing.
        weighed = [page for page in related if not page.has_left or page in self._held]
        lost = {
            e for page in weighed for e in filterfalse(origins.__contains__, page.packed_phrases)
        }
        times = Counter(
            chain.from_iterable(lost.intersection(e.packed_phrases) for e in related if lost)
        )
        self._common.update(phrase for phrase, number in times.items() if number > 1)
        self._common |= _also_in(strangers, lost)
        self._sizes = {page: len(self._own(page)) for page in weighed}

    def _count(
        self, new: PageState, origins: Mapping[int, PageState | None], repeats: Mapping[int, int]
    ) -> None:
        """Note how many of each old page's own phrases a new page holds, and holds alone."""
        own = self._own(new)
        found = zip(map(origins.__getitem__, own), map(repeats.get, own, repeat(0)), strict=True)
        for (origin, other_holders), number in Counter(found).items():
            if origin and other_holders < _MOST_COPIES:
                self._held[origin][new] += number
            if origin and not other_holders:
                self._sole[origin][new] = number

    def has_own_text(self, old: PageState) -> bool:
        return self._sizes.get(old, len(old.packed_phrases)) >= FEWEST_PHRASES

    def overlap(self, old: PageState, new: PageState) -> Overlap:
        if (old, new) not in self._overlaps:
            was = self._own(old) if old in self._sizes else old.phrases
            self._overlaps[old, new] = Overlap.of(was, self._own(new))
        return self._overlaps[old, new]

    def _own(self, page: PageState) -> set[int]:
        return set(filterfalse(self._common.__contains__, page.packed_phrases))

    def words_apart(self, page: PageState, other: PageState) -> set[str]:
        """Return the longer words of those of a page's own phrases that another lacks."""
        apart = page.phrases - self._common - other.phrases
        every = runs(words(page.text.body)) if page.text else ()
        return {word for run in every if hash(run) in apart for word in run if len(word) > 4}

    def share(self, old: PageState, new: PageState) -> float:
        """How much of an old page's own text a new page holds."""
        held = self._held[old][new]
        return held / self._sizes[old] if held >= FEWEST_PHRASES else 0

    def is_split(self, old: PageState, new: PageState) -> bool:
        """Whether other pages have more than a sentence of an old one's text, and this one not."""
        return self._sole[old].total() - self._sole[old][new] >= TELLING

    def holders(self, old: PageState) -> list[PageState]:
        """The new pages that hold a part of an old one, the largest part first."""
        held = self._held[old]
        large = (new for new in held if self.share(old, new) >= _PART)
        return sorted(large, key=lambda new: (-held[new], new.owner))

    def parts(self, old: PageState) -> list[PageState]:
        """The holders that have a part of it which no other has."""
        least = max(FEWEST_PHRASES, _PART * self._sizes.get(old, 0))
        return [new for new in self.holders(old) if self._sole[old][new] >= least]

    def clear_heirs(
        self, old: Collection[PageState], new: Collection[PageState]
    ) -> Iterator[tuple[PageState, PageState]]:
        """Yield the pairs that resemble each other far more than any other page."""
        sources: dict[PageState, Counter[PageState]] = defaultdict(Counter)
        for before in old:
            for after, shared in self._sole[before].items():
                sources[after][before] = shared
        for before in old:
            heir = _clear_winner(self._sole[before])
            if heir and heir in new and _clear_winner(sources[heir]) is before:
                yield before, heir


def _strangers(others: Iterable[PageState], old: Iterable[PageState]) -> Iterator[Text]:
    by_title = {page.titles: page for page in old}
    return (e.text for e in others if e.text and not _is_copy(e, by_title.get(e.titles)))


def _also_in(texts: Collection[Text], phrases: Set[int]) -> set[int]:
    return set[int]().union(*(phrases & text.phrases for text in texts))


def is_more_than_a_stub(page: PageState) -> bool:
    return bool(page.titles) and len(page.packed_phrases) > LONGEST_STUB


def _is_copy(page: PageState, original: PageState | None) -> bool:
    """Whether a page repeats another whole, as for an older version. That makes no template."""
    if original is None or not is_more_than_a_stub(page):
        return False
    return Overlap.of(original.phrases, page.phrases).likeness >= _COPY


def _clear_winner(votes: Mapping[PageState, int]) -> PageState | None:
    best, second, *_ = [*sorted(votes.values(), reverse=True), 0, 0]
    is_clear = best >= max(FEWEST_PHRASES, second * _MARGIN)
    return max(votes, key=votes.__getitem__) if is_clear else None
