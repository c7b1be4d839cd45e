"""What a build is given. `steps` hands each step its part."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import Any

from msgspec import Struct

from urlhygiene.build import other_sites, site_address
from urlhygiene.build.environment import Environment
from urlhygiene.build.sources import Sources, SourceTexts
from urlhygiene.build.stored import Stored
from urlhygiene.errors import UserError
from urlhygiene.hosts import HOSTS
from urlhygiene.hosts.host import Ability, Host
from urlhygiene.output.folder import OutputFolder
from urlhygiene.past.deploys.last_deploy import Deployed
from urlhygiene.past.deploys.store import Answer
from urlhygiene.past.git.generator import Generator
from urlhygiene.past.git.url_rules import RuleBook
from urlhygiene.placing.slug_rules import SlugRules
from urlhygiene.privacy import guards
from urlhygiene.privacy.guards import Guards
from urlhygiene.record.model import Record
from urlhygiene.record.site_addresses import SiteAddresses
from urlhygiene.record.store import RecordFiles
from urlhygiene.record.targets import Anchor
from urlhygiene.redirects.rules import RedirectRule, read_rules
from urlhygiene.settings.schema import Settings
from urlhygiene.site.model import Purpose, Site
from urlhygiene.site.sources import SourceTree
from urlhygiene.support.git import Repository
from urlhygiene.support.values import replace


class Mode(Enum):
    BUILD = auto()
    PREVIEW = auto()
    """Reports, but never saves and never fails."""
    DRY_RUN = auto()
    """For a command, which does its own reporting: a preview in a scratch folder."""


class Job(Struct, frozen=True, dict=True):
    site: Site
    settings: Settings
    mode: Mode
    environment: Environment
    stored: Stored
    sources: Sources
    rules: Sequence[RedirectRule]
    anchor_rules: Sequence[Anchor]
    output: OutputFolder

    @property
    def hosts(self) -> dict[Host, Any]:
        """The hosts to write for, with their options."""
        if self.mode is Mode.BUILD:
            return self.environment.hosts(self.settings, self.site)
        # A preview's server reads no redirect file, and a real server must not get a preview's.
        return {host: None for host in HOSTS.values() if Ability.PERMANENT not in host.abilities}

    @property
    def is_locked(self) -> bool:
        return self.settings.locked or self.environment.is_locked

    @property
    def may_save(self) -> bool:
        return self.mode is Mode.BUILD and self.environment.may_save and not self.is_locked

    @property
    def deploys(self) -> bool:
        return _deploys(self.site, self.mode, self.environment)

    @property
    def is_for_the_public(self) -> bool:
        """Whether it is a build that has to leave out what was never published."""
        is_meant = self.site.purpose is Purpose.PUBLISHING and self.may_save  # to note what it had
        return self.mode is Mode.BUILD and (is_meant or self.environment.is_ci or self.deploys)

    @property
    def answers_for_live_pages(self) -> bool:
        """Whether it must account for every page of the live site. Others may just be behind."""
        is_other = self.environment.is_other_branch(self.site, self.stored.deployed)
        return self.deploys and not is_other

    @cached_property
    def own_address(self) -> dict[str, str]:
        """This build's config file, with the address that it gives the site."""
        return (
            {} if self.mode is Mode.PREVIEW else site_address.own(self.site, self.sources.generator)
        )

    @cached_property
    def known_addresses(self) -> SiteAddresses:
        known, generator, tree = self.stored.record.sites, self.sources.generator, self.sources.tree
        return known if self.site.version else site_address.handed_on(known, generator, tree)

    @cached_property
    def addresses(self) -> SiteAddresses:
        """Those to serve by, as a site that has moved is there with or without the user's word."""
        known = self.known_addresses
        for config, url in self.own_address.items():
            known = known.at(config, url)
        return known


def open_job(
    site: Site,
    settings: Settings,
    mode: Mode,
    environment: Environment,
    generator: Generator,
    more_rules: Iterable[RedirectRule] = (),
    previewed: Record | None = None,
    file: RecordFiles | None = None,
    asks_site: bool = False,
) -> Job:
    """`more_rules` are another plugin's redirects, and `previewed` the last preview's record.

    With `asks_site`, a command reads the last deploy's record on a laptop too.
    """
    site = environment.adjust(site)
    _check_locations(site, settings)
    file = file or RecordFiles(site.root, settings.history, site.version)
    if generator.suffixes and mode is not Mode.PREVIEW:
        other_sites.refuse_shared_history(site, settings.history, file.record.sites)
    tree, deployed = SourceTree(site.root), Deployed(Answer.UNREADABLE)
    deploys = _deploys(site, mode, environment)
    is_asked = asks_site or deploys or environment.is_ci or settings.must_read_the_site
    if is_asked and mode is not Mode.PREVIEW:
        lock = file.of_all_versions
        # A development config may have no address. The live site is then the one on record.
        url = site.url if site.url.origin else site_address.on_record(lock.sites) or site.url
        deployed = environment.last_deploy(replace(site, url=url), settings, lock)
        deployed = deployed.unmasked(lock, tree, site.content)
    stored = Stored(file, deployed, previewed)
    guarded = guards.in_sources(site) if generator.suffixes else []
    slug_rules = SlugRules.of(settings, Guards.read(site, guarded, settings.disallowed))
    rule_book = RuleBook(generator, site.content, slug_rules)
    sources = Sources(
        generator,
        rule_book,
        SourceTexts(site, generator.suffixes, rule_book.today, stored.record.ids),
        tree,
        Repository.around(site.root, site.content, may_fetch=mode is not Mode.PREVIEW),
        needs_git=mode is Mode.DRY_RUN,
    )
    rules = [*more_rules, *read_rules(settings.redirects, site.url)]
    pages = [rule for rule in rules if not rule.anchor]
    anchors = [Anchor(f"{rule.old}#{rule.anchor}", rule.target) for rule in rules if rule.anchor]
    output = OutputFolder(site.output)
    return Job(site, settings, mode, environment, stored, sources, pages, anchors, output)


def _deploys(site: Site, mode: Mode, environment: Environment) -> bool:
    is_pushed = mode is Mode.BUILD and site.branch is not None
    return mode is not Mode.PREVIEW and environment.deploys(is_pushed=is_pushed)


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
