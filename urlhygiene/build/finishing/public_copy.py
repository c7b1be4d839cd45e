"""What the record may say in public: nothing that leads to a page which is not listed."""

from urlhygiene import urls
from urlhygiene.output.editing import Edited
from urlhygiene.output.links import linked_files
from urlhygiene.record.facts import Fact, Revision
from urlhygiene.record.model import Entry, Record
from urlhygiene.record.targets import NoTarget, PageTarget, Target, UrlTarget
from urlhygiene.record.values import RecordedPage
from urlhygiene.redirects.model import Redirects
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Page, Status
from urlhygiene.site.owner import Owner
from urlhygiene.site.sources import SourceTree
from urlhygiene.support.values import replace


def public_part(
    record: Record,
    told: Record,
    catalog: Catalog,
    redirects: Redirects,
    edited: Edited,
    tree: SourceTree,
) -> Record:
    """`told` is what the last deploy published."""
    secrets = _Secrets(catalog, redirects, edited, tree)
    shown = {url for url, entry in record.entries.items() if secrets.is_public(entry, told)}
    anchors = {
        url: fact
        for url, fact in record.old_anchors.items()
        if url.partition("#")[0] in shown and fact.value is not NoTarget.FORGOTTEN
        if isinstance(fact.value, NoTarget) or secrets.may_lead_to(record.as_of_today(fact.value))
    }
    links = (
        e for e in edited.links if any(page.file not in secrets.hidden_files for page in e.pages)
    )
    linked = linked_files(links)
    files = {url: fact for url, fact in record.files.items() if urls.to_file(url) in linked}
    holders = {url: fact for url, fact in record.holders.items() if url in shown}
    public = replace(record, holders=holders, old_anchors=anchors, files=files).pruned()

    def is_listed(post: str) -> bool:
        return post in public.pages and public.page(post).owner in secrets.listed

    def cleaned(page: RecordedPage) -> RecordedPage:
        first = "" if secrets.leads_to_hidden(page.first) else page.first
        url = page.url if page.url in shown else ""
        return replace(page, url=url, first=first, posts=tuple(filter(is_listed, page.posts)))

    def shared(fact: Fact[RecordedPage]) -> Fact[RecordedPage]:
        """A fact with a part left out goes out at revision 0, so that it loses to the whole one."""
        return fact if (page := cleaned(fact.value)) == fact.value else Fact(Revision(), page)

    return replace(public, pages={key: shared(fact) for key, fact in public.pages.items()})


class _Secrets:
    def __init__(
        self, catalog: Catalog, redirects: Redirects, edited: Edited, tree: SourceTree
    ) -> None:
        def is_hidden(page: Page) -> bool:
            document = edited.documents.get(page.file)
            noindex = page.meta.noindex or bool(document and document.noindex)
            return page.status is not Status.LISTED or noindex

        self._tree, self._redirects, self._catalog = tree, redirects, catalog
        hidden = list(filter(is_hidden, catalog.pages))
        self.hidden_files = {page.file for page in hidden}
        self._hidden_sources = {page.source for page in hidden} - {""}
        self.listed = {o for o, p in catalog.by_owner.items() if p.file not in self.hidden_files}

    def is_public(self, entry: Entry, told: Record) -> bool:
        if self.leads_to_hidden(entry.url) or not self.may_lead_to(entry.target):
            return False
        if entry.page and not self._may_name(entry.page.owner):
            return False
        # Whether a page that is gone was ever listed, only an earlier deploy can tell.
        redirect = self._redirects.match(*urls.split(entry.url)[:2])
        was_told = entry.url in told.urls or entry.url in told.files
        return entry.owner in self.listed or was_told or bool(redirect and redirect.target)

    def may_lead_to(self, target: Target | None) -> bool:
        if isinstance(target, PageTarget):
            return self._may_name(target.owner)
        return not (isinstance(target, UrlTarget) and self.leads_to_hidden(target.url))

    def _may_name(self, owner: Owner) -> bool:
        is_gone = owner not in self._catalog.by_owner and self._tree.lacks(owner)
        return owner in self.listed or (is_gone and owner.source not in self._hidden_sources)

    def leads_to_hidden(self, url: str) -> bool:
        path, query, _ = urls.split(url)
        redirect = self._redirects.match(path, query) if path else None
        ends = (path, urls.split(redirect.target or "")[0] if redirect else path)
        return any(self._catalog.find(end) in self.hidden_files for end in ends if end)
