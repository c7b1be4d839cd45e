"""What a snapshot may say in public: nothing that leads to a page which is not listed."""

from collections.abc import Iterable, Iterator, Mapping

from urlhygiene import urls
from urlhygiene.build.job import Job
from urlhygiene.build.planning import Plan
from urlhygiene.output.documents import Document
from urlhygiene.output.links import Link
from urlhygiene.record.anchors import Anchor
from urlhygiene.record.model import Entry, History
from urlhygiene.record.target import PageTarget, Target, UrlTarget
from urlhygiene.site.model import Page, Status
from urlhygiene.site.owner import Owner
from urlhygiene.support.values import replace


class Disclosure:
    def __init__(self, job: Job, plan: Plan, documents: Mapping[str, Document]) -> None:
        def is_hidden(page: Page) -> bool:
            document = documents.get(page.file)
            noindex = page.meta.noindex or bool(document and document.noindex)
            return page.status is not Status.LISTED or noindex

        self._tree, self._plan, self._catalog = job.tree, plan, plan.catalog
        hidden = list(filter(is_hidden, plan.catalog.pages))
        self._hidden_files = {page.file for page in hidden}
        self._hidden_sources = {page.source for page in hidden} - {""}
        self._public = {
            o for o, p in plan.catalog.by_owner.items() if p.file not in self._hidden_files
        }
        self._told = {
            url
            for each in job.snapshots
            if each.is_public
            for url in (*each.history.urls, *each.files)
        }

    def history(self) -> History:
        shown = self._plan.history.only(self._is_public)
        firsts = {o: url for o, url in shown.firsts.items() if not self._leads_to_hidden(url)}

        def is_shown(anchor: Anchor) -> bool:
            return anchor.page_url in shown.urls and self._may_lead_to(anchor.target)

        return replace(
            shown,
            firsts=firsts,
            posts={
                o: tuple(p for p in some if p in self._public) for o, some in shown.posts.items()
            },
            forgotten=frozenset(),
            anchors=frozenset(filter(is_shown, shown.anchors)),
            dates={url: shown.dates[url] for url in firsts.values() if url in shown.dates},
            unused_slugs={u: slug for u, slug in shown.unused_slugs.items() if u in shown.urls},
        )

    def links(self, links: Iterable[Link]) -> Iterator[Link]:
        """Those that a listed page has."""
        hidden = self._hidden_files
        return (link for link in links if any(page.file not in hidden for page in link.pages))

    def _is_public(self, entry: Entry) -> bool:
        if self._leads_to_hidden(entry.url) or not self._may_lead_to(entry.target):
            return False
        if entry.owner and not self._may_name(entry.owner):
            return False
        # Whether a page that is gone was ever listed, only an earlier snapshot can tell.
        redirect = self._plan.redirects.match(*urls.split(entry.url)[:2])
        is_served = bool(redirect and redirect.target)
        return entry.owner in self._public or entry.url in self._told or is_served

    def _may_lead_to(self, target: Target | None) -> bool:
        if isinstance(target, PageTarget):
            return self._may_name(target.owner)
        return not (isinstance(target, UrlTarget) and self._leads_to_hidden(target.url))

    def _may_name(self, owner: Owner) -> bool:
        is_gone = owner not in self._catalog.by_owner and self._tree.lacks(owner)
        return owner in self._public or (is_gone and owner.source not in self._hidden_sources)

    def _leads_to_hidden(self, url: str) -> bool:
        path, query, _ = urls.split(url)
        redirect = self._plan.redirects.match(path, query)
        ends = (path, urls.split(redirect.target or "")[0] if redirect else path)
        return any(self._catalog.find(end) in self._hidden_files for end in ends if end)
