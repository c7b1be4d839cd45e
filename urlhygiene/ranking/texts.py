"""Which of today's pages are on the subject of an old text, by the cosine of their rarer words."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection
from functools import lru_cache
from heapq import nlargest

from urlhygiene.matching.text import words
from urlhygiene.ranking.terms import stem

_MOST_WORDS = 200
"""Of each text. The commoner ones add little but time."""
_MOST_PAGES = 200
"""A word on more pages leads to none of them."""
_stem = lru_cache(2**16)(stem)


class TextIndex:
    def __init__(self, texts: Collection[tuple[str, str]]) -> None:
        """Each comes after its title. A line under several titles is a template's."""
        self._pages: dict[str, array[int]] = defaultdict(lambda: array("I"))
        self._shares: dict[str, array[float]] = defaultdict(lambda: array("f"))
        self._size = len(texts)
        titled = ((hash(line), title) for title, text in texts for line in text.splitlines())
        first = dict[int, str]()
        shared = {line for line, title in titled if first.setdefault(line, title) != title}
        for at, (_, text) in enumerate(texts):
            own = (line for line in text.splitlines() if hash(line) not in shared)
            for word, times in _counts("\n".join(own)).items():
                self._pages[word].append(at)
                self._shares[word].append(1 + math.log(times))
        squares = [0.0] * self._size
        for word, pages in self._pages.items():
            weight = self._weight(word)
            for page, share in zip(pages, self._shares[word], strict=True):
                squares[page] += (share * weight) ** 2
        self._lengths = list(map(math.sqrt, squares))

    def _weight(self, word: str) -> float:
        return math.log((2 + self._size) / (1 + len(self._pages.get(word, ()))))

    def likeness(self, text: str) -> dict[int, float]:
        """Return it from 0 to 1, by each page's place among the texts."""
        own = {w: (1 + math.log(times)) * self._weight(w) for w, times in _counts(text).items()}
        length, sums = math.hypot(*own.values()), defaultdict[int, float](float)
        usable = (word for word in own if 0 < len(self._pages.get(word, ())) <= _MOST_PAGES)
        for word in nlargest(_MOST_WORDS, usable, key=own.__getitem__):
            factor = own[word] * self._weight(word) / length
            for page, share in zip(self._pages[word], self._shares[word], strict=True):
                sums[page] += factor * share
        return {page: total / self._lengths[page] for page, total in sums.items()}


def _counts(text: str) -> Counter[str]:
    return Counter(map(_stem, words(text)))
