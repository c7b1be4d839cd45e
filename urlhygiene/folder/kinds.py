"""What kind of page an output file is, as far as its path and its markup tell."""

import re

from urlhygiene.site.model import Kind

_TOP = r"(?:[a-z]{2}(?:[-_][A-Za-z]{2,4})?/)?"
"""The site's root, or that of one language."""
_GROUPS = r"(?:tags?|categor(?:y|ies)|authors?|archives?)[/.].*"
_BY_PATH = [
    (Kind.NOT_FOUND, r"(?:.*/)?404(?:/index)?\.html"),
    (Kind.FILE, r"(?:google[0-9a-f]+|yandex_\w+|baidu_verify\S+|(?:.*/)?_static/.*)\.html"),
    (Kind.AUXILIARY, r"(?:.*/)?(?:page/\d+/index|page/\d+|index\d+|_modules/.*)\.html"),
    (
        Kind.LISTING,
        rf"{_TOP}(?:(?:blog/|news/|posts/)?{_GROUPS}|search(?:/index)?\.html)"
        r"|(?:.*/)?(?:genindex|py-modindex)[/.-].*|(?:.*/)?(?:19|20)\d\d(?:/\d\d){0,2}/index\.html",
    ),
]
_KIND = re.compile("|".join(f"(?P<{kind.name}>{pattern})" for kind, pattern in _BY_PATH))
_MAYBE_A_LISTING = re.compile(rf".*/{_GROUPS}")
_FEED = re.compile(rb"<(?:rss|feed|rdf:RDF)[\s>]")
FEED_SUFFIXES = (".xml", ".atom", ".rss")


def kind_of(file: str, markup: str) -> Kind:
    if found := _KIND.fullmatch(file):
        return Kind[str(found.lastgroup)]
    # Deeper in a site, `authors/` may as well be a part of an API's manual.
    is_listing = _MAYBE_A_LISTING.fullmatch(file) and (
        markup.count("<article") > 1 or "md-post--excerpt" in markup
    )
    return Kind.LISTING if is_listing else Kind.CONTENT


def is_feed(data: bytes) -> bool:
    return _FEED.search(data, 0, 2000) is not None
