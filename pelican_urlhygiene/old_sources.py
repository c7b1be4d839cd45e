"""The pages that old sources made, under the Pelican config of their time."""

import fnmatch
import posixpath
import re
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, partial
from pathlib import Path, PurePosixPath
from typing import Any

from docutils.nodes import make_id
from pelican import signals
from pelican.contents import Article
from pelican.contents import Page as PelicanPage
from pelican.readers import Readers
from pelican.settings import DEFAULT_CONFIG

from pelican_urlhygiene import contents, neighbours
from pelican_urlhygiene.contents import Subsite
from pelican_urlhygiene.literal_config import UNKNOWN, read_settings
from urlhygiene.build.facade import (
    OldConfig,
    Page,
    Purpose,
    ReadFile,
    Site,
    clean_name,
    outline,
    read_if_present,
    read_today,
    replace,
    source_name,
    urls,
)

_LISTED = re.compile(r"""pelican_urlhygiene|["'.]urlhygiene["']""")
_STATIC_LINK = re.compile(r"""[{|](?:static|attach|filename)[|}](?=([^\n"<>#?]+))""")
"""It runs on past the file's name, which may have spaces and brackets."""
_URL_SETTINGS = (
    *(
        f"{kind}_{ending}"
        for kind in ("ARTICLE", "PAGE")
        for ending in ("URL", "SAVE_AS", "LANG_URL", "LANG_SAVE_AS", "PATHS", "EXCLUDES")
    ),
    *("SLUGIFY_SOURCE", "SLUGIFY_USE_UNICODE", "SLUGIFY_PRESERVE_CASE", "SLUG_REGEX_SUBSTITUTIONS"),
    *("DEFAULT_LANG", "DEFAULT_CATEGORY", "USE_FOLDER_AS_CATEGORY", "DEFAULT_METADATA"),
    *("FILENAME_METADATA", "PATH_METADATA", "EXTRA_PATH_METADATA"),
    *("WITH_FUTURE_DATES", "IGNORE_FILES", "STATIC_PATHS", "STATIC_EXCLUDES"),
)
PUBLISHING = "publishconf.py"
_HOLDS_BACK = "URLHYGIENE_HOLDS_BACK"


