"""Which page of one state is which page of another.

A page is known by its own text, which is what no other page has. A title, a name or a place only
lowers how much of that must agree. A wrong redirect is worse than a question, so only a one-to-one
match counts.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache, cached_property, partial
from itertools import islice, product, starmap
from pathlib import PurePosixPath
from typing import NamedTuple

from urlhygiene.matching.changes import Clue, Evidence, Renamed
from urlhygiene.matching.likeness import TELLING, differs_by_digits, is_all_but_equal
from urlhygiene.matching.shared_text import SharedText
from urlhygiene.matching.text import FEWEST_PHRASES, PageState, Unchanged
from urlhygiene.site.owner import OwnerKind

SAMPLE_POSTS = 3
"""The record keeps this many posts of each listing."""
_KEPT = 0.3
"""A file that still has this share of its own text is the same page, whatever was copied."""
_ELSEWHERE = 0.5
_MOST = 0.8
_LEAST_KEPT = {1: 2 / 3, 2: 1 / 2}
"""By how many of its title, name and place a page has kept, how much of its text it must have."""
_MOST_MATCHED = 300
"""This many of the pages that are matched already are enough to show a template."""
_DEEPEST = 6


class Match(NamedTuple):
    old: PageState
    new: PageState
    evidence: Evidence


def compare(
    before: Iterable[PageState], after: Iterable[PageState], unchanged: Unchanged = tuple
) -> list[Match]:
    """The pages that both states have. An old one with no match is lost, and a new one added.

    All must be of one kind and language: a tag can only become a tag.
    """
    pairing = _Pairing(before, after, unchanged)
    for rule in _RULES:
        if pairing.old and pairing.new:
            rule(pairing)
    return pairing.matches


class _Pairing:
    """The pages that are still unmatched, and the matches so far."""

    def __init__(
        self, before: Iterable[PageState], after: Iterable[PageState], unchanged: Unchanged
    ) -> None:
        self.old, self.new = dict.fromkeys(before), dict.fromkeys(after)
        self.matches: list[Match] = []
        self._unchanged = cache(unchanged)

    def accept(self, old: PageState, new: PageState, clue: Clue, share: float = 1.0) -> None:
        del self.old[old], self.new[new]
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
        return old.titles.isdisjoint(new.titles) and any(new.titles & e.titles for e in self.old)

    def is_same_page(self, old: PageState, new: PageState, more_clues: int = 0) -> bool:
        """Whether enough of their own text agrees, given how many other things do."""
        if not old.owner.has_text:
            return True
        has_title = bool(old.titles & new.titles)
        has_name = old.names[-1] == new.names[-1] and not old.has_left  # it was free for any page
        clues = has_title + has_name + more_clues
        if not (old.text and new.text):
            return clues >= 2
        if _is_next_in_series(old, new):
            if not clues:
                return False
            clues = 0
        if old.text.date != new.text.date and old.text.date and not has_name:
            clues = 0  # as for next year's post of that title
        is_same = old.text == new.text or (clues > has_name and old.text.says_the_same(new.text))
        if clues >= 3 or (clues and is_same):
            return True
        overlap = self.shared.overlap(old, new)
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
        return sum(self.shared.share(old, each) for each in others) >= _ELSEWHERE

    def is_in_place(self, old: PageState, new: PageState) -> bool:
        """Whether a page at an old one's file or URL may be that page, rewritten."""
        if old.has_left or old.titles & new.titles:
            return not old.has_left
        is_taken = self.has_anothers_title(old, new) and self._is_unrelated(old, new)
        return not (is_taken or self.is_elsewhere(old, new) or self.is_replaced(old, new))

    def is_replaced(self, old: PageState, new: PageState) -> bool:
        """Whether a page has nothing of an old one but its file: not its title, URL or text."""
        is_known = old.titles & new.titles or _keeps_url(old, new)
        return not is_known and self._is_unrelated(old, new)

    def _is_unrelated(self, old: PageState, new: PageState) -> bool:
        """Whether much of a text is replaced, by one that does not even use its longer words."""
        shared = self.shared
        if not shared.has_own_text(old) or shared.overlap(old, new).kept >= _LEAST_KEPT[2]:
            return False
        was, now = shared.words_apart(old, new), shared.words_apart(new, old)
        return len(was & now) < max(FEWEST_PHRASES, _KEPT * len(was))


