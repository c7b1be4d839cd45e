"""What a build is given. Every step reads it, and none changes it."""

from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto
from typing import Any, TypeVar

from msgspec import Struct

from urlhygiene.build import site_address
from urlhygiene.build.environment import Environment
from urlhygiene.build.source_texts import SourceTexts
from urlhygiene.errors import UserError
from urlhygiene.hosts import HOSTS
from urlhygiene.hosts.host import Ability, Host
from urlhygiene.past.generator import Generator
from urlhygiene.past.live_site import Deployed
from urlhygiene.past.slug_rules import SlugRules
from urlhygiene.past.state import Contents
from urlhygiene.past.url_rules import RuleBook
from urlhygiene.record.model import Record
from urlhygiene.record.store import RecordFiles
from urlhygiene.record.targets import Anchor
from urlhygiene.redirects.rules import RedirectRule, read_rules
from urlhygiene.settings.schema import Settings
from urlhygiene.site.model import Site
from urlhygiene.site.sources import SourceTree
from urlhygiene.support.files import Folder
from urlhygiene.support.git import Repository
from urlhygiene.support.git_process import GitError
from urlhygiene.support.values import replace
from urlhygiene.urls import SiteUrl

T = TypeVar("T")


class Mode(Enum):
    BUILD = auto()
    PREVIEW = auto()
    """Reports, but never saves and never fails."""
    DRY_RUN = auto()
    """For a command, which does its own reporting: a preview in a scratch folder."""


class Job(Struct, frozen=True):
    site: Site
    settings: Settings
    mode: Mode
    environment: Environment
    file: RecordFiles
    deployed: Deployed
    recorded: Record
    """What the files on disk and the last deploy say, before git is asked."""
    previewed: Record | None
    """What the last preview showed, so that an open tab follows its page."""
    rules: Sequence[RedirectRule]
    anchor_rules: Sequence[Anchor]
    generator: Generator
    rule_book: RuleBook
    contents: Contents
    repository: Repository | None
    tree: SourceTree
    output: Folder

    @property
    def writes_sitemap(self) -> bool:
        return self.settings.sitemap and bool(self.site.canonical_url.origin)

    @property
    def hosts(self) -> dict[Host, Any]:
        """The hosts to write for, with their options."""
        if self.mode is Mode.BUILD:
            return self.environment.hosts(self.settings)
        # A preview's server reads no redirect file, and a real server must not get a preview's.
        return {host: None for host in HOSTS.values() if Ability.PERMANENT not in host.abilities}

    @property
    def is_locked(self) -> bool:
        return self.settings.locked or self.environment.is_locked

    @property
    def may_save(self) -> bool:
        return self.mode is Mode.BUILD and self.environment.may_save and not self.is_locked

    @property
    def own_address(self) -> dict[str, str]:
        """This build's config file, with the address that it gives the site."""
        return {} if self.mode is Mode.PREVIEW else site_address.own(self.site, self.generator)

    @property
    def slug_rules(self) -> SlugRules:
        return self.rule_book.today.slugs

    def with_git(self, work: Callable[[Repository | None], T]) -> tuple[T, list[str]]:
        """Do work that git can help with. If git fails, a build does without and gives a notice."""
        try:
            return work(self.repository), []
        except GitError as error:
            if self.mode is Mode.DRY_RUN:
                raise
            return work(None), [f"No old text and no dates could be read, as {error}"]


def open_job(
    site: Site,
    settings: Settings,
    mode: Mode,
    environment: Environment,
    generator: Generator,
    more_rules: Iterable[RedirectRule] = (),
    previewed: Record | None = None,
    file: RecordFiles | None = None,
) -> Job:
    """`more_rules` are another plugin's redirects, and `previewed` the last preview's record."""
    site = environment.adjust(site)
    _check_locations(site, settings)
    file = file or RecordFiles(site.root, settings.history, site.version)
    recorded, deployed = file.record, Deployed()
    if mode is not Mode.PREVIEW:
        deployed = environment.last_deploy(
            _addressed(site, recorded), settings, is_build=mode is Mode.BUILD
        )
    for copy in deployed.copies:
        recorded = copy.joined_to(recorded)
    rule_book = RuleBook(generator, site.content, SlugRules.of(settings))
    rules = [*more_rules, *read_rules(settings.redirects, site.url)]
    return Job(
        site,
        settings,
        mode,
        environment,
        file,
        deployed,
        recorded,
        previewed,
        [rule for rule in rules if not rule.anchor],
        [Anchor(f"{rule.old}#{rule.anchor}", rule.target) for rule in rules if rule.anchor],
        generator,
        rule_book,
        SourceTexts(site, generator.suffixes, rule_book.today, recorded.ids),
        Repository.around(site.root, site.content),
        SourceTree(site.root),
        Folder(site.output),
    )


def _addressed(site: Site, record: Record) -> Site:
    """A development config may have no address. The live site is then the one on record."""
    known = {url for config in record.sites.configs for url in record.sites.current(config)}
    return (
        replace(site, url=SiteUrl.parse(known.pop()))
        if len(known) == 1 and not site.url.origin
        else site
    )


def _check_locations(site: Site, settings: Settings) -> None:
    output = site.output.resolve()
    if site.root.is_relative_to(output):  # a site that is built into its own folder
        return
    private = {"history": settings.history} | {
        f"{host.name}.dir": options.dir
        for host, options in settings.host_options.items()
        if host.has_own_folder
    }
    for key, name in private.items():
        if (site.root / name).resolve().is_relative_to(output):
            raise UserError(
                f"{key}: {name} lies in the output folder, which is published and may be "
                "emptied. Choose a place outside it."
            )
