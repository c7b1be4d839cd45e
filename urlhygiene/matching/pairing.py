"""The pages of two states that are still to be matched, and whether two of them can be one.

A page is known by its own text, which is what no other page has. A title, a name or a place only
lowers how much of that must agree.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import cache, cached_property
from itertools import islice, product, starmap
from operator import ne
from typing import NamedTuple

from urlhygiene.matching.changes import Clue, Evidence
from urlhygiene.matching.likeness import LONGEST_STUB, TELLING, changes_subject, is_all_but_equal
from urlhygiene.matching.names import differs_by_digits, joined
from urlhygiene.matching.shared_text import SharedText
from urlhygiene.matching.text import FEWEST_PHRASES, PageState, Text, Unchanged

_PARAPHRASE = 0.3
"""A text that has this share of another's longer words says the same in other phrases."""
ELSEWHERE = 0.5
_MOST = 0.8
_LEAST_KEPT = {1: 2 / 3, 2: 1 / 2}
"""By how many of its title, name and place a page has kept, how much of its text it must have."""
_MOST_MATCHED = 300
"""This many of the pages that are matched already are enough to show a template."""


class Match(NamedTuple):
    old: PageState
    new: PageState
    evidence: Evidence


class Pairing:
    def __init__(
        self, before: Iterable[PageState], after: Iterable[PageState], unchanged: Unchanged
    ) -> None:
        self.old, self.new = dict.fromkeys(before), dict.fromkeys(after)
        self._files = {page.owner for page in self.new}
        """Those in which no old page has been found yet."""
        self.matches: list[Match] = []
        self._unchanged = cache(unchanged)
        self._old_titles = Counter(title for page in self.old for title in page.titles)

    def accept(self, old: PageState, new: PageState, clue: Clue, share: float = 1.0) -> None:
        del self.old[old], self.new[new]
        self._files.discard(new.owner)
        self._old_titles.subtract(old.titles)
        self.matches.append(Match(old, new, Evidence(clue, share)))

    def bystanders(self) -> Iterable[PageState]:
        yield from (match.old for match in islice(self.matches, _MOST_MATCHED))
        yield from self._unchanged()

    @cached_property
    def shared(self) -> SharedText:
        return SharedText(self.old, self.new, self.bystanders())

    def same_files(self) -> list[tuple[PageState, PageState]]:
        at = {page.owner: page for page in self.new}
        return [(old, at[old.owner]) for old in self.old if old.owner in at]

    def pair(
        self,
        clue: Clue,
        keys: Callable[[PageState], Iterable[Hashable]],
        holds: Callable[[PageState, PageState], bool],
        *,
        if_unique: bool = False,
    ) -> None:
        """Match an old and a new page that alone share a key, if the match `holds`.

        With `if_unique`, a key that an unchanged page has too, such as "Overview", says nothing.
        """
        groups: dict[Hashable, list[PageState]] = defaultdict(list)
        for page in (*self.old, *self.new):
            for key in set(keys(page)):
                groups[key].append(page)
        groups = {k: g for k, g in groups.items() if g[0] in self.old and g[-1] in self.new}
        others = self.bystanders() if if_unique and groups else ()
        common = {key for page in others for key in keys(page)}
        linked = dict.fromkeys(tuple(group) for key, group in groups.items() if key not in common)
        mentions = Counter(page for group in linked for page in group)
        for old, new, *more in linked:
            if not more and mentions[old] == mentions[new] == 1 and holds(old, new):
                self.accept(old, new, clue)

    def is_torn(self, old: PageState, new: PageState) -> bool:
        """Whether a page has only part of an old one's text, and another page has its title."""
        is_partial = old.titles.isdisjoint(new.titles) and self.shared.share(old, new) < _MOST
        return is_partial and any(old.titles & each.titles for each in self.new)

    def is_part(self, old: PageState, new: PageState) -> bool:
        """Whether one of the two is only a part of the other, which was split or put together."""
        if old.titles & new.titles or old.names == new.names:
            return False
        was_split = self.shared.is_split(old, new)
        is_alike = self.shared.overlap(old, new).likeness >= _MOST
        return was_split or (self.has_anothers_title(old, new) and not is_alike)

    def has_anothers_title(self, old: PageState, new: PageState) -> bool:
        return old.titles.isdisjoint(new.titles) and any(map(self._old_titles.get, new.titles))

    def is_same_page(self, old: PageState, new: PageState, more_clues: int = 0) -> bool:
        """Whether enough of their own text agrees, given how many other things do."""
        if not old.owner.has_text:
            return True
        has_title = bool(old.titles & new.titles)
        # The name of a page that has left was free for any other.
        has_name = joined(old.names[-1]) == joined(new.names[-1]) and not old.has_left
        clues = has_title + has_name + more_clues
        if not (old.text and new.text):
            return clues >= 2
        if _is_next_in_series(old, new):
            if not clues:
                return False
            clues = 0
        if old.text.date != new.text.date and old.text.date and not has_name:
            if new.text.date and not new.text.shows_date and old.text.words_replaced_in(new.text):
                return False  # next month's notice of that title may differ in just its day
            clues = 0
        is_same = old.text == new.text or (clues > has_name and old.text.says_the_same(new.text))
        if clues >= 3 or (clues and is_same):
            return True
        names = (" ".join([*old.names, old.text.title]), " ".join([*new.names, new.text.title]))
        stays, folder = more_clues and keeps_url(old, new), "/".join(new.names[:-1])
        stays = stays or (has_title and has_name and _is_only_redated(old.text, new.text))
        if not stays and changes_subject(old.text, new.text, names, folder):
            return False
        overlap = self.shared.overlap(old, new)
        is_just_gone = not (old.has_left or old.owner in self._files)
        if not (clues or is_just_gone) and overlap.shared <= LONGEST_STUB:
            return False  # the page was written or dropped, and its stub has been used again
        if old.has_left and not clues and old.text.words_replaced_in(new.text):
            return False  # a fingerprint may take the next of a series for a typo
        is_whole = not overlap.lost or (has_title and not overlap.gained)
        if not has_title:
            overlap = overlap.but_for(new.text.title_phrases)
        is_alike = clues and overlap.kept >= _LEAST_KEPT[clues]
        is_alike = is_alike and (overlap.shared >= TELLING or is_whole)
        is_alike = is_alike or is_all_but_equal(old.text, new.text, overlap)
        return is_alike and not (self.is_part(old, new) or self.is_torn(old, new))

    def is_plausible(self, old: PageState, new: PageState, more_clues: int = 0) -> bool:
        """Only its text can show that a page is back, once it has left."""
        return not old.has_left and self.is_same_page(old, new, more_clues)

    def is_elsewhere(self, old: PageState, new: PageState) -> bool:
        """Whether much of an old page's text is on other pages than a new one."""
        others = (each for each in self.shared.holders(old) if each is not new)
        return sum(self.shared.share(old, each) for each in others) >= ELSEWHERE

    def is_in_place(self, old: PageState, new: PageState) -> bool:
        """Whether a page at an old one's file or URL may be that page, rewritten."""
        if old.has_left or old.titles & new.titles:
            return not old.has_left
        is_taken = self.has_anothers_title(old, new) and self._is_unrelated(old, new)
        is_parted = self.is_elsewhere(old, new) or self.is_torn(old, new)
        return not (is_taken or is_parted or self.is_replaced(old, new))

    def is_replaced(self, old: PageState, new: PageState) -> bool:
        """Whether a page has nothing of an old one but its file: not its title, URL or text."""
        is_known = _keeps_title(old, new) or keeps_url(old, new)
        return not is_known and self._is_unrelated(old, new)

    def _is_unrelated(self, old: PageState, new: PageState) -> bool:
        """Whether much of a text is replaced, by one that does not even use its longer words."""
        shared, overlap = self.shared, self.shared.overlap(old, new)
        has_lost_much = overlap.lost >= FEWEST_PHRASES and overlap.kept < _LEAST_KEPT[2]
        if not (has_lost_much and shared.has_own_text(old)):
            return False
        was, now = shared.words_apart(old, new), shared.words_apart(new, old)
        return len(was & now) < max(FEWEST_PHRASES, _PARAPHRASE * len(was))


def keeps_url(old: PageState, new: PageState) -> bool:
    return not new.url_keys or old.url_keys[:1] == new.url_keys[:1]


def _keeps_title(old: PageState, new: PageState) -> bool:
    """Where only one of two has a title, the other is headed by its file's name."""
    was, now = (each.titles or {each.names[-1]} for each in (old, new))
    return bool(old.titles or new.titles) and not was.isdisjoint(now)


def _is_only_redated(old: Text, new: Text) -> bool:
    """Whether a post prints its date, and a correction of that explains every replaced word."""
    changed = sum(map(ne, old.date.split("-"), new.date.split("-"))) if old.date else 0
    return new.shows_date and bool(new.date) and 0 < old.words_replaced_in(new) <= changed


def _is_next_in_series(old: PageState, new: PageState) -> bool:
    pairs = [(old.names[-1], new.names[-1]), *product(old.titles, new.titles)]
    return any(starmap(differs_by_digits, pairs))
