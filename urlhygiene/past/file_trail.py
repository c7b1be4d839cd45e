"""Follows downloads and images through the steps of the past, by their content."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from functools import cache

from urlhygiene.past.departures import FileDeparture
from urlhygiene.past.past import Lock, Past, Step
from urlhygiene.record.model import Entry

_ALIKE = 0.5
"""The share that git asks of a rename."""
_MOST_PAIRS = 400
_EMPTY = ("e69de29bb2d1d6434b8b29ae775ad8c2e48c5391", "473a0f4c3be8a93681a267e3b1e9a7dcda118543")


class FileTrail:
    def __init__(self, past: Past) -> None:
        self._past = past
        self._ids = {path: each for path, each in past.steps[0].assets.items() if each}
        self._public = set(self._ids)
        self._heirs: dict[str, str] = {}
        self._deleted: dict[str, str] = {}
        self._recorded: dict[str, int] = {}
        """For each file that left, how many versions the lock had had by then."""
        self._locks: list[Lock] = []

    def see(self, previous: Step, step: Step) -> None:
        if not self._locks or previous.lock is not self._locks[-1]:
            self._locks.append(previous.lock)
        changes = step.assets
        gone = {p: self._ids.pop(p) for p, now in changes.items() if not now and p in self._ids}
        added = {path: now for path, now in changes.items() if now and path not in self._ids}
        self._ids |= {path: now for path, now in changes.items() if now}
        self._public.update(added if step.is_mainline else ())
        for path in added:
            self._heirs.pop(path, None)
            self._deleted.pop(path, None)
        self._deleted |= gone
        self._recorded |= dict.fromkeys(gone, len(self._locks))
        if gone or (added and self._deleted):
            self._find_copies(added)
            taken = set(self._heirs.values())
            self._find_edited(gone.keys() & self._deleted.keys(), added.keys() - taken)

    def result(self, is_linked: Callable[[str], bool]) -> dict[str, FileDeparture]:
        @cache
        def earlier_entries(number: int) -> set[Entry]:
            return {line.entry for lock in self._locks[:number] for line in lock.lines}

        ends = {path: self._heirs.get(path) for path in self._public - self._ids.keys()}
        return {
            path: FileDeparture(
                heir if heir in self._ids else None, earlier_entries(self._recorded[path])
            )
            for path, heir in ends.items()
            if heir in self._ids or is_linked(path)
        }

    def _find_copies(self, added: Collection[str]) -> None:
        holders = defaultdict(list)
        for path, content in self._past.content_ids(self._ids).items():
            holders[content].append(path)
        for old, content in list(self._deleted.items()):
            if holders[content] and not content.startswith(_EMPTY):
                self._follow(old, likeliest(old, holders[content], added))

    def _find_edited(self, gone: Collection[str], added: Collection[str]) -> None:
        """A file that was moved and edited at once."""
        pairs = [(a, b) for a in gone for b in added if _suffix(a) == _suffix(b)]
        pairs = pairs if len(pairs) <= _MOST_PAIRS else [p for p in pairs if _has_one_name(*p)]
        ids = {**{a: self._deleted[a] for a, _ in pairs}, **{b: self._ids[b] for _, b in pairs}}
        pieces = {path: _pieces(self._past.data(each)) for path, each in ids.items()}
        alike = [(old, new) for old, new in pairs if _likeness(pieces[old], pieces[new]) >= _ALIKE]
        mentions = Counter(path for pair in alike for path in pair)
        for old, new in alike:
            if mentions[old] == mentions[new] == 1:
                self._follow(old, new)

    def _follow(self, old: str, new: str) -> None:
        self._heirs |= {path: new for path, heir in self._heirs.items() if heir == old} | {old: new}
        del self._deleted[old]


def likeliest(old: str, copies: Collection[str], added: Collection[str] = ()) -> str:
    """Any copy would do. One with the same name, or a new one, is the least surprise."""
    return min(copies, key=lambda new: (not _has_one_name(old, new), new not in added, new))


def _suffix(path: str) -> str:
    return posixpath.splitext(path)[1].lower()


def _has_one_name(one: str, other: str) -> bool:
    return posixpath.basename(one) == posixpath.basename(other)


def _pieces(data: bytes) -> Counter[int]:
    """Lines, and runs of 64 bytes where there are none."""
    is_pointer = data.startswith(b"version https://git-lfs")  # all of those look alike
    return Counter() if is_pointer else Counter(map(hash, re.findall(rb"[^\r\n]{1,64}", data)))


def _likeness(one: Counter[int], other: Counter[int]) -> float:
    return (one & other).total() / (max(one.total(), other.total()) or 1)
