"""A text in a few hundred bytes, from which a later build can tell where that text went.

It is a sample of the text's phrases: those with the lowest hashes. Where one of them turns up in a
later text, the phrases that follow it are taken for the old text's too, up to the next that would
have been sampled. That gives a `Text` of the old size, which is compared like any other.

A sample misses the few words in which look-alike pages differ. So a page's words are tallied too.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import cached_property, lru_cache
from hashlib import blake2b
from itertools import chain, compress, count, islice, takewhile, zip_longest
from math import ceil
from struct import pack, unpack
from typing import Annotated, NamedTuple
from zlib import crc32

import msgspec

from urlhygiene.matching import tally
from urlhygiene.matching.text import FEWEST_PHRASES, Text, runs, words

_SAMPLES = 128
_ALIKE = 0.65
_TYPO = 8
"""Changing two words in a row takes four phrases away, and adds four."""
_FACTORS = (0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D)
_MOST_HOLDERS = 3
_MOST_PHRASES = 2**16 - 1


class Sampling(NamedTuple):
    of_page: int
    of_section: int


OF_SOURCES = Sampling(_SAMPLES, 24)
OF_BUILT_PAGES = Sampling(64, 8)
"""A built page has more sections than a source, so its samples are smaller."""


class Fingerprint(msgspec.Struct, frozen=True, omit_defaults=True):
    digest: Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{16}$(?!\n)")]
    size: Annotated[int, msgspec.Meta(ge=0, le=10**6)]
    """How many phrases the text has."""
    sample: Annotated[bytes, msgspec.Meta(max_length=4 * _SAMPLES)]
    title: str = ""
    date: str = ""
    tally: bytes = b""
    """Its words, counted. A section has none, nor has a page that an earlier release recorded."""

    def __post_init__(self) -> None:
        if len(self.sample) % 4:
            raise ValueError("a sample is cut short")

    @classmethod
    def of(
        cls, text: Text, how: Sampling = OF_SOURCES, *, is_section: bool = False
    ) -> "Fingerprint":
        most = how.of_section if is_section else how.of_page
        size, found = 0, set[int]()
        for phrases, some in map(_lowest_hashes, text.pieces):
            size = min(size + phrases, _MOST_PHRASES)
            found.update(some[:most])
            if len(found) > _MOST_PHRASES:  # a huge page would hold millions
                found = set(sorted(found)[:most])
        lowest = sorted(found)[:most]
        fields = () if is_section else (text.title, text.date, tally.of(text))
        return cls(digest(text), size, pack(f">{len(lowest)}I", *lowest), *fields)

    @property
    def hashes(self) -> Sequence[int]:
        return unpack(f">{len(self.sample) // 4}I", self.sample)

    @property
    def highest(self) -> int:
        """The highest hash that it would have sampled. A short text is sampled whole."""
        return max(self.hashes, default=0) if len(self.hashes) < self.size else 2**32

    def likeness(self, other: "Fingerprint") -> float:
        """An estimate of the share of their phrases that both texts have."""
        ours, theirs = set(self.hashes), set(other.hashes)
        lowest = sorted(ours | theirs)[: max(len(ours), len(theirs))]
        return len(ours.intersection(theirs, lowest)) / len(lowest) if lowest else 1

    def still_describes(self, later: "Fingerprint") -> bool:
        """Whether a later text is so like this one that it must be the same page."""
        is_alike = self.title == later.title and self.likeness(later) >= _ALIKE
        return self.digest == later.digest or is_alike

    def may_be_version_of(self, other: "Fingerprint") -> bool:
        """Whether two texts share most phrases, and a title or all words show it is no template."""
        is_own = self.title == other.title or not tally.words_replaced(self.tally, other.tally)
        return is_own and self.size >= FEWEST_PHRASES and self.likeness(other) > 1 / 2

    def is_outdated_by(self, later: "Fingerprint") -> bool:
        """Whether a text has changed enough to need a new one. A typo never has."""
        share = self.likeness(later)
        differing = (self.size + later.size) * (1 - share) / (1 + share)
        is_edited = share < _ALIKE and differing > _TYPO
        return is_edited or (self.title, self.date) != (later.title, later.date)

    def outline(self) -> Text:
        """A text with this title, and no phrase."""
        return _Estimate(self.digest, self, frozenset())


@lru_cache(maxsize=2**8)  # a passage is sampled for its page, and again as a section
def _lowest_hashes(text: str) -> tuple[int, Sequence[int]]:
    found = set(_lasting_hashes(text))
    return len(found), sorted(found)[:_SAMPLES]


def _lasting_hashes(text: str) -> Sequence[int]:
    """One for each phrase. Python's own differ between processes; these are part of the format.

    It is the sum of its words' hashes, each times its factor, in the 30 bits that Python sorts
    fastest. The words lie 64 bits apart in one long number, which is much faster than a loop.
    """
    packed = b"".join(map(_word_hashes, text.split()))
    phrases = len(packed) // 8 - 2
    if phrases < 1:
        return ()
    row = int.from_bytes(packed, "little")
    mask = int.from_bytes(pack("<Q", 2**30 - 1) * phrases, "little")
    total = sum((row >> 64 * at) * factor & mask for at, factor in enumerate(_FACTORS))
    return unpack(f"<{phrases}Q", (total & mask).to_bytes(8 * phrases, "little"))


@lru_cache(maxsize=2**15)
def _word_hashes(unspaced: str) -> bytes:
    return b"".join(pack("<Q", crc32(word.encode(errors="replace"))) for word in words(unspaced))


def digest(text: Text) -> str:
    return blake2b(text.whole.strip().encode(errors="replace"), digest_size=8).hexdigest()


class _Estimate(Text, frozen=True, dict=True):
    """Its `whole` is the digest, which equals no other text."""

    fingerprint: Fingerprint
    estimated: frozenset[int]

    @cached_property
    def body(self) -> str:
        return ""

    @cached_property
    def packed_phrases(self) -> frozenset[int]:
        return self.estimated

    @cached_property
    def title(self) -> str:
        return self.fingerprint.title

    @cached_property
    def date(self) -> str:
        return self.fingerprint.date

    def phrases_not_in(self, other: Text) -> frozenset[int]:
        return self.estimated

    def words_replaced_in(self, other: Text) -> int:
        if self.fingerprint.tally:
            return tally.words_replaced(self.fingerprint.tally, tally.of(other))
        return self._phrases_replaced_in(other)

    def uses(self, left: Set[str], came: Set[str], later: Text) -> Counter[str]:
        if self.fingerprint.tally:
            return tally.uses(self.fingerprint.tally, self.title, left, came, later)
        # Any word that was replaced may be one of them.
        return Counter(left) if self._phrases_replaced_in(later) else later.word_counts()

    def _phrases_replaced_in(self, other: Text) -> int:
        """Count by the sample alone, in which each phrase stands for several."""
        sample, size = set(self.fingerprint.hashes), self.fingerprint.size
        lost = sample.difference(*map(_lasting_hashes, other.pieces))
        prose = chain.from_iterable(map(_lasting_hashes, other.prose))
        gained = {each for each in prose if each <= self.fingerprint.highest} - sample
        # Of a page that has a new title and its old size, the sample may show just one side.
        is_alike = self.title not in ("", other.title) and abs(len(other.phrases) - size) < _TYPO
        changed = max if is_alike and len(sample) < size else min
        return ceil(changed(len(lost), len(gained)) * size / (len(sample) or 1))

    def says_the_same(self, other: Text) -> bool:
        lost, gained = self.estimated - other.phrases, other.phrases - self.estimated
        in_titles = (
            (0, 0) if self.title == other.title else (len(words(self.title)), other.title_phrases)
        )
        is_whole = len(lost) <= in_titles[0] and len(gained) <= in_titles[1]
        return is_whole and len(lost) < len(self.estimated)


class _Holder(msgspec.Struct, eq=False):
    """A later text that has some sampled phrases."""

    lasting: Sequence[int]
    phrases: Sequence[int]
    starts: Mapping[int, Sequence[int]]
    """Each index at which one of those stands."""

    def run(self, sampled: int, highest: int) -> Iterator[int]:
        """Yield a sampled phrase, and those after it up to the next that would be sampled."""
        lasting, end = self.lasting, len(self.phrases)
        for start in self.starts[sampled]:
            yield self.phrases[start]
            following = takewhile(lambda at: lasting[at] > highest, range(start + 1, end))
            yield from map(self.phrases.__getitem__, following)


class Restorer:
    """Makes texts of fingerprints, with the help of the texts that they may have become."""

    def __init__(self, later: Iterable[Text], old: Iterable[Fingerprint]) -> None:
        """`old` are all that it will be asked about. Neither is read until it is asked."""
        self._later, self._old = later, old
        self._unknown = count(2**65)  # above every hash

    @cached_property
    def _by_digest(self) -> dict[str, Text]:
        return {digest(text): text for text in self._later}

    def restore(self, fingerprint: Fingerprint) -> Text:
        if same := self._by_digest.get(fingerprint.digest):
            return same
        sample, kept = fingerprint.hashes, list(self._runs(fingerprint))
        found = set(chain.from_iterable(kept))
        if len(kept) + 1 < len(sample):
            # A run may be long by chance, but each missing sample stands for a part that is gone.
            most = fingerprint.size * (len(kept) + 1) // len(sample)
            found = _evenly(kept, most) if len(found) > most else found
        found.update(2**64 + each for each in sample if each not in self._holders)
        found.update(islice(self._unknown, max(0, fingerprint.size - len(found))))
        return _Estimate(fingerprint.digest, fingerprint, frozenset(found))

    def _runs(self, fingerprint: Fingerprint) -> Iterator[list[int]]:
        """Yield the phrases that followed each sampled one that is still there.

        Many pages have one such as "you can use". It goes on as it does in the text that alone has
        most of the others. If none stands out, it may be a template's, and goes on as all agree.
        """
        hits = {each: self._holders[each] for each in fingerprint.hashes if each in self._holders}
        alone = Counter(some[0] for some in hits.values() if len(some) == 1)
        heirs = [each for each, number in alone.most_common() if number >= FEWEST_PHRASES]
        highest = fingerprint.highest
        for sampled, some in hits.items():
            likeliest = [each for each in heirs if sampled in each.starts][:1]
            first, *others = (list(each.run(sampled, highest)) for each in likeliest or some)
            shared = set(first).intersection(*others) if others else None
            yield first if shared is None else [each for each in first if each in shared]

    @cached_property
    def _holders(self) -> dict[int, list[_Holder]]:
        """The first few of the later texts that have each sampled phrase."""
        holders: dict[int, list[_Holder]] = {}
        sampled = {h for e in self._old if e.digest not in self._by_digest for h in e.hashes}
        for text in self._by_digest.values():
            pieces = sorted(text.pieces)
            lasting = array("I", chain.from_iterable(map(_lasting_hashes, pieces)))
            if sampled.isdisjoint(lasting):
                continue
            phrases = array("q", (hash(run) for piece in pieces for run in runs(words(piece))))
            starts = defaultdict(list)
            for at in compress(count(), map(sampled.__contains__, lasting)):
                starts[lasting[at]].append(at)
            holder = _Holder(lasting, phrases, starts)
            for each in starts:
                if len(holders.setdefault(each, [])) < _MOST_HOLDERS:
                    holders[each].append(holder)
        return holders


def _evenly(some: Iterable[Sequence[int]], most: int) -> set[int]:
    """Take phrases from the start of each run in turn."""
    in_turn = (each for row in zip_longest(*some) for each in row if each is not None)
    return set(islice(dict.fromkeys(in_turn), most))
