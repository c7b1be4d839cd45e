"""A text as runs of words, and a page as a comparison sees it."""

import posixpath
import re
from array import array
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence, Set
from functools import cached_property, lru_cache
from itertools import chain, filterfalse, product
from pathlib import PurePosixPath
from typing import TypeVar

from msgspec import Struct

from urlhygiene import urls
from urlhygiene.site import front_matter
from urlhygiene.site.owner import Owner
from urlhygiene.slugs import slugify, tidy
from urlhygiene.slugs.fillers import ANY_FILLER

T = TypeVar("T")
FEWEST_PHRASES = 4
"""Fewer phrases than this are no evidence, for or against."""

_BY_CHANCE = 2
"""Any sentence that is cut or added can change by this much how often a word is used."""
_WORD = re.compile(r"[\u2e80-\ud7ff]|\w+")  # CJK has no spaces, so each sign is a word
_BLANKED = bytes(byte if byte > 127 or _WORD.match(chr(byte)) else ord(" ") for byte in range(256))
"""Turns ASCII punctuation into spaces, and leaves the rest of UTF-8 alone."""
_TARGET = r'\]\([^()\s]*(?: "[^"\n]*")?\)|\]: \S+$| <[^<>\s]+>`_'
"""That of a link: inline or by reference in Markdown, or in reST."""
_NOT_PROSE = re.compile(rf"{_TARGET}|^#{{1,6}} .*|^.+\n[=~^-]{{3,}}$", re.MULTILINE)
_DATE = re.compile(r"""^:?date:[ \t"']*(\d{4}.\d\d.\d\d)""", re.IGNORECASE | re.MULTILINE)


def words(text: str) -> list[str]:
    """The words of a text, in lower case. An ideographic space only separates them.

    Splitting at spaces is much faster than `_WORD`, so only pieces beyond ASCII go to the regex.
    """
    spaced = text.lower().encode(errors="replace").translate(_BLANKED).decode()
    if spaced.isascii():
        return spaced.split()
    found = []
    for piece in spaced.split():
        if piece.isascii():
            found.append(piece)
        else:
            found += _WORD.findall(piece)
    return found


def runs(some: Sequence[T]) -> Iterator[tuple[T, T, T]]:
    return zip(some, some[1:], some[2:], strict=False)


def phrases(text: str) -> frozenset[int]:
    """Every run of three words. Unlike lines, these survive re-wrapping."""
    return frozenset(map(hash, runs(words(text))))


def _beyond_chance(changes: Counter[str]) -> set[int]:
    return {n for word, n in changes.items() if n > _BY_CHANCE and word not in ANY_FILLER}


class Text(Struct, frozen=True, dict=True):
    """One version of a source."""

    whole: str

    @cached_property
    def body(self) -> str:
        return front_matter.body_of(self.whole)

    @cached_property
    def phrases(self) -> frozenset[int]:
        return frozenset(self.packed_phrases)

    @cached_property
    def packed_phrases(self) -> Collection[int]:
        """The same in a fifteenth of the memory, for when thousands of pages are compared."""
        every = chain.from_iterable(runs(words(piece)) for piece in self.pieces)
        return array("q", set(map(hash, every)))

    @property
    def pieces(self) -> Collection[str]:
        """No phrase runs from one of these into another."""
        return [self.body]

    @property
    def prose(self) -> Sequence[str]:
        """What lies between its headings and its links' targets, which change as pages move."""
        return [run for piece in self.pieces for run in _NOT_PROSE.split(piece)]

    @cached_property
    def wordiness(self) -> int:
        """How many of its words say as much as one in English. In CJK, each sign counts as one."""
        start = words(self.body[:200])
        return 2 if 2 * sum(word >= "\u2e80" for word in start) > len(start) else 1

    def words_replaced_in(self, other: "Text") -> int:
        """Count the words that another version has new ones in place of. Additions are free."""
        was, now = self.word_counts(), other.word_counts()
        lost = sum(was[word] for word in was.keys() - now.keys())
        gained = sum(now[word] for word in now.keys() - was.keys())
        # A text that names two terms may swap them: one is used as much less as the other more.
        pairs = product(_beyond_chance(was - now), _beyond_chance(now - was))
        swapped = (min(less, more) for less, more in pairs if abs(less - more) <= 1)
        return max([min(lost, gained), *swapped])

    def word_counts(self) -> Counter[str]:
        return _word_counts(self).copy()

    def uses(self, left: Set[str], came: Set[str], later: "Text") -> Counter[str]:
        """Count its uses of the words that a later version's name has lost and gained."""
        return self.word_counts()

    @cached_property
    def digest(self) -> int | None:
        """The same for two texts that differ only in the space around them. None for no text."""
        return hash(trimmed) if (trimmed := self.whole.strip()) else None

    @cached_property
    def lines(self) -> Collection[str]:
        return dict.fromkeys(self.body.split("\n"))

    def lines_not_in(self, other: "Text") -> list[str]:
        return list(filterfalse(other.lines.__contains__, self.lines))

    @cached_property
    def title(self) -> str:
        return front_matter.title_of(self.whole)

    @cached_property
    def date(self) -> str:
        found = _DATE.search(self.whole)
        return found[1] if found else ""

    @property
    def above_title(self) -> str:
        """What a theme prints there, such as breadcrumbs."""
        return ""

    @property
    def shows_date(self) -> bool:
        """Whether its date is among its words, so that a new date replaces some."""
        return False

    def phrases_not_in(self, other: "Text") -> frozenset[int]:
        """Those of the lines that the other version lacks, which for a small edit are few."""
        return phrases("\n".join(self.lines_not_in(other)))

    def says_the_same(self, other: "Text") -> bool:
        """Whether two versions differ in their title, front matter and punctuation at most."""
        return words(self.body)[self.title_phrases :] == words(other.body)[other.title_phrases :]

    @cached_property
    def title_phrases(self) -> int:
        """How many phrases its title is part of. Zero, if only the front matter has it."""
        title = words(self.title)
        return len(title) if words(self.body[:1000])[: len(title)] == title else 0

    def is_rewritten_as(self, other: "Text") -> bool:
        """Whether the other version lacks most of its lines, by length."""
        lost = sum(map(len, self.lines_not_in(other)))
        return bool(lost) and 2 * lost > sum(map(len, self.lines))

    def likeness(self, other: "Text") -> float:
        """From 0 for nothing in common, to 1."""
        shared = len(self.phrases & other.phrases)
        return 2 * shared / (len(self.phrases) + len(other.phrases) or 1)


