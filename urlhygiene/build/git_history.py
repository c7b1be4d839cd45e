"""Opens a site's past for a build, and says what to do where git's part is out of reach."""

from collections.abc import Collection, Mapping, Sequence
from itertools import filterfalse
from typing import NamedTuple

from urlhygiene.build import untracked
from urlhygiene.build.sources import Sources
from urlhygiene.build.stored import Stored
from urlhygiene.past.git.commits import Commits
from urlhygiene.past.git.old_files import follow_files
from urlhygiene.past.git.reach import MOST_COMMITS, reach_back
from urlhygiene.past.git.reader import GitReader, Layout
from urlhygiene.past.git.replay import Replay
from urlhygiene.past.joining import Past
from urlhygiene.past.state import State
from urlhygiene.placing.slug_rules import SlugRules
from urlhygiene.placing.url_assignment import Surroundings
from urlhygiene.record.copies import Copy
from urlhygiene.record.facts import value_of
from urlhygiene.record.model import Record
from urlhygiene.record.versions import corrections, is_release, without_takeovers
from urlhygiene.settings.schema import Settings
from urlhygiene.site.model import Page, Site
from urlhygiene.site.owner import Owner
from urlhygiene.site.sources import source_name
from urlhygiene.support.git import Repository
from urlhygiene.support.git_process import GitError
from urlhygiene.support.values import replace


class CaughtUp(NamedTuple):
    past: Past
    own_urls: Collection[str]
    """Those that this checkout's lock has, or has had."""
    committed_urls: Collection[str]
    """Those that a committed lock has had. With no git, the lock on disk is taken for that."""
    seen_in_git: Collection[str] = ()
    """The sources whose change of URL git has shown."""
    notices: Sequence[str] = ()
    has_every_commit: bool = False
    """Whether git has shown the sources of every commit since the lock last changed."""
    has_every_url: bool = False
    """Whether those also tell the URLs, which they do not where a hook moves pages."""
    uncommitted: Collection[str] = ()
    """The sources and config files that differ from the last commit."""
    not_in_git: Collection[Owner] = ()
    """The pages whose URL no commit will show, such as those which a plugin makes."""
    is_shallow: bool = False
    deploys: Sequence[Copy] = ()
    """Their copies, with all the names that git has helped to restore."""


