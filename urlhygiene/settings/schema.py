"""The settings, as one schema for both generators."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from itertools import combinations
from typing import TYPE_CHECKING, Annotated, Any, Literal

import msgspec
from msgspec import Meta, field

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.hosts import HOSTS
from urlhygiene.hosts.host import Host
from urlhygiene.lint import RULES, Rules
from urlhygiene.settings.slugs import SlugSettings
from urlhygiene.support.schema import Group, Name, as_data, convert

if TYPE_CHECKING:
    _HostName = str
    _HostOptions = SlugSettings
else:  # each host brings its name and its options
    _HostName = Literal[*HOSTS]
    _HostOptions = msgspec.defstruct(
        "HostOptions",
        [(name, host.options, host.options()) for name, host in HOSTS.items() if host.options],
        bases=(SlugSettings,),
    )

_Path = Annotated[str, Meta(pattern=r"^[/*][^\x00-\x1f\x7f]*$(?!\n)")]


class RobotsOptions(Group, frozen=True):
    """What to add to robots.txt."""

    disallow: tuple[_Path, ...] = ()


class NotFoundWords(Group, frozen=True):
    """What the 404 page says, in place of our words for the page's language."""

    removed: str = ""
    suggestions: str = ""


class Settings(_HostOptions, frozen=True):
    """The settings of urlhygiene, in mkdocs.yml or as URLHYGIENE in pelicanconf.py."""

    history: Name = "urls.lock"
    locked: bool = False
    published: bool | Name = "auto"
    untracked: tuple[_Path, ...] = ()
    anchors: bool = True
    files: bool = True
    hosts: tuple[_HostName, ...] | None = None
    redirects: dict[str, str | Literal[410]] = field(default_factory=dict)
    links_from: tuple[Name, ...] | Name = ()
    not_found: NotFoundWords | bool = True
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

    @property
    def must_read_the_site(self) -> bool:
        """Whether `published` was turned on by hand."""
        return self.published not in (False, "auto")

    def is_untracked(self, url: str) -> bool:
        return any(fnmatchcase(urls.decode(url), urls.decode(glob)) for glob in self.untracked)

    @property
    def linking_files(self) -> Sequence[str]:
        return [self.links_from] if isinstance(self.links_from, str) else self.links_from

    @property
    def not_found_words(self) -> dict[str, str] | None:
        """The 404 page's words that the user has set. None if the page is to be left alone."""
        if isinstance(self.not_found, bool):
            return {} if self.not_found else None
        return {name: text for name, text in msgspec.structs.asdict(self.not_found).items() if text}

    @property
    def longest_url(self) -> int | None:
        """The most characters that the url-length rule passes. None if it is off."""
        options = RULES["url-length"].configured(self.rules)
        return min(options.warn_at - 1, options.error_above) if options else None

    @property
    def disallowed(self) -> Sequence[str]:
        return self.robots_options.disallow if self.robots_options else ()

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
    return convert(as_data(raw), Settings)


def settles_existing_urls(raw: Any) -> bool:
    """Whether settings decide on a site's existing URLs, by `slugs.existing` or `slugs: false`."""
    slugs = as_data(raw).get("slugs")
    return parse_settings(raw).slugs is False or (isinstance(slugs, dict) and "existing" in slugs)


def json_schema() -> dict[str, Any]:
    schema = msgspec.json.schema(Settings)
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
