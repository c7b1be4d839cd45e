"""Finds a site's config, and reads our settings from it with no generator installed."""

import runpy
import sys
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager, redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple

from urlhygiene.errors import UserError, located
from urlhygiene.settings import mkdocs_yaml
from urlhygiene.settings.schema import Settings, parse_settings

GENERATORS = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "properdocs.yaml", "pelicanconf.py")
OWN_FILE = "urlhygiene.yml"
"""Bare settings, for the commands that run no generator. They prefer it to the site's config."""


class Config(NamedTuple):
    root: Path
    settings: Settings
    site_url: str | None = None
    language: str = "en"


def find_config(given: Path | None, *names: str) -> Path | None:
    """The file that the user named, or else the first of these in the current folder."""
    found = given or next((Path(name) for name in names if Path(name).is_file()), None)
    return found.absolute() if found else None


def load_config(given: Path | None) -> Config:
    """The settings as a build would get them, even from an entry that is not enabled."""
    path = find_config(given, OWN_FILE, *GENERATORS)
    if path is None:
        return Config(Path.cwd(), Settings())
    with located(path.name):
        raw, url, language = _from_python(path) if path.suffix == ".py" else _from_yaml(path)
        url = url if isinstance(url, str) else None
        return Config(path.parent, parse_settings(raw), url, str(language or "en"))


@contextmanager
def running(config: Path) -> Iterator[None]:
    """Run a site's own code as its generator would, but keep it out of our output."""
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(config.parent))
    with chdir(config.parent), redirect_stdout(sys.stderr):
        yield


def _from_python(path: Path) -> tuple[Any, Any, Any]:
    try:
        with running(path):
            names = runpy.run_path(str(path))
    except Exception as error:  # a config can raise anything
        raise UserError(f"cannot be run: {error!r}") from None
    return names.get("URLHYGIENE"), names.get("SITEURL"), names.get("DEFAULT_LANG")


def _from_yaml(path: Path) -> tuple[Any, Any, Any]:
    data = mkdocs_yaml.load(path)
    if path.name == OWN_FILE or not data.keys() & {"site_name", "plugins"}:
        return data, None, None
    theme = data["theme"] if isinstance(data.get("theme"), Mapping) else {}
    ours = mkdocs_yaml.plugins(data).get("urlhygiene")
    return ours, data.get("site_url"), theme.get("language") or theme.get("locale")
