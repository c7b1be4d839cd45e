"""Ids that are numbered by their place: `fixed_1` for a repeated heading, `_2` for one in Chinese.

Beside the latter, so is `2`, which is all that is left of "2. 配置". They shift as headings are
added above them, so a live one may come to show another section.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from urlhygiene.matching.sections.model import Section

_NUMBER = re.compile(r"[_-]\d+$|^\d{1,3}$")
_ALIKE = 0.6
_LEAD = 0.2


def stem(name: str) -> str:
    return _NUMBER.sub("", name)


def numbered(ids: Collection[str]) -> set[str]:
    """Pick those of a page's ids that depend on their place."""
    roots = {each: root for each in ids if (root := stem(each)) != each and not each.isdigit()}
    # A count starts at 1 or 2, and `ubuntu-2204` is a name.
    stems = {r for e, r in roots.items() if not r or (r in ids and e[len(r) + 1 :] in ("1", "2"))}
    return {each for each in ids if each and stem(each) in stems} if stems else set()


def renumbered(old: Sequence[Section], now: Sequence[Section]) -> dict[Section, Section]:
    """Find the sections of a page that have another number, each with its present self."""
    stems = {stem(e) for some in (old, now) for e in numbered({each.id for each in some})}
    groups: dict[str, tuple[list[Section], list[Section]]] = defaultdict(lambda: ([], []))
    for side, some in enumerate((old, now) if stems else ()):
        for each in some:
            if each.id and stem(each.id) in stems:
                groups[stem(each.id)][side].append(each)
    pairs = (pair for was, has in groups.values() for pair in _pairs(was, has))
    return {was: heir for was, heir in pairs if was.id != heir.id}


def shifted(old: Sequence[Section], now: Sequence[Section]) -> dict[str, Section | None]:
    """Find the live ids that show another section, each with the one that it showed, if live."""
    moves, live = renumbered(old, now), {each.id for each in now}
    taken = {each.id: each.text.whole for each in moves.values()}
    return {
        each.id: moves.get(each)
        for each in old
        if each.id in live
        if each in moves or taken.get(each.id, each.text.whole) != each.text.whole
    }


def _pairs(old: Sequence[Section], now: Sequence[Section]) -> Iterator[tuple[Section, Section]]:
    """Equal texts first. The few that were edited need a clear lead, as many share a template."""

    def key(each: Section) -> tuple[str, bool]:
        return each.text.whole, each.is_parent

    had, has = Counter(map(key, old)), Counter(map(key, now))
    heirs = {key(each): each for each in now}
    yield from ((e, heirs[key(e)]) for e in old if had[key(e)] == has[key(e)] == 1 and key(e)[0])
    edited = [each for each in old if key(each) not in has]
    fresh = [each for each in now if key(each) not in had]
    for each in edited:
        if (heir := _likest(each, fresh)) and _likest(heir, edited) is each:
            yield each, heir


def _likest(one: Section, others: Iterable[Section]) -> Section | None:
    scores = {e: one.text.likeness(e.text) for e in others if e.is_parent == one.is_parent}
    best, second, *_ = *sorted(scores.values(), reverse=True), 0, 0
    return max(scores, key=scores.__getitem__) if best >= max(_ALIKE, second + _LEAD) else None