def catch_up(
    site: Site,
    settings: Settings,
    stored: Stored,
    sources: Sources,
    repository: Repository | None,
    today: State,
    around: Surroundings,
    *,
    deploys: bool,
) -> CaughtUp:
    """Join the lock's versions in git, the files on disk and the last deploy's copies."""
    past, lock = Past(stored.record, with_sections=settings.anchors), stored.file.copy
    # A new version of a site starts from what the others know.
    is_new_version = not stored.record.is_built and stored.inherited.is_built
    lock = Copy.of(stored.inherited) if is_new_version else lock
    caught_up, replay = CaughtUp(past, stored.file.record.urls, lock.record.urls), None
    pages = [each.page for each in today.versions.values() if each.given and each.page]
    behind = _behind(pages, stored.file.record, sources.slug_rules, settings)
    if repository:
        ignored = untracked.folders(settings, sources.slug_rules, stored.record, pages)
        layout = replace(
            layout_of(site, stored, sources),
            ignored=ignored,
            forerunners=stored.forerunners if is_new_version else (),
            is_deployed=deploys and not stored.deployed.copies,
        )
        reader, rules = GitReader(repository, layout), sources.rule_book.today
        reach = reach_back(reader, rules, lock, behind)
        commits = Commits(reader, reach.commits, rules)
        replay = Replay(past, commits, today, replace(around, stored=stored.record.urls))
        # A deploy's copy may be older than all that a shallow clone has, and tells more.
        has_states = not (repository.is_shallow and stored.deployed.copies)
        # No commit is published as any one version of a site.
        replay.run(is_published=not site.version, has_states=has_states)
        past.files = follow_files(commits, past.record, site.url.origin) if settings.files else {}
        own = stored.file.record.urls | (set() if is_new_version else past.committed)
        has_sources = has_states and bool(layout.suffixes) and repository.holds(site.content)
        has_lock = layout.lock in reader.committed and lock.record.is_built
        has_every_commit = has_sources and has_lock and reach.is_whole
        # The next deploy has to work out the URLs that the lock lacks today.
        real = replay.real_urls
        has_urls = real.are_all_known and all(map(real.is_known, behind[:: 1 + len(behind) // 10]))
        has_urls = has_urls and not any((site.root / each).is_symlink() for each in behind)
        notices = [_CUT_SHORT] if reach.is_cut_short else []
        notices += [_URLS_UNKNOWN] if deploys and behind and not has_urls else []
        caught_up = CaughtUp(
            past,
            own_urls=own,
            committed_urls=past.committed,
            seen_in_git=reach.seen_in_git,
            notices=[] if stored.deployed.copies else notices,
            has_every_commit=has_every_commit,
            has_every_url=has_every_commit and has_urls,
            uncommitted=_uncommitted(reader) if repository.head else (),
            not_in_git=replay.not_in_git,
            is_shallow=repository.is_shallow,
        )
    past.add_lock(lock)
    deployed = stored.deployed.unmasked(past.record, sources.tree, site.content)
    for copy in deployed.copies:
        past.add_deploy(copy)
    for name in () if deployed.copies else sorted(deployed.versions.keys() & stored.forerunners):
        other = deployed.versions[name]
        past.add_copy(other if behind else without_takeovers(other, stored.file.record))
    if site.version:
        _correct(past, stored, deployed.versions, today)
    if stored.previewed:
        past.add_copy(Copy.of(stored.previewed))
    if replay:
        replay.recall_deleted(today)
    return caught_up._replace(deploys=deployed.copies)


def _correct(past: Past, stored: Stored, deployed: Mapping[str, Copy], today: State) -> None:
    """Ask the versions that follow the main branch about the pages that this one would lose.

    A patch from a release branch is newer than `dev`, and has its pages in their older files. And
    the user may have answered a plain build, whose lines have no version.
    """
    others, here = {**stored.file.versions, **deployed}, today.versions.keys()
    asked = {""} if stored.record.is_built else set(filterfalse(is_release, stored.forerunners))
    for name in sorted(others.keys() & asked):
        found = corrections(past.stored, others[name].record, here, is_current=bool(name))
        if found.holders:
            past.add_copy(Copy.of(found))


_URLS_UNKNOWN = (
    "Git cannot tell the URLs of old commits, as a hook or a plugin moves pages, or a source is a "
    "symbolic link."
)
_CUT_SHORT = (
    f"Only the last {MOST_COMMITS} commits that affect URLs are read, and none from when the site "
    "was in another folder. For the URLs of older ones, run: urlhygiene recover"
)


def _uncommitted(reader: GitReader) -> set[str]:
    """Leave out what lies behind a link, as no commit is ever seen to have that."""
    root = reader.repository.root
    return {path for each in reader.uncommitted for path in each if not (root / path).is_symlink()}


def _behind(
    pages: Sequence[Page], record: Record, rules: SlugRules, settings: Settings
) -> list[str]:
    """Return the sources whose URL the lock lacks."""

    def is_behind(page: Page) -> bool:
        last = value_of(record.places, record.ids.get(page.owner, ""))
        choices = [each.url for each in rules.choices(page, record.named(page.owner), last)]
        return record.latest(page.owner) not in choices and not settings.is_untracked(choices[0])

    return [p.source for p in pages if record.is_built and not p.is_copy and is_behind(p)]


def layout_of(site: Site, stored: Stored, sources: Sources) -> Layout:
    content = site.content
    # The record may know the sources from before their folder was renamed.
    names = (fact.value.owner.source for fact in stored.record.pages.values())
    elsewhere = {s.partition("/")[0] for s in names if not s.startswith(f"{content}/")}
    folders = {content, *(elsewhere - {"", ".."} if content != "." else ())}
    return Layout(
        sorted(folders) if sources.generator.suffixes else [],
        sources.generator.suffixes,
        source_name(site.root / stored.file.name, site.root),
        site.version,
        sources.generator.config_files,
        sources.generator.folder_config,
        sources.rule_book.of_commit,
    )


def missing_evidence(repository: Repository | None, source: str) -> str | None:
    """Say why git may lack a source's old text, and name the cure. None if it has all."""
    try:
        if repository is None:
            cause = "git is not at hand. Build in a clone, with git installed."
        elif not repository.holds(source):
            cause = "the sources are in a submodule, or outside the site's own repository."
        elif repository.is_shallow:
            cause = "this clone is shallow. To cure that: git fetch --unshallow"
        else:
            return None
    except GitError:
        return missing_evidence(None, source)
    return f"Old text, which shows where a page went, is out of reach: {cause}"
