"""Finds the tags of a page that matter to us, as an HTML5 tokeniser would, with their offsets.

lxml cannot say where in the text a tag is, which an edit needs, and building its tree costs
more than all our other work together (see `make bench`). Tests compare us with a parser.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from urlhygiene.html.entities import unescape

BLOCK_ENDS = ("</ul>", "</article>")
_SPACE = r"\t\n\f\r "
_NAME = rf"[a-z][^{_SPACE}/>]*"
_KEY = rf"[^{_SPACE}/>][^{_SPACE}/>=]*"
_VALUE = rf"""(?>"[^"]*"?|'[^']*'?|[^{_SPACE}>]*)"""
_PAIR = rf"(?>{_KEY})(?>[{_SPACE}]*=(?>[{_SPACE}]*){_VALUE}|)"
_REST = rf"(?>(?:[{_SPACE}/]+|{_PAIR})*)"
_NAME_END = rf"(?=[{_SPACE}/>])"
_RAW_TEXT = rf"(?:script|style|textarea|title|xmp|iframe|noembed|noframes|plaintext){_NAME_END}"
_COMMENT = r"<!--(?:-?>|.*?(?:--!?>|\Z))|<(?:[!?]|/(?![a-z]))[^>]*>?"
_CDATA = r"(?-i:<!\[CDATA\[).*?(?:]]>|\Z)"
# Within a script's `<!--`, a `</script>` that follows a `<script>` ends only that one.
_SCRIPT_END = rf"</script{_NAME_END}"
_UNTIL_END = rf"(?!-->|{_SCRIPT_END})"
_INNER_SCRIPT = rf"<script{_NAME_END}(?>(?:[^<-]+|{_UNTIL_END}.)*)(?:{_SCRIPT_END})?"
_SCRIPT_COMMENT = rf"<!(?=--)(?>(?:[^<-]+|{_INNER_SCRIPT}|{_UNTIL_END}.)*)"
_SCRIPT = rf"(?>(?:[^<]+|{_SCRIPT_COMMENT}|(?!{_SCRIPT_END})<)*)"
_TAG = (
    rf"(?P<tag><(?:(?P<script>script{_NAME_END})|(?P<raw>{_RAW_TEXT})|/?(?>{_NAME})){_REST}>)"
    rf"(?(script){_SCRIPT})(?(raw)(?P<text>.*?)(?=</(?P=raw){_NAME_END}|\Z))"
)
_BARE_TAG = rf"(?P<tag></?(?>{_NAME}){_REST}>)"
_UNFINISHED = r"</?[a-z].*|\Z"
_FLAGS = re.ASCII | re.DOTALL | re.IGNORECASE

# Most tags have no link and no id. Passing over them inside the regex is what makes a scan fast.
# This covers only tags in their everyday form; any other goes the slow way.
_DULL_REST = (
    r"""(?:[ \n]++(?!href|src|id\b|name|poster|data\b|xlink|style="[^"]*?(?i:url)\()"""
    r"""(?:viewBox|[a-z-]++)(?:="[^"]*+"|=[\w-]++|))*[ /]*+>"""
)
# An `<svg>` of plain shapes reads the same by the rules of HTML.
_SHAPE = rf"</?(?:path|g|circle|ellipse|rect|line|polyline|polygon){_DULL_REST}"
_ICON = rf"<svg{_DULL_REST}(?>(?:[^<]++|{_SHAPE}|<!--[^<>]*+(?<=--)>){{0,50}})</svg>"
_DULL_TAG = (
    r"""<span class="[^"]*+">|</(?!template|h1|ul>|article>)[a-z0-9]++>"""
    rf"|<(?!{_RAW_TEXT}|template|h1|meta|svg|math)[a-z][a-z0-9]*+{_DULL_REST}|{_ICON}"
)
_DULL = rf"(?-i:[^<]*+(?>(?:(?:{_DULL_TAG})[^<]*+){{0,500}}))"
_EVERY = re.compile(rf"{_COMMENT}|{_TAG}|{_UNFINISHED}|(?P<words>[^<{_SPACE}\ufeff]+|<)", _FLAGS)
_BLANK = re.compile(rf"[{_SPACE}]*")
_NOTABLE = re.compile(rf"{_DULL}(?:{_TAG}|{_COMMENT}|{_UNFINISHED}|)", _FLAGS)
_MARKUP = re.compile(rf"{_COMMENT}|{_BARE_TAG}|{_UNFINISHED}", _FLAGS)
_MARKUP_OR_CDATA = re.compile(rf"{_CDATA}|{_MARKUP.pattern}", _FLAGS)
_TAG_NAME = re.compile(rf"</?{_NAME}", _FLAGS)
_ATTRIBUTE = re.compile(rf"({_KEY})(?:[{_SPACE}]*=[{_SPACE}]*({_VALUE}))?", _FLAGS)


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
    closes_itself: bool
    """Whether it ends in `/>`, which means something in SVG and MathML only."""

    def get(self, name: str) -> str:
        return self.attributes[name].value if name in self.attributes else ""


@lru_cache(maxsize=2**12)
def parse_tag(text: str) -> Tag:
    name = _TAG_NAME.match(text)
    assert name is not None
    attributes: dict[str, Attribute] = {}
    end = name.end()
    for match in _ATTRIBUTE.finditer(text, name.end(), len(text) - 1):
        raw, start = match[2] or "", match.end() if match[2] is None else match.start(2)
        if raw.startswith(('"', "'")):
            raw, start = raw[1:-1], start + 1
        attributes.setdefault(match[1].lower(), Attribute(raw, start))
        end = match.end()
    return Tag(name[0][1:].lower(), attributes, text.endswith("/>", end))


def next_token(text: str, start: int) -> re.Match[str]:
    """A tag (group `tag`, with the `text` of a title), `words`, a comment, or the page's end."""
    blank = _BLANK.match(text, start)  # a search would try each kind of token at each space
    token = blank and _EVERY.search(text, blank.end())
    assert token is not None
    return token


def next_markup(text: str, start: int, *, cdata: bool) -> re.Match[str]:
    """Like `next_token`, but it passes over words, and takes no element to hold raw text."""
    token = (_MARKUP_OR_CDATA if cdata else _MARKUP).search(text, start)
    assert token is not None
    return token


def notable_tags(text: str, start: int) -> Iterator[re.Match[str]]:
    """The tokens from `start`, less most words, icons and plain tags, but with `BLOCK_ENDS`."""
    return _NOTABLE.finditer(text, start)
