"""Pairs the sections whose ids alone show that they are the same, whatever became of their text."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Container, Hashable, Iterator, Mapping
from itertools import product

from urlhygiene.html.passages import Mark
from urlhygiene.matching.likeness import contradict
from urlhygiene.matching.names import differs_by_digits
from urlhygiene.matching.sections.model import Changed
from urlhygiene.matching.text import FEWEST_PHRASES
from urlhygiene.support.text import letters_of

Pairs = dict[Changed, Changed]
_Path = tuple[str, ...]
_STEP_OF_PATH = re.compile(r"(?=[.(]|--)")
_MOST_NAMESAKES = 20
"""A member's name that more objects have, such as `__init__`, is no sign of a rename."""
_FEWEST_MEMBERS = 2
_ALIKE = 0.5


def moved(gone: Collection[Changed], new: Collection[Changed], common: Container[str]) -> Pairs:
    """Pair each object or label with the one that has its very name on another page.

    `common` are the labels that several pages had, as a theme's do. Their names say nothing.
    """
    pairs = _sole_pairs(gone, new, lambda each: each.section.id)
    return {
        old: heir
        for old, heir in pairs.items()
        if old.section.mark is Mark.OBJECT
        or (old.section.mark is Mark.LABEL and old.section.id not in common and _fit(old, heir))
    }


def respelled(gone: Collection[Changed], new: Collection[Changed]) -> Pairs:
    """Pair the ids that two generators make of one heading: `what-s-new` and `whats-new`."""
    pairs = _sole_pairs(gone, new, lambda each: (each.page, letters_of(each.section.id)))
    return {
        old: heir
        for old, heir in pairs.items()
        if letters_of(old.section.id).strip("0123456789") and _fit(old, heir)
        if not (old.section.mark is heir.section.mark is Mark.OBJECT)  # `_run` is not `run`
    }


def _fit(old: Changed, new: Changed) -> bool:
    return not contradict(old.section.text, new.section.text)


def _sole_pairs(
    gone: Collection[Changed], new: Collection[Changed], key: Callable[[Changed], Hashable]
) -> Pairs:
    heirs = _grouped(new if gone else (), key)
    return {old: heirs[key(old)][0] for old in gone if len(heirs.get(key(old), ())) == 1}


def _grouped(
    some: Collection[Changed], key: Callable[[Changed], Hashable]
) -> Mapping[Hashable, list[Changed]]:
    groups = defaultdict(list)
    for each in some:
        groups[key(each)].append(each)
    return groups


def renamed(gone: Collection[Changed], new: Collection[Changed]) -> Pairs:
    """Pair the objects of a module or class that has a new name, if its members agree."""
    was, now = (_by_path(some) for some in (gone, new))
    parents = _renamed_parents(was, now)
    pairs = {}
    for path, old in was.items() if parents else ():
        ends = (parents[p] + path[len(p) :] for p in _prefixes(path) if p in parents)
        if heir := next(filter(None, map(now.get, ends)), None):
            pairs[old] = heir
    return pairs


def _by_path(some: Collection[Changed]) -> dict[_Path, Changed]:
    objects = _grouped([e for e in some if e.section.mark is Mark.OBJECT], lambda e: e.section.id)
    sole = (each for each, *others in objects.values() if not others)
    return {tuple(_STEP_OF_PATH.split(each.section.id)): each for each in sole}


def _prefixes(path: _Path) -> Iterator[_Path]:
    """Longest first."""
    return (path[:size] for size in range(len(path), 0, -1))


def _renamed_parents(
    was: Mapping[_Path, Changed], now: Mapping[_Path, Changed]
) -> dict[_Path, _Path]:
    """Find the new name under which most of each parent's members are, with the same text."""
    votes: dict[_Path, Counter[_Path]] = defaultdict(Counter)
    pairs = [
        (one, other)
        for one, other in _namesakes(was, now)
        if one[1:] and other[1:] and _say_the_same(was[one], now[other])
    ]
    # A module that exports an object again has it too. The one on its own page is the likelier.
    at_home = {one for one, other in pairs if was[one].page == now[other].page}
    for one, other in pairs:
        counts = one not in at_home or was[one].page == now[other].page
        while counts and one[1:] and other[1:] and one[-1] == other[-1]:
            one, other = one[:-1], other[:-1]
            votes[one][other] += 1
    members = Counter(parent for path in was for parent in _prefixes(path[:-1]))
    parents = {}
    for old, ranked in votes.items():
        (best, most), *rivals = ranked.most_common(2)
        is_clear = most >= max(_FEWEST_MEMBERS, members[old] / 2, *(2 * n for _, n in rivals))
        is_other = old in was and best in now and not _fit(was[old], now[best])
        if is_clear and not is_other and not differs_by_digits("".join(old), "".join(best)):
            parents[old] = best
    return parents


def _namesakes(was: Collection[_Path], now: Collection[_Path]) -> Iterator[tuple[_Path, _Path]]:
    """Pair the paths that end alike. A common name counts only along with its parent's."""
    for size in (1, 2):
        groups: dict[_Path, tuple[list[_Path], list[_Path]]] = defaultdict(lambda: ([], []))
        for side, paths in enumerate((was, now)):
            for path in paths:
                groups[path[-size:]][side].append(path)
        was, now = [], []
        for old, new in groups.values():
            if max(len(old), len(new)) <= _MOST_NAMESAKES:
                yield from product(old, new)
            else:
                was += old
                now += new


def _say_the_same(old: Changed, new: Changed) -> bool:
    """Or nothing at all, as a member with no docstring does."""
    one, other = old.section.text, new.section.text
    is_short = max(len(one.phrases), len(other.phrases)) < FEWEST_PHRASES
    return old.whole == new.whole or (not is_short and one.likeness(other) >= _ALIKE)