class OldSources:
    prefers_yaml, folder_config = False, ""

    def __init__(self, settings: dict[str, Any], site: Site, config: str) -> None:
        self._settings, self._site, self._config = settings, site, config
        self._readers: dict[str, Any] = {}
        self._links = cache(_static_links)
        configs = settings["MARKDOWN"].get("extension_configs", {})
        others = [e for e in settings["MARKDOWN"].get("extensions", ()) if e not in configs]
        self._ids = outline.markdown_ids([*configs, *others], configs)

    @cached_property
    def _today(self) -> tuple[dict[str, Any], list[str]]:
        return read_today(self._site.root, partial(read_settings, self._config))

    @property
    def config_files(self) -> list[str]:
        more = [PUBLISHING] if self._site.purpose else []
        return list(dict.fromkeys([*self._today[1], *more]))

    @cached_property
    def _holds_back_today(self) -> bool:
        return self._holds_back(lambda name: read_if_present(self._site.root / name))

    def _holds_back(self, read: ReadFile) -> bool:
        """Whether posts wait for their date in public, though this build's config shows them."""
        is_development = self._site.purpose is Purpose.DEVELOPMENT
        settings = read_settings(PUBLISHING, read) if is_development else None
        return (settings or {}).get("WITH_FUTURE_DATES") is False

    @cached_property
    def suffixes(self) -> tuple[str, ...]:
        extensions = self._readers_for(OldConfig(self._site.content, {})).extensions
        return tuple(f".{extension}" for extension in extensions if extension != "static")

    def heading_id(self, source: str, heading: str) -> str:
        return str(make_id(heading)) if source.endswith(".rst") else self._ids(heading)

    def written_url(self, config: str) -> str | None:
        settings = read_settings(config, lambda name: read_if_present(self._site.root / name))
        return url if isinstance(url := (settings or {}).get("SITEURL"), str) else None

    def read_config(self, read: ReadFile, folder_configs: Sequence[str] = ()) -> OldConfig | None:
        # A publishconf.py may be younger than the pelicanconf.py that it imports.
        old = next(filter(None, (read_settings(name, read) for name in self._today[1])), None)
        if old is None:
            return None
        changed = {
            key: old.get(key, DEFAULT_CONFIG.get(key))
            for key in (*_URL_SETTINGS, "PATH", "URLHYGIENE")
            if old.get(key) is not UNKNOWN and old.get(key) != self._today[0].get(key)
        }
        # With no PATH, the folder comes from the command line.
        content = clean_name(str(old["PATH"])) if "PATH" in old.keys() & changed else None
        changed.pop("PATH", None)
        ours = (changed.pop("URLHYGIENE") or {}) if "URLHYGIENE" in changed else None
        if (holds_back := self._holds_back(read)) != self._holds_back_today:
            changed[_HOLDS_BACK] = holds_back
        texts = (read(name) or "" for name in self._today[1])
        is_enabled = "URLHYGIENE" in old and old.get("PLUGINS") is None
        is_enabled = is_enabled or any(_LISTED.search(text) for text in texts)
        return OldConfig(content or self._site.content, changed, is_enabled, ours)

    def describe(self, config: OldConfig, root: Path, source: str) -> Page | None:
        readers, name = self._readers_for(config), posixpath.relpath(source, config.content)
        settings = readers.settings
        is_page, is_article = is_a("PAGE", name, settings), is_a("ARTICLE", name, settings)
        if name.startswith("../") or not (is_page or is_article):
            return None
        settings["PATH"] = str(root / config.content)
        kind = PelicanPage if is_page else Article
        try:
            with signals.content_object_init.muted():  # other plugins must not take it for today's
                content = readers.read_file(settings["PATH"], name, kind)
            neighbours.place_in_hierarchy(content)
            is_saved = content.is_valid() and (content.save_as or content.status == "draft")
            if not (is_saved and _has_its_slug(content)):
                return None
        except Exception:  # a reader may raise anything, and Pelican then skips the file too
            return None
        subsite = Subsite(replace(self._site, root=root), settings, "")
        if subsite.is_foreign(content):
            given = settings["I18N_SUBSITES"].get(content.lang, {})
            output = given.get("OUTPUT_PATH", self._site.output / content.lang)
            own = settings | {key: given[key] for key in _URL_SETTINGS if key in given}
            content.settings = own = own | {"DEFAULT_LANG": content.lang, "OUTPUT_PATH": output}
            if not (its_own := Subsite.of(own, subsite.site)):
                return None
            subsite, content.in_default_lang = its_own, True
        page = contents.describe(content, subsite, content.save_as or "unsaved-draft.html")
        is_held = not is_page and config.options.get(_HOLDS_BACK, self._holds_back_today)
        return replace(page, due=getattr(content, "date", None)) if is_held else page

    def copies(self, config: OldConfig, source: str, texts: Iterable[tuple[str, str]]) -> bool:
        settings = {**self._settings, **config.options}
        paths = (Path(settings["PATH"], each) for each in settings["STATIC_PATHS"])  # or absolute
        settings["STATIC_PATHS"] = [source_name(each, settings["PATH"]) for each in paths]
        if is_a("STATIC", posixpath.relpath(source, config.content), settings):
            return True
        links = (link for each in texts for link in self._links(config.content, *each))
        return any(map(re.compile(rf"{re.escape(source)}(?![\w-]|\.\w)").match, links))

    def _readers_for(self, config: OldConfig) -> Any:
        key = repr(config.options)
        if key not in self._readers:
            uncached = {"CACHE_CONTENT": False, "LOAD_CONTENT_CACHE": False}
            self._readers[key] = Readers({**self._settings, **uncached, **config.options})
        return self._readers[key]


def _static_links(content: str, path: str, text: str) -> list[str]:
    """Return the files that a source has Pelican copy, each with whatever follows it."""
    links = map(urls.decode, _STATIC_LINK.findall(text.replace("\\", "")))
    return [clean_name(f"{content if e[0] == '/' else posixpath.dirname(path)}/{e}") for e in links]


def is_a(kind: str, name: str, settings: dict[str, Any]) -> bool:
    """Whether Pelican comes upon a file as it walks the folders of articles, pages or statics."""

    def holds(folder: str, path: str) -> bool:
        return PurePosixPath(path).is_relative_to(folder)

    def is_ignored(top: str) -> bool:
        names = PurePosixPath(name).relative_to(top).parts or [PurePosixPath(name).name]
        return any(fnmatch.filter(names, pattern) for pattern in settings["IGNORE_FILES"])

    excluded = [folder for folder in settings[f"{kind}_EXCLUDES"] if holds(folder, name)]
    # An excluded folder at or above the start of a walk excludes nothing.
    return any(
        holds(top, name) and all(holds(folder, top) for folder in excluded) and not is_ignored(top)
        for top in settings[f"{kind}_PATHS"]
    )


def _has_its_slug(content: Any) -> bool:
    """Whether a page has a usable path. With no slug, Pelican writes one such as `blog/.html`."""
    return bool(getattr(content, "slug", "")) or hasattr(content, "override_save_as")
