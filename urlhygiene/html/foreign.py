"""Reads inline SVG and MathML, where what a tag means depends on the elements that are open.

There a `<title>` or `<style>` holds tags and not text, any element may close itself, and CDATA is
text. Some elements hold HTML again, and some HTML tags end the drawing or the formula.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from urlhygiene.html.tokens import Tag, next_markup, next_token, parse_tag


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


ROOTS = _names("svg math")
_BREAKOUTS = _names(
    "b big blockquote body br center code dd div dl dt em embed h1 h2 h3 h4 h5 h6 head hr i img li "
    "listing menu meta nobr ol p pre ruby s small span strike strong sub sup table tt u ul var "
    "/br /p"
)
_FONT_BREAKOUTS = _names("color face size")
_SVG_WITH_HTML = _names("foreignobject desc title")
_MATH_WITH_HTML = _names("mi mo mn ms mtext")
_HTML_ENCODINGS = _names("text/html application/xhtml+xml")
_NEVER_OPEN = _names(
    "area base br col embed hr image img input link meta param source track wbr html head body"
)
_ENDS_PARAGRAPH = _names(
    "address article aside blockquote center dd details dialog div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr li main menu nav ol p pre section "
    "summary table ul"
)
_CLOSES_FROM_ANYWHERE = _names("template table caption thead tbody tfoot tr td th")


class _Element(NamedTuple):
    name: str
    space: str
    """`html`, `svg` or `math`."""
    holds_html: bool
    html_depth: int
    """The depth of the nearest HTML element, be it this one or one around it."""
    fence_depth: int
    """Likewise, of the nearest foreign element that the end tags of HTML do not pass."""
    in_foreign: bool


_START = _Element("", "html", holds_html=True, html_depth=0, fence_depth=0, in_foreign=False)


class _Walk:
    """Goes from tag to tag, and keeps the stack of open elements."""

    def __init__(self, text: str, at: int) -> None:
        self.text, self.at = text, at
        self.stack = [_START]
        self.is_stray = False
        """Whether the last tag was an end tag that closed nothing."""
        self._depths: dict[tuple[str, bool], list[int]] = defaultdict(list)
        """Of the open elements, by their name and whether they are HTML."""

    def step(self) -> tuple[re.Match[str], bool]:
        """Read one token, and say whether it is an HTML tag."""
        token = next_markup(self.text, self.at, cdata=self.stack[-1].space != "html")
        is_html = self.is_stray = False
        if token["tag"]:
            tag = parse_tag(token["tag"])
            if _breaks_out(tag):
                while not self.stack[-1].holds_html:
                    self._close_from(len(self.stack) - 1)
            is_html = self._end(tag.name[1:]) if tag.name.startswith("/") else self._start(tag)
        if is_html:
            token = next_token(self.text, token.start())  # now with any raw text
        self.at = token.end()
        return token, is_html

    def _start(self, tag: Tag) -> bool:
        space = _space_of(tag.name, self.stack[-1])
        if space != "html":
            if not tag.closes_itself:
                self._open(tag, space)
            return False
        if tag.name in _ENDS_PARAGRAPH:
            self._close_html("p")
        if tag.name not in _NEVER_OPEN:
            self._open(tag, space)
        return True

    def _end(self, name: str) -> bool:
        depth = self._depth_of(name, is_html=False)
        if depth > self.stack[-1].html_depth:
            self._close_from(depth)
            return False
        self.is_stray = not self._close_html(name)
        return True

    def _open(self, tag: Tag, space: str) -> None:
        parent, depth = self.stack[-1], len(self.stack)
        is_html, holds_html = space == "html", _holds_html(tag, space)
        is_fence = (holds_html and not is_html) or (space, tag.name) == ("math", "annotation-xml")
        html_depth = depth if is_html else parent.html_depth
        fence_depth = depth if is_fence else parent.fence_depth
        in_foreign = parent.in_foreign or not is_html
        self.stack.append(
            _Element(tag.name, space, holds_html, html_depth, fence_depth, in_foreign)
        )
        self._depths[tag.name, is_html].append(depth)

    def _close_html(self, name: str) -> bool:
        depth = self._depth_of(name, is_html=True)
        in_reach = depth > (0 if name in _CLOSES_FROM_ANYWHERE else self.stack[-1].fence_depth)
        if in_reach:
            self._close_from(depth)
        return in_reach

    def _close_from(self, depth: int) -> None:
        while len(self.stack) > depth:
            element = self.stack.pop()
            self._depths[element.name, element.space == "html"].pop()

    def _depth_of(self, name: str, *, is_html: bool) -> int:
        depths = self._depths.get((name, is_html))
        return depths[-1] if depths else 0


class Islands:
    """The `<svg>` and `<math>` elements of one page, to be read in their order."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._whole_page = _Walk(text, 0)
        self.looks_back = 0
        """How often a reading has depended on what stands before its element."""

    def tokens(self, start: int) -> Iterator[tuple[re.Match[str], bool]]:
        """Yield each token of the element at `start`, with whether it is an HTML tag."""
        walk = _Walk(self._text, start)
        while True:
            yield walk.step()
            is_over = walk.at == len(self._text) or not walk.stack[-1].in_foreign
            if is_over or (walk.is_stray and self._is_html_at(walk.at)):
                return

    def _is_html_at(self, offset: int) -> bool:
        """Whether no `<svg>` or `<math>` is open here, as after a `</div>` around an unclosed one.

        Finding out takes every tag of the page so far, which sound markup never needs.
        """
        self.looks_back += 1
        while self._whole_page.at < offset:
            self._whole_page.step()
        return not self._whole_page.stack[-1].in_foreign


def _breaks_out(tag: Tag) -> bool:
    is_styled_font = tag.name == "font" and not _FONT_BREAKOUTS.isdisjoint(tag.attributes)
    return tag.name in _BREAKOUTS or is_styled_font


def _space_of(name: str, parent: _Element) -> str:
    if parent.space == "math":
        if parent.name in _MATH_WITH_HTML and name in ("mglyph", "malignmark"):
            return "math"
        if (parent.name, name) == ("annotation-xml", "svg"):
            return "svg"
    if parent.holds_html:
        return name if name in ROOTS else "html"
    return parent.space


def _holds_html(tag: Tag, space: str) -> bool:
    if space == "math" and tag.name == "annotation-xml":
        return tag.get("encoding").lower() in _HTML_ENCODINGS
    return space == "html" or tag.name in (_SVG_WITH_HTML if space == "svg" else _MATH_WITH_HTML)
