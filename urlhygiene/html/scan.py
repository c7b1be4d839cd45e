"""One pass over a page: its links, ids, canonicals and robots tag, and where they stand."""

import html
import re
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec import Struct, field

from urlhygiene.html import entities, foreign, values
from urlhygiene.html.tokens import BLOCK_ENDS, Attribute, Tag, next_token, notable_tags, parse_tag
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
_OPAQUE_IN_HEAD = {"noscript": 1, "/noscript": -1, "template": 1, "/template": -1}
_HEAD_ELEMENTS = ("html", "head", "base", "link", "meta", "title", "script", "style")
_IN_HEAD = {*_HEAD_ELEMENTS, *(f"/{name}" for name in _HEAD_ELEMENTS), *_OPAQUE_IN_HEAD}
_SPECIAL = {"base", "meta", "title", "h1", "/h1", "template", "/template", *foreign.ROOTS}
_BLOCK_END = re.compile("|".join(BLOCK_ENDS))
COPY_OF = "urlhygiene-copy-of"
"""The name of the `<meta>` by which our copy of a page leads to the page."""
_LONGEST_TITLE = 2000
_QUARTOS_REDIRECT = re.compile(r'var redirects = \{[^{}]*?"":"([^"]+)"')
_MOST_LINKS_ON_A_REFRESH_PAGE = 4
_MOST_REMEMBERED = 8 * 2**20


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


class Scan(Struct):
    text: str
    references: list[Reference] = field(default_factory=list)
    offsets: list[int] = field(default_factory=list)
    """Where the tag of each reference starts."""
    ids: list[str] = field(default_factory=list)
    canonicals: list[Canonical] = field(default_factory=list)
    base: str | None = None
    noindex: bool = False
    title: str = ""
    heading: str = ""
    """The first `<h1>`."""
    refresh: str | None = None
    """Where the page sends its visitors, if that is all it does."""
    has_refresh: bool = False
    head_end: int = 0
    """Where a new tag would be the last of the head, even if the page omits `<head>`."""


class _Block(NamedTuple):
    references: list[Reference]
    offsets: list[int]
    ids: list[str]
    heading: str | None
    """Its first `<h1>`. None if it has one, but was read when the page's heading was known."""


class SeenBlocks(dict[str, _Block]):
    """The blocks that the pages of a site have had so far, up to a fixed size."""

    size = 0

    def add(self, text: str, block: _Block) -> None:
        if self.size + len(text) > _MOST_REMEMBERED:
            self.clear()
            self.size = 0
        self.size += len(text) + 200
        self[text] = block


def scan(data: bytes, memory: SeenBlocks | None = None) -> Scan:
    reader = _Reader(Scan(decode(data).text), SeenBlocks() if memory is None else memory)
    reader.read_head()
    if not reader.is_copy:  # whose links are the page's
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

    references = [
        reference
        for name, attribute in tag.attributes.items()
        if (name in names or name in _ONLY_REPAIRED) and not tag.name.startswith("/")
        for spans in [values.url_spans(name, attribute.value)]
        for reference in _references(attribute, _ONLY_REPAIRED.get(name, role), spans)
    ]
    ids = [tag.get("id"), tag.get("name") if tag.name == "a" else ""]
    is_end = tag.name.startswith("/")
    is_dull = tag.name == "meta" and not (
        tag.get("http-equiv") or tag.get("name").lower() in ("robots", COPY_OF)
    )
    special = "canonical" in relations or (tag.name in _SPECIAL and not is_dull)
    return _Facts(tag, tuple(references), () if is_end else tuple(filter(None, ids)), special)


def _references(attribute: Attribute, role: Role, spans: list[values.Span]) -> list[Reference]:
    """Return a reference for each span of an attribute's value, with offsets in its raw text."""
    value, start, offsets = attribute.value, attribute.start, entities.offsets(attribute.raw)
    return [
        Reference(value[low:high], role, start + offsets[low], start + offsets[high])
        for low, high in spans
    ]


def _block_ends(text: str, start: int) -> list[int]:
    return [*(each.end() for each in _BLOCK_END.finditer(text, start)), len(text)]