def _keeps_url(old: PageState, new: PageState) -> bool:
    return not new.url_keys or old.url_keys[:1] == new.url_keys[:1]


def _is_next_in_series(old: PageState, new: PageState) -> bool:
    pairs = [(old.names[-1], new.names[-1]), *product(old.titles, new.titles)]
    return any(starmap(differs_by_digits, pairs))


def _whole_text(page: PageState) -> list[int]:
    return [page.text.digest] if page.text and page.text.digest is not None else []


def _renamed_only(pairing: _Pairing) -> None:
    """The same text under a new name, with neither name in use on the other side."""
    reused = {old.owner for old, _ in pairing.same_files()}

    def holds(old: PageState, new: PageState) -> bool:
        return reused.isdisjoint((old.owner, new.owner)) and bool(old.titles)

    pairing.pair(Clue.SAME_TEXT, _whole_text, holds, if_unique=True)


def _edited_only(pairing: _Pairing) -> None:
    """A file that gave no text to another page, and took none from one. Most edits end here."""
    pairs = [(old, new) for old, new in pairing.same_files() if not old.has_left]
    if not pairs:
        return
    left: dict[PageState, frozenset[int]] = {}
    came: dict[PageState, frozenset[int]] = {}
    for old, new in pairs:
        if old.text and new.text:
            left[old], came[new] = (
                old.text.phrases_not_in(new.text),
                new.text.phrases_not_in(old.text),
            )
    left |= {page: page.phrases for page in pairing.old if page not in left}
    came |= {page: page.phrases for page in pairing.new if page not in came}
    all_left, all_came = frozenset().union(*left.values()), frozenset().union(*came.values())
    copies = Counter(text for page in (*pairing.old, *pairing.new) for text in _whole_text(page))
    for old, new in pairs:
        traded = ((left[old] - came[new]) & all_came) | ((came[new] - left[old]) & all_left)
        is_copied = any(copies[text] > 1 for text in (*_whole_text(old), *_whole_text(new)))
        is_own = len(traded) < FEWEST_PHRASES and not is_copied
        is_known = len(left.get(old, ())) < FEWEST_PHRASES or old.titles & new.titles
        if old.text == new.text or (is_own and (is_known or _keeps_url(old, new))):
            pairing.accept(old, new, Clue.SAME_FILE)


def _kept_text(pairing: _Pairing) -> None:
    """A file that still has much of its text, even if a copy of it was made."""
    for old, new in pairing.same_files():
        if pairing.shared.has_own_text(old):
            is_kept = pairing.shared.share(old, new) >= _KEPT
            is_kept = is_kept and not (pairing.is_torn(old, new) or pairing.is_replaced(old, new))
        else:
            is_kept = old.titles == new.titles and len(old.phrases & new.phrases) >= FEWEST_PHRASES
        if is_kept and not old.has_left:
            pairing.accept(old, new, Clue.SAME_FILE)


def _same_text(pairing: _Pairing) -> None:
    """The same text, unless it is a stub that other pages have too."""
    pairing.pair(Clue.SAME_TEXT, _whole_text, lambda old, new: True, if_unique=True)
    pairing.pair(Clue.SAME_TEXT, _whole_text, lambda old, new: pairing.shared.has_own_text(old))


def _kept_title(pairing: _Pairing) -> None:
    """A file that alone has the title that it had, though its text went to other pages."""
    titles = Counter(title for page in (*pairing.old, *pairing.new) for title in page.titles)
    for old, new in pairing.same_files():
        if not old.has_left and any(titles[title] == 2 for title in old.titles & new.titles):
            pairing.accept(old, new, Clue.SAME_FILE)


def _hub(pairing: _Pairing) -> None:
    """A page that was split, or that others were merged into, is the one with its title or path."""
    shared = pairing.shared

    def is_hub(old: PageState, new: PageState) -> bool:
        merged = sum(shared.share(each, new) >= _ELSEWHERE for each in pairing.old)
        return len(shared.parts(old)) > 1 or (
            merged > 1 and not (old.has_left or pairing.is_elsewhere(old, new))
        )

    def has_a_part(old: PageState, new: PageState) -> bool:
        return (
            not (old.has_left or old.titles)
            and shared.share(old, new) > 0
            and shared.is_split(old, new)
        )

    pairing.pair(Clue.HUB, lambda page: page.titles, is_hub)
    pairing.pair(Clue.HUB, lambda page: [page.names], has_a_part)


