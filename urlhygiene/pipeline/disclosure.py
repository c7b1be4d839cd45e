"""The part of the history that may be published: it leads nobody to a page that is not listed."""

from collections.abc import Mapping
from dataclasses import replace

from urlhygiene import urls
from urlhygiene.history.model import Entry, History
from urlhygiene.history.target import PageTarget, UrlTarget
from urlhygiene.output.documents import Document
from urlhygiene.pipeline.job import Job
from urlhygiene.pipeline.planning import Plan
from urlhygiene.site.model import Page, Status
from urlhygiene.site.owner import Owner


def public_history(job: Job, plan: Plan, documents: Mapping[str, Document]) -> History:
    catalog = plan.catalog

    def is_hidden(page: Page) -> bool:
        document = documents.get(page.file)
        noindex = page.meta.noindex or bool(document and document.noindex)
        return page.status is not Status.LISTED or noindex

    hidden = list(filter(is_hidden, catalog.pages))
    hidden_files, hidden_sources = {p.file for p in hidden}, {p.source for p in hidden} - {""}
    public = {owner for owner, page in catalog.by_owner.items() if page.file not in hidden_files}
    told = {url for each in job.snapshots if each.is_public for url in each.history.urls}

    def leads_to_hidden(url: str) -> bool:
        path, query, _ = urls.split(url)
        redirect = plan.redirects.match(path, query)
        ends = (path, urls.split(redirect.target or "")[0] if redirect else path)
        return any(catalog.find(end) in hidden_files for end in ends if end)

    def may_name(owner: Owner) -> bool:
        is_gone = owner not in catalog.by_owner and job.tree.lacks(owner)
        return owner in public or (is_gone and owner.source not in hidden_sources)

    def is_public(entry: Entry) -> bool:
        target = entry.target
        if leads_to_hidden(entry.url) or (entry.owner and not may_name(entry.owner)):
            return False
        if isinstance(target, PageTarget) and not may_name(target.owner):
            return False
        if isinstance(target, UrlTarget) and leads_to_hidden(target.url):
            return False
        # Whether a page that is gone was ever listed, only an earlier snapshot can tell.
        redirect = plan.redirects.match(*urls.split(entry.url)[:2])
        return entry.owner in public or entry.url in told or bool(redirect and redirect.target)

    shown = plan.history.only(is_public)
    return replace(
        shown,
        firsts={owner: url for owner, url in shown.firsts.items() if not leads_to_hidden(url)},
        posts={
            owner: tuple(filter(public.__contains__, some)) for owner, some in shown.posts.items()
        },
        forgotten=frozenset(),
        carried=(),
    )