class _Reader:
    def __init__(self, page: Scan, memory: SeenBlocks) -> None:
        self.page, self.memory = page, memory
        self.islands = foreign.Islands(page.text)
        self.specials = 0  # counts what a remembered block could not repeat
        self.h1_tags = 0
        self.has_title = self.is_copy = False
        self.in_head = True
        self.templates = 0  # what a <template> holds is not part of the page
        self.heading_start: int | None = None

    def read_head(self) -> None:
        page, opaque, at = self.page, 0, 0
        page.head_end = len(page.text)
        while at < len(page.text):
            token = next_token(page.text, at)
            tag = token["tag"]
            name = _facts(tag).tag.name if tag else ""
            if name in _OPAQUE_IN_HEAD:
                opaque = max(0, opaque + _OPAQUE_IN_HEAD[name])
            is_content = name not in _IN_HEAD if name else token["words"]
            unfinished = not name and token.end() == len(page.text) and token[0][-1:] != ">"
            if name in ("/head", "body") or (is_content and not opaque) or unfinished:
                page.head_end = token.start()
                break
            opens_island = tag and self.read_tag(tag, token)
            at = self.read_island(token.start()) if opens_island else token.end()
        self.in_head = False

    def read_body(self) -> None:
        """Read the body. Navigation and excerpts are most of a site's HTML, and often repeat.

        So the body is read in blocks that end with a list or an article, and what a block held is
        remembered. The `material` and `pelican` benchmarks depend on it.
        """
        page, at = self.page, self.page.head_end
        for end in _block_ends(page.text, at):
            if end <= at:  # it was in a comment or a script, where it ends nothing
                continue
            block = "" if self.templates else page.text[at:end]
            known = self.memory.get(block)
            is_open = self.heading_start is not None
            if known and (page.heading or not (known.heading is None or is_open)):
                page.heading = page.heading or known.heading or ""
                page.references += known.references
                page.offsets += [at + offset for offset in known.offsets]
                page.ids += known.ids
                at = end
            else:
                at = self.read_and_remember(block, at)
        if page.title == "Redirect" and (script := _QUARTOS_REDIRECT.search(page.text)):
            page.refresh = script[1]
        if page.refresh is not None:
            links = sum(reference.role == "link" for reference in page.references)
            page.refresh = page.refresh if links <= _MOST_LINKS_ON_A_REFRESH_PAGE else None

    def read_and_remember(self, block: str, start: int) -> int:
        page, specials, h1_tags = self.page, self.specials, self.h1_tags
        references, ids = len(page.references), len(page.ids)
        is_clean = not page.heading and self.heading_start is None
        end = self.read_block(start)
        # The page may have ended inside a comment, where the same text would go on in another.
        is_whole = end < len(page.text) or not block.endswith(BLOCK_ENDS)
        if end == start + len(block) and self.specials == specials and is_whole:
            offsets = [offset - start for offset in page.offsets[references:]]
            is_clean = is_clean and self.heading_start is None
            heading = "" if self.h1_tags == h1_tags else page.heading if is_clean else None
            found = page.references[references:], offsets, page.ids[ids:]
            self.memory.add(block, _Block(*found, heading))
        return end

    def read_block(self, start: int) -> int:
        """Read up to the next real end of a block, or that of the page, and return its offset."""
        page = self.page
        while True:
            for token in notable_tags(page.text, start):
                if (tag := token["tag"]) is None:
                    continue
                if tag in BLOCK_ENDS:
                    return token.end()
                if self.read_tag(tag, token):
                    start = self.read_island(token.start("tag"))
                    break
            else:
                return len(page.text)

    def read_island(self, start: int) -> int:
        """Read an `<svg>` or `<math>` element, and return where it ends."""
        looks_back = self.islands.looks_back
        for token, is_html in self.islands.tokens(start):
            if token["tag"]:
                self.read_tag(token["tag"], token, is_html)
        self.specials += self.islands.looks_back - looks_back
        return token.end()

    def read_tag(self, text: str, token: re.Match[str], is_html: bool = True) -> bool:
        """Note what a tag says, unless it starts an island. Return whether it does."""
        tag, references, ids, special = _facts(text)
        if special and is_html and tag.name in foreign.ROOTS:
            return True
        if not self.templates:
            page = self.page
            if ids:
                page.ids += ids
            for reference in references:
                page.references.append(reference)
                page.offsets.append(token.start("tag"))
            if token.end() > token.end("tag") and tag.name in ("script", "style"):
                self.read_code(tag.name, token)
        if special and is_html:
            is_h1 = tag.name in ("h1", "/h1")
            self.h1_tags += is_h1
            self.specials += not is_h1
            self.read_special(tag, token)
        return False

    def read_code(self, name: str, token: re.Match[str]) -> None:
        """Note the files that an inline style or script seems to name, to follow a move."""
        start = token.start("tag")
        for low, high in values.file_spans(name, self.page.text[start : token.end()]):
            if start + low >= token.end("tag"):
                href = self.page.text[start + low : start + high]
                self.page.references.append(Reference(href, "hint", low, high))
                self.page.offsets.append(start)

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
        if tag.get("name") == COPY_OF:
            self.is_copy, page.refresh = True, content
        is_refresh = tag.get("http-equiv").lower() == "refresh" and not page.has_refresh
        if is_refresh and (refresh := values.parse_refresh(content)):
            page.has_refresh = True  # browsers obey only the first
            [target] = _references(tag.attributes["content"], "refresh", [refresh.span])
            if href := values.trim(target.href):
                page.references.append(target)
                page.offsets.append(start)
                page.refresh = href if refresh.is_prompt else None
