"""One pass over a page: its links, ids, canonicals and robots tag, and where they stand."""

import html
import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from urlhygiene.html import entities, foreign, values
from urlhygiene.html.tokens import Attribute, Tag, next_token, notable_tags, parse_tag
from urlhygiene.support.text import decode

Role = Literal["link", "refresh", "image", "script", "stylesheet", "file", "hint"]

_URL_ATTRIBUTES: dict[str, tuple[Role, tuple[str, ...]]] = {
    "a": ("link", ("href", "xlink:href")),
    "area": ("link", ("href",)),
    "iframe": ("link", ("src",)),
    "img": ("image", ("src", "srcset")),
    "image": ("image", ("href", "xlink:href")),
    "input": ("image", ("src",)),
    "use": ("image", ("href", "xlink:href")),
    "source": ("file", ("src", "srcset")),
    "script": ("script", ("src",)),
    "link": ("file", ("href",)),
    "video": ("file", ("src", "poster")),
    "audio": ("file", ("src",)),
    "track": ("file", ("src",)),
    "embed": ("file", ("src",)),
    "object": ("file", ("data",)),
}
# On any tag. They follow a move, but may mean something else to a script, so are not linted.
_ONLY_REPAIRED: dict[str, Role] = {"style": "hint", "data-src": "hint", "data-srcset": "hint"}
_NOT_A_FILE = {"canonical", "preconnect", "dns-prefetch"}
_OPAQUE_IN_HEAD = ("noscript", "template")
_IN_HEAD = {"html", "head", "base", "link", "meta", "title", "script", "style", *_OPAQUE_IN_HEAD}
_SPECIAL = {"base", "meta", "title", "h1", "/h1", "template", "/template", *foreign.ROOTS}
_LONGEST_TITLE = 2000
_MOST_LINKS_ON_A_REFRESH_PAGE = 4
_BLOCK_END = "</ul>"
_MOST_REMEMBERED = 4 * 2**20


class Reference(NamedTuple):
    href: str
    role: Role
    start: int
    """The span of the URL in its tag."""
    end: int


class Canonical(NamedTuple):
    href: str
    in_head: bool
    start: int
    """The span of the tag in the page."""
    end: int


class _Facts(NamedTuple):
    tag: Tag
    references: tuple[Reference, ...]
    ids: tuple[str, ...]
    special: bool


@dataclass(slots=True)
class Scan:
    text: str
    references: list[tuple[int, Reference]] = field(default_factory=list)
    """Each with the offset of its tag."""
    ids: list[str] = field(default_factory=list)
    canonicals: list[Canonical] = field(default_factory=list)
    base: str | None = None
    noindex: bool = False
    title: str = ""
    heading: str = ""
    """The first `<h1>`."""
    refresh: str | None = None
    """Where the page sends its visitors, if that is all it does."""
    head_end: int = 0
    """Where a new tag would be the last of the head, even if the page omits `<head>`."""


_Block = tuple[list[tuple[int, Reference]], list[str]]


class Memory(dict[str, _Block]):
    """The blocks that the pages of a site have had so far, up to a fixed size."""

    size = 0

    def add(self, text: str, block: _Block) -> None:
        if self.size + len(text) > _MOST_REMEMBERED:
            self.clear()
            self.size = 0
        self.size += len(text) + 200
        self[text] = block


def scan(data: bytes, memory: Memory | None = None) -> Scan:
    reader = _Reader(Scan(decode(data).text), Memory() if memory is None else memory)
    reader.read_head()
    reader.read_body()
    return reader.page


@lru_cache(maxsize=2**13)
def _facts(text: str) -> _Facts:
    """What a tag says. Navigation repeats on every page, so most tags are read once."""
    tag = parse_tag(text)
    role, names = _URL_ATTRIBUTES.get(tag.name, ("file", ()))
    relations = set(tag.get("rel").lower().split()) if tag.name == "link" else set()
    if relations & _NOT_A_FILE:
        names = ()
    elif "stylesheet" in relations:
        role = "stylesheet"
    elif tag.name == "meta" and tag.get("property") in ("og:url", "og:image"):
        role, names = "hint", ("content",)

    wanted: dict[str, Role] = dict.fromkeys(names, role) | _ONLY_REPAIRED
    references = [
        reference
        for name, attribute in tag.attributes.items()
        if name in wanted and not tag.name.startswith("/")
        for reference in _references(attribute, wanted[name], values.url_spans(name, tag.get(name)))
    ]
    ids = [tag.get("id"), tag.get("name") if tag.name == "a" else ""]
    is_end = tag.name.startswith("/")
    special = "canonical" in relations or tag.name in _SPECIAL
    return _Facts(tag, tuple(references), () if is_end else tuple(filter(None, ids)), special)


def _references(attribute: Attribute, role: Role, spans: list[values.Span]) -> list[Reference]:
    """From spans of the attribute's value, which differ from those of its text by any entities."""
    value, start, offsets = attribute.value, attribute.start, entities.offsets(attribute.raw)
    return [
        Reference(value[low:high], role, start + offsets[low], start + offsets[high])
        for low, high in spans
    ]


