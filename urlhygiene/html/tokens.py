"""Finds the tags of a page that matter to us, as an HTML5 tokeniser would, with their offsets.

lxml cannot say where in the text a tag is, which an edit needs, and building its tree costs
more than all our other work together (see `make bench`). Tests compare the two.
"""

import html
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

_SPACE = r"\t\n\f\r "
_NAME = rf"[a-z][^{_SPACE}/>]*"
_KEY = rf"[^{_SPACE}/>][^{_SPACE}/>=]*"
_VALUE = rf"""(?>"[^"]*"?|'[^']*'?|[^{_SPACE}>]*)"""
_PAIR = rf"(?>{_KEY})(?>[{_SPACE}]*=(?>[{_SPACE}]*){_VALUE}|)"
_REST = rf"(?>(?:[{_SPACE}/]+|{_PAIR})*)"
_RAW_TEXT = rf"(?:script|style|textarea|title|xmp|iframe|noembed|noframes)(?=[{_SPACE}/>])"
_COMMENT = r"<!--(?:-?>|.*?(?:--!?>|\Z))|<(?:[!?]|/(?![a-z]))[^>]*>?"
_TAG = (
    rf"(?P<tag><(?:(?P<raw>{_RAW_TEXT})|/?(?>{_NAME})){_REST}>)"
    rf"(?(raw)(?P<text>.*?)(?=</(?P=raw)[{_SPACE}/>]|\Z))"
)
_UNFINISHED = r"</?[a-z].*|\Z"
_FLAGS = re.ASCII | re.DOTALL | re.IGNORECASE

# Most tags have no link and no id. Passing over them inside the regex is what makes a scan fast.
# This covers only tags in their everyday form; any other goes the slow way.
_DULL_TAG = (
    r"""<span class="[^"]*+">|</(?!template|h1|ul>)[a-z0-9]++>"""
    rf"|<(?!{_RAW_TEXT}|template|h1|meta)[a-z][a-z0-9]*+"
    r"(?:[ \n]++(?!href|src|id\b|name|poster|data\b|xlink|style=[^>]*?url\()[a-z-]++"
    r"""(?:="[^"]*+"|=[\w-]++|))*[ /]*+>"""
)
_DULL = rf"(?-i:[^<]*+(?>(?:(?:{_DULL_TAG})[^<]*+){{0,500}}))"
_EVERY = re.compile(rf"{_COMMENT}|{_TAG}|{_UNFINISHED}|(?P<words>[^<{_SPACE}\ufeff]+|<)", _FLAGS)
_NOTABLE = re.compile(rf"{_DULL}(?:{_TAG}|{_COMMENT}|{_UNFINISHED}|)", _FLAGS)
_TAG_NAME = re.compile(rf"</?{_NAME}", _FLAGS)
_ATTRIBUTE = re.compile(rf"({_KEY})(?:[{_SPACE}]*=[{_SPACE}]*({_VALUE}))?", _FLAGS)
_ENTITY = re.compile(r"&(?:#\w+;?|\w+;|amp(?![\w=]))")


class Attribute(NamedTuple):
    raw: str
    """The value as written, without its quotes."""
    start: int
    """Its offset in the tag."""

    @property
    def value(self) -> str:
        return unescape(self.raw)


class Tag(NamedTuple):
    name: str
    """In lower case. An end tag's name starts with a slash."""
    attributes: dict[str, Attribute]

    def get(self, name: str) -> str:
        return self.attributes[name].value if name in self.attributes else ""


def unescape(raw: str) -> str:
    """Decode an attribute's entities. Unlike in text, `?a=1&copy=2` holds none."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), raw) if "&" in raw else raw


@lru_cache(maxsize=2**12)
def parse_tag(text: str) -> Tag:
    name = _TAG_NAME.match(text)
    assert name is not None
    attributes: dict[str, Attribute] = {}
    for match in _ATTRIBUTE.finditer(text, name.end(), len(text) - 1):
        raw, start = match[2] or "", match.end() if match[2] is None else match.start(2)
        if raw.startswith(('"', "'")):
            raw, start = raw[1:-1], start + 1
        attributes.setdefault(match[1].lower(), Attribute(raw, start))
    return Tag(name[0][1:].lower(), attributes)


def every_token(text: str) -> Iterator[re.Match[str]]:
    """Tags (group `tag`, with the `text` of a script or title), `words`, and comments."""
    return _EVERY.finditer(text)


def notable_tags(text: str, start: int) -> Iterator[re.Match[str]]:
    """Like `every_token`, but it may leave out words, and tags with no link or id but `</ul>`."""
    return _NOTABLE.finditer(text, start)
