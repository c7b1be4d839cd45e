"""`diff`: what the working tree does to the URLs that a commit published."""

from collections.abc import Iterator

from urlhygiene import urls
from urlhygiene.build.dry_run import DryRun
from urlhygiene.commands.earlier_site import EarlierSite, resolve
from urlhygiene.errors import UserError
from urlhygiene.matching.changes import Difference, Fate, Subject
from urlhygiene.record.anchors import Anchor
from urlhygiene.site.model import Page
from urlhygiene.site.owner import Owner, OwnerKind

_SUBJECTS = {OwnerKind.FEED: Subject.FEED, OwnerKind.FILE: Subject.FILE}


def diff(site: DryRun, name: str | None) -> list[Difference]:
    job = site.job
    if job.repository is None:
        raise UserError(
            f"{job.site.root} is not in a git repository, so there is nothing to compare."
        )
    comparison = _Comparison(site, EarlierSite(site, job.repository, resolve(job.repository, name)))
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


def _subject(owner: Owner) -> Subject:
    is_html = owner.name.endswith(urls.PAGE_SUFFIXES)
    return Subject.PAGE if is_html else _SUBJECTS.get(owner.kind, Subject.PAGE)


class _Comparison:
    def __init__(self, site: DryRun, earlier: EarlierSite) -> None:
        self._job, self._plan, self._catalog = site.job, site.plan, site.plan.catalog
        self._earlier = earlier
        self._reported = {each.url for each in site.plan.problems if each.rule == "url-lost"}

    def pages(self) -> Iterator[Difference]:
        earlier, heirs = self._earlier, self._earlier.heirs()
        known: set[Owner] = set()
        for owner, url in earlier.live.items():
            holder = self._page_at(url)
            heir = self._catalog.by_owner.get(heirs.get(owner, Owner("")))
            if holder and heir and heir.url != url:  # another page has taken its URL
                known.add(heir.owner)
                yield Difference(Fate.MOVED, Subject.PAGE, url, heir.url, heir.source)
            elif holder:
                known.add(holder.owner)
            elif found := self._fate(url, owner):
                page = self._page_at(found.new or "")
                known.update([page.owner] if page and "#" not in str(found.new) else ())
                yield found
        for owner, page in self._catalog.by_owner.items():
            # With no history, a commit tells only of its sources.
            could_know = earlier.history.built or (
                owner.kind is OwnerKind.SOURCE
                and not owner.language
                and page.path
                and self._job.tree.find(owner.name)
            )
            if owner not in known and could_know:
                yield Difference(Fate.ADDED, _subject(owner), None, page.url, page.source or None)

    def files(self) -> Iterator[Difference]:
        """They enter the history only as they leave."""
        earlier, has_sources = self._earlier, bool(self._job.generator.suffixes)
        for entry in self._plan.history.entries:
            owner, url = entry.owner, entry.url
            if owner and owner.kind is OwnerKind.FILE and url not in self._catalog.file_at:
                was_live = (
                    owner.name in earlier.files if has_sources else url not in earlier.history.urls
                )
                is_new = was_live and owner not in self._plan.history.firsts
                if is_new and (found := self._fate(url, owner)):
                    yield found

    def anchors(self) -> Iterator[Difference]:
        resolver = self._plan.anchor_resolver
        for anchor, source, is_title in (
            self._earlier_anchors() if self._job.settings.anchors else ()
        ):
            spot = resolver.spot(anchor)
            if spot is None or resolver.is_live(spot):  # it shares its page's fate
                continue
            if end := resolver.end(spot):
                heir = self._page_at(end)
                yield Difference(
                    Fate.MOVED, Subject.ANCHOR, anchor.url, end, (heir and heir.source) or source
                )
            elif resolver.is_retired(spot) or anchor.url in self._plan.history.forgotten:
                yield Difference(Fate.GONE, Subject.ANCHOR, anchor.url, None, source)
            elif not is_title:  # a link to that lands at the top of the page, which is right
                yield Difference(Fate.LOST, Subject.ANCHOR, anchor.url, None, source)

    def _earlier_anchors(self) -> Iterator[tuple[Anchor, str | None, bool]]:
        earlier = self._earlier
        for path in earlier.changed:
            url = earlier.live.get(Owner(path))
            for each in earlier.sections(path) if url else ():
                if each.id:
                    yield Anchor(f"{url}#{urls.escape(each.id)}"), path, each.level == 1
        if not self._job.generator.suffixes:  # with no sources, only the history can tell
            had, live = {each.url for each in earlier.lock.anchors}, set(earlier.live.values())
            news = (each for each in self._plan.history.anchors if each.url not in had)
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

    def _fate(self, url: str, owner: Owner) -> Difference | None:
        """For a URL at which there is no page today."""
        subject, redirect = _subject(owner), self._plan.redirects.match(url)
        if redirect and redirect.target:
            heir = self._page_at(redirect.target)
            source = (heir and heir.source) or owner.source or None
            return Difference(Fate.MOVED, subject, url, redirect.target, source)
        if redirect or url in self._plan.history.forgotten:
            return Difference(Fate.GONE, subject, url, None, owner.source or None)
        # A config for development may just leave feeds out.
        is_off = subject is Subject.FEED and url not in self._reported
        is_lost = not (is_off or url in self._catalog.file_at)
        return Difference(Fate.LOST, subject, url, None, owner.source or None) if is_lost else None
