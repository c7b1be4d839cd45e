"""Which new text is an edit of which old one, when many pages share a template."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from urlhygiene.changes.model import Clue, Evidence
from urlhygiene.site.owner import Owner

_WORD = re.compile(r"[\u2e80-\ud7ff]|\w+")  # CJK has no spaces, so each sign is a word
_ENOUGH = 0.4
"""The share of their own phrases that two versions of a page have in common."""
_FEWEST_PHRASES = 4
_MARGIN = 2
"""How many times better than the runner-up a clear match is."""


def phrases(text: str) -> frozenset[int]:
    """Every run of three words. Unlike lines, these survive re-wrapping."""
    words = _WORD.findall(text.lower())
    return frozenset(map(hash, zip(words, words[1:], words[2:], strict=False)))


def overlap(old: frozenset[int], new: frozenset[int]) -> float:
    return 2 * len(old & new) / (len(old) + len(new) or 1)


def clear_matches(
    old: Mapping[Owner, frozenset[int]],
    new: Mapping[Owner, frozenset[int]],
    staying: Iterable[frozenset[int]],
) -> Iterator[tuple[Owner, Owner, Evidence]]:
    """An old and a new name that resemble each other and nothing else, with the evidence.

    A phrase counts only if one old page and one new page have it, and no other page does. That
    discounts templates, and takes linear time because each phrase votes for a single pair.
    """
    common: set[int] = set().union(*staying)
    old_holders, new_holders = _sole_holders(old), _sole_holders(new)
    common.update(
        phrase
        for holders in (old_holders, new_holders)
        for phrase, holder in holders.items()
        if holder is None
    )
    old_sizes = {name: len(found - common) for name, found in old.items()}
    new_sizes = {name: len(found - common) for name, found in new.items()}
    votes = Counter(
        (before, after)
        for phrase, before in old_holders.items()
        if before and phrase not in common and (after := new_holders.get(phrase))
    )
    old_rivals, new_rivals = defaultdict(list), defaultdict(list)
    for (before, after), shared in votes.items():
        old_rivals[before].append(shared)
        new_rivals[after].append(shared)

    for (before, after), shared in sorted(votes.items()):
        score = 2 * shared / (old_sizes[before] + new_sizes[after])
        if score >= _ENOUGH and shared >= _FEWEST_PHRASES:
            rivals = old_rivals[before] + new_rivals[after]
            if sum(other * _MARGIN > shared for other in rivals) == 2:  # the pair, from each side
                yield before, after, Evidence(Clue.SIMILAR_TEXT, score)


def _sole_holders(texts: Mapping[Owner, frozenset[int]]) -> dict[int, Owner | None]:
    holders: dict[int, Owner | None] = {}
    for name, found in texts.items():
        for phrase in found:
            holders[phrase] = None if phrase in holders else name
    return holders
