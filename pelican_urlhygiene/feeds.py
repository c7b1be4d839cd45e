"""Pelican's feeds as the core's pages, and their ids. A new id shows a post to readers again."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any
from urllib.parse import urlsplit

from pelican_urlhygiene.contents import Subsite
from urlhygiene.build.facade import Kind, OwnerKind, Page, SiteUrl, urls


def describe(generator: Any, subsite: Subsite) -> Iterator[Page]:
    """Describe the feeds that the generator of articles writes under its settings."""
    languages = dict.fromkeys(post.lang for post in (*generator.articles, *generator.translations))
    groups = {
        "CATEGORY": generator.categories,
        "AUTHOR": generator.authors,
        "TAG": generator.tags.items(),
    }
    kinds: list[tuple[str, str, dict[str, str], Sequence[Any]]] = [
        ("FEED", "main", {}, ()),
        ("FEED_ALL", "all", {}, ()),
    ]
    kinds += [("TRANSLATION_FEED", f"language/{lang}", {"lang": lang}, ()) for lang in languages]
    kinds += [
        (f"{kind}_FEED", f"{kind.lower()}/{group.slug}", {"slug": group.slug}, posts)
        for kind, some in groups.items()
        for group, posts in some
    ]
    for (setting, name, fields, posts), form in product(kinds, ("atom", "rss")):
        if pattern := subsite.settings.get(f"{setting}_{form.upper()}"):
            address = subsite.address(str(pattern).format(**fields) if fields else pattern)
            owner = subsite.own(f"{name}/{form}", OwnerKind.FEED)
            yield Page(owner, address, address, Kind.FEED, members=subsite.members(posts))


def url_of(item: dict[str, Any], subsite: Subsite) -> str:
    """The site's URL for a feed item, whose link is full, rooted or relative, and not encoded."""
    site, link = subsite.site.url, item["link"].removesuffix("?ref=feed")
    if link.startswith("//") or urls.is_external(link):
        link = urls.split_origin(link)[1]
    path = urls.resolve(f"{site.base}/{subsite.prefix}", urls.escape(link))
    return urls.drop_index(site.inside(path) or path)


def keep_date(item: dict[str, Any], first: str) -> None:
    if first:
        item["unique_id"] = re.sub(r",[\d-]+:", f",{first}:", item["unique_id"], count=1)


def keep_site(item: dict[str, Any], site: SiteUrl, first: SiteUrl) -> None:
    """Put the site's first address in an id, which is `tag:HOST,DATE:PATH`."""
    found = re.fullmatch(r"tag:[^,]*(,[\d-]+:)(.*)", item["unique_id"], re.DOTALL)
    if found and site != first:
        bases = (site.rooted("/"), urls.decode(f"{site.base}/"))
        rest = next((found[2].removeprefix(b) for b in bases if found[2].startswith(b)), None)
        if rest is not None:
            path = urls.decode(f"{first.base}/") + rest
            item["unique_id"] = f"tag:{urlsplit(first.origin).hostname}{found[1]}{path}"


def keep_id(item: dict[str, Any], url: str, first_url: str) -> None:
    """Put a post's first URL in its id. Only what changed is swapped, to keep Pelican's form."""
    shared = len(urls.folder(os.path.commonprefix([first_url, url])))
    before, found, after = item["unique_id"].rpartition(urls.decode(url[shared:]) or "\0")
    if found:
        item["unique_id"] = before + urls.decode(first_url[shared:]) + after
