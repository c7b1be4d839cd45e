"""What we need to know of other plugins, none of which has to be installed."""

import os
import posixpath
from collections.abc import Iterator
from copy import copy
from typing import Any
from zlib import crc32

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File
from mkdocs.utils.meta import get_data

from urlhygiene.build.facade import (
    Address,
    FrontMatter,
    Kind,
    Owner,
    OwnerKind,
    Page,
    RedirectRule,
    Site,
    Status,
    located,
    read_target,
    urls,
)

_META = "material/meta"


def i18n_plugin(config: MkDocsConfig) -> Any:
    plugin = config.plugins.get("i18n")
    return plugin if hasattr(plugin, "build_languages") else None


def is_inner_build(config: MkDocsConfig) -> bool:
    """Whether static-i18n is building a further language, inside the first one's build."""
    return bool(getattr(i18n_plugin(config), "building", False))


def with_translations(file: File) -> list[File]:
    """A file, and the copies of its translations that the language switcher links to."""
    others = getattr(file, "alternates", {}).values()
    return [file, *(other for other in others if other is not file)]


def is_navigation(file: File, config: MkDocsConfig) -> bool:
    """Whether a file is literate-nav's SUMMARY.md, which is built but not meant for readers."""
    plugin = config.plugins.get("literate-nav")
    return plugin is not None and posixpath.basename(file.src_uri) == plugin.config["nav_file"]


def included_folders(config: MkDocsConfig) -> dict[str, str]:
    """The folders that mkdocs-monorepo-plugin copies into `docs_dir`, by their place there."""
    found = (getattr(plugin, "resolvedPaths", ()) for plugin in config.plugins.values())
    return {place.strip("/"): folder for paths in found for place, folder, *_ in paths}


def meta_plugin(config: MkDocsConfig) -> Any:
    return config.plugins.get(_META)


def folder_fields(config: MkDocsConfig) -> dict[str, Any]:
    """What each of Material's `.meta.yml` files says, by its path in `docs_dir`."""
    return getattr(meta_plugin(config), "meta", {})


def with_folder_fields(config: MkDocsConfig, fields: dict[str, Any]) -> dict[str, Any]:
    """Return the plugins as they would be with other `.meta.yml` files."""
    meta = copy(meta_plugin(config))
    meta.meta = fields
    return {**config.plugins, _META: meta}


def inherited_fields(file: File, config: MkDocsConfig) -> dict[str, Any]:
    """The front matter that Material's `.meta.yml` files give a page, the nearest winning."""
    files = folder_fields(config)
    return {
        str(key).lower(): value
        for name in sorted(files, key=len)
        if file.src_path.startswith(os.path.dirname(name))  # noqa: PTH120  (as Material does)
        for key, value in (files[name] or {}).items()
    }


def with_usual_braces(title: str, config: MkDocsConfig) -> str:
    """A title with `{{` and `}}` in place of the marks that mkdocs-macros was told to use."""
    options = config.plugins["macros"].config if "macros" in config.plugins else {}
    start, end = (options.get(f"j2_variable_{side}_string") for side in ("start", "end"))
    return title.replace(start, "{{").replace(end, "}}") if start and end else title


def has_access_level(text: str, inherited: dict[str, Any], config: MkDocsConfig) -> bool:
    """Whether a source names the readers whose password mkdocs-encryptcontent-plugin asks for."""
    return "encryptcontent" in config.plugins and bool((inherited | get_data(text)[1]).get("level"))


def foreign_keys(config: MkDocsConfig) -> set[str]:
    """Return the keys of front matter that we read, but that mean something else on this site."""
    return {"alias"} if "alias" in config.plugins else set()  # a name for [[wiki links]]


def print_page(config: MkDocsConfig) -> Iterator[Page]:
    """Describe print-site's page. It repeats the others, whose links are checked where they are."""
    plugin = config.plugins.get("print-site")
    if file := getattr(plugin, "print_file", None):
        owner, address = Owner(file.dest_uri, OwnerKind.TEMPLATE), Address.of(file.dest_uri)
        meta = FrontMatter(ignored_rules=("link-anchor",))
        yield Page(owner, address, address, Kind.AUXILIARY, Status.UNLISTED, meta=meta)


