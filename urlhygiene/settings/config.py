"""Finds a site's config, and reads our settings from it with no generator installed."""

import runpy
import sys
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager, redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple

import click
import yaml

from urlhygiene.errors import UserError, located
from urlhygiene.settings.schema import Settings, parse_settings
from urlhygiene.site import front_matter
from urlhygiene.support import files

GENERATORS = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "properdocs.yaml", "pelicanconf.py")
_OWN = "urlhygiene.yml"
"""Bare settings, for `check` on the output of any other generator."""

config_option = click.option(
    "-f",
    "--config-file",
    "config",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The site's config. Default: mkdocs.yml or pelicanconf.py in this folder.",
)


class Config(NamedTuple):
    root: Path
    settings: Settings
    site_url: str | None = None
    language: str = "en"


def find(given: Path | None, *names: str) -> Path | None:
    given = given or click.get_current_context().obj
    found = given or next((Path(name) for name in names if Path(name).is_file()), None)
    return found.absolute() if found else None


@contextmanager
def running(config: Path) -> Iterator[None]:
    """Run a site's own code as its generator would, but keep it out of our output."""
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(config.parent))
    with chdir(config.parent), redirect_stdout(sys.stderr):
        yield


def read_config(given: Path | None) -> Config:
    """The settings, without the generator, which need not be installed."""
    path = find(given, _OWN, *GENERATORS)
    if path is None:
        return Config(Path.cwd(), Settings())
    text = files.read_text(path)
    with located(path.name):
        raw, url, language = _from_python(path) if path.suffix == ".py" else _from_yaml(text, path)
        url = url if isinstance(url, str) else None
        return Config(path.parent, parse_settings(raw), url, str(language or "en"))


def _from_python(path: Path) -> tuple[Any, Any, Any]:
    try:
        with running(path):
            names = runpy.run_path(str(path))
    except Exception as error:  # a config can raise anything
        raise UserError(f"cannot be run: {error!r}") from None
    return names.get("URLHYGIENE"), names.get("SITEURL"), names.get("DEFAULT_LANG")


class _AnyTag(yaml.SafeLoader):
    """Reads tags such as `!ENV` and `!!python/name:` as nothing, and runs no code."""


_AnyTag.add_multi_constructor("", lambda *_: None)


def _from_yaml(text: str, path: Path) -> tuple[Any, Any, Any]:
    front_matter.load_yaml(text, first_line=1)  # for its limits and its messages
    try:
        data = yaml.load(text, _AnyTag) or {}
    except (yaml.YAMLError, ValueError) as error:
        raise UserError(f"is not valid YAML ({error}).") from None
    if not isinstance(data, dict):
        raise UserError("is not a mapping of keys to values.")
    if path.name == _OWN or not data.keys() & {"site_name", "plugins", "INHERIT"}:
        return data, None, None
    plugins = data.get("plugins") or []
    entries = plugins if isinstance(plugins, list) else [plugins]
    ours = (
        each["urlhygiene"] for each in entries if isinstance(each, Mapping) and "urlhygiene" in each
    )
    raw = next(ours, None)
    if isinstance(raw, dict):
        raw.pop("enabled", None)
    theme = data["theme"] if isinstance(data.get("theme"), dict) else {}
    return raw, data.get("site_url"), theme.get("language") or theme.get("locale")