@lru_cache(maxsize=2)  # several rules in a row count the same pair of texts
def _word_counts(text: Text) -> Counter[str]:
    return Counter(chain.from_iterable(map(words, text.prose)))


class Plain(Text, frozen=True, dict=True):
    """A text in which nothing is front matter or markup."""

    @cached_property
    def body(self) -> str:
        return self.whole

    @property
    def prose(self) -> Sequence[str]:
        return [self.whole]


class PageState(Struct, eq=False, dict=True):
    """A page at one moment. Its text and URLs cost time, so they are fetched when asked for."""

    owner: Owner
    read: Callable[[], Text | None]
    locate: Callable[[], Sequence[str]]
    has_left: bool = False
    """It was deleted earlier, moved or retired, so only its text can show that it is back."""
    posts: Collection[str] = ()
    """For a listing, the ids of its posts."""
    known_title: str | None = None
    language: str = "en"

    @cached_property
    def text(self) -> Text | None:
        """None where it is out of reach."""
        return self.read()

    @cached_property
    def url_keys(self) -> list[str]:
        """Its URL, then those that it had or could take, without regard to slashes."""
        return [urls.ignoring_slash(url) for url in self.locate()]

    @property
    def packed_phrases(self) -> Collection[int]:
        return self.text.packed_phrases if self.text else ()

    @property
    def phrases(self) -> frozenset[int]:
        return frozenset(self.packed_phrases)

    @cached_property
    def titles(self) -> frozenset[str]:
        """Its title, as slugs. With no text, only a URL that is not its name tells of that."""
        title = self.known_title
        if title is None and self.text:
            title = self.text.title
        if title is None:
            last = "".join(urls.segments(self.url_keys[0])[-1:]) if self.url_keys else ""
            is_name = self.owner.has_text and tidy(last.removesuffix(".html")) == self.names[-1]
            return frozenset([last] if last and not is_name else ())
        return _slugs(title, self.language if self.known_title else "")

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The parts of its path, with `guide/index.md` the same as `Guide.md`."""
        return _names(self.owner.name)

    @property
    def place(self) -> tuple[str, ...]:
        """Its folders and suffixes, which tell it from a translation: `de/a.md` or `a.de.md`."""
        path = PurePosixPath(self.owner.name)
        return *(path.parent.parts if self.owner.source else self.names[:-1]), *path.suffixes


@lru_cache(maxsize=2**12)  # a replay describes the same pages for each commit
def _slugs(title: str, language: str) -> frozenset[str]:
    """Return a title's whole slug, and its short one if its language is known."""
    short = slugify(title, language=language) if language else ""
    return frozenset({short, slugify(title, fillers=(), max_length=200)} - {""})


@lru_cache(maxsize=2**12)
def _names(path: str) -> tuple[str, ...]:
    parts = [tidy(part) for part in posixpath.splitext(path)[0].split("/")]
    return tuple(parts[:-1] if parts[-1] in ("index", "readme") and parts[1:] else parts)


Unchanged = Callable[[], Sequence[PageState]]
"""The pages that two states share. What they have too, such as a template, is no evidence."""
