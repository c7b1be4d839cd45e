"""Which page of one state is which page of another.

Text is the strongest evidence. A file name, a URL or a title counts only where the text does not
contradict it. A wrong redirect is worse than a question, so only a one-to-one match counts.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache, cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from urlhygiene.matching.changes import Clue, Evidence, Renamed
from urlhygiene.matching.shared_text import SharedText
from urlhygiene.matching.text import FEWEST_PHRASES, PageState, Unchanged, words
from urlhygiene.site.owner import OwnerKind

SAMPLE_POSTS = 3
"""The record keeps this many posts of each listing."""
_UNRELATED = 0.1
_KEPT = 0.3
"""A file that still has this share of its own text is the same page, whatever was copied."""
_ELSEWHERE = 0.5
_RETURNED = 0.8
"""Under another title, a page that had left is back only with all its text, or at its own URL."""
_MAIN_PART = 2 / 3
"""A part with this share of a split page is that page, which has given the rest away."""
_TELLING = 12
"""With fewer phrases in common, two pages may just be stubs. A title or a name must agree too."""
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
        yield from (match.old for match in self.matches if match.evidence.clue is Clue.SAME_FILE)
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
        is_partial = old.titles.isdisjoint(new.titles) and self.shared.share(old, new) < _RETURNED
        return is_partial and any(old.titles & each.titles for each in self.new)

    def is_part(self, old: PageState, new: PageState) -> bool:
        """Whether one of the two is only a part of the other, which was split or put together."""
        if old.titles & new.titles or old.names == new.names:
            return False
        was_split = len(self.shared.parts(old)) > 1 and self.shared.share(old, new) < _MAIN_PART
        is_alike = old.text and new.text and old.text.likeness(new.text) >= _RETURNED
        return was_split or (self.has_anothers_title(old, new) and not is_alike)

    def has_anothers_title(self, old: PageState, new: PageState) -> bool:
        return old.titles.isdisjoint(new.titles) and any(new.titles & e.titles for e in self.old)

    def is_plausible(self, old: PageState, new: PageState) -> bool:
        return _is_related(old, new) and not self.is_part(old, new)

    def is_elsewhere(self, old: PageState, new: PageState) -> bool:
        """Whether much of an old page's text is on other pages than a new one."""
        others = (each for each in self.shared.holders(old) if each is not new)
        return sum(self.shared.share(old, each) for each in others) >= _ELSEWHERE

    def is_in_place(self, old: PageState, new: PageState) -> bool:
        """Whether a page at an old one's file or URL may be that page, rewritten."""
        is_here = not self.is_elsewhere(old, new) or bool(old.titles & new.titles)
        is_taken = self.has_anothers_title(old, new) and not _is_related(old, new)
        return is_here and not (old.has_left or is_taken or _is_replaced(old, new))


def _is_related(old: PageState, new: PageState) -> bool:
    """Whether their texts allow that they are one page."""
    if old.text and new.text and len(old.phrases) >= FEWEST_PHRASES:
        return not old.has_left and old.text.likeness(new.text) >= _UNRELATED
    return not old.has_left


def _is_replaced(old: PageState, new: PageState) -> bool:
    """Whether a page has nothing of an old one but its file: not its title, text or URL."""
    if old.titles & new.titles or _is_related(old, new) or _is_paraphrase(old, new):
        return False
    return bool(new.url_keys) and old.url_keys[:1] != new.url_keys[:1]


def _is_paraphrase(old: PageState, new: PageState) -> bool:
    """Whether one title only extends the other, or the texts use much the same longer words."""
    if not (old.text and new.text):
        return False
    shorter, longer = sorted((words(old.text.title), words(new.text.title)), key=_letters)
    if shorter and all(any(each.startswith(word) for each in longer) for word in shorter):
        return True
    was, now = ({w for w in words(text.body) if len(w) > 4} for text in (old.text, new.text))
    return len(was & now) >= max(FEWEST_PHRASES, _KEPT * len(was))


def _letters(some: Iterable[str]) -> int:
    return sum(map(len, some))


