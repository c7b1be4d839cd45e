"""Cuts a page's content at the ids that people link to: headings, API objects and labels."""

import html
import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from urlhygiene.html.tokens import Tag, parse_tag

_NOT_TEXT = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|(script|style|svg|nav|aside|footer|template|button)\b.*?(?:</\1>|\Z)"
    r"|a [^<>]*?(?:headerlink|sl-anchor-link|md-content__button)[^<>]*+>.*?(?:</a>|\Z))",
    re.DOTALL,
)
_HEADING = re.compile(
    r"(?P<tag><(?:[hH](?P<level>[1-6])|dt)\b[^<>]*+>)"
    r"(?P<inner>(?:[^<]++|<(?!/?(?:[hH][1-6]|d[dlt])\b))*+)(?:</[hH][1-6]>|</dt>)?"
)
_PDOC_MEMBER = re.compile(
    r"""<(?:section|div) (id="[^"<>]*+")[^<>]*+>(?=\s*+(?:<input[^<>]*+>\s*+)?<div class="attr )"""
)
"""pdoc's objects have no heading, and are read as Sphinx's are."""
_AROUND = re.compile(r"(<(?:section|div)\b[^<>]*+>)(?:\s|<span [^<>]*+></span>)*+\Z")
_INSIDE = re.compile(r"<(?:a|span) [^<>]*+>")
_LABEL = re.compile(r"<(?:a|span) (?=[^<>]*?\b(?:id|name)=)[^<>]*+>")
_NO_NAME = re.compile(r"id\d+|index-\d+|__[a-z]+")
"""What Sphinx calls a heading that has no id of its own, and Material one of its theme."""
_NOISE = re.compile(r"__.*|fn(?:ref)?[\d:-].*|(?:id|index-|line-|L|cb|hl-|footnote-)[\d-]+|more")
"""The places that generators mark for themselves: footnotes, lines of code and index entries."""
_DOTTED_PATH = re.compile(r"[A-Za-z_]\w*\.[A-Za-z_][\w.]*(?:$|\(|--)")
_TAG = re.compile(r"<[^<>]*+>")
_BREAK = re.compile(r"</?(?:a|d[dt]|div|h[1-6]|li|p|span|t[dh]|time)\b[^<>]*+>")
_NEAR = 1000
_BELOW_HEADINGS = 7


class Mark(Enum):
    """What an id stands for."""

    HEADING = ""
    OBJECT = "object"
    """A module, class, function or term of a reference. Its id is its name."""
    LABEL = "label"
    """A place that the author has named, at a heading or in the text."""


class Passage(NamedTuple):
    id: str
    """Nothing for the text before the first heading that has one."""
    level: int
    """For a label, that of the heading which it stands at, or else 0."""
    heading: str
    body: str
    mark: Mark = Mark.HEADING

    @property
    def is_inline(self) -> bool:
        """Whether it only marks a place in another passage, which has its text too."""
        return self.mark is Mark.LABEL or (bool(self.id) and not self.level)


def passages(content: str) -> Iterator[Passage]:
    """Cut content into passages, at the first heading and at each that has a lasting id.

    A label starts none. It comes before its heading, or after the passage that it is in.
    """
    if '<div class="attr ' in content:
        content = _PDOC_MEMBER.sub(r"<dt \1></dt>", content)
    content, current, at = _NOT_TEXT.sub(" ", content), Passage("", 0, "", ""), 0
    for found in _HEADING.finditer(content):
        tag, level = parse_tag(found["tag"]), int(found["level"] or _BELOW_HEADINGS)
        name = _id_of(tag, found, content)
        if name or (level == 1 and not at):
            markup = content[at : found.start()]
            labels = [*_labels(markup), *(e._replace(body="") for e in _labels(found["inner"]))]
            yield current._replace(body=_plain(markup))
            for label in labels:
                is_at_heading = label.mark is Mark.LABEL and not label.body
                yield label._replace(level=level) if is_at_heading else label
            is_object = tag.name == "dt" or "doc-heading" in tag.get("class")
            mark = Mark.OBJECT if is_object or _DOTTED_PATH.match(name) else Mark.HEADING
            current, at = Passage(name, level, _plain(found["inner"]), "", mark), found.end()
    yield current._replace(body=_plain(content[at:]))
    yield from _labels(content[at:])


def _id_of(tag: Tag, heading: re.Match[str], content: str) -> str:
    """Return a heading's id, from itself, from a link inside it, or from a section around it."""
    names = [tag.get("id")]
    if not names[0] and heading["level"]:
        near = max(0, heading.start() - _NEAR)
        start = max(content.rfind(each, near, heading.start()) for each in ("<section", "<div"))
        around = _AROUND.match(content, start, heading.start()) if start >= 0 else None
        others = [*_INSIDE.findall(heading["inner"]), *(around.groups() if around else ())]
        names = [_name(parse_tag(each)) for each in others]
    return next((each for each in names if each and not _NO_NAME.fullmatch(each)), "")


def _name(tag: Tag) -> str:
    return tag.get("id") or (tag.get("name") if tag.name == "a" else "")


def _labels(markup: str) -> list[Passage]:
    """Find the empty spans and the links to nowhere. Each has the text up to the next."""
    labels: list[Passage] = []
    end, body = len(markup), ""
    for found in reversed(list(_LABEL.finditer(markup))):
        name = _name(tag := parse_tag(found[0]))
        is_empty = markup.startswith(f"</{tag.name}>", found.end())
        is_label = not tag.get("href").strip("#") if tag.name == "a" else is_empty
        if name and is_label and not _NOISE.fullmatch(name):
            end, body = found.start(), _plain(markup[found.end() : end]) or body
            mark = Mark.OBJECT if _DOTTED_PATH.match(name) else Mark.LABEL
            labels.append(Passage(name, 0, "", body, mark))
    return labels[::-1]


def plain_lines(content: str) -> list[str]:
    """Return the text of each block and link, without navigation."""
    return list(filter(None, map(_plain, _BREAK.split(_NOT_TEXT.sub(" ", content)))))


def _plain(markup: str) -> str:
    return " ".join(html.unescape(_TAG.sub(" ", markup)).split()) if markup else ""
