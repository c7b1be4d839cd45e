"""The `Generator` of a built folder. We cannot run it, so git has only the lock to tell."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct

from urlhygiene.build.job import Job, Mode, open_job
from urlhygiene.build.session import environment_for, mode_for
from urlhygiene.past.git.generator import OldConfig, ReadFile
from urlhygiene.record.public import bundle
from urlhygiene.record.store import RecordFiles
from urlhygiene.redirects.rules import RedirectRule
from urlhygiene.settings.config import Config, site_settings
from urlhygiene.site.model import Page, Site
from urlhygiene.site.sources import source_name
from urlhygiene.support.files import read_if_present
from urlhygiene.support.values import replace
from urlhygiene.urls import INDEX, SiteUrl

_USUAL_FOLDERS = ("public", "site", "_site", "dist", "out", "output", "*build/html", "*build")
_CONFIGS = {
    **dict.fromkeys(["hugo.toml", "hugo.yaml", "config/_default/hugo.toml"], "baseURL"),
    **dict.fromkeys(["config.toml", "config.yaml", "config/_default/config.toml"], "base_?URL"),
    **dict.fromkeys(["conf.py", "docs/conf.py", "doc/conf.py", "source/conf.py"], "html_baseurl"),
    "docs/source/conf.py": "html_baseurl",
    "_config.yml": "url",
}
"""Where Hugo, Zola, Sphinx, Jekyll and Hexo have the site's address, each with its key."""
_ADDRESS = r"""(?im)^{key}[ \t]*[:=][ \t]*["']?(https?://[\w.:/~%-]+)["']?[ \t]*(?:#.*)?$"""
_JEKYLLS_SUB_PATH = re.compile(
    r"""(?m)^baseurl[ \t]*:[ \t]*["']?(?!null\b|https?:)/?(\w[\w./~%-]*)"""
)
_OUTPUT_KEYS = "publishDir|output_dir|destination|public_dir"
_OUTPUT_FOLDER = re.compile(rf"""(?im)^(?:{_OUTPUT_KEYS})[ \t]*[:=][ \t]*["']?([\w.][\w./-]*)""")


class UnknownGenerator(Struct, frozen=True):
    config: Config
    suffixes: tuple[str, ...] = ()
    prefers_yaml: bool = True
    folder_config: str = ""

    @property
    def config_files(self) -> list[str]:
        if self.config.mkdocs_file:
            return [self.config.mkdocs_file.name]
        return [name for name in _CONFIGS if self.written_url(name)][:1]

    @property
    def address(self) -> SiteUrl | None:
        written = next(map(self.written_url, self.config_files), None)
        return SiteUrl.parse(written) if written else None

    def written_url(self, config: str) -> str | None:
        path = self.config.mkdocs_file
        if path and path.name == config:
            url = site_settings(path, is_literal=True).get("site_url")
            return url if isinstance(url, str) else None
        text = read_if_present(self.config.root / config) if config in _CONFIGS else ""
        found = re.search(_ADDRESS.format(key=_CONFIGS.get(config)), text)
        if found and config == "_config.yml" and (below := _JEKYLLS_SUB_PATH.search(text)):
            return f"{found[1].rstrip('/')}/{below[1]}"
        return found[1] if found else None

    def heading_id(self, source: str, heading: str) -> str:
        return ""

    def read_config(self, read: ReadFile, folder_configs: Sequence[str] = ()) -> OldConfig | None:
        return None

    def describe(self, config: OldConfig, root: Path, source: str) -> Page | None:
        return None

    def copies(self, config: OldConfig, source: str, texts: Iterable[tuple[str, str]]) -> bool:
        return True


def site_of(config: Config, folder: Path, url: SiteUrl, named: SiteUrl | None = None) -> Site:
    """The commands in its messages give `apply` the folder, and any address that was `named`."""
    return Site(
        root=config.root,
        content=source_name(config.root / config.docs_dir, config.root),
        output=folder.absolute(),
        url=url,
        canonical_url=url,
        language=config.language,
        arguments=(source_name(folder, Path.cwd()), *(("--site-url", str(named)) if named else ())),
        url_advice="pass --site-url",
        config=config.path if config.path.exists() else None,
    )


def open_folder_job(
    config: Config,
    site: Site,
    mode: Mode,
    file: RecordFiles,
    asks_site: bool,
    rules: Iterable[RedirectRule] = (),
) -> Job:
    """The generator has chosen every URL, so the settings for slugs do nothing."""
    settings, mode = replace(config.settings, slugs=False), mode_for(mode)
    environment, generator = environment_for(mode), UnknownGenerator(config)
    return open_job(
        site, settings, mode, environment, generator, rules, file=file, asks_site=asks_site
    )


def likely_folder(config: Config) -> Path:
    """Find the folder that `apply` was run on: by the record there, the config or its name."""
    places = [f"{'*/' * depth}{bundle.FILE}" for depth in (1, 2, 3)]
    texts = (read_if_present(config.root / name) for name in _CONFIGS)
    places += (f"{name}/{INDEX}" for text in texts for name in _OUTPUT_FOLDER.findall(text))
    places += (f"{above}{name}/{INDEX}" for above in ("", "*/") for name in _USUAL_FOLDERS)
    found = (path.parent for each in places for path in sorted(config.root.glob(each)))
    return next(found, config.root / (config.site_dir or "DIR"))
