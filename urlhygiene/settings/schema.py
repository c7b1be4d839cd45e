"""The settings, as one schema for both generators."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from itertools import combinations
from pathlib import PurePath
from typing import TYPE_CHECKING, Annotated, Any, Literal

import msgspec
from msgspec import Meta, field

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.hosts import HOSTS
from urlhygiene.hosts.host import Host
from urlhygiene.lint import RULES, Rules
from urlhygiene.slugs import Edition, Script, slugify
from urlhygiene.support.schema import Name, Section, explain

if TYPE_CHECKING:
    _HostName = str
    _HostOptions = Section
else:  # each host brings its name and its options
    _HostName = Literal[*HOSTS]
    _HostOptions = msgspec.defstruct(
        "HostOptions",
        [(name, host.options, host.options()) for name, host in HOSTS.items() if host.options],
        bases=(Section,),
    )

_Path = Annotated[str, Meta(pattern=r"^[/*][^\x00-\x1f\x7f]*$(?!\n)")]


class Slugs(Section, frozen=True):
    """How titles become URLs."""

    existing: Literal["move", "keep"] = "move"
    headings: bool = False
    tidy_paths: bool = False
    script: Script = "auto"
    fillers: tuple[str, ...] | None = None
    keep: tuple[str, ...] = ()
    replace: dict[str, str] = field(default_factory=dict)
    max_length: Annotated[int, Meta(ge=1)] = 60
    with_id: bool = False

    def apply(self, title: str, language: str, *, whole: bool = False, edition: Edition = 2) -> str:
        """A title's slug under these settings. `whole` keeps its fillers."""
        return slugify(
            title,
            language=language,
            script=self.script,
            max_length=self.max_length,
            fillers=() if whole else self.fillers,
            keep=self.keep,
            replace=self.replace,
            edition=edition,
        )


class RobotsOptions(Section, frozen=True):
    """What to add to robots.txt."""

    disallow: tuple[_Path, ...] = ()


class Settings(_HostOptions, frozen=True):
    """The settings of urlhygiene, in mkdocs.yml or as URLHYGIENE in pelicanconf.py."""

    slugs: Slugs | bool = True
    history: Name = "urls.lock"
    locked: bool = False
    published: bool | Name = False
    untracked: tuple[_Path, ...] = ()
    anchors: bool = True
    files: bool = True
    hosts: tuple[_HostName, ...] | None = None
    redirects: dict[str, str | Literal[410]] = field(default_factory=dict)
    canonical: bool = True
    sitemap: bool = True
    robots: RobotsOptions | bool = False
    rules: Rules = Rules()  # type: ignore[valid-type]
    fail_on: Literal["error", "warning", "never"] = "error"

    def __post_init__(self) -> None:
        for one, other in combinations(self.host_options, 2):
            if one.is_rival_of(other):
                raise UserError(
                    f"hosts lists both {one.name} and {other.name}, which need different rules in "
                    f"{one.files[0]}. Keep the one that serves the site."
                )

    def is_untracked(self, url: str) -> bool:
        return any(fnmatchcase(urls.decode(url), urls.decode(glob)) for glob in self.untracked)

    @property
    def slug_options(self) -> Slugs | None:
        """None if URLs are left to the generator."""
        return Slugs() if self.slugs is True else self.slugs or None

    @property
    def longest_url(self) -> int | None:
        """The most characters that the url-length rule passes. None if it is off."""
        options = RULES["url-length"].configured(self.rules)
        return min(options.warn_at - 1, options.error_above) if options else None

    @property
    def robots_options(self) -> RobotsOptions | None:
        return RobotsOptions() if self.robots is True else self.robots or None

    @property
    def host_options(self) -> dict[Host, Any]:
        """Each chosen host, or else each default one, with its options if it has any."""
        defaults = [name for name, host in HOSTS.items() if host.is_default]
        chosen = (HOSTS[name] for name in (defaults if self.hosts is None else self.hosts))
        return {host: getattr(self, host.name) if host.options else None for host in chosen}


def parse_settings(raw: object) -> Settings:
    if raw is not None and not isinstance(raw, Mapping):
        raise UserError(
            "the settings must be a mapping of keys to values, such as {'slugs': False}."
        )
    data = _nest(_plain(raw or {}))
    try:
        return msgspec.convert(data, Settings)
    except msgspec.ValidationError as error:
        raise UserError(explain(error, Settings, data)) from None


def settles_existing_urls(raw: Any) -> bool:
    """Whether settings say in so many words what becomes of a site's existing URLs."""
    slugs = _nest(_plain(raw or {})).get("slugs")
    return parse_settings(raw).slugs is False or (isinstance(slugs, dict) and "existing" in slugs)


def json_schema() -> dict[str, Any]:
    schema = msgspec.json.schema(Settings)
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _plain(value: Any, depth: int = 0) -> Any:
    """Plain data. A key with nothing after it is as good as absent."""
    if isinstance(value, Mapping) and depth < 4:
        return {str(k): _plain(v, depth + 1) for k, v in value.items() if v is not None}
    return str(value) if isinstance(value, PurePath) else value


def _nest(data: dict[str, Any]) -> dict[str, Any]:
    """Take `slugs.headings: true` as the manual spells it."""
    for key in [key for key in data if re.fullmatch(r"\w+\.[\w-]+", key)]:
        section, _, name = key.partition(".")
        if isinstance(data.setdefault(section, {}), dict):
            data[section][name] = data.pop(key)
    return data