class _Reader:
    def __init__(self, page: Scan, memory: Memory) -> None:
        self.page, self.memory = page, memory
        self.islands = foreign.Islands(page.text)
        self.specials = 0  # counts what a remembered block could not repeat
        self.has_title = self.has_refresh = False
        self.in_head = True
        self.templates = 0  # what a <template> holds is not part of the page
        self.heading_start: int | None = None

    def read_head(self) -> None:
        page, opaque, at = self.page, 0, 0
        page.head_end = len(page.text)
        while at < len(page.text):
            token = next_token(page.text, at)
            name = parse_tag(token["tag"]).name if token["tag"] else ""
            if name.lstrip("/") in _OPAQUE_IN_HEAD:
                opaque = max(0, opaque + (-1 if name.startswith("/") else 1))
            is_content = token["words"] or (name and name.lstrip("/") not in _IN_HEAD)
            unfinished = token.end() == len(page.text) and not name and token[0][-1:] != ">"
            if name in ("/head", "body") or (is_content and not opaque) or unfinished:
                page.head_end = token.start()
                break
            opens_island = name and self.read_tag(token)
            at = self.read_island(token.start()) if opens_island else token.end()
        self.in_head = False

    def read_body(self) -> None:
        """Navigation is most of a large site's HTML, and its lists are alike on many pages.

        So the body is read in blocks that end at `</ul>`, and what a block held is remembered.
        The `material` benchmark depends on it.
        """
        page, at = self.page, self.page.head_end
        while at < len(page.text):
            cut = page.text.find(_BLOCK_END, at)
            block = page.text[at : cut + len(_BLOCK_END)] if cut >= 0 and not self.templates else ""
            if known := self.memory.get(block):
                page.references += [(at + offset, found) for offset, found in known[0]]
                page.ids += known[1]
                at += len(block)
                continue
            references, ids, specials = len(page.references), len(page.ids), self.specials
            start, at = at, self.read_block(at)
            # The cut may have been in a comment or a script, where it ends nothing.
            if at == start + len(block) and self.specials == specials and at < len(page.text):
                found = [(offset - start, each) for offset, each in page.references[references:]]
                self.memory.add(block, (found, page.ids[ids:]))
        if page.refresh is not None:
            links = sum(reference.role == "link" for _, reference in page.references)
            page.refresh = page.refresh if links <= _MOST_LINKS_ON_A_REFRESH_PAGE else None

    def read_block(self, start: int) -> int:
        """Read up to the end of the next real `</ul>`, or of the page, and return that offset."""
        tokens = notable_tags(self.page.text, start)
        while token := next(tokens, None):
            tag = token["tag"]
            if tag == _BLOCK_END:
                return token.end()
            if tag and self.read_tag(token):
                tokens = notable_tags(self.page.text, self.read_island(token.start("tag")))
        return len(self.page.text)

    def read_island(self, start: int) -> int:
        """Read an `<svg>` or `<math>` element, and return where it ends."""
        looks_back = self.islands.looks_back
        for token, is_html in self.islands.tokens(start):
            if token["tag"]:
                self.read_tag(token, is_html=is_html)
        self.specials += self.islands.looks_back - looks_back
        return token.end()

    def read_tag(self, token: re.Match[str], *, is_html: bool = True) -> bool:
        """Note what a tag says, unless it starts an island. Return whether it does."""
        tag, references, ids, special = _facts(token["tag"])
        if special and is_html and tag.name in foreign.ROOTS:
            return True
        if not self.templates:
            self.page.ids += ids
            for reference in references:
                self.page.references.append((token.start("tag"), reference))
        if special and is_html:
            self.specials += 1
            self.read_special(tag, token)
        return False

    def read_special(self, tag: Tag, token: re.Match[str]) -> None:
        page, (start, end) = self.page, token.span("tag")
        if tag.name in ("template", "/template"):
            self.templates = max(0, self.templates + (1 if tag.name == "template" else -1))
        elif self.templates:
            return
        elif tag.name == "link":
            href = values.trim(tag.get("href"))
            page.canonicals.append(Canonical(href, self.in_head, start, end))
        elif tag.name == "base" and page.base is None and "href" in tag.attributes:
            page.base = tag.get("href")
        elif tag.name == "meta":
            self.read_meta(tag, start)
        elif tag.name == "title" and not self.has_title:
            self.has_title = True
            page.title = html.unescape(token["text"].strip()[:_LONGEST_TITLE]).strip()
        elif tag.name == "h1":
            self.heading_start = end
        elif tag.name == "/h1" and self.heading_start and not page.heading:
            markup = page.text[self.heading_start : start][:_LONGEST_TITLE]
            page.heading = html.unescape(re.sub(r"<[^>]*>?", "", markup)).strip("¶# \t\r\n")
            self.heading_start = None

    def read_meta(self, tag: Tag, start: int) -> None:
        page, content = self.page, tag.get("content")
        if tag.get("name").lower() == "robots":
            page.noindex |= values.says_noindex(content)
        is_refresh = tag.get("http-equiv").lower() == "refresh" and not self.has_refresh
        if is_refresh and (refresh := values.parse_refresh(content)):
            self.has_refresh = True  # browsers obey only the first
            [target] = _references(tag.attributes["content"], "refresh", [refresh.span])
            if href := values.trim(target.href):
                page.references.append((start, target))
                page.refresh = href if refresh.is_prompt else None
