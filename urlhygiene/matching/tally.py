"""The words of a page's prose, counted in bins, so that a later text shows which it has replaced.

A byte for each bin is followed by one for each word of the title, which is counted exactly.
"""

from collections import Counter
from collections.abc import Sequence, Set
from zlib import crc32

from urlhygiene.matching.text import Text, words

_BINS = 128
_MIXER = 0x9E3779B1
_MOST_TITLE_WORDS = 32
_FEW_BINS = 2
"""If more than these have shrunk besides, a word may lie in a shrunken bin by chance."""


def of(text: Text) -> bytes:
    counts = text.word_counts()
    of_title = (min(counts[word], 255) for word in words(text.title)[:_MOST_TITLE_WORDS])
    return bytes([*(each % 256 for each in _binned(counts)), *of_title])


def words_replaced(tally: bytes, later: bytes) -> int:
    """Count the words replaced, or fewer: what is added to a bin hides what it has lost."""
    changes = _changes(tally, later)
    return min(-sum(e for e in changes if e < 0), sum(e for e in changes if e > 0))


def uses(tally: bytes, title: str, left: Set[str], came: Set[str], later: Text) -> Counter[str]:
    """Estimate how often the text used the words that have since left its name, or come to it."""
    now = later.word_counts()
    known = dict(zip(words(title), tally[_BINS:], strict=False))
    changes = _changes(tally, _binned(now))
    for word, times in known.items():  # what is known explains part of its bin's change
        changes[_bin(word)] -= now[word] - times
    guessed = {word: max(0, now[word] - changes[_bin(word)]) for word in left | came}
    if sum(each < 0 for each in changes) > len(left) + _FEW_BINS:  # a sentence has been cut
        guessed |= {word: now[word] for word in left if changes[_bin(word)] == -1}
    if any(known.get(word, 0) > now[word] for word in left):  # a sibling, but for good evidence
        guessed |= {word: 0 for word in came if guessed[word] == 1}
    return Counter(guessed | known)


def _changes(tally: bytes, later: Sequence[int]) -> list[int]:
    """Return what each bin has gained. Its count wraps at 256, so take the change nearest zero."""
    pairs = zip(tally.ljust(_BINS, b"\0"), later[:_BINS], strict=False)
    return [(now - was + 128) % 256 - 128 for was, now in pairs]


def _binned(counts: Counter[str]) -> list[int]:
    bins = [0] * _BINS
    for word, times in counts.items():
        bins[_bin(word)] += times
    return bins


def _bin(word: str) -> int:
    """A bare CRC is linear, so `item1` to `item9` could fill the bins of `part1` to `part9`."""
    return crc32(word.encode(errors="replace")) * _MIXER % 2**32 * _BINS >> 32
