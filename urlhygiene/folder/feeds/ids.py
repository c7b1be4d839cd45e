"""Keeps the first id of each post in a built folder's feeds. A new id shows it to readers again."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count

from urlhygiene import urls
from urlhygiene.folder import feeds
from urlhygiene.folder.feeds import FeedEntry
from urlhygiene.folder.reading import Found
from urlhygiene.record import feed_ids
from urlhygiene.record.facts import value_of
from urlhygiene.record.model import Record
from urlhygiene.record.targets import PageId
from urlhygiene.record.values import RecordedPage
from urlhygiene.site.model import Kind, Page
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.support.values import replace
from urlhygiene.urls import SiteUrl

_PELICANS_FEED = re.compile(r"(?:main|all|(?:tag|category|author|language)/.*)/(?:atom|rss)")


class FeedIds:
    def __init__(self, found: Found, record: Record, stored: Record) -> None:
        """`record` has the pages under today's names, and `stored` as they were."""
        self._found, self._record, self._stored = found, record, stored
        self._first_site = SiteUrl.parse(record.sites.first(str(found.url)))
        owners = (page.owner for _, page in stored.pages.values())
        self._was_pelican = any(
            o.kind is OwnerKind.FEED and _PELICANS_FEED.fullmatch(o.name) for o in owners
        )
        self._holders = {
            feed_ids.published(each, self._first_site): page_id
            for page_id, (_, page) in record.pages.items()
            for each in page.feed_ids
        }
        self._published: dict[Owner, set[str]] = defaultdict(set)

    def keep(self, pages: Sequence[Page]) -> None:
        """Put the first ids into the feeds."""
        output = self._found.output
        posts = {page.url: page for page in pages if page.kind is Kind.CONTENT}
        for feed in (page for page in pages if page.kind is Kind.FEED):
            data, changed = output.read(feed.file), dict[FeedEntry, str]()
            for entry, post in self._entries(data, feed, posts):
                kept = self._unless_taken(self._first_id(entry, post), post)
                self._published[post.owner].add(feed_ids.stored(kept, self._first_site))
                changed |= {entry: kept} if kept != entry.id else {}
            if changed and output.holds(feed.file):
                output.write(feed.file, feeds.with_ids(data, changed))

    def noted(self, record: Record) -> Record:
        """Return the record with the ids that are published."""
        pages = {
            page_id: replace(record.page(page_id), feed_ids=tuple(sorted(ids)))
            for owner, ids in self._published.items()
            if (page_id := record.ids.get(owner))
        }
        return record.put(pages=pages)

    def _entries(
        self, data: bytes, feed: Page, posts: Mapping[str, Page]
    ) -> Iterator[tuple[FeedEntry, Page]]:
        """Leave out those that are only a part of their page, as in a changelog's feed."""
        linked = [(e, self._found.local(e.link, feed.url)) for e in feeds.entries(data)]
        times = Counter(url for _, url in linked)
        for entry, url in linked:
            if entry.id and url in posts and times[url] == 1 and "#" not in entry.link:
                yield entry, posts[url]

    def _unless_taken(self, name: str, post: Page) -> str:
        """A new post at the first URL of another would be taken for that one."""
        own = self._record.ids.get(post.owner)
        names = chain([name], (f"{name}#{number}" for number in count(2)))
        return next(each for each in names if self._holders.get(each, own) == own)

    def _first_id(self, entry: FeedEntry, post: Page) -> str:
        page_id = self._record.ids.get(post.owner, "")
        known = value_of(self._record.pages, page_id)
        if not (known and known.first):
            return entry.id
        recorded = [feed_ids.published(each, self._first_site) for each in known.feed_ids]
        first = max(
            recorded or [self._by_its_old_url(entry, post, page_id, known)],
            key=lambda each: len(os.path.commonprefix([each, entry.id])),
        )
        # Where neither the URL nor the generator has changed, a new id is the author's choice.
        is_alike = first.partition(":")[0].rstrip("s") == entry.id.partition(":")[0].rstrip("s")
        has_moved = known.first != post.url or self._first_site != self._found.url
        return first if has_moved or not is_alike else entry.id

    def _by_its_old_url(
        self, entry: FeedEntry, post: Page, page_id: PageId, known: RecordedPage
    ) -> str:
        """Work out an id that is not on record. The plugins go by a post's first URL."""
        site, was = self._first_site, value_of(self._stored.pages, page_id)
        text, place = value_of(self._stored.texts, page_id), value_of(self._stored.places, page_id)
        had_plugin = bool(was and was.owner.source and not (text and text.is_of_html))
        if had_plugin and self._was_pelican:
            day = known.first_date or (place and place.date) or entry.day
            return feed_ids.published(f"tag:,{day}:{urls.decode(site.base + known.first)}", site)
        url = known.first if had_plugin else known.url or known.first
        if url != post.url and self._found.url.is_same(entry.id, post.url):
            return site.absolute(url)
        for spell in (urls.encode, urls.decode):
            if entry.id.endswith(spell(post.url)):
                return entry.id.removesuffix(spell(post.url)) + spell(url)
        return entry.id
