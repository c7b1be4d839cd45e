"""Pairs the sections that have left with those that have come, by their text.

As for pages, the less their headings and places agree, the more of their own text must. A match
also needs a clear lead on both sides, since a wrong one is worse than a question.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence, Set
from functools import cache

from urlhygiene.html.passages import Mark
from urlhygiene.matching.likeness import (
    LONGEST_STUB,
    MORE_THAN_STOCK,
    TELLING,
    Overlap,
    changes_subject,
    is_all_but_equal,
    replaces_nothing,
)
from urlhygiene.matching.names import differs_by_digits, is_reworded, is_variant
from urlhygiene.matching.sections.model import Changed, Section
from urlhygiene.matching.text import FEWEST_PHRASES

_LEAD = 0.2
_LEAST_KEPT = {1: 2 / 3, 2: 0.1}
"""By whether it has kept its heading, its place or both, how much of its text a section needs."""
_SAME_ID = 0.3
"""What the same id adds to a likeness, when rivals are weighed."""
_SAMPLED_TYPO = 5
"""By a fingerprint, one replaced word can look like this many."""
_UNLIKE_KIND = 0.75
_MOST_HOLDERS = 20
"""A phrase or an id in more new sections than this leads to none of them."""
_MOST_CANDIDATES = 3
_MOSTLY = 0.7
_SOLE_CHILD = 0.9
_FOLDED = 0.6


Template = Callable[[Changed], Set[int]]
"""Gives those of a section's phrases that other pages have too."""


def match(
    gone: Collection[Changed], new: Collection[Changed], template: Template
) -> Iterator[tuple[Changed, Changed | None, list[Changed]]]:
    """Each section that is gone, with its heir if that is clear, and its likeliest candidates."""
    template = cache(template)
    titles = {(each.page, each.step): each for each in new if each.is_title}
    retitled = {e: heir for e in gone if e.is_title and (heir := titles.get((e.page, e.step)))}
    yield from ((old, heir, [heir]) for old, heir in retitled.items())  # its page is known
    gone, taken = [each for each in gone if each not in retitled], set(retitled.values())
    holders: dict[Hashable, list[Changed]] = defaultdict(list)
    for each in new if gone else ():
        for key in _keys(each):
            holders[key].append(each)
    scores: dict[Changed, Counter[Changed]] = {}
    claims: dict[Changed, Counter[Changed]] = defaultdict(Counter)
    for old in gone:
        groups = (holders.get(key, ()) for key in _keys(old))
        related = {each for group in groups if len(group) <= _MOST_HOLDERS for each in group}
        related = {each for each in related if _is_label(each) == _is_label(old)}
        scores[old] = Counter()
        for each in sorted(related, key=lambda e: (e.step, e.section.id, e.page != old.page)):
            scores[old][each] = claims[each][old] = round(100 * _strength(old, each))

    def is_rival(old: Changed, new: Changed) -> bool:
        """Whether two have more in common than a template."""
        shared = old.section.text.phrases & new.section.text.phrases
        return len(shared) < FEWEST_PHRASES or len(shared - template(old)) >= FEWEST_PHRASES

    def is_clear(old: Changed, new: Changed) -> bool:
        def is_elsewhere(each: Changed, own: Changed) -> bool:
            """An include shows the same section on each page that has it."""
            is_same = (each.section.id, each.whole) == (own.section.id, own.whole)
            return is_same and old.page == new.page != each.page

        return _leads(
            new, scores[old], lambda each: not is_elsewhere(each, new) and is_rival(old, each)
        ) and _leads(
            old, claims[new], lambda each: not is_elsewhere(each, old) and is_rival(each, new)
        )

    for old, ranked in scores.items():
        likely = [each for each, _ in ranked.most_common(_MOST_CANDIDATES)]
        best = likely[0] if likely else None
        is_free = best and best not in taken
        is_heir = best and is_free and _is_heir(old, best, template) and is_clear(old, best)
        is_heir = is_heir and best and not _has_been_written(old, best, ranked)
        worth_naming = [e for e in likely if ranked[e] >= 100 * _LEAD or _is_in_place(old, e)]
        yield old, best if is_heir else None, worth_naming


def grown(
    page: str, before: Sequence[Section], after: Sequence[Section], step: int
) -> Iterator[tuple[Changed, frozenset[int]]]:
    """The sections that kept their id and gained text of their own, each with those phrases."""
    had = {each.id: each for each in before}
    for now in after:
        was = had.get(now.id)
        if was and now.mark is Mark.HEADING and not now.is_parent and was.text != now.text:
            gained = now.text.phrases - (frozenset() if was.is_parent else was.text.phrases)
            yield Changed(page, now, step), gained


def folded_into(
    old: Changed, hosts: Iterable[tuple[Changed, frozenset[int]]], template: Template
) -> Changed | None:
    """The one section that took in most of another's text, as when a heading is just deleted."""
    phrases = old.section.text.phrases
    least = max(TELLING, _FOLDED * len(phrases))
    found = [
        host
        for host, gained in hosts
        if len(gained & phrases) >= least
        if host.page == old.page
        or len(gained & phrases - template(old)) >= TELLING * host.section.text.wordiness
    ]
    return found[0] if len(found) == 1 and old.section.mark is Mark.HEADING else None


