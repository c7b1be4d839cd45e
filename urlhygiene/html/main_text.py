"""Finds what a page itself says, without its theme and without the pages that it lists."""

import re

from urlhygiene import urls
from urlhygiene.html.tokens import parse_tag

_LANDMARKS = ("md-content__inner", 'role="main"', "role=main", "<main", "<article", "<body")
"""What marks the main content, surest first."""
_OPENING = re.compile(r"<([a-z]+)\b[^<>]*+>")
_LINKED_HEADING = re.compile(
    r"(<h([2-6])\b[^<>]*+>)\s*+(<a [^<>]*+>)(?:[^<]++|<(?!/?[ah][\d >]))*+</a>\s*+</h\2>"
)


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
    for tag in re.compile(rf"<(/?){name}\b").finditer(page, start):
        depth += -1 if tag[1] else 1
        if depth <= 0:
            return tag.start()
    return len(page)


def before_entries(content: str, url: str) -> str:
    """Cut off a list of other pages, whose headings and excerpts come and go.

    An entry starts at a heading that is only a link to another page. An author's own heading can
    be one too, but that has an id, and no article around it but the one with the page's title.
    """
    title = content.find("<h1")
    for found in _LINKED_HEADING.finditer(content):
        path = parse_tag(found[3]).get("href").partition("#")[0]
        end = urls.follow(url, path).rstrip("/")
        is_elsewhere = not url.startswith(end) and not (url[1:] and end.endswith(url.rstrip("/")))
        at, article = found.start(), content.rfind("<article", 1, found.start())
        title = title if is_elsewhere else at
        in_another_article = article > 0 and not article < title < at
        is_entry = is_elsewhere and (in_another_article or not parse_tag(found[1]).get("id"))
        if is_entry and not any(_is_inside(name, content, at) for name in ("aside", "nav")):
            return content[:at]
    return content


def _is_inside(name: str, content: str, at: int) -> bool:
    return content.rfind(f"<{name}", 0, at) > content.rfind(f"</{name}", 0, at)
