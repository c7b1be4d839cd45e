"""The markup that keeps a page's departed ids working."""

import html
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files

from urlhygiene.html.edit import Edit
from urlhygiene.html.main_text import main_content
from urlhygiene.html.tokens import next_token, notable_tags, parse_tag
from urlhygiene.support.text import letters_of

SCRIPT_FILE = "urlhygiene.js"
"""A file, since `script-src 'self'` blocks an inline script."""
_APP = re.compile(
    r"""generator["']? content=["']?(?:Docusaurus|VitePress|VuePress|Gatsby|Rspress)"""
    r"|/_(?:next/static|nuxt|app/immutable)/"
)
_HEADING = re.compile(r"h[1-6]")
_WHOLE_HEADING = re.compile(r"(<h[2-6](?: [^<>]*)?>)(.{1,500}?)</h[2-6]>")
_ENDS_OF_CONTENT = ("/article", "/main", "/body")


def script() -> bytes:
    return files(__package__).joinpath("anchors.js").read_bytes()


def is_app(head: str) -> bool:
    """Whether a script renders the body again, and undoes or stumbles over any edit to it."""
    return _APP.search(head) is not None


def aliases(text: str, old_ids: Mapping[str, Sequence[str]]) -> Iterator[Edit]:
    """Put empty elements with old ids inside the heading that has each new one.

    Before the heading, they would land a line too high.
    """
    left = dict(old_ids)
    if names := left.pop("", None):  # they lead to the top, or to a heading that had no id
        top = text.find(content := main_content(text))
        headings = reversed([*_WHOLE_HEADING.finditer(content)])
        places = {_letters_in(each[2]): top + each.end(1) for each in headings}
        for name in names:
            at = places.get(letters_of(name)) or next_token(text, top).end()
            yield Edit(at, at, _spans([name]))
    for token in notable_tags(text, 0) if left else ():
        tag = parse_tag(token["tag"]) if token["tag"] else None
        own = tag and (tag.get("id") or (tag.name == "a" and tag.get("name")))
        if tag and own and (names := left.pop(own, None)):
            # In reST, the id is on a section around the heading.
            following = next_token(text, token.end())
            is_around = following["tag"] and _HEADING.fullmatch(parse_tag(following["tag"]).name)
            at = following.end() if is_around and not _HEADING.fullmatch(tag.name) else token.end()
            yield Edit(at, at, _spans(names))


def _letters_in(markup: str) -> str:
    return letters_of(html.unescape(re.sub("<[^<>]*>", "", markup)))


def _spans(names: Sequence[str]) -> str:
    return "".join(f'<span id="{_quoted(name)}" data-former></span>' for name in names)


def forwards(text: str, hrefs: Mapping[str, str], script: str) -> Edit:
    """Add a link for each id that is on another page, and the script that follows it.

    They go inside the article, which is all that instant navigation replaces.
    """
    notes = (
        f'<p id="{_quoted(name)}" data-moved>This section has moved: '
        f'<a href="{_quoted(href)}">{_quoted(name)}</a></p>'
        for name, href in hrefs.items()
    )
    at = _end_of_content(text)
    return Edit(at, at, "".join([*notes, f'<script src="{_quoted(script)}"></script>']))


def for_app(head_end: int, hrefs: Mapping[str, str], script: str) -> Edit:
    """Add the script, with each old id and where it leads. An empty id turns on `?section=`."""
    listed = _quoted(json.dumps(hrefs, separators=(",", ":")))
    tag = f'<script src="{_quoted(script)}" data-anchors="{listed}"></script>'
    return Edit(head_end, head_end, tag)


def _end_of_content(text: str) -> int:
    ends, at = {}, 0
    while at < len(text):
        token = next_token(text, at)
        if token["tag"] and (name := parse_tag(token["tag"]).name) in _ENDS_OF_CONTENT:
            ends[name] = token.start()
        at = token.end()
    return next((ends[name] for name in _ENDS_OF_CONTENT if name in ends), len(text))


def _quoted(text: str) -> str:
    """Escape an attribute's value to ASCII, so that it fits a page in any encoding."""
    return html.escape(text).encode("ascii", "xmlcharrefreplace").decode()
