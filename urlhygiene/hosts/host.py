"""What a host is, and what its writer is given."""

from collections.abc import Callable, Collection, Iterable
from enum import Enum, auto
from typing import Any

from msgspec import Struct

from urlhygiene import urls
from urlhygiene.redirects.model import Redirects
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Site
from urlhygiene.support.files import Folder
from urlhygiene.support.schema import Group, Name


class Ability(Enum):
    PERMANENT = auto()
    """It answers 301 itself, rather than leave the redirect to the browser."""
    GONE = auto()
    """It answers 410."""
    QUERIES = auto()
    """It can match an old URL's query."""
    TREES = auto()
    """One rule can cover a whole folder."""
    CASE = auto()
    """It tells apart URLs that differ only by case or by a slash."""
    HTML_AT_FOLDER = auto()
    """It answers `/page/` with `page.html`, where there is such a file."""
    HTML_SUFFIX = auto()
    """It serves `/page.html` there, rather than send the visitor to `/page`."""


class OwnFolder(Group, frozen=True):
    """The options of a host whose files must not be published with the site."""

    dir: Name


class Deployment(Struct, frozen=True):
    site: Site
    catalog: Catalog
    redirects: Redirects
    output: Folder
    hosts: Collection["Host"]
    """All the hosts that this build writes for."""
    is_guarded: Callable[[str], bool] = lambda file: False
    """Whether an access rule keeps visitors from an output file."""

    @property
    def may_be_proxied(self) -> bool:
        """Whether the site has a sub-path that its files do not lie in. A proxy may take it off."""
        return not self.site.output.as_posix().endswith(urls.decode(self.site.url.base))

    def folder(self, options: OwnFolder) -> Folder:
        return Folder(self.site.root / options.dir / self.site.version)


class Host(Struct, frozen=True):
    name: str
    """Its word in the `hosts` setting, and the key of its options."""
    write: Callable[[Deployment, Any], Iterable[str]]
    """Given its options, writes its files, and returns notices of what it could not express."""
    files: tuple[str, ...]
    """What it writes into the output folder, or into its `OwnFolder`."""
    abilities: frozenset[Ability]
    deploy_hint: str
    """Completes "Deploy ...". `{options.NAME}` stands for one of its options."""
    options: type[Group] | None = None
    is_default: bool = False
    builders: tuple[str, ...] = ()
    """Variables that only its own builders set. There it is a default, in place of its rival."""
    server: str = ""
    """How the `Server` header of its answers starts, where that says more than the settings."""
    refused_in_names: str = ""
    """Characters for which it refuses a deploy, if a file's name holds one."""
    leaves_out: Callable[[Deployment], Iterable[str]] = lambda _: ()
    """The old URLs, and trees as `/old/*`, that get no rule despite its abilities.

    `verify` asks, and has no output folder to read.
    """

    def is_rival_of(self, other: "Host") -> bool:
        """Whether the two write one file, in different dialects."""
        shares_a_file = not set(self.files).isdisjoint(other.files)
        return shares_a_file and self is not other and not self.has_own_folder

    @property
    def has_own_folder(self) -> bool:
        return self.options is not None and issubclass(self.options, OwnFolder)
