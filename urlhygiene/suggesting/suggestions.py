"""Finds the likeliest pages for some dead URLs, with all that the record and git know of them."""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property

from urlhygiene import urls
from urlhygiene.build.dry_run import DryRun
from urlhygiene.commands.recovery import replayed
from urlhygiene.matching.changes import Lost
from urlhygiene.past.joining import Past
from urlhygiene.past.search.comparing import Comparer
from urlhygiene.past.state import State
from urlhygiene.ranking.of_site import dead_url, ranker_of
from urlhygiene.ranking.offers import Offer, moves_of
from urlhygiene.ranking.ranker import Confidence, DeadUrl, Ranker, Ranking
from urlhygiene.record.targets import UrlTarget
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.file_kinds import is_followed
from urlhygiene.site.model import Kind
from urlhygiene.support.progress import Progress

_PAGE_SUFFIXES = (".php", ".asp", ".aspx", ".jsp", ".shtml", ".md", ".rst")


def lost_urls(site: DryRun) -> list[str]:
    """Return the last URL of each lost page, with those that only a deploy or a commit had."""
    orphaned = (each for each in site.plan.orphaned.entries.values() if not each.target)
    pages = {each.page_id: each for each in (*site.plan.lost, *orphaned)}
    return sorted(
        each.page.url if each.page and each.page.url else each.url for each in pages.values()
    )


class Suggester:
    def __init__(
        self, site: DryRun, progress: Progress, with_sources: DryRun | None = None
    ) -> None:
        """`with_sources` is the same site, if only that can make sense of git's history."""
        self._site, self._progress, self._in_git = site, progress, with_sources or site

    @cached_property
    def _past(self) -> Past | None:
        sources = self._in_git.job.sources
        if not (sources.repository and sources.generator.suffixes):
            return None
        return replayed(self._in_git, sources.repository, self._progress)

    def rank(self, dead: Collection[str], catalog: Catalog | None = None) -> dict[str, Ranking]:
        """Offer the listed pages of a catalog, which by default is the site's."""
        plan, catalog = self._site.plan, catalog or self._site.plan.catalog
        heirs, versions = dict(self._heirs(catalog)), _today(self._site).versions
        ranker = ranker_of(
            catalog, moves_of(plan.redirects), plan.routing.ids, lambda p: versions[p.owner].text
        )
        ranker.learn(heirs.items())
        traces = self._traces(dead, heirs)
        files = Ranker(_files(catalog))

        def rank(url: str) -> Ranking:
            path, _, fragment = urls.split(url)
            if fragment and (end := plan.anchor_resolver.landing(UrlTarget(path))):
                return ranker.rank_sections(end, urls.decode(fragment))
            if heir := heirs.get(urls.ignoring_html(url)):
                return Ranking([heir], Confidence.SURE)
            has_suffix = "." in url.rpartition("/")[2] and not url.lower().endswith(_PAGE_SUFFIXES)
            if has_suffix and is_followed(urls.to_file(url)):
                found = files.rank(DeadUrl(url))  # a name is all that a file has
                return Ranking() if found.confidence is Confidence.UNSURE else found
            lost = traces.get(url, Lost())
            found = self._with_section(ranker.rank(dead_url(url, lost, catalog)), lost)
            # A page that was published beside a lost one is at best what it was merged into.
            is_known = url in plan.record.urls or url in plan.orphaned.urls
            is_beside = is_known and {*found.picks[:1]} <= plan.past.stored.urls
            if is_beside and found.confidence is Confidence.SURE:
                return found._replace(confidence=Confidence.LIKELY)
            return found

        first = {url: rank(url) for url in self._progress(list(dead), "Ranking")}
        # What is clear for some URLs tells where their siblings went.
        clear = {u: e.picks[0] for u, e in first.items() if e.confidence is not Confidence.UNSURE}
        ranker.learn(each for each in clear.items() if urls.ignoring_html(each[0]) not in heirs)
        return {u: e if e.confidence is Confidence.SURE else rank(u) for u, e in first.items()}

    def _heirs(self, catalog: Catalog) -> Iterator[tuple[str, str]]:
        """Yield each URL whose page git shows to live on, with where that is."""
        for url, entry in self._past.record.entries.items() if self._past else ():
            page = catalog.by_owner.get(entry.owner) if entry.owner else None
            is_dead = page and page.url != url and not self._site.plan.redirects.match(url)
            if page and is_dead and page.file not in catalog.unlisted:
                yield urls.ignoring_html(url), page.url

    def _traces(self, dead: Collection[str], heirs: Mapping[str, str]) -> dict[str, Lost]:
        plan, past = self._site.plan, self._past
        known = {
            url: plan.traces[k] for url in dead if (k := plan.record.holder(url)) in plan.traces
        }
        if past is None:
            return known
        entries = {urls.ignoring_html(url): each for url, each in past.record.entries.items()}
        found = ((u, entries.get(key)) for u in dead if (key := urls.ignoring_html(u)) not in heirs)
        lost = {url: entry.page_id for url, entry in found if entry and entry.page}
        if not lost:
            return known
        today = _today(self._in_git)
        comparer = Comparer(past.record, today, past.memory)
        traces = comparer.explain(sorted({*lost.values()}), today.versions)
        return known | {url: traces[key] for url, key in lost.items() if traces[key].text}

    def _with_section(self, ranking: Ranking, lost: Lost) -> Ranking:
        """Lead a page that was merged into another to its section there."""
        plan, first = self._site.plan, next(iter(lost.candidates), None)
        page = first and first.section and plan.catalog.by_owner.get(first.owner)
        if not (first and page and page.url in ranking.picks[:1]):
            return ranking
        section = first.id_among(plan.routing.ids(page.file))
        best = urls.join(page.url, fragment=urls.escape(section))
        return ranking._replace(picks=[best, *ranking.picks[1:]])


def _today(site: DryRun) -> State:
    return site.job.sources.contents.state(site.plan.catalog.pages)


def _files(catalog: Catalog) -> Iterator[Offer]:
    for file in sorted(catalog.files):
        page = catalog.page_of.get(file)
        is_content = page and page.kind is Kind.CONTENT
        if is_followed(file) and file not in catalog.unlisted and not is_content:
            yield Offer(urls.from_file(file))