def _is_label(each: Changed) -> bool:
    """A label has the text of a heading too, and is no rival of that."""
    return each.section.mark is Mark.LABEL


def _keys(each: Changed) -> list[Hashable]:
    return [*each.section.text.phrases, each.whole, ("id", each.section.id), (each.page, each.slot)]


def _likeness(old: Changed, new: Changed) -> float:
    is_same = old.whole == new.whole and (old.whole or _is_in_place(old, new))
    return 1 if is_same else old.section.text.likeness(new.section.text)


def _strength(old: Changed, new: Changed) -> float:
    # A parent has the same text as its only child, but is the worse match for another child.
    weight = 1 if old.section.is_parent == new.section.is_parent else _UNLIKE_KIND
    is_named_alike = old.section.id == new.section.id or _is_reworded(old, new)
    return weight * _likeness(old, new) + _SAME_ID * is_named_alike


def _is_reworded(old: Changed, new: Changed) -> bool:
    is_together = (old.page, old.step) == (new.page, new.step)
    was, now = old.section.id, new.section.id
    if old.section.mark is Mark.OBJECT:  # `a.run` may be `b.run`, but `Pool` is not `Pool.close`
        return is_together and was.rpartition(".")[2] == now.rpartition(".")[2]
    return is_together and is_reworded(was, now)


def _leads(winner: Changed, scores: Counter[Changed], is_rival: Callable[[Changed], bool]) -> bool:
    def is_close(score: int) -> bool:
        # A fair match with a fair runner-up is a section that was cut up, with no one heir.
        is_part = scores[winner] < 100 * _MOSTLY and scores[winner] < 2 * score
        return is_part or scores[winner] - score < 100 * _LEAD

    close = (each for each, score in scores.items() if each is not winner and is_close(score))
    return not (is_close(0) or any(map(is_rival, close)))


def _is_in_place(old: Changed, new: Changed) -> bool:
    return (old.page, old.step, old.slot) == (new.page, new.step, new.slot)


def _has_been_written(old: Changed, new: Changed, others: Iterable[Changed]) -> bool:
    """Whether a stub stands under another heading, and its own is in its place with a new text."""
    is_stub = len(old.section.text.phrases) <= LONGEST_STUB and not _is_reworded(old, new)
    return is_stub and any(_is_reworded(old, e) and _is_in_place(old, e) for e in others)


def _is_heir(old: Changed, new: Changed, template: Template) -> bool:
    was, now = old.section, new.section
    if old.is_title and new.is_title:  # their pages have been compared, and are not one
        return False
    is_child = was.is_parent and not now.is_parent and was.id != now.id
    if differs_by_digits(was.id, now.id) or (is_child and _likeness(old, new) < _SOLE_CHILD):
        return False
    # What comes in a later step may be next week's section of that name.
    has_heading = old.step == new.step and (was.id == now.id or _is_reworded(old, new))
    # A reference is sorted by name, so an object's place says nothing.
    is_in_place = _is_in_place(old, new) and was.mark is not Mark.OBJECT
    if len(was.text.phrases) < FEWEST_PHRASES:
        # Many classes have a `close` that says "Close it."
        is_named = has_heading and bool(old.whole) and was.mark is not Mark.OBJECT
        if old.whole != new.whole or not (is_in_place or is_named):
            return False
        # Any section may say "Yes", or have just an image.
        needs_own_text = was.mark is Mark.HEADING and not has_heading
        return not needs_own_text or _own_overlap(old, new, frozenset()).shared > 0
    # An include may have put the text of a section that is plainly the same on other pages too.
    is_plain = old.page == new.page and (has_heading or old.whole == new.whole)
    overlap = _own_overlap(old, new, frozenset() if is_plain else template(old))
    if overlap.shared < FEWEST_PHRASES:
        return False
    if old.whole == new.whole:  # but many sections are one stock sentence
        is_own = overlap.shared >= MORE_THAN_STOCK * now.text.wordiness
        return is_in_place or has_heading or was.id == now.id or is_own
    has_only_grown = has_heading and not overlap.lost and overlap.gained <= overlap.shared
    least = TELLING if overlap.gained and not has_only_grown else MORE_THAN_STOCK
    is_little = old.page != new.page and overlap.shared < least
    if is_little or changes_subject(was.text, now.text, (was.id, now.id)):
        return False
    # A section's fingerprint is too small to show that no word was replaced.
    may_be_sibling = is_variant(was.id, now.id) and not has_heading
    if may_be_sibling and (not was.text.body or was.text.words_replaced_in(now.text)):
        return False
    if is_all_but_equal(was.text, now.text, overlap):
        return True
    if has_heading:
        return overlap.kept >= _LEAST_KEPT[1 + is_in_place]
    is_alike = is_in_place and overlap.kept >= _LEAST_KEPT[1]
    is_typo = not was.text.body and was.text.words_replaced_in(now.text) <= _SAMPLED_TYPO
    return is_alike and (is_typo or replaces_nothing(was.text, now.text))


def _own_overlap(old: Changed, new: Changed, template: Set[int]) -> Overlap:
    """Leave out a template, and what the old section's neighbours have too."""
    kind = old.section.level, old.section.mark
    neighbours = (each for each in old.stayed if (each.level, each.mark) == kind)
    common = set(template).union(*(each.text.phrases for each in neighbours))
    return Overlap.of(old.section.text.phrases - common, new.section.text.phrases - common)
