"""Where the text of old pages went, when many pages share a template."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain

from urlhygiene.matching.likeness import TELLING, Overlap
from urlhygiene.matching.text import FEWEST_PHRASES, PageState, runs, words

_PART = 0.1
"""The share of an old page's own phrases that makes another page a part of it."""
_MARGIN = 2
"""How many times more text a clear heir has than the runner-up."""
_MOST_COPIES = 4
"""A phrase on more new pages than this is a template's."""
_COPY = 0.9
_LONGEST_STUB = 40


class SharedText:
    """A phrase is a page's own if no other page of the old state has it.

    That discounts templates. It takes linear time, as each own phrase counts for few new pages.
    """

    def __init__(
        self, old: Collection[PageState], new: Collection[PageState], others: Iterable[PageState]
    ) -> None:
        phrases = set[int]().union(*(page.phrases for page in new))
        related = [page for page in old if len(page.phrases & phrases) >= FEWEST_PHRASES]
        seen = Counter(chain.from_iterable(page.phrases for page in related))
        self._common = common = {phrase for phrase, times in seen.items() if times > 1}
        if related:
            relevant, by_title = phrases.union(seen), {page.titles: page for page in related}
            strangers = (page for page in others if not _is_copy(page, by_title.get(page.titles)))
            common.update(*(page.phrases & relevant for page in strangers))

        self._own = {page: page.phrases - common for page in (*related, *new)}
        holders: dict[int, list[PageState]] = defaultdict(list)
        owned = seen.keys() - common
        for page in new:
            for phrase in page.phrases & owned:
                holders[phrase].append(page)
        self._held: dict[PageState, Counter[PageState]] = defaultdict(Counter)
        self._sole: dict[PageState, Counter[PageState]] = defaultdict(Counter)
        for page in related:
            found = [holders[phrase] for phrase in self._own[page] if phrase in holders]
            self._held[page].update(n for some in found if len(some) <= _MOST_COPIES for n in some)
            self._sole[page].update(some[0] for some in found if len(some) == 1)

    def has_own_text(self, old: PageState) -> bool:
        return len(self._own.get(old, old.phrases)) >= FEWEST_PHRASES

    def overlap(self, old: PageState, new: PageState) -> Overlap:
        return Overlap.of(self._own.get(old, old.phrases), self._own[new])

    def words_apart(self, page: PageState, other: PageState) -> set[str]:
        """Return the longer words of those of a page's own phrases that another lacks."""
        apart = page.phrases - self._common - other.phrases
        every = runs(words(page.text.body)) if page.text else ()
        return {word for run in every if hash(run) in apart for word in run if len(word) > 4}

    def share(self, old: PageState, new: PageState) -> float:
        """How much of an old page's own text a new page holds."""
        held = self._held[old][new]
        return held / len(self._own[old]) if held >= FEWEST_PHRASES else 0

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
        least = max(FEWEST_PHRASES, _PART * len(self._own.get(old, ())))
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


def _is_copy(page: PageState, original: PageState | None) -> bool:
    """Whether a page repeats another whole, as for an older version. That makes no template."""
    if original is None or not page.titles or len(page.phrases) <= _LONGEST_STUB:
        return False
    return Overlap.of(original.phrases, page.phrases).likeness >= _COPY


def _clear_winner(votes: Mapping[PageState, int]) -> PageState | None:
    best, second, *_ = [*sorted(votes.values(), reverse=True), 0, 0]
    is_clear = best >= max(FEWEST_PHRASES, second * _MARGIN)
    return max(votes, key=votes.__getitem__) if is_clear else None
