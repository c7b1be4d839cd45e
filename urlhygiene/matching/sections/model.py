"""A section, and one whose id has left a page or come to one."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import takewhile

from msgspec import Struct

from urlhygiene.html.passages import Mark, Passage
from urlhygiene.matching.text import Text, words

_FEWEST_WORDS = 6


class Words(Text, frozen=True, dict=True):
    """A section's words alone, which are the same in its source and on its built page."""

    @cached_property
    def body(self) -> str:
        return self.whole


class Section(Struct, frozen=True, eq=False):
    id: str
    """Nothing for the text before a page's first heading."""
    level: int
    text: Text
    is_parent: bool = False
    """Whether its text is that of the sections below it."""
    mark: Mark = Mark.HEADING
    heading: str = ""
    """The record does not keep it."""


def sections(passages: Iterable[Passage]) -> list[Section]:
    """A heading with next to no text of its own is known by that of the sections below it."""
    parts = [each._replace(body=" ".join(words(each.body))) for each in passages]
    lead = _joined(takewhile(lambda each: not each.id, (e for e in parts if not e.is_inline)))
    found = {"": Section("", 0, Words(lead))} if lead else {}
    started = {each.id for each in parts if not each.is_inline}
    for at, part in enumerate(parts):
        if part.id and part.id not in found and not (part.is_inline and part.id in started):
            text, is_parent = _text_of(parts, at)
            found[part.id] = Section(part.id, part.level, text, is_parent, part.mark, part.heading)
    return list(found.values())


def _text_of(parts: Sequence[Passage], at: int) -> tuple[Text, bool]:
    """A label at a heading has that heading's text."""
    if not parts[at].level:
        return Words(parts[at].body), False
    following = (parts[n] for n in range(at, len(parts)) if not parts[n].is_inline)
    own = next(following)
    is_bare = own.body.count(" ") + 1 < _FEWEST_WORDS
    below = _joined(takewhile(lambda each: is_bare and each.level > own.level, following))
    return Words(f"{own.body} {below}".strip()), bool(below)


def _joined(some: Iterable[Passage]) -> str:
    return " ".join(each.body for each in some if each.body)


class Changed(Struct, frozen=True, eq=False):
    """A section whose id has left a page, or has come to one."""

    page: str
    section: Section
    step: int = 0
    slot: tuple[str, str] = ("", "")
    """The ids before and after it that stayed."""
    stayed: Sequence[Section] = ()
    """The other sections of its page."""
    is_title: bool = False
    """Whether it has the page's only top-level heading."""

    @property
    def key(self) -> tuple[str, str]:
        return self.page, self.section.id

    @property
    def whole(self) -> str:
        return self.section.text.whole


def changed(
    page: str, these: Sequence[Section], those: Sequence[Section], step: int
) -> list[Changed]:
    """The sections of one version of a page whose ids another version lacks."""
    ids = {each.id for each in those}
    stayed = [each for each in these if each.id in ids]
    titles = [each for each in these if each.level == 1 and each.mark is not Mark.LABEL]
    edges, found, at = ["", *(each.id for each in stayed), ""], [], 0
    for each in these:
        if each.id in ids:
            at += 1
        else:
            slot = edges[at], edges[at + 1]
            found.append(Changed(page, each, step, slot, stayed, titles == [each]))
    return found
