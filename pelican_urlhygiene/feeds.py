"""Feed ids hold a post's URL, and a new id would show the post to its readers again."""

import os
import re
from typing import Any
from urllib.parse import urlsplit

from pelican_urlhygiene.contents import Section
from urlhygiene.pipeline.facade import SiteUrl, urls


def url_of(item: dict[str, Any], section: Section) -> str:
    """The site's URL for a feed item, whose link is full, rooted or relative, and not encoded."""
    site, link = section.site.url, item["link"].removesuffix("?ref=feed")
    if link.startswith("//") or urls.is_external(link):
        link = urls.split_origin(link)[1]
    path = urls.resolve(f"{site.base}/{section.prefix}", urls.escape(link))
    return urls.drop_index(site.inside(path) or path)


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
    """Swap just the part of the URL that changed, so that the id keeps Pelican's own form."""
    shared = len(urls.folder(os.path.commonprefix([first_url, url])))
    before, found, after = item["unique_id"].rpartition(urls.decode(url[shared:]) or "\0")
    if found:
        item["unique_id"] = before + urls.decode(first_url[shared:]) + after
