"""What a build is given. Every step reads it, and none changes it."""

from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto
from functools import cache, cached_property, reduce
from typing import Any, TypeVar

from msgspec import Struct

from urlhygiene.build.environment import Environment
from urlhygiene.build.generator import Generator
from urlhygiene.build.live_site import Recalled
from urlhygiene.build.slug_rules import SlugRules
from urlhygiene.build.source_texts import SourceTexts
from urlhygiene.build.url_rules import RuleBook
from urlhygiene.errors import UserError
from urlhygiene.hosts import HOSTS
from urlhygiene.hosts.host import Ability, Host
from urlhygiene.past.snapshot import Snapshot
from urlhygiene.past.texts import Texts
from urlhygiene.past.watching import Watch
from urlhygiene.record.anchors import Anchor
from urlhygiene.record.model import History
from urlhygiene.record.store import HistoryFile
from urlhygiene.redirects.rules import RedirectRule, read_rules
from urlhygiene.settings.schema import Settings
from urlhygiene.site.model import Page, Site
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


class Job(Struct, frozen=True, dict=True):
    site: Site
    settings: Settings
    mode: Mode
    environment: Environment
    file: HistoryFile
    recorded: History
    """The file's history with the snapshots', each under the file names of its day."""
    snapshots: Sequence[Snapshot]
    inherited: History
    """From other versions of the site, or from the last preview. Its loss is no fault."""
    rules: Sequence[RedirectRule]
    anchor_rules: Sequence[Anchor]
    generator: Generator
    repository: Repository | None
    tree: SourceTree
    notices: Sequence[str]
    output: Folder
    other_texts: Texts | None = None
    """For a site that is not known by its sources."""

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
    def watch(self) -> Watch:
        return Watch(self.settings.anchors, self.settings.files, self.generator.dates_feed_ids)

    @cached_property
    def slug_rules(self) -> SlugRules:
        return SlugRules.of(self.settings)

    @cached_property
    def candidates(self) -> Callable[[Page], list[Page]]:
        """A page at each URL that it could take, best first."""
        return cache(self.slug_rules.options)

    def possible_urls(self, page: Page) -> list[str]:
        """Those of its candidates. A recorded one that only the first edition gives comes first."""
        if self.slug_rules.keeps(page, self.recorded):
            return [page.native.url]
        options = [option.url for option in self.candidates(page)]
        if self.recorded.latest(page.owner) == options[0]:
            return options
        former = (option.url for option in self.slug_rules.first_edition.options(page))
        kept = [url for url in former if url not in options and url in self.recorded.urls]
        return [*kept, *options]

    @cached_property
    def rule_book(self) -> RuleBook:
        return RuleBook(self.generator, self.site.content, self.slug_rules)

    @cached_property
    def texts(self) -> Texts:
        return self.other_texts or SourceTexts(
            self.site,
            self.generator.suffixes,
            self.rule_book.today,
            self.recorded.by_owner,
            self.snapshots,
            with_sections=self.settings.anchors,
        )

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
    previewed: History | None = None,
) -> Job:
    """`more_rules` are another plugin's redirects, and `previewed` the last preview's history."""
    site = environment.adjust(site)
    _check_locations(site, settings)
    file = HistoryFile(site.root, settings.history, site.version)
    recalled = Recalled()
    if mode is not Mode.PREVIEW:
        recalled = environment.recall(
            _addressed(site, file.history), settings, is_build=mode is Mode.BUILD
        )
    recorded = reduce(History.merged, (each.history for each in recalled.snapshots), file.history)
    inherited = previewed or History()
    if not recorded.built:  # a new version starts from what the others know
        inherited = file.other_versions().merged(inherited)
    rules = [*more_rules, *read_rules(settings.redirects, site.url)]
    return Job(
        site,
        settings,
        mode,
        environment,
        file,
        recorded,
        recalled.snapshots,
        inherited,
        [rule for rule in rules if not rule.anchor],
        [Anchor(f"{rule.old}#{rule.anchor}", rule.target) for rule in rules if rule.anchor],
        generator,
        Repository.around(site.root),
        SourceTree(site.root),
        recalled.notices,
        Folder(site.output),
    )


def _addressed(site: Site, history: History) -> Site:
    """A development config may have no address. The live site is then the one on record."""
    known = {url for config in history.sites.configs for url in history.sites.current(config)}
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