def _similar_text(pairing: _Pairing) -> None:
    for old, new in list(pairing.shared.clear_heirs(pairing.old, pairing.new)):
        is_at_its_url = not set(old.url_keys).isdisjoint(new.url_keys[:1])
        if pairing.is_same_page(old, new, is_at_its_url):
            pairing.accept(old, new, Clue.SIMILAR_TEXT, pairing.shared.overlap(old, new).likeness)


def _same_file(pairing: _Pairing) -> None:
    for old, new in pairing.same_files():
        if pairing.is_in_place(old, new):
            pairing.accept(old, new, Clue.SAME_FILE)


def _same_url(pairing: _Pairing) -> None:
    def latest(page: PageState) -> Sequence[str]:
        return page.url_keys[:1] if page in pairing.old else page.url_keys

    pairing.pair(Clue.SAME_URL, lambda page: page.url_keys[:1], pairing.is_in_place)
    for keys in (latest, lambda page: page.url_keys):
        pairing.pair(Clue.SAME_URL, keys, partial(pairing.is_plausible, more_clues=1))


def _same_posts(pairing: _Pairing) -> None:
    """A listing that has the posts on record for an old one."""
    listings = defaultdict(set)
    for page in pairing.new:
        for post in page.posts:
            listings[post].add(page)

    def heirs(page: PageState) -> Iterable[PageState]:
        if page in pairing.new or not page.posts:
            return [page]
        homes = set.intersection(*(listings[post] for post in page.posts))
        # A short record is all the posts that the listing had.
        return [home for home in homes if len(page.posts) in (SAMPLE_POSTS, len(home.posts))]

    pairing.pair(Clue.SAME_POSTS, heirs, lambda old, new: True)


def _converted(pairing: _Pairing) -> None:
    """A post with the same title and date in another markup, which may share few words."""

    def is_converted(old: PageState, new: PageState) -> bool:
        return PurePosixPath(old.owner.name).suffix != PurePosixPath(new.owner.name).suffix

    def keys(page: PageState) -> Iterable[Hashable]:
        return [(title, page.text.date) for title in page.titles if page.text and page.text.date]

    pairing.pair(Clue.SAME_TITLE, keys, is_converted)


def _with_folder(pairing: _Pairing) -> None:
    """A page goes where the other pages of its folder went."""
    folders = defaultdict(set)
    for before, after, evidence in pairing.matches:
        here, there = Renamed(before.owner, after.owner, evidence).folders
        folders[here].add(there)
    at = {page.owner.name: page for page in pairing.new}
    for old in list(pairing.old):
        name = old.owner.name
        parents = (name[:end] for end, char in enumerate(name) if char == "/")
        paths = {there + name[len(here) :] for here in parents for there in folders.get(here, ())}
        heirs = [at[path] for path in paths - {name} if path in at and at[path] in pairing.new]
        if len(heirs) == 1 and pairing.is_plausible(old, heirs[0], more_clues=1):
            pairing.accept(old, heirs[0], Clue.WITH_FOLDER)


def _same_title(pairing: _Pairing) -> None:
    pairing.pair(Clue.SAME_TITLE, lambda page: page.titles, pairing.is_plausible, if_unique=True)


def _same_name(pairing: _Pairing) -> None:
    """The same file name, with as much of the path's end, and then of its start, as it takes."""
    depths = range(_DEEPEST, 0, -1)
    for context in (*(slice(-depth, None) for depth in depths), *map(slice, depths)):

        def keys(page: PageState, context: slice = context) -> Iterable[Hashable]:
            is_named = page.owner.kind is OwnerKind.BUILT or page.owner.source
            return [(page.names[context], page.names[-1])] if is_named else []

        pairing.pair(Clue.SAME_NAME, keys, pairing.is_plausible, if_unique=True)


_RULES = (
    # What the text shows.
    _renamed_only,
    _edited_only,
    _kept_text,
    _same_text,
    _kept_title,
    _hub,
    _similar_text,
    # What the text allows.
    _same_file,
    _same_url,
    _same_posts,
    _converted,
    _with_folder,
    _same_title,
    _same_name,
    _with_folder,
)
"""In order of strength. Each sees only the pages that those before it left unmatched."""
