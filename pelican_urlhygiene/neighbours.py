"""What we need to know of other plugins, none of which has to be installed."""

from collections.abc import Iterable, Mapping
from typing import Any

from blinker import ANY
from pelican import signals

from urlhygiene.build.facade import Page, replace


def receivers_of(plugin: str, signal: Any) -> list[Any]:
    return [e for e in signal.receivers_for(ANY) if plugin in getattr(e, "__module__", "")]


def place_in_hierarchy(content: Any) -> None:
    """Let page_hierarchy put an old source's page below its parent."""
    for receiver in receivers_of("page_hierarchy", signals.content_object_init):
        receiver(content)


def with_legacy_urls(page: Page, content: Any) -> Page:
    """Add the URLs of pelican-redirect's pages for a post. Our slug would move those too."""
    key = f"{type(content).__name__.upper()}_URL"
    legacy = [
        "/" + patterns[key].format(**content.url_format).lstrip("/")
        for patterns in content.settings.get("CONTENT_REDIRECT_CONFIGURATION", ())
        if key in patterns and content.status == "published" and content.in_default_lang
    ]
    return replace(page, meta=replace(page.meta, aliases=(*page.meta.aliases, *legacy)))


def rename_related_posts(posts: Iterable[Any], slugs: Mapping[str, str]) -> None:
    """Put today's slugs into `Related_posts`, by which pelican-related-posts finds a post."""
    in_use = set(slugs.values())
    for post in posts:
        if isinstance(named := getattr(post, "related_posts", None), str):
            names = (each.strip() for each in named.split(","))
            post.related_posts = ",".join(e if e in in_use else slugs.get(e, e) for e in names)
