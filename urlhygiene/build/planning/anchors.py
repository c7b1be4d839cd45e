"""Plans the anchors: those that the past shows to have left, and those that users have moved."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

from urlhygiene import urls
from urlhygiene.build.inventory import Inventory
from urlhygiene.html.main_text import before_entries, main_content
from urlhygiene.html.our_markup import without_ours
from urlhygiene.html.passages import passages
from urlhygiene.matching.fingerprint import OF_BUILT_PAGES, OF_SOURCES
from urlhygiene.matching.sections.model import Section, sections
from urlhygiene.output.documents import Document
from urlhygiene.past.sections.built import Built, BuiltPage
from urlhygiene.record.model import Record
from urlhygiene.record.targets import (
    GONE,
    Anchor,
    PageLink,
    UrlTarget,
    target_at,
)
from urlhygiene.redirects.anchors import AnchorResolver
from urlhygiene.redirects.derivation import Derived
from urlhygiene.redirects.resolver import NoDestinationError
from urlhygiene.redirects.rules import RedirectRule
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Kind, Page
from urlhygiene.support.files import Folder
from urlhygiene.support.text import decode
from urlhygiene.support.values import replace

Resolving = Callable[[Iterable[Anchor]], AnchorResolver]


def built_pages(documents: Iterable[Document], output: Folder, inventory: Inventory) -> Built:
    """Return the pages that have sections. Most headings of a listing are those of other pages."""
    sampling, own = OF_SOURCES if inventory.has_sources else OF_BUILT_PAGES, inventory.own_passages

    def read(page: Page) -> list[Section]:
        if page.file in own:
            return sections(own[page.file])
        content = main_content(decode(without_ours(output.read(page.file))).text)
        return sections(passages(before_entries(content, page.url)))

    return {
        page.owner: BuiltPage(each.content_digest, each.ids, partial(read, page), sampling)
        for each in documents
        if (page := each.page).tracked and each.refresh is None
        if page.file in own or (page.kind is Kind.CONTENT and page.owner.has_text)
    }


def landings(
    configured: Iterable[Anchor], record: Record, catalog: Catalog, derived: Derived
) -> list[RedirectRule]:
    """No server sees a fragment. A URL that is known only by its anchors goes with the first."""
    own = (each for each in record.anchors if each.page_url not in record.urls)
    rules: dict[str, RedirectRule] = {}
    for anchor in (*configured, *own):
        url = anchor.page_url
        is_answered = catalog.find(urls.split(url)[0]) or derived.redirects.match(
            *urls.split(url)[:2]
        )
        if anchor.target and not (is_answered or url in record.forgotten or url in rules):
            with suppress(NoDestinationError):
                end = derived.resolver.destination(anchor.target)
                rules[url] = RedirectRule(url, target_at(end.partition("#")[0]) if end else GONE)
    return list(rules.values())


def settle(record: Record, stored: Record, resolve: Resolving) -> Record:
    """Keep those of the anchors that `stored` lacks which the built pages bear out."""
    old, found = stored.old_anchors, record.old_anchors
    if old == found:
        return record
    later = {
        url: fact for url, fact in found.items() if url in old and fact.revision > old[url].revision
    }
    kept = replace(record, old_anchors={**old, **later})
    own, full = resolve(kept.anchors), resolve(record.anchors)
    forgotten = {own.spot(Anchor(url)) for url in kept.forgotten if "#" in url}
    departed = {None, *map(own.spot, record.anchors)}

    def is_real(anchor: Anchor) -> bool:
        spot, target = own.spot(anchor), anchor.target
        if spot is None:  # its page is gone, and may come back
            is_to_its_top = isinstance(fate := found[anchor.url].value, PageLink) and (
                fate.section == (record.holder(anchor.page_url), "")
            )
            return target is not None and anchor.page_url in record.urls and not is_to_its_top
        if own.is_live(spot):
            # Where a page now leads to a section, only these lines show that it had others.
            is_in_section = "#" in (own.landing(UrlTarget(anchor.page_url)) or "")
            is_merged = record.has_left(anchor.page_url) and full.overshadows(anchor)
            return target is not None and (is_in_section or is_merged)
        if spot in forgotten or own.is_retired(spot) or (own.end(spot) and not target):
            return False
        # An heir that no page has, and that never left one, was no id at all.
        end = target and full.landing(target)
        return not end or bool(full.end(spot)) or own.spot(Anchor(end)) in departed

    new = (each.url for each in record.anchors if each.url not in old and is_real(each))
    return replace(kept, old_anchors={**kept.old_anchors, **{url: found[url] for url in new}})


def with_sections(record: Record, anchors: Iterable[Anchor], resolver: AnchorResolver) -> set[str]:
    """Return the URLs of the pages that had a section which is not where the page now leads."""
    pages = {
        each.page_url
        for each in anchors
        if each.target
        and resolver.end_of(each.target) != resolver.landing(UrlTarget(each.page_url))
    }
    return pages.union(*(record.urls_of.get(record.holder(url), ()) for url in pages))
