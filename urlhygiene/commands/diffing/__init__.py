"""`diff`: what the working tree does to the URLs that a commit published."""

from collections.abc import Iterator

from urlhygiene import urls
from urlhygiene.build.dry_run import DryRun
from urlhygiene.commands.diffing.earlier_site import EarlierSite, resolve
from urlhygiene.errors import UserError
from urlhygiene.matching.changes import Change, Fate, Subject
from urlhygiene.past.changes import subject_of
from urlhygiene.record.targets import Anchor
from urlhygiene.site.model import Page
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.support.wording import command


def diff(site: DryRun, name: str | None) -> list[Change]:
    job = site.job
    if job.sources.repository is None:
        raise UserError(
            f"{job.site.root} is not in a git repository, so there is nothing to compare."
        )
    comparison = _Comparison(
        site, EarlierSite(site, job.sources.repository, resolve(job.sources.repository, name))
    )
    found = {*comparison.pages(), *comparison.files(), *comparison.anchors()}
    tracked = (
        each
        for each in found
        if not job.settings.is_untracked(urls.split(each.old or each.new or "")[0])
    )
    return sorted(
        tracked,
        key=lambda each: (each.fate.value, each.subject.value, each.old or "", each.new or ""),
    )


def what_is_unseen(site: DryRun) -> str:
    if arguments := site.job.site.arguments:
        return (
            "This shows only what a run has recorded, and a run that loses a page records nothing. "
            f"For the rest, build the site and run `{command('apply', *arguments, '--dry-run')}`."
        )
    if not site.job.settings.anchors:
        return ""
    return "Ids from includes, plugins and raw HTML are not compared here. A build checks them."


class _Comparison:
    def __init__(self, site: DryRun, earlier: EarlierSite) -> None:
        self._job, self._plan, self._catalog = site.job, site.plan, site.plan.catalog
        self._earlier = earlier
        self._reported = {each.url for each in site.plan.problems if each.rule == "url-lost"}

    def pages(self) -> Iterator[Change]:
        earlier, heirs = self._earlier, self._earlier.heirs
        known: set[Owner] = set()
        for owner, url in earlier.live.items():
            holder = self._page_at(url)
            heir = self._catalog.by_owner.get(heirs.get(owner, Owner("")))
            if holder and heir and heir.url != url:  # another page has taken its URL
                known.add(heir.owner)
                yield Change(Fate.MOVED, Subject.PAGE, url, heir.url, heir.source)
            elif holder:
                known.add(holder.owner)
            elif found := self._fate(url, owner):
                page = self._page_at(found.new or "")
                known.update([page.owner] if page and "#" not in str(found.new) else ())
                yield found
        for owner, page in self._catalog.by_owner.items():
            # With no lock, a commit tells only of its sources.
            could_know = earlier.lock.is_built or (
                owner.kind is OwnerKind.SOURCE
                and not owner.language
                and page.path
                and self._job.sources.tree.find(owner.name)
            )
            if owner not in known and could_know:
                yield Change(Fate.ADDED, subject_of(owner), None, page.url, page.source or None)

    def files(self) -> Iterator[Change]:
        """They enter the lock only as they leave."""
        earlier, has_sources = self._earlier, bool(self._job.sources.generator.suffixes)
        for entry in self._plan.record.entries.values():
            owner, url = entry.owner, entry.url
            if owner and owner.kind is OwnerKind.FILE and url not in self._catalog.file_at:
                was_live = (
                    owner.name in earlier.files if has_sources else url not in earlier.lock.urls
                )
                is_new = was_live and entry.page and not entry.page.first
                if is_new and (found := self._fate(url, owner)):
                    yield found

    def anchors(self) -> Iterator[Change]:
        resolver = self._plan.anchor_resolver
        for anchor, source, is_title in (
            self._earlier_anchors() if self._job.settings.anchors else ()
        ):
            spot = resolver.spot(anchor)
            if spot is None or resolver.is_live(spot):  # it shares its page's fate
                continue
            if end := resolver.end(spot):
                heir = self._page_at(end)
                yield Change(
                    Fate.MOVED, Subject.ANCHOR, anchor.url, end, (heir and heir.source) or source
                )
            elif resolver.is_retired(spot) or anchor.url in self._plan.record.forgotten:
                yield Change(Fate.GONE, Subject.ANCHOR, anchor.url, None, source)
            elif not is_title:  # a link to that lands at the top of the page, which is right
                yield Change(Fate.LOST, Subject.ANCHOR, anchor.url, None, source)

    def _earlier_anchors(self) -> Iterator[tuple[Anchor, str | None, bool]]:
        earlier = self._earlier
        for version in earlier.changed:
            url, path = earlier.live.get(version.owner), version.owner.name
            for each in version.sections() if url else ():
                if each.id:
                    yield Anchor(f"{url}#{urls.escape(each.id)}"), path, each.level == 1
        if not self._job.sources.generator.suffixes:  # with no sources, only the lock can tell
            had, live = {each.url for each in earlier.lock.anchors}, set(earlier.live.values())
            news = (each for each in self._plan.record.anchors if each.url not in had)
            pages = {self._landing(url): url for url in live}
            for line in news:
                if url := pages.get(self._landing(line.page_url)):
                    yield Anchor(f"{url}#{urls.escape(line.id)}"), None, False

    def _landing(self, url: str) -> str | None:
        spot = self._plan.anchor_resolver.spot(Anchor(url))
        return spot[0] if spot else url

    def _page_at(self, url: str) -> Page | None:
        path = urls.split(url)[0]
        page = self._catalog.page_of.get(self._catalog.file_at.get(path, ""))
        return page if page and page.tracked and page.url == path else None

    def _fate(self, url: str, owner: Owner) -> Change | None:
        """For a URL at which there is no page today."""
        subject, redirect = subject_of(owner), self._plan.redirects.match(url)
        if redirect and redirect.target:
            heir = self._page_at(redirect.target)
            source = (heir and heir.source) or owner.source or None
            return Change(Fate.MOVED, subject, url, redirect.target, source)
        if redirect or url in self._plan.record.forgotten:
            return Change(Fate.GONE, subject, url, None, owner.source or None)
        # A config for development may just leave feeds out.
        is_off = subject is Subject.FEED and url not in self._reported
        is_lost = not (is_off or url in self._catalog.file_at)
        return Change(Fate.LOST, subject, url, None, owner.source or None) if is_lost else None
