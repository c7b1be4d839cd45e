"""The small languages inside tags: `srcset`, `style`, a refresh, robots directives, a title."""

import re
from typing import NamedTuple

Span = tuple[int, int]

_PADDING = "".join(map(chr, range(ord(" ") + 1)))
_FLAGS = re.ASCII | re.DOTALL | re.IGNORECASE
_SRCSET_URL = re.compile(r"([^\s,](?:\S*[^\s,])?)[^,]*", _FLAGS)
_CSS_URL = re.compile(r"""url\(\s*+['"]?([^'"()\s]+)""", _FLAGS)
_FILE = r"(?P<path>[\w.-][\w./%-]*\.[A-Za-z]\w{1,4})"
_CSS_FILE = re.compile(rf"""(?:url\(|@import)\s*+['"]?{_FILE}[?#'")\s]""")
_QUOTED_FILE = re.compile(rf"""["'`]{_FILE}["'`?#]""")
_REFRESH = re.compile(
    r"\s*+(?=[\d.])0*+(?P<seconds>\d*+)[\d.]*+(?![^;,\s])\s*+[;,]?\s*+"
    r"""(?:url\s*+=\s*+)?(?:"([^"]*)|'([^']*)|(.*))""",
    _FLAGS,
)
_PROMPT_SECONDS = ("", "1", "2", "3", "4", "5")
_DIRECTIVE = re.compile(r"[\w-]++(?:\s*+:\s*+[\w-]*+)?")


class Refresh(NamedTuple):
    is_prompt: bool
    """Whether it comes too soon for the page to be read."""
    span: Span
    """Of the URL. It is empty if the page only reloads itself."""


def trim(url: str) -> str:
    """Strip what browsers ignore around a URL: spaces and controls, but no no-break space."""
    return url.strip(_PADDING)


def url_spans(attribute: str, value: str) -> list[Span]:
    if attribute == "style":
        return [url.span(1) for url in _CSS_URL.finditer(value)]
    if attribute.endswith("srcset"):
        return [url.span(1) for url in _SRCSET_URL.finditer(value)]
    return [(0, len(value))]


def file_spans(element: str, code: str) -> list[Span]:
    """Find the relative paths of files in an inline style or script."""
    pattern = _CSS_FILE if element == "style" else _QUOTED_FILE
    return [each.span("path") for each in pattern.finditer(code)]


def parse_refresh(content: str) -> Refresh | None:
    """Read the `content` of a refresh `<meta>`. Return None if browsers ignore it."""
    match = _REFRESH.match(content)
    if match is None:
        return None
    assert match.lastindex is not None
    return Refresh(match["seconds"] in _PROMPT_SECONDS, match.span(match.lastindex))


def says_noindex(content: str) -> bool:
    """Whether robots directives forbid indexing. `max-image-preview: none` does not."""
    return not {"noindex", "none"}.isdisjoint(_DIRECTIVE.findall(content.lower()))


def title_parts(title: str) -> list[str]:
    """Return what a page may be called, given a `<title>` with or without the site's name."""
    parts, cuts = [title], list(re.finditer(r" [-–—|·:]+ ", title))
    for cut in (*cuts[:1], *cuts[-1:]):
        parts += title[: cut.start()], title[cut.end() :]
    return parts
