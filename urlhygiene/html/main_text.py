"""What a page says, without its theme: the main content's text, cut at its headings."""

import html
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from urlhygiene.html.tokens import parse_tag

_LANDMARKS = ("md-content__inner", 'role="main"', "role=main", "<main", "<article", "<body")
"""What marks the main content, surest first."""
_NOT_TEXT = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|(script|style|svg|nav|aside|footer|template|button)\b.*?(?:</\1>|\Z)"
    r"|a [^<>]*?(?:headerlink|md-content__button)[^<>]*+>.*?(?:</a>|\Z))",
    re.DOTALL,
)
_HEADING = re.compile(r"(<h([1-6])\b[^<>]*+>)(.{0,4000}?)</h\2>", re.DOTALL)
_AROUND = re.compile(r"(<(?:section|div)\b[^<>]*+>)(?:\s|<span [^<>]*+></span>)*+\Z")
_INSIDE = re.compile(r"<(?:a|span) [^<>]*+>")
_BY_POSITION = re.compile(r"(?:id|_)\d+")
_OPENING = re.compile(r"<([a-z]+)\b[^<>]*+>")
_TAG = re.compile(r"<[^<>]*+>")
_NEAR = 1000


class Passage(NamedTuple):
    id: str
    """Nothing for the text before the first heading that has one."""
    level: int
    heading: str
    body: str


def main_content(page: str) -> str:
    """The markup of the element that holds a page's own content, or else all of it."""
    for landmark in _LANDMARKS:
        start = page.rfind("<", 0, page.find(landmark) + 1)
        tag = _OPENING.match(page, start) if start >= 0 else None
        if tag and landmark in tag[0]:
            # A page with several articles is a list of them.
            is_list = landmark == "<article" and page.count(landmark) > 1
            return page[start : _end(page, start, "body" if is_list else tag[1])]
    return page


def _end(page: str, start: int, name: str) -> int:
    depth = 0
    for tag in _tags(name).finditer(page, start):
        depth += -1 if tag[1] else 1
        if depth <= 0:
            return tag.start()
    return len(page)


@cache
def _tags(name: str) -> re.Pattern[str]:
    return re.compile(rf"<(/?){name}\b")


def passages(content: str) -> Iterator[Passage]:
    """A heading with no id that lasts starts none, unless it is the first."""
    content = _NOT_TEXT.sub(" ", content)
    name, level, heading, at = "", 0, "", 0
    for found in _HEADING.finditer(content):
        own = _id_of(found, content)
        if own or not (at or found[2] != "1"):
            yield Passage(name, level, heading, _plain(content[at : found.start()]))
            name, level, heading, at = own, int(found[2]), _plain(found[3]), found.end()
    yield Passage(name, level, heading, _plain(content[at:]))


def _id_of(heading: re.Match[str], content: str) -> str:
    """It may stand on the heading, on a section around it, or on a link inside it."""
    name = parse_tag(heading[1]).get("id")
    if not name:
        start = max(
            content.rfind(tag, max(0, heading.start() - _NEAR), heading.start())
            for tag in ("<section", "<div")
        )
        around = _AROUND.match(content, start, heading.start()) if start >= 0 else None
        others = [*_INSIDE.findall(heading[3]), *(around.groups() if around else ())]
        name = next(filter(None, (parse_tag(each).get("id") for each in others)), "")
    return "" if _BY_POSITION.fullmatch(name) else name


def _plain(markup: str) -> str:
    return " ".join(html.unescape(_TAG.sub(" ", markup)).split()) if markup else ""
