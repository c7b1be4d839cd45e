"""Which section of one state is which section of the next.

The thresholds were tuned on the histories of real docs sites. A match needs a clear lead on both
sides, since a wrong one is worse than a question.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from urlhygiene.changes.state import FEWEST_PHRASES, Text
from urlhygiene.site.outline import Part

_LEAD = 0.2
_ALIKE = 0.5
_ALIKE_IN_PLACE = 0.3
_ALIKE_WITH_ID = 0.2
_SAME_ID = 0.3
"""What the same id adds to a likeness, when rivals are weighed."""
_MOST_HOLDERS = 20
"""A phrase or an id in more new sections than this leads to none of them."""
_MOST_CANDIDATES = 3
_FEWEST_WORDS = 6


@dataclass(frozen=True, eq=False)
class Section:
    id: str
    """Nothing for the text before a page's first heading."""
    level: int
    text: Text


def sections(parts: Sequence[Part], heading_id: Callable[[str], str]) -> list[Section]:
    """A heading with next to no text of its own is known by that of the sections below it."""
    found, used = [], Counter[str]()
    for at, (heading, level, body) in enumerate(parts):
        name = heading_id(heading) if heading else ""
        if heading and len(body.split(None, _FEWEST_WORDS)) < _FEWEST_WORDS:
            below = takewhile(lambda part: part.level > level, parts[at + 1 :])  # noqa: B023
            body += "".join(part.body for part in below)
        if name or (not heading and body.strip()):
            # The blank line keeps a first line such as "Note: ..." from passing for metadata.
            found.append(
                Section(f"{name}_{used[name]}" if used[name] else name, level, Text(f"\n{body}"))
            )
            used[name] += 1
    return found


@dataclass(frozen=True, eq=False)
class Changed:
    """A section whose id has left a page, or has come to one."""

    page: Hashable
    section: Section
    step: int
    slot: tuple[str, str]
    """The ids before and after it that stayed."""
    stayed: Sequence[Section]
    """The other sections of its page."""
    is_title: bool
    """Whether it has the page's only top-level heading."""

    @cached_property
    def whole(self) -> str:
        return self.section.text.whole.strip()


def changed(
    page: Hashable, these: Sequence[Section], those: Sequence[Section], step: int
) -> list[Changed]:
    """The sections of one version of a page whose ids another version lacks."""
    ids = {each.id for each in those}
    stayed = [each for each in these if each.id in ids]
    titles = [each for each in these if each.level == 1]
    edges, found, at = ["", *(each.id for each in stayed), ""], [], 0
    for each in these:
        if each.id in ids:
            at += 1
        else:
            found.append(
                Changed(page, each, step, (edges[at], edges[at + 1]), stayed, titles == [each])
            )
    return found


def match(
    gone: Collection[Changed], new: Collection[Changed]
) -> Iterator[tuple[Changed, Changed | None, list[Changed]]]:
    """Each section that is gone, with its heir if that is clear, and its likeliest candidates."""
    holders: dict[Hashable, list[Changed]] = defaultdict(list)
    for each in new if gone else ():
        for key in _keys(each):
            holders[key].append(each)
    scores: dict[Changed, Counter[Changed]] = {}
    claims: dict[Changed, Counter[Changed]] = defaultdict(Counter)
    for old in gone:
        groups = (holders.get(key, ()) for key in _keys(old))
        related = {each for group in groups if len(group) <= _MOST_HOLDERS for each in group}
        scores[old] = Counter()
        for each in sorted(related, key=lambda each: (each.step, each.section.id)):
            scores[old][each] = claims[each][old] = round(100 * _strength(old, each))

    for old, ranked in scores.items():
        likely = [each for each, _ in ranked.most_common(_MOST_CANDIDATES)]
        best = likely[0] if likely else None
        is_clear = best and _leads(best, ranked) and _leads(old, claims[best])
        is_heir = best and is_clear and _is_heir(old, best)
        worth_naming = [e for e in likely if ranked[e] >= 100 * _LEAD or _is_in_place(old, e)]
        yield old, best if is_heir else None, worth_naming


def _keys(each: Changed) -> list[Hashable]:
    return [*each.section.text.phrases, each.whole, ("id", each.section.id), (each.page, each.slot)]


def _likeness(old: Changed, new: Changed) -> float:
    is_same = old.whole == new.whole and (old.whole or _is_in_place(old, new))
    return 1 if is_same else old.section.text.likeness(new.section.text)


def _strength(old: Changed, new: Changed) -> float:
    if _is_retitle(old, new):
        return 2
    return _likeness(old, new) + _SAME_ID * (old.section.id == new.section.id)


def _leads(winner: Changed, scores: Counter[Changed]) -> bool:
    rival = max((score for each, score in scores.items() if each is not winner), default=0)
    return scores[winner] - rival >= 100 * _LEAD


def _is_in_place(old: Changed, new: Changed) -> bool:
    return (old.page, old.step, old.slot) == (new.page, new.step, new.slot)


def _is_retitle(old: Changed, new: Changed) -> bool:
    """Of the page itself, which is known to be the same."""
    return old.is_title and new.is_title and (old.page, old.step) == (new.page, new.step)


def _is_heir(old: Changed, new: Changed) -> bool:
    if _is_retitle(old, new):
        return True
    was, now, likeness = old.section, new.section, _likeness(old, new)
    if was.id == now.id:
        return likeness >= _ALIKE_WITH_ID
    # One release or generated entry looks like the next, and like those that stayed.
    has_twin = any(
        was.text.likeness(each.text) > likeness - _LEAD
        for each in old.stayed
        if each.level == was.level
    )
    if _differs_by_digits(was.id, now.id) or (has_twin and old.whole != new.whole):
        return False
    if _is_in_place(old, new):
        return likeness >= _ALIKE_IN_PLACE
    return likeness >= _ALIKE and len(was.text.phrases & now.text.phrases) >= FEWEST_PHRASES


def _differs_by_digits(one: str, other: str) -> bool:
    """Not counting a number before a heading's words, which shifts as steps are added."""
    one, other = (re.sub(r"^\d\d?-+(?=[^\W\d])", "", each) for each in (one, other))
    return (
        one != other
        and re.sub(r"[\d._-]+", "", one) == re.sub(r"[\d._-]+", "", other)
        and (re.findall(r"\d", one) != re.findall(r"\d", other))
    )
