"""How much of their own text two pages, or two sections, must share to be one.

A job ad and the next share most of their text, and perhaps no third page shows that this is a
template. So the less their titles and names agree, the more of their text must.
"""

import re
from collections.abc import Set
from os.path import commonprefix
from typing import NamedTuple

from urlhygiene.matching.names import joined
from urlhygiene.matching.text import FEWEST_PHRASES, Text, words
from urlhygiene.slugs.fillers import ANY_FILLER

MORE_THAN_STOCK = 7
"""A text with fewer phrases may be a stock sentence, such as "This is still to be written"."""
TELLING = 12
"""With fewer phrases in common, two texts may just be stubs."""
LONGEST_STUB = 40
"""A note of two sentences, which may be pasted into each page that is still to be written."""
ALL_BUT_EQUAL = 0.85
_WORDS_PER_TYPO = 50
_MOST_TYPOS = 2
_ENDING = re.compile(r"(?<=...)(?:ies|es|[esy])$")
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]{2,}")


class Overlap(NamedTuple):
    """Of an old and a new text, in phrases that no template has."""

    shared: int
    lost: int
    gained: int

    @classmethod
    def of(cls, old: Set[int], new: Set[int]) -> "Overlap":
        shared = len(old & new)
        return cls(shared, len(old) - shared, len(new) - shared)

    def but_for(self, phrases: int) -> "Overlap":
        """Leave out a change that is known, such as that of the title."""
        return Overlap(self.shared, max(0, self.lost - phrases), max(0, self.gained - phrases))

    @property
    def likeness(self) -> float:
        """From 0 for nothing in common, to 1."""
        return 2 * self.shared / (2 * self.shared + self.lost + self.gained or 1)

    @property
    def kept(self) -> float:
        """The share of the shorter text that the longer has. Only replaced text lowers it."""
        is_evidence = self.shared >= FEWEST_PHRASES
        return self.shared / (self.shared + min(self.lost, self.gained)) if is_evidence else 0


def replaces_nothing(old: Text, new: Text) -> bool:
    """Whether a text has only grown or shrunk, but for a typo or two.

    The next of a series has some words in place of others, however long its template is.
    """
    return are_typos(old.words_replaced_in(new), len(new.packed_phrases))


def are_typos(replaced: int, size: int) -> bool:
    """Whether so few of a text's words, or of a file's lines, can be replaced by a correction."""
    return replaced <= min(_MOST_TYPOS, size // _WORDS_PER_TYPO)


def is_all_but_equal(old: Text, new: Text, overlap: Overlap) -> bool:
    is_alike = overlap.shared >= TELLING * new.wordiness and overlap.likeness >= ALL_BUT_EQUAL
    return is_alike and replaces_nothing(old, new)


def changes_subject(old: Text, new: Text, names: tuple[str, str], folder: str = "") -> bool:
    """Whether a word of the old name gives way to one of the new in the text too.

    That marks a sibling, as with "Lisbon" in place of "Berlin", however much else they share.
    A path or a breadcrumb with the new page's own folder says nothing, as it follows any move.
    """
    was, now = map(_terms, names)
    left = {word for word, stem in was.items() if stem not in now.values()} - now.keys()
    came = {word for word, stem in now.items() if stem not in was.values()} - was.keys()
    if not (left and came) or joined(names[0]) == joined(names[1]):
        return False
    before, after = old.uses(left, came, new), new.word_counts()
    has_left = any(before[word] >= max(1, 2 * after[word]) for word in left)
    after.subtract(words(folder) * " ".join(new.prose).lower().count(f"{folder}/"))
    after.subtract({*words(folder)} & {*words(new.above_title)})
    has_come = any(after[word] >= max(1, 2 * before[word]) for word in came)
    return (has_left and has_come) or _changes_inside_words(old, new, names)


def _changes_inside_words(old: Text, new: Text, names: tuple[str, str]) -> bool:
    """The same, where a case ending, a prefix or a lack of spaces hides a name, as in "в Москве".

    A fingerprint has only whole words. If the new title's are in the text, any may have given way.
    """
    was, now = names if old.body else (old.title, new.title)
    left, came = _roots(was, now), _roots(now, was)
    if not (left and came):
        return False
    before, after = (" ".join(each.prose).lower() for each in (old, new))
    if not old.body:
        return any(each in after for each in came) and old.words_replaced_in(new) > 0
    has_left = any(before.count(e) >= max(1, 2 * after.count(e)) for e in left)
    return has_left and any(after.count(e) >= max(1, 2 * before.count(e)) for e in came)


def _roots(name: str, other: str) -> set[str]:
    """Return the words that only one name has, less a last letter and any start that both have."""
    ours, theirs = (
        {word[: max(3, len(word) - 1)] for word in _BEYOND_ASCII.findall(each.lower())}
        for each in (name, other)
    )
    ends = (a.removeprefix(commonprefix([a, b])) for a in ours - theirs for b in theirs)
    return (ours - theirs).union(each for each in ends if each[1:])


def _terms(name: str) -> dict[str, str]:
    """Give each word of a name the stem that it shares with its plural. "HTTPS" is no plural."""
    found = set(words(name.replace("_", " "))) - ANY_FILLER
    return {word: word if word.upper() in name else _ENDING.sub("", word) for word in found}


def contradict(one: Text, other: Text) -> bool:
    """Whether two texts are long enough to tell, and have next to nothing in common."""
    is_telling = min(len(one.phrases), len(other.phrases)) >= TELLING
    return is_telling and len(one.phrases & other.phrases) < FEWEST_PHRASES
