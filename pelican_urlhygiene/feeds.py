"""Feed ids hold a post's URL, and a new id would show the post to its readers again."""

import os
from typing import Any

from pelican_urlhygiene.contents import Section
from urlhygiene.pipeline.facade import urls


def url_of(item: dict[str, Any], section: Section) -> str:
    """The site's URL for a feed item, whose link is full, rooted or relative, and not encoded."""
    site, link = section.site.url, item["link"].removesuffix("?ref=feed")
    if link.startswith("//") or urls.is_external(link):
        link = urls.split_origin(link)[1]
    path = urls.resolve(f"{site.base}/{section.prefix}", urls.escape(link))
    return urls.drop_index(site.inside(path) or path)


def keep_id(item: dict[str, Any], url: str, first_url: str) -> None:
    """Swap just the part of the URL that changed, so that the id keeps Pelican's own form."""
    shared = len(urls.folder(os.path.commonprefix([first_url, url])))
    before, found, after = item["unique_id"].rpartition(urls.decode(url[shared:]) or "\0")
    if found:
        item["unique_id"] = before + urls.decode(first_url[shared:]) + after
