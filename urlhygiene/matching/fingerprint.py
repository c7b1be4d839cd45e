"""A text in a few hundred bytes, from which a later build can tell where that text went.

It is a sample of the text's phrases: those with the lowest hashes. Where one of them turns up in a
later text, the phrases that follow it are taken for the old text's too, up to the next that would
have been sampled. That gives a `Text` of the old size, which is compared like any other.
"""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from hashlib import blake2b
from itertools import count, islice
from operator import eq
from struct import pack, unpack
from typing import Annotated, NamedTuple
from zlib import crc32

import msgspec

from urlhygiene.matching.sections import Section
from urlhygiene.matching.state import Text, runs, words

_SAMPLES = 128
_ALIKE, _SECTION_ALIKE = 0.65, 0.1
_FACTORS = (0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D)
_MOST_PLACES = 3
_MOST_PHRASES = 10**6


class Sampling(NamedTuple):
    of_page: int
    of_section: int
    by_line: bool = False
    """Whether no phrase runs from one line into the next. Then no line is hashed twice."""


OF_SOURCES = Sampling(_SAMPLES, 24)
OF_BUILT_PAGES = Sampling(32, 8, by_line=True)
"""These are committed, so they are kept small."""


class Fingerprint(msgspec.Struct, frozen=True, omit_defaults=True):
    digest: str
    size: Annotated[int, msgspec.Meta(ge=0, le=_MOST_PHRASES)]
    """How many phrases the text has."""
    sample: Annotated[bytes, msgspec.Meta(max_length=4 * _SAMPLES)]
    title: str = ""
    date: str = ""
    day: Annotated[str, msgspec.Meta(pattern=r"^(\d{4}-\d\d-\d\d)?$(?!\n)")] = ""
    """The one that its feed id holds."""
    sections: tuple[tuple[str, int, "Fingerprint", bool], ...] = ()
    """As the fields of a `Section`."""

    def __post_init__(self) -> None:
        if len(self.sample) % 4:
            raise ValueError("a sample is cut short")

    @classmethod
    def of(
        cls, text: Text, sections: Iterable[Section] = (), how: Sampling = OF_SOURCES
    ) -> "Fingerprint":
        @cache
        def of_piece(piece: str) -> tuple[int, list[int]]:
            found = set(_lasting_hashes(piece))
            return len(found), sorted(found)[: how.of_page]

        def sampled(each: Text, most: int) -> tuple[str, int, bytes]:
            pieces = set(each.body.split("\n")) - {""} if how.by_line else {each.body}
            found = list(map(of_piece, pieces))
            lowest = sorted({h for _, some in found for h in some[:most]})[:most]
            size = min(sum(size for size, _ in found), _MOST_PHRASES)
            return digest(each), size, pack(f">{len(lowest)}I", *lowest)

        parts = tuple(
            (s.id, s.level, cls(*sampled(s.text, how.of_section)), s.is_parent) for s in sections
        )
        return cls(*sampled(text, how.of_page), text.title, text.date, sections=parts)

    @property
    def hashes(self) -> Sequence[int]:
        return unpack(f">{len(self.sample) // 4}I", self.sample)

    def likeness(self, other: "Fingerprint") -> float:
        """An estimate of the share of their phrases that both texts have."""
        ours, theirs = set(self.hashes), set(other.hashes)
        lowest = sorted(ours | theirs)[: max(len(ours), len(theirs))]
        return len(ours.intersection(theirs, lowest)) / len(lowest) if lowest else 1

    def still_describes(self, later: "Fingerprint") -> bool:
        """Whether a page has changed too little to need a new one."""
        if self.digest == later.digest:
            return True
        outlines = ([each.title, *(part[:2] for part in each.sections)] for each in (self, later))
        pairs = ((old[2], new[2]) for old, new in zip(self.sections, later.sections, strict=True))
        return (
            eq(*outlines)
            and self.likeness(later) >= _ALIKE
            and all(old.likeness(new) >= _SECTION_ALIKE for old, new in pairs)
        )

    def outline(self) -> Text:
        """A text with this title, and no phrase."""
        return _Estimate(self.digest, self, frozenset())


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
    def phrases(self) -> frozenset[int]:
        return self.estimated

    @cached_property
    def title(self) -> str:
        return self.fingerprint.title

    @property
    def date(self) -> str:
        return self.fingerprint.date

    def phrases_not_in(self, other: Text) -> frozenset[int]:
        return self.estimated


class Restorer:
    """Makes texts of fingerprints, with the help of the texts that they may have become."""

    def __init__(self, later: Iterable[Text], old: Iterable[Fingerprint]) -> None:
        """`old` are all that it will be asked about."""
        self._by_digest = {digest(text): text for text in later}
        self._sampled = {
            h for each in old if each.digest not in self._by_digest for h in each.hashes
        }
        self._unknown = count(2**65)  # above every hash

    def restore(self, fingerprint: Fingerprint) -> Text:
        if same := self._by_digest.get(fingerprint.digest):
            return same
        sample = fingerprint.hashes
        # A text that is sampled whole has no phrase between two samples.
        highest = max(sample, default=0) if len(sample) < fingerprint.size else 2**32
        found = {2**64 + each for each in sample if each not in self._places}
        for places in filter(None, map(self._places.get, sample)):
            # What follows a template's phrase on one page only is that page's own.
            found |= set.intersection(*(set(_run(*place, highest)) for place in places))
        found.update(islice(self._unknown, max(0, fingerprint.size - len(found))))
        return _Estimate(fingerprint.digest, fingerprint, frozenset(found))

    def sections(self, fingerprint: Fingerprint) -> list[Section]:
        return [
            Section(name, level, self.restore(each), is_parent)
            for name, level, each, is_parent in fingerprint.sections
        ]

    @cached_property
    def _places(self) -> dict[int, list[tuple[Sequence[int], Sequence[int], int]]]:
        """Where each sampled phrase first stands in a later text: its hashes, and an index.

        A text that repeats itself counts once, or the repeats would pass for a template.
        """
        places: dict[int, list[tuple[Sequence[int], Sequence[int], int]]] = {}
        for text in self._by_digest.values():
            lasting = array("I", _lasting_hashes(text.body))
            if self._sampled.isdisjoint(lasting):
                continue
            phrases = array("q", map(hash, runs(words(text.body))))
            firsts = {lasting[at]: at for at in reversed(range(len(lasting)))}
            for each in self._sampled.intersection(firsts):
                if len(places.setdefault(each, [])) < _MOST_PLACES:
                    places[each].append((lasting, phrases, firsts[each]))
        return places


def _run(lasting: Sequence[int], phrases: Sequence[int], start: int, highest: int) -> Iterator[int]:
    """A sampled phrase, and those that follow it up to the next that would have been sampled."""
    for at in range(start, len(phrases)):
        if at > start and lasting[at] <= highest:
            return
        yield phrases[at]
