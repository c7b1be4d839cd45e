"""The pages that old sources made, under the `mkdocs.yml` of their time."""

import posixpath
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import Any

from mkdocs.config.base import ValidationError
from mkdocs.config.config_options import PathSpec
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, set_exclusions
from mkdocs.utils import markdown_extensions

from mkdocs_urlhygiene import filters, internals, neighbours
from mkdocs_urlhygiene.blog import as_post
from mkdocs_urlhygiene.pages import HIDING, Describer
from mkdocs_urlhygiene.sources import SourceFolders
from urlhygiene.build.facade import (
    OldConfig,
    Page,
    ReadFile,
    UserError,
    clean_name,
    mkdocs_yaml,
    outline,
    read_today,
    replace,
)

_DEFAULTS = {"use_directory_urls": True, "exclude_docs": "", "draft_docs": ""}
_URL_FIELDS = ("draft", "date", "slug", "categories", "lang", "level", *HIDING)
_BLOG_OPTIONS = (
    "blog_dir",
    "post_dir",
    "post_url_format",
    "post_url_date_format",
    "post_url_max_categories",
    "draft_if_future_date",
)


class OldSources:
    suffixes = tuple(markdown_extensions)
    prefers_yaml = True

    def __init__(self, config: MkDocsConfig, folders: SourceFolders) -> None:
        self._config, self._folders = config, folders
        self._name = Path(config.config_file_path or "mkdocs.yml").name
        self._ids = outline.markdown_ids(config.markdown_extensions, config.mdx_configs)

    @cached_property
    def _today(self) -> tuple[dict[str, Any], list[str]]:
        return read_today(self._folders.root, partial(_load, self._name))

    @property
    def config_files(self) -> list[str]:
        return self._today[1]

    @property
    def folder_config(self) -> str:
        meta = neighbours.meta_plugin(self._config)
        return str(meta.config.meta_file) if meta else ""

    def heading_id(self, source: str, heading: str) -> str:
        return self._ids(heading)

    def written_url(self, config: str) -> str | None:
        with suppress(UserError):
            url = mkdocs_yaml.load(self._folders.root / config, is_literal=True).get("site_url")
            return url if isinstance(url, str) else None
        return None

    def read_config(self, read: ReadFile, folder_configs: Sequence[str] = ()) -> OldConfig | None:
        old, new = _load(self._name, read), self._today[0]
        if not old:
            return None
        options = {
            key: old.get(key, default)
            for key, default in _DEFAULTS.items()
            if old.get(key, default) != new.get(key, default)
        }
        if _blogs(old) != _blogs(new):
            options["blogs"] = _blogs(old)
        if _languages(old) != _languages(new):
            options["languages"] = _languages(old)
        content = self._folders.content
        if old.get("docs_dir") != new.get("docs_dir"):
            content = clean_name(str(old.get("docs_dir") or "docs"))
        was, now = mkdocs_yaml.plugins(old), mkdocs_yaml.plugins(new)
        meta = {
            posixpath.relpath(path, content): _folder_fields(path, read)
            for path in (folder_configs if was.keys() & {"meta", "material/meta"} else ())
        }
        if (fields := _for_urls(meta)) != _for_urls(neighbours.folder_fields(self._config)):
            options["meta"] = fields
        if filters.options_in(was) != filters.options_in(now):
            options["filters"] = filters.options_in(was)
        ours = was.get("urlhygiene")
        settings = None if ours == now.get("urlhygiene") else ours or {}
        return OldConfig(content, options, "urlhygiene" in was, settings)

    def describe(self, config: OldConfig, root: Path, source: str) -> Page | None:
        folders = replace(self._folders, root=root, content=config.content, is_copied=False)
        if not (included := self._included(config, folders, source, (root / source).read_bytes())):
            return None
        file, then = included
        describer = Describer(then, folders)
        for blog in self._blogs_with(config.options):
            posts = posixpath.normpath(blog.config.post_dir.format(blog=blog.config.blog_dir))
            if file.src_uri.startswith(f"{posts}/"):
                try:
                    post = internals.resolve_post(blog, file, then)
                except (PluginError, KeyError, ValueError):  # bad fields, or a bad URL format
                    return None
                return post and as_post(describer.describe_plain(file), post, blog.config)
        if i18n := neighbours.i18n_plugin(then):
            layout = import_module(f"mkdocs_static_i18n.{i18n.config.docs_structure}")
            languages = (i18n.default_language, i18n.all_languages, then)
            locale = layout.create_i18n_file(file, i18n.default_language, *languages).locale
            if locale not in (config.options.get("languages") or i18n.build_languages):
                return None
            file = layout.create_i18n_file(file, locale, *languages)
            set_exclusions([file], then)
        return describer.describe_plain(file)

    def copies(self, config: OldConfig, source: str, texts: Iterable[tuple[str, str]]) -> bool:
        folders = replace(self._folders, content=config.content, is_copied=False)
        return self._included(config, folders, source, b"") is not None

    def _included(
        self, old: OldConfig, folders: SourceFolders, source: str, content: bytes
    ) -> tuple[File, MkDocsConfig] | None:
        """Return a source's file and the config of the time, unless that left it out."""
        try:
            name, then = folders.uri(source), self._config_with(old.options)
        except ValidationError:  # that config could not be built
            return None
        if name is None:
            return None
        then["docs_dir"] = str(folders.root / old.content)  # static-i18n looks for its files there
        file = File(name, then.docs_dir, "", then.use_directory_urls)
        file.abs_src_path = str(folders.root / source)
        set_exclusions([file], then)
        if file.inclusion.is_excluded():
            return None
        if (options := old.options.get("filters")) or filters.options_in(then.plugins):
            in_place = copy(file)  # the rules of a .mkdocsignore are about its real path
            in_place.content_bytes = content
            in_place.abs_src_path = str(self._folders.root / source)
            if filters.leave_out(in_place, options, then):
                return None
        return file, then

    def _config_with(self, options: Mapping[str, Any]) -> MkDocsConfig:
        config = copy(self._config)
        for key, value in options.items():
            if key in ("exclude_docs", "draft_docs"):
                config[key] = PathSpec().run_validation(value or "")
            elif key in _DEFAULTS:
                config[key] = value
            elif key == "meta":
                config["plugins"] = neighbours.with_folder_fields(config, value)
        return config

    def _blogs_with(self, options: Mapping[str, Any]) -> list[Any]:
        blogs = internals.active_blogs(self._config)
        if "blogs" not in options:
            return blogs
        copies = [copy(blog) for blog in blogs[:1] * len(options["blogs"])]
        for blog, written in zip(copies, options["blogs"], strict=False):
            defaults = type(blog.config)
            blog.config = copy(blog.config)
            blog.config.update(
                {key: getattr(defaults, key).default for key in _BLOG_OPTIONS} | written
            )
        return copies