def is_encrypted(file: File) -> bool:
    """Whether mkdocs-encryptcontent-plugin guards a page. It takes the password out of `meta`."""
    return hasattr(file.page, "encryptcontent")


def notebook_download(file: File, config: MkDocsConfig) -> str | None:
    """Return the output file in which mkdocs-jupyter offers a notebook beside its page."""
    plugin: Any = config.plugins.get("mkdocs-jupyter")
    if plugin and plugin.config.get("include_source") and plugin.should_include(file):
        return posixpath.join(posixpath.dirname(file.dest_uri), posixpath.basename(file.src_uri))
    return None


def redirect_pages(config: MkDocsConfig, site: Site) -> dict[str, RedirectRule]:
    """The pages that mkdocs-redirects is going to write, as rules, by output file."""
    plugin = config.plugins.get("redirects")
    rules = {}
    for old, new in (plugin.config.get("redirect_maps") or {}).items() if plugin else ():
        with located(f"redirect_maps: {old}"):
            file = File(str(old).replace("\\", "/"), "", "", config.use_directory_urls).dest_uri
            target, url = read_target(str(new), site.url), urls.parse(urls.from_file(file))
            rules[file] = RedirectRule(url, target, origin="redirect_maps")
    return rules


def feeds(config: MkDocsConfig) -> Iterator[Page]:
    """Describe the feeds of mkdocs-rss-plugin."""
    for name, options in _rss_entries(config):
        for kind, file in dict(options.get("feeds_filenames") or {}).items():
            switches = "enabled", f"{kind.partition('_')[0]}_feed_enabled"
            if all(options.get(each, True) for each in switches):
                owner = Owner(f"{name}/{kind}", OwnerKind.FEED)
                yield Page(owner, Address.of(file), Address.of(file), Kind.FEED)


def _rss_entries(config: MkDocsConfig) -> Iterator[tuple[str, Any]]:
    """Name each entry of that plugin by the pages that it lists, or if those agree, by its files.

    Its place among the entries would not do, as it changes when another is dropped.
    """
    plugins = (each for each in config.plugins.values() if hasattr(each, "pages_to_filter"))
    entries = [getattr(each, "config", {}) for each in plugins]  # a hook has none
    paths = [each.get("match_path", ".*") for each in entries]
    for options, path in zip(entries, paths, strict=True):
        files = sorted(dict(options.get("feeds_filenames") or {}).items())
        key = repr(path if paths.count(path) == 1 else files)
        yield "rss" if paths == [".*"] else f"rss-{crc32(key.encode()):08x}", options


def keep_first_url(page: Any, first: str, url: str, guid: str, config: MkDocsConfig) -> None:
    """Offer a page's first URL to templates, and keep its id in mkdocs-rss-plugin's feeds."""
    page.first_url = page.url if first == url else urls.encode(first)[1:]
    is_same = urls.decode(urls.drop_index(page.canonical_url or guid)) == urls.decode(guid)
    for plugin in () if is_same else config.plugins.values():
        items = getattr(plugin, "pages_to_filter", [])
        for at, item in enumerate(items):
            if item.guid and item.guid == page.canonical_url:
                items[at] = _with_guid(item, guid)


def _with_guid(item: Any, guid: str) -> Any:
    if isinstance(item, tuple):  # as in version 1.16
        return item._replace(guid=guid)  # type: ignore[attr-defined]
    item.guid = guid
    return item


def other_languages(config: MkDocsConfig) -> list[str]:
    """Return the links of Material's language menu. Each may be a site of its own."""
    menu = config.extra.get("alternate")
    entries = menu if isinstance(menu, list) else []
    return [str(each["link"]) for each in entries if isinstance(each, dict) and "link" in each]
