"""Reads the URLs of the published posts and pages in a WordPress export (WXR)."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree

from urlhygiene import urls
from urlhygiene.importing.rows import Row, lines_at

_TAG = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|<(/?item|/channel)\s*>", re.DOTALL)
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_BARE_AMPERSAND = re.compile(r"&(?!(amp|lt|gt|quot|apos|#\w+);)")
_INTERNAL_TYPE = re.compile(
    r"attachment|nav_menu_item|revision|custom_css|customize_changeset|oembed_cache|wp_.*"
)
_DAY, _DATED = re.compile(r"\d{4}-\d\d-\d\d$"), re.compile(r"/\d{4}/(?:\d\d/){0,2}")
_DAMAGED = "is damaged or cut off; export the site again"


class _Post(NamedTuple):
    line: int
    link: str
    slug: str
    query: str
    """The one that asks for it by its id."""
    former: dict[str, list[str]]
    """Its other fields, among which are its old slugs and dates."""


def recognises(text: str, name: str) -> bool:
    return re.search(r"<rss\s[^<>]*wordpress\.org/export/", text) is not None


def read(text: str, name: str) -> Iterator[Row]:
    found = [_post(line, item) for line, item in _items(text)]
    posts = [each for each in found if isinstance(each, _Post)]
    home = re.search(r"<wp:base_blog_url>\s*(?:<!\[CDATA\[)?(https?://[^<\]\s]+)", text)
    links = {urls.ignoring_slash(post.link) for post in posts}
    slugs = Counter(slug for slug, _ in {(post.slug, post.link) for post in posts})
    for post in filter(None, found):
        if isinstance(post, Row):
            yield post
            continue
        yield Row(post.line, post.link, slug=post.slug, has_namesake=slugs[post.slug] > 1)
        root = home[1].rstrip("/") if home else urls.split_origin(post.link)[0]
        by_id = [f"{root}/?{post.query}"] if post.query else []
        for old in [*by_id, *_former_links(post)]:
            if urls.ignoring_slash(old) not in links:  # a later post may have taken an old slug
                yield Row(post.line, old, post.link, is_target_old=True)


def _items(text: str) -> Iterator[tuple[int, str]]:
    """Each `<item>` with its line, and nothing in place of one that does not end.

    They are parsed apart, so damage to one costs no other, and no DOCTYPE is ever read.
    """
    tags = [tag for tag in _TAG.finditer(text) if tag[1]]
    lines = lines_at(text, (tag.start() for tag in tags))
    for line, tag, following in zip(lines, tags, [*tags[1:], None], strict=False):
        if tag[1] == "item":
            is_whole = following and following[1] == "/item"
            yield line, text[tag.start() : following.end()] if following and is_whole else ""
    if not tags or tags[-1][1] == "/item":
        yield text.rstrip().count("\n") + 1, ""


def _post(line: int, xml: str) -> _Post | Row | None:
    """Read an item. Return None if no visitor could see it, and a faulty row if it is damaged."""
    try:
        return _parse(line, xml)
    except (etree.XMLSyntaxError, UnicodeDecodeError):  # the latter for half a surrogate pair
        return Row(line, "the export", fault=_DAMAGED)


def _parse(line: int, xml: str) -> _Post | Row | None:
    parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True, huge_tree=True)
    mended = _BARE_AMPERSAND.sub("&amp;", _NOT_XML.sub("", xml))
    item = etree.fromstring(f'<items xmlns:wp="wp">{mended}</items>', parser)
    link, status, kind, slug, number = (
        item.findtext(f"item/{tag}", "").strip()
        for tag in ("link", "{wp}status", "{wp}post_type", "{wp}post_name", "{wp}post_id")
    )
    if not (status and kind):
        return Row(line, link or "the export", fault=_DAMAGED)
    # A plugin's type has a permalink with no query only if it is public.
    is_public = kind in ("post", "page") or not ("?" in link or _INTERNAL_TYPE.fullmatch(kind))
    if status != "publish" or not is_public:
        return None
    if not urls.is_url(link):
        return Row(line, slug or "this post", fault="has no <link>; export the site again")
    former = defaultdict[str, list[str]](list)
    for meta in item.iterfind("item/{wp}postmeta"):
        key, value = (meta.findtext(f"{{wp}}meta_{name}", "").strip() for name in ("key", "value"))
        former[key] += [value] if key.startswith("_wp_old") and "__trashed" not in value else []
    origin, path = urls.split_origin(link)
    link = origin + urls.merge_slashes(path)
    query = f"{'page_id' if kind == 'page' else 'p'}={number}" if number.isdigit() else ""
    return _Post(line, link, slug or "".join(urls.segments(path)[-1:]), query, former)


def _former_links(post: _Post) -> list[str]:
    """Return a post's permalink with each slug and each date that it has had."""
    around = re.fullmatch(rf"(.*[^/]/){re.escape(post.slug)}(/?|\.\w+)", post.link, re.IGNORECASE)
    if not (around and post.slug):
        return []
    days = [f"/{day.replace('-', '/')}/" for day in post.former["_wp_old_date"] if _DAY.match(day)]
    dated = _DATED.search(around[1])
    starts = [around[1], *(around[1].replace(dated[0], e[: len(dated[0])]) for e in days if dated)]
    slugs = filter(None, [post.slug, *post.former["_wp_old_slug"]])
    return list(dict.fromkeys(start + slug + around[2] for slug in slugs for start in starts))
