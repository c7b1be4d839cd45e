"""Pelican's static files as the core's pages."""

import posixpath
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pelican_urlhygiene.contents import Subsite
from urlhygiene.build.facade import Address, Kind, OwnerKind, Page, Status, source_name, urls


def static_pages(
    statics: Iterable[Any], posts: Iterable[tuple[Any, Page]], subsite: Subsite
) -> Iterator[Page]:
    """The static files whose URLs we track: HTML, and what `{attach}` puts beside a post."""
    linking: dict[str, list[Page]] | None = None
    for static in statics:
        address, source = subsite.address(static.save_as), subsite.source_of(static)
        native, status, due = address, Status.LISTED, None
        if hasattr(static, "override_save_as") and "save_as" not in static.metadata:
            linking = _linking(posts) if linking is None else linking
            for post in linking.get(static.get_relative_source_path(), ()):
                folder = urls.folder(post.file)
                if address.file.startswith(folder):
                    native = Address.of(urls.folder(post.native.file) + address.file[len(folder) :])
                    status, due = post.status, post.due
                    break
        elif not address.file.endswith(urls.PAGE_SUFFIXES):
            continue
        kind = Kind.NOT_FOUND if posixpath.basename(address.file) == "404.html" else Kind.FILE
        owner = subsite.own(source, OwnerKind.FILE)
        yield Page(owner, native, address, kind, status, source, Path(static.source_path), due=due)


def template_files(settings: dict[str, Any], subsite: Subsite) -> Iterator[tuple[str, str]]:
    """Yield what `TEMPLATE_PAGES` makes besides pages, such as a podcast's feed, by its source."""
    theme = Path(settings["THEME"], "templates")
    folders = [settings["PATH"], *settings["THEME_TEMPLATES_OVERRIDES"], theme]
    for template, file in (settings["TEMPLATE_PAGES"] or {}).items():
        path = next(filter(Path.is_file, (Path(each, template) for each in folders)), None)
        if path and not str(file).endswith(urls.PAGE_SUFFIXES):
            yield subsite.file(file), source_name(path, subsite.site.root)


def _linking(posts: Iterable[tuple[Any, Page]]) -> dict[str, list[Page]]:
    """The posts that link to each static file, those in the deepest folder first."""
    linking: dict[str, list[Page]] = {}
    for content, page in sorted(posts, key=lambda post: -len(urls.folder(post[1].file))):
        for name in content.get_static_links():
            linking.setdefault(name, []).append(page)
    return linking
