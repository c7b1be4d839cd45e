"""Finds a site's config, and reads our settings from it with no generator installed."""

import os
import runpy
import sys
import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import chdir, contextmanager, redirect_stdout
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from urlhygiene import urls
from urlhygiene.errors import UserError, located
from urlhygiene.settings import mkdocs_yaml
from urlhygiene.settings.slugs import SlugSettings
from urlhygiene.support.schema import as_data, convert
from urlhygiene.support.values import replace
from urlhygiene.urls import SiteUrl

if TYPE_CHECKING:
    from urlhygiene.settings.schema import Settings

GENERATORS = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "properdocs.yaml", "pelicanconf.py")
ZENSICAL_FILE = "zensical.toml"
OWN_FILE = "urlhygiene.yml"
"""Bare settings, for the commands that run no generator. They prefer it to the site's config."""


class Config(Struct, frozen=True, dict=True):
    path: Path
    written: dict[str, Any]
    """Our settings, not yet checked."""
    site_url: str | None = None
    language: str = "en"
    mkdocs_file: Path | None = None
    """The site's `mkdocs.yml`, which other generators read too, or its `zensical.toml`."""
    docs_dir: str = "docs"
    site_dir: str = ""
    """The output folder, if the config is one that tells."""

    @property
    def root(self) -> Path:
        return self.path.parent

    @cached_property
    def settings(self) -> "Settings":
        from urlhygiene.settings.schema import Settings

        with located(self.path.name):
            return convert(self.written, Settings)

    @property
    def slug_settings(self) -> SlugSettings:
        """The `slugs` settings. If there are no others, the slow hosts and rules go unimported."""
        if self.written.keys() - {"slugs"}:
            return self.settings
        with located(self.path.name):
            return convert(self.written, SlugSettings)

    def address(self, given: str | None) -> SiteUrl | None:
        """The site's address: the one that the user has given, or else the config's."""
        url = urls.parse_external(given) if given else self.site_url
        return SiteUrl.parse(url) if url else None


def find_config(given: Path | None, *names: str) -> Path | None:
    """The file that the user named, or else the first of these in the current folder."""
    found = given or next((Path(name) for name in names if Path(name).is_file()), None)
    return found.absolute() if found else None


def load_config(given: Path | None) -> Config:
    """Read the settings as a build would get them, even from an entry that is not enabled."""
    path = find_config(given, OWN_FILE, *GENERATORS, ZENSICAL_FILE) or Path.cwd() / OWN_FILE
    own = path.with_name(OWN_FILE) if path.suffix == ".toml" else path
    with located(own.name):
        config = _from_python(own) if own.suffix == ".py" else _from_yaml(own)
    toml = path if path.suffix == ".toml" else path.with_name(ZENSICAL_FILE)
    if own.suffix == ".py" or not toml.is_file():
        return config
    with located(toml.name):
        return _with_site(config, toml, site_settings(toml))


def site_settings(
    path: Path, read: Callable[[Path], str] = mkdocs_yaml.from_disk, *, is_literal: bool = False
) -> dict[str, Any]:
    """Read a `mkdocs.yml` or a `zensical.toml`, which have the same keys."""
    if path.suffix != ".toml":
        return mkdocs_yaml.load(path, read, is_literal=is_literal)
    try:
        data = tomllib.loads(read(path))
    except ValueError as error:
        raise UserError(f"is not valid TOML ({error}).") from None
    return data["project"] if isinstance(data.get("project"), dict) else data


@contextmanager
def running(config: Path) -> Iterator[None]:
    """Run a site's own code as its generator would, but keep it out of our output."""
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(config.parent))
    sys.stdout.flush()
    ours = os.dup(1)
    os.dup2(2, 1)  # for the programs that it starts
    try:
        with chdir(config.parent), redirect_stdout(sys.stderr):
            yield
    finally:
        os.dup2(ours, 1)
        os.close(ours)


def python_settings(path: Path) -> dict[str, Any]:
    try:
        with running(path):
            return runpy.run_path(str(path))
    except Exception as error:  # a config can raise anything
        raise UserError(f"cannot be run: {error!r}") from None
    finally:  # a config that it has imported may be edited before it is next run
        for each in path.parent.glob("*.py"):
            if getattr(sys.modules.get(each.stem), "__file__", "") == str(each):
                del sys.modules[each.stem]


def _from_python(path: Path) -> Config:
    names = python_settings(path)
    settings, language = as_data(names.get("URLHYGIENE")), names.get("DEFAULT_LANG")
    return Config(path, settings, _text(names.get("SITEURL")), str(language or "en"))


def _from_yaml(path: Path) -> Config:
    data = site_settings(path) if path.exists() else {}
    if path.name == OWN_FILE or not data.keys() & {"site_name", "plugins"}:
        return Config(path, as_data(data))
    config = Config(path, as_data(mkdocs_yaml.plugins(data).get("urlhygiene")))
    return _with_site(config, path, data)


def _with_site(config: Config, path: Path, data: Mapping[str, Any]) -> Config:
    theme = data["theme"] if isinstance(data.get("theme"), Mapping) else {}
    return replace(
        config,
        site_url=_text(data.get("site_url")),
        language=str(theme.get("language") or theme.get("locale") or "en"),
        mkdocs_file=path,
        docs_dir=_text(data.get("docs_dir")) or "docs",
        site_dir=_text(data.get("site_dir")) or "site",
    )


def _text(value: object) -> str | None:
    return value if isinstance(value, str) else None
