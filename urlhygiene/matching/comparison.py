"""Which page of one state is which page of another, by rules in the order of their strength.

A wrong redirect is worse than a question, so only a one-to-one match counts.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import partial
from pathlib import PurePosixPath

from urlhygiene.matching.changes import Clue, Renamed
from urlhygiene.matching.copies import among_copies
from urlhygiene.matching.pairing import ELSEWHERE, Match, Pairing, keeps_url
from urlhygiene.matching.shared_text import is_more_than_a_stub
from urlhygiene.matching.text import FEWEST_PHRASES, PageState, Unchanged
from urlhygiene.site.owner import OwnerKind

SAMPLE_POSTS = 3
"""The record keeps this many posts of each listing."""
_KEPT = 0.3
"""A file that still has this share of its own text is the same page, whatever was copied."""
_DEEPEST = 6


def compare(
    before: Iterable[PageState], after: Iterable[PageState], unchanged: Unchanged = tuple
) -> list[Match]:
    """The pages that both states have. An old one with no match is lost, and a new one added.

    All must be of one kind and language: a tag can only become a tag.
    """
    pairing = Pairing(before, after, unchanged)
    for rule in _RULES:
        if pairing.old and pairing.new:
            rule(pairing)
    return list(among_copies(pairing))


def _whole_text(page: PageState) -> list[int]:
    return [page.text.digest] if page.text and page.text.digest is not None else []


def _renamed_only(pairing: Pairing) -> None:
    """The same text under a new name, with neither name in use on the other side."""
    reused = {old.owner for old, _ in pairing.same_files()}

    def holds(old: PageState, new: PageState) -> bool:
        return reused.isdisjoint((old.owner, new.owner)) and bool(old.titles)

    pairing.pair(Clue.SAME_TEXT, _whole_text, holds, if_unique=True)


def _edited_only(pairing: Pairing) -> None:
    """A file that gave no text to another page, and took none from one. Most edits end here."""
    pairs = [(old, new) for old, new in pairing.same_files() if not old.has_left]
    if not pairs:
        return
    left: dict[PageState, frozenset[int]] = {}
    came: dict[PageState, frozenset[int]] = {}
    for old, new in pairs:
        if old.text and new.text:
            left[old] = old.text.phrases_not_in(new.text)
            came[new] = new.text.phrases_not_in(old.text)
    left |= {page: page.phrases for page in pairing.old if page not in left}
    came |= {page: page.phrases for page in pairing.new if page not in came}
    all_left, all_came = frozenset().union(*left.values()), frozenset().union(*came.values())
    copies = Counter(text for page in (*pairing.old, *pairing.new) for text in _whole_text(page))
    titles = frozenset[str]().union(*(page.titles for page in pairing.new))
    for old, new in pairs:
        traded = ((left[old] - came[new]) & all_came) | ((came[new] - left[old]) & all_left)
        is_copied = any(copies[text] > 1 for text in (*_whole_text(old), *_whole_text(new)))
        is_own = len(traded) < FEWEST_PHRASES and not is_copied
        is_known = (
            len(left.get(old, ())) < FEWEST_PHRASES
            or old.titles & new.titles
            or (old.titles.isdisjoint(titles) and keeps_url(old, new))
        )
        if old.text == new.text or (is_own and is_known):
            pairing.accept(old, new, Clue.SAME_FILE)


def _kept_text(pairing: Pairing) -> None:
    """A file that still has much of its text, even if a copy of it was made."""
    for old, new in pairing.same_files():
        if pairing.shared.has_own_text(old):
            is_kept = pairing.shared.share(old, new) >= _KEPT
            is_kept = is_kept and not (pairing.is_torn(old, new) or pairing.is_replaced(old, new))
        else:
            is_kept = old.titles == new.titles and len(old.phrases & new.phrases) >= FEWEST_PHRASES
        if is_kept and not old.has_left:
            pairing.accept(old, new, Clue.SAME_FILE)


def _same_text(pairing: Pairing) -> None:
    """The same text, unless it is a stub that other pages have too."""

    def in_its_place(page: PageState) -> Iterable[Hashable]:
        return [(text, page.place) for text in _whole_text(page)]

    pairing.pair(Clue.SAME_TEXT, _whole_text, lambda old, new: True, if_unique=True)
    pairing.pair(Clue.SAME_TEXT, _whole_text, lambda old, new: pairing.shared.has_own_text(old))
    pairing.pair(Clue.SAME_TEXT, in_its_place, lambda old, new: is_more_than_a_stub(old))


def _kept_title(pairing: Pairing) -> None:
    """A file that alone has the title that it had, though its text went to other pages."""
    titles = Counter(title for page in (*pairing.old, *pairing.new) for title in page.titles)
    for old, new in pairing.same_files():
        if not old.has_left and any(titles[title] == 2 for title in old.titles & new.titles):
            pairing.accept(old, new, Clue.SAME_FILE)


def _hub(pairing: Pairing) -> None:
    """A page that was split, or that others were merged into, is the one with its title or path."""
    shared = pairing.shared

    def is_hub(old: PageState, new: PageState) -> bool:
        merged = sum(shared.share(each, new) >= ELSEWHERE for each in pairing.old)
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


def _similar_text(pairing: Pairing) -> None:
    for old, new in list(pairing.shared.clear_heirs(pairing.old, pairing.new)):
        is_at_its_url = not set(old.url_keys).isdisjoint(new.url_keys[:1])
        if pairing.is_same_page(old, new, is_at_its_url):
            pairing.accept(old, new, Clue.SIMILAR_TEXT, pairing.shared.overlap(old, new).likeness)


def _same_file(pairing: Pairing) -> None:
    for old, new in pairing.same_files():
        if pairing.is_in_place(old, new):
            pairing.accept(old, new, Clue.SAME_FILE)


def _same_url(pairing: Pairing) -> None:
    def latest(page: PageState) -> Sequence[str]:
        return page.url_keys[:1] if page in pairing.old else page.url_keys

    pairing.pair(Clue.SAME_URL, lambda page: page.url_keys[:1], pairing.is_in_place)
    for keys in (latest, lambda page: page.url_keys):
        pairing.pair(Clue.SAME_URL, keys, partial(pairing.is_plausible, more_clues=1))


def _same_posts(pairing: Pairing) -> None:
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


def _converted(pairing: Pairing) -> None:
    """A post with the same title and date in another markup, which may share few words."""

    def is_converted(old: PageState, new: PageState) -> bool:
        return PurePosixPath(old.owner.name).suffix != PurePosixPath(new.owner.name).suffix

    def keys(page: PageState) -> Iterable[Hashable]:
        return [(title, page.text.date) for title in page.titles if page.text and page.text.date]

    pairing.pair(Clue.SAME_TITLE, keys, is_converted)


def _with_folder(pairing: Pairing) -> None:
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


def _same_title(pairing: Pairing) -> None:
    pairing.pair(Clue.SAME_TITLE, lambda page: page.titles, pairing.is_plausible, if_unique=True)


def _same_name(pairing: Pairing) -> None:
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