def _whole_text(page: PageState) -> list[int]:
    return [page.text.digest] if page.text and page.text.digest is not None else []


def _renamed_only(pairing: _Pairing) -> None:
    """The same text under a new name, with neither name in use on the other side."""
    reused = {old.owner for old, _ in pairing.same_files()}

    def holds(old: PageState, new: PageState) -> bool:
        return reused.isdisjoint((old.owner, new.owner)) and bool(old.titles)

    pairing.pair(Clue.SAME_TEXT, _whole_text, holds)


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
        if old.text == new.text or (is_own and not _is_replaced(old, new)):
            pairing.accept(old, new, Clue.SAME_FILE)


def _kept_text(pairing: _Pairing) -> None:
    """A file that still has much of its text, even if a copy of it was made."""
    for old, new in pairing.same_files():
        if pairing.shared.has_own_text(old):
            is_kept = pairing.shared.share(old, new) >= _KEPT and not pairing.is_torn(old, new)
        else:
            is_long = len(old.phrases) >= FEWEST_PHRASES
            is_kept = is_long and old.titles == new.titles and _is_related(old, new)
        if is_kept and not old.has_left:
            pairing.accept(old, new, Clue.SAME_FILE)


def _same_text(pairing: _Pairing) -> None:
    pairing.pair(Clue.SAME_TEXT, _whole_text, lambda old, new: True, if_unique=True)


def _kept_title(pairing: _Pairing) -> None:
    """A file that alone has the title that it had, though its text went to other pages."""
    titles = Counter(title for page in (*pairing.old, *pairing.new) for title in page.titles)
    for old, new in pairing.same_files():
        if not old.has_left and any(titles[title] == 2 for title in old.titles & new.titles):
            pairing.accept(old, new, Clue.SAME_FILE)


def _hub(pairing: _Pairing) -> None:
    """A page that was split, or that others were merged into, is the one that has its title."""
    shared = pairing.shared

    def is_hub(old: PageState, new: PageState) -> bool:
        merged = sum(shared.share(each, new) >= _ELSEWHERE for each in pairing.old)
        return len(shared.parts(old)) > 1 or (
            merged > 1 and not (old.has_left or pairing.is_elsewhere(old, new))
        )

    pairing.pair(Clue.HUB, lambda page: page.titles, is_hub)


def _similar_text(pairing: _Pairing) -> None:
    for old, new, share in list(pairing.shared.clear_heirs(pairing.old, pairing.new)):
        is_telling = len(old.phrases & new.phrases) >= _TELLING or old.names[-1] == new.names[-1]
        is_telling = is_telling and not pairing.is_part(old, new)
        in_title = len(words(old.text.title)) if old.text else 0
        is_back = share >= _RETURNED and len(old.phrases - new.phrases) <= in_title
        is_back = is_back or (old.has_left and not set(old.url_keys).isdisjoint(new.url_keys[:1]))
        if old.titles & new.titles or (
            is_telling and not pairing.is_torn(old, new) and (is_back or not old.has_left)
        ):
            pairing.accept(old, new, Clue.SIMILAR_TEXT, share)


def _same_file(pairing: _Pairing) -> None:
    for old, new in pairing.same_files():
        if pairing.is_in_place(old, new):
            pairing.accept(old, new, Clue.SAME_FILE)


def _same_url(pairing: _Pairing) -> None:
    def latest(page: PageState) -> Sequence[str]:
        return page.url_keys[:1] if page in pairing.old else page.url_keys

    pairing.pair(Clue.SAME_URL, lambda page: page.url_keys[:1], pairing.is_in_place)
    pairing.pair(Clue.SAME_URL, latest, pairing.is_plausible)
    pairing.pair(Clue.SAME_URL, lambda page: page.url_keys, pairing.is_plausible)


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
        new = heirs[0] if len(heirs) == 1 and not old.has_left else None
        if new and (old.titles & new.titles or pairing.is_plausible(old, new)):
            pairing.accept(old, new, Clue.WITH_FOLDER)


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