def _load(name: str, read: ReadFile) -> dict[str, Any] | None:
    try:
        return mkdocs_yaml.load(Path(name), lambda path: read(path.as_posix()) or "")
    except UserError:
        return None


def _folder_fields(name: str, read: ReadFile) -> dict[str, Any]:
    """One that cannot be read stops the build, which then publishes nothing."""
    fields = _load(name, read)
    return {"draft": True} if fields is None else fields


def _for_urls(meta: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """Keep those fields of the `.meta.yml` files that decide whether and where a page is built."""
    kept = {
        name: {key: value for key, value in fields.items() if key in _URL_FIELDS}
        for name, fields in sorted(meta.items())
        if isinstance(fields, dict)
    }
    return {name: fields for name, fields in kept.items() if fields}


def _languages(config: Mapping[str, Any]) -> list[Any]:
    """Return those that static-i18n is told to build."""
    match mkdocs_yaml.plugins(config).get("i18n"):
        case {"languages": list(some)}:
            return [e.get("locale") for e in some if isinstance(e, dict) and e.get("build", True)]
    return []


def _blogs(config: Mapping[str, Any]) -> list[dict[str, Any]]:
    """For each of Material's blogs, the options that give its posts their URLs."""
    return [{k: each[k] for k in _BLOG_OPTIONS if k in each} for each in mkdocs_yaml.blogs(config)]
