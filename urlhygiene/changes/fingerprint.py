"""A text in a few hundred bytes, from which a later build can tell where that text went.

It is a sample of the text's phrases: those with the lowest hashes. Where one of them turns up in a
later text, the phrases that follow it are taken for the old text's too, up to the next that would
have been sampled. That gives a `Text` of the old size, which is compared like any other.
"""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from itertools import count, islice
from struct import iter_unpack, pack
from typing import Annotated
from zlib import crc32

import msgspec

from urlhygiene.changes.sections import Section
from urlhygiene.changes.state import Text, runs, words

_SAMPLES = 128
_SECTION_SAMPLES = 24
_MOST_PLACES = 3
_MOST_PHRASES = 10**6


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
    def of(cls, text: Text, sections: Iterable[Section] = ()) -> "Fingerprint":
        parts = tuple(
            (s.id, s.level, cls(*_sampled(s.text, _SECTION_SAMPLES)), s.is_parent) for s in sections
        )
        return cls(*_sampled(text, _SAMPLES), text.title, text.date, sections=parts)


def _sampled(text: Text, most: int) -> tuple[str, int, bytes]:
    lowest = heapq.nsmallest(most, set(_lasting_hashes(words(text.body))))
    return digest(text), min(len(text.phrases), _MOST_PHRASES), pack(f">{len(lowest)}I", *lowest)


def _lasting_hashes(some: list[str]) -> list[int]:
    """One for each phrase. Python's own differ between processes; these are part of the format."""
    hashes = runs([crc32(word.encode(errors="replace")) for word in some])
    return [(a * 0x9E3779B1 + b * 0x85EBCA77 + c * 0xC2B2AE3D) & 0xFFFFFFFF for a, b, c in hashes]


def digest(text: Text) -> str:
    return blake2b(text.whole.strip().encode(errors="replace"), digest_size=8).hexdigest()


@dataclass(frozen=True)
class _Estimate(Text):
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

    def __init__(self, later: Iterable[Text]) -> None:
        self._by_digest = {digest(text): text for text in later}
        self._unknown = count(2**65)  # above every hash

    def restore(self, fingerprint: Fingerprint) -> Text:
        if same := self._by_digest.get(fingerprint.digest):
            return same
        sample = [each for (each,) in iter_unpack(">I", fingerprint.sample)]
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
    def _places(self) -> dict[int, list[tuple[list[tuple[int, int]], int]]]:
        """By its lasting hash, where a phrase stands in a later text, given as pairs of hashes."""
        places: dict[int, list[tuple[list[tuple[int, int]], int]]] = {}
        for text in self._by_digest.values():
            some = words(text.body)
            phrases = list(zip(_lasting_hashes(some), map(hash, runs(some)), strict=True))
            for at, (lasting, _) in enumerate(phrases):
                if len(places.setdefault(lasting, [])) < _MOST_PLACES:
                    places[lasting].append((phrases, at))
        return places


def _run(phrases: list[tuple[int, int]], start: int, highest: int) -> Iterator[int]:
    """A sampled phrase, and those that follow it up to the next that would have been sampled."""
    for at in range(start, len(phrases)):
        lasting, phrase = phrases[at]
        if at > start and lasting <= highest:
            return
        yield phrase
