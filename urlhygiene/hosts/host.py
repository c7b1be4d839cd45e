"""What a host is, and what its writer is given."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import Any, NamedTuple

from msgspec import Struct

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.hosts.providers import Provider
from urlhygiene.output.folder import OutputFolder
from urlhygiene.redirects.model import Redirects
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Problem, Site
from urlhygiene.support.files import Folder, read_if_present, sweep
from urlhygiene.support.schema import Group, Name

SIGNATURE = "# Written by urlhygiene."
BLOCK_REMARK = ": rewritten by each build. Your own rules outrank it."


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


class Deployment(Struct, frozen=True, dict=True):
    site: Site
    catalog: Catalog
    redirects: Redirects
    output: OutputFolder
    hosts: Collection["Host"]
    """All the hosts that this build writes for."""
    is_guarded: Callable[[str], bool] = lambda file: False
    """Whether an access rule keeps visitors from an output file."""
    provider: Provider | None = None

    @cached_property
    def may_be_proxied(self) -> bool:
        """Whether the site has a sub-path that its files do not lie in. A proxy may take it off."""
        return not self.site.output.as_posix().endswith(urls.decode(self.site.url.base))

    def may_be_live(self, path: str) -> bool:
        """Whether a path from the host's root is a live one, behind a proxy that takes that off."""
        return self.may_be_proxied and self.catalog.twin_of(path) is not None

    def may_hold_live(self, folder: str) -> bool:
        """Like `may_be_live`, for any path below a folder."""
        return self.may_be_proxied and folder in self.catalog.folders

    def files_behind_a_proxy(self) -> dict[str, str]:
        """Return the paths that a rule would take from live files there, each with a file to test.

        If that file lies at the top of the server's folder, the site does, and the rule must yield.
        """
        files = self.catalog.file_at if self.may_be_proxied else {}
        rules = self.redirects.from_root(self.site.url.base) if files else Redirects()
        plain = min(filter(urls.is_plain, files.values()), default=urls.INDEX)
        return {
            path: f"/{file if urls.is_plain(file) else plain}"
            for own, file in sorted(files.items())
            for path in dict.fromkeys([own, own.removesuffix("/") or "/"])
            if rules.match(path)
        }

    def loop_through(
        self, takes: Callable[[str], object], target: str, file: str
    ) -> Iterator[Problem]:
        """Report a rule of the user's, if ours lead from its target to a path that it `takes`."""
        site = self.site.url
        end = site.local(target) or site.inside(urls.respell(target))
        back = self.redirects.match(end) if end and target else None
        start = back.target if back else None
        if start and not urls.is_external(start) and takes(site.base + start):
            message = f"the redirect from {start} in {file} hides a page, and {end} leads back."
            yield Problem("redirect", start, message, "The page has moved back. Remove your rule.")

    def write_signed(self, options: OwnFolder, texts: Mapping[str, str], setting: str) -> None:
        """Write files into a host's own folder, or none if one there lacks our `SIGNATURE`."""
        folder = Folder(self.site.root / options.dir / self.site.version)
        for path in (folder.path / name for name in texts):
            if path.is_file() and not read_if_present(path).startswith(SIGNATURE):
                raise UserError(
                    f"{path}: is not ours to replace. Move it, or choose another {setting}."
                )
        sweep(folder.path)
        for name, text in texts.items():
            folder.update(name, text.encode())


def only(source: str) -> Callable[[str], bool]:
    """Return the test of a rule that takes one path, with or without its slash."""
    return lambda path: urls.ignoring_slash(path) == urls.ignoring_slash(urls.respell(source))


class Gap(NamedTuple):
    """Old URLs that a plain static host cannot serve."""

    olds: Sequence[str]
    why: str
    needs: Ability = Ability.PERMANENT
    """What a host needs, to serve them with a rule."""
    suits_404_page: bool = False
    """Whether the 404 page's script is a good enough stand-in, where there is one."""


class Host(Struct, frozen=True):
    name: str
    """Its word in the `hosts` setting, and the key of its options."""
    write: Callable[[Deployment, Any], Iterable[str | Gap | Problem]]
    """Given its options, writes its files, and tells of what it could not express."""
    files: tuple[str, ...]
    """What it writes into the output folder, or into its `OwnFolder`."""
    abilities: frozenset[Ability]
    deploy_hint: str
    """Completes "Deploy ...". `{options.NAME}` stands for one of its options."""
    options: type[Group] | None = None
    is_default: bool = False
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
