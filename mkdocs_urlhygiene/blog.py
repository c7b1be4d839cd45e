"""The posts and listings of Material's blog."""

from collections.abc import Callable, Iterator
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File

from mkdocs_urlhygiene.internals import active_blogs
from urlhygiene.build.facade import (
    SLUG,
    Address,
    Kind,
    Owner,
    OwnerKind,
    Page,
    Status,
    UrlPart,
    replace,
)

_LISTINGS = {
    "Archive": OwnerKind.ARCHIVE,
    "Category": OwnerKind.CATEGORY,
    "Profile": OwnerKind.AUTHOR,
}
_URL_PARTS = {"{date}": UrlPart.DATE, "{categories}": UrlPart.CATEGORY}


class Blogs:
    def __init__(self, config: MkDocsConfig) -> None:
        active = active_blogs(config)
        self._posts = {id(post.file): plugin for plugin in active for post in plugin.blog.posts}
        self._schedules = any(plugin.config.draft_if_future_date for plugin in active)
        self._views = {id(view.file) for plugin in active for view in _views(plugin.blog)}

    def has(self, file: File) -> bool:
        return id(file) in self._posts or id(file) in self._views

    def holds_back(self, file: File) -> bool:
        """Whether a file is a post that its blog leaves out until its date."""
        options = getattr(file.page, "config", None)
        is_undecided = hasattr(options, "draft") and options.draft is None  # type: ignore[union-attr]
        return self._schedules and is_undecided and not self.has(file)

    def refine(self, page: Page, file: File, source_of: Callable[[File], str]) -> Page:
        item: Any = file.page
        if plugin := self._posts.get(id(file)):
            return as_post(page, item, plugin.config)
        if id(file) not in self._views:
            return page
        if item.pages and item.pages[0] is not item:
            return _generated(page, Kind.AUXILIARY, Owner(file.src_uri, OwnerKind.TEMPLATE))
        if kind := _LISTINGS.get(type(item).__name__):
            listing = _generated(page, Kind.LISTING, Owner(file.src_uri.removesuffix(".md"), kind))
            return replace(listing, members=tuple(Owner(source_of(p.file)) for p in item.posts))
        return page


def _views(view: Any) -> Iterator[Any]:
    yield view
    yield from view.pages
    for inner in view.views:
        yield from _views(inner)


def _generated(page: Page, kind: Kind, owner: Owner) -> Page:
    """Make a page sourceless. Later pages of a listing drop the first's aliases and canonical."""
    meta = replace(page.meta, aliases=(), canonical="") if kind is Kind.AUXILIARY else page.meta
    return replace(page, owner=owner, kind=kind, source="", path=None, pattern=None, meta=meta)


def as_post(page: Page, post: Any, options: Any) -> Page:
    """Describe a page as a post, with a pattern that has `SLUG` where the blog put its own."""
    slug = post.config.slug or options.post_slugify(str(post.title), options.post_slugify_separator)
    slug, meta = slug.strip("/"), replace(page.meta, slug=page.meta.slug.strip("/"))
    stem = page.file.removesuffix("/index.html").removesuffix(".html")
    before, found, after = stem.rpartition(slug) if slug else ("", "", "")
    has_slug = found and "{slug}" in options.post_url_format
    return replace(
        page,
        meta=meta,
        status=Status.DRAFT if post.config.draft else page.status,
        is_named_by_heading=True,
        due=post.config.date.created if options.draft_if_future_date else None,
        url_parts=tuple(
            part for word, part in _URL_PARTS.items() if word in options.post_url_format
        ),
        pattern=Address.of(before + SLUG + after + page.file[len(stem) :]) if has_slug else None,
    )
