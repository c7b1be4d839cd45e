"""The record, and `join`. Old URLs point at pages, not at URLs, so no chain or loop can form."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from hashlib import blake2b
from itertools import count
from typing import Any, NamedTuple

from msgspec import Struct, field

from urlhygiene import urls
from urlhygiene.record.facts import Fact, Table, newest, updated, value_of
from urlhygiene.record.site_addresses import SiteAddresses, SiteLine
from urlhygiene.record.targets import (
    Anchor,
    AnchorFate,
    NoTarget,
    PageId,
    PageLink,
    PageTarget,
    SectionKey,
    StoredTarget,
    Target,
    UrlTarget,
)
from urlhygiene.record.values import (
    FORGOTTEN,
    Holder,
    LastFile,
    LastPlace,
    LastSection,
    LastText,
    LocalMark,
    RecordedPage,
)
from urlhygiene.site import file_kinds
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.support.values import replace


class Entry(NamedTuple):
    """A recorded URL, with what the record says of its page."""

    url: str
    page_id: PageId = ""
    page: RecordedPage | None = None
    is_alias: bool = False
    target: Target | None = None
    """Where it leads while its page is not built."""

    @property
    def owner(self) -> Owner | None:
        """Its page's name, unless the page has left it."""
        return self.page.owner if self.page and not self.page.has_left else None

    @property
    def is_image(self) -> bool:
        """Whether it is an attachment whose loss, like that of any image, is worth no word."""
        is_file, file = self.page and self.page.owner.kind is OwnerKind.FILE, self.url[1:]
        return bool(is_file) and file_kinds.is_followed(file) and not file_kinds.is_download(file)

    @property
    def is_moved_file(self) -> bool:
        """Whether it leads from one copied file to another, and so ends when that one does."""
        is_file = self.owner is not None and self.owner.kind is OwnerKind.FILE
        is_followed = is_file and file_kinds.is_followed(self.url[1:])
        return is_followed and isinstance(self.target, UrlTarget)


class Record(Struct, frozen=True, dict=True):
    """All that is known of what one site has published."""

    # The decisions, which `urls.lock` holds.
    pages: Table[PageId, RecordedPage] = field(default_factory=dict)
    holders: Table[str, Holder] = field(default_factory=dict)
    """By URL."""
    old_anchors: Table[str, AnchorFate] = field(default_factory=dict)
    """By any URL of the page, with the fragment."""
    site_lines: Table[tuple[str, str], SiteLine] = field(default_factory=dict)
    """By address and config file."""

    # The evidence, which `urls.snapshot` holds.
    texts: Table[PageId, LastText] = field(default_factory=dict)
    places: Table[PageId, LastPlace] = field(default_factory=dict)
    sections: Table[SectionKey, LastSection] = field(default_factory=dict)
    files: Table[str, LastFile] = field(default_factory=dict)
    """Each download and image, by URL."""
    local: Table[str, LocalMark] = field(default_factory=dict)
    """By URL, or by a page's id and a fragment. Only those on disk count."""

    def tables(self) -> dict[str, Table[Any, Any]]:
        return {name: getattr(self, name) for name in self.__struct_fields__}

    @property
    def decisions(self) -> tuple[Any, ...]:
        return self.pages, self.holders, self.old_anchors, self.site_lines

    @property
    def evidence(self) -> tuple[Any, ...]:
        return self.texts, self.places, self.sections, self.files

    def put(self, *, by_user: bool = False, **values: Mapping[Any, Any]) -> "Record":
        """Return the record with new values in the named tables."""
        tables = self.tables()
        new = {name: updated(tables[name], some, by_user=by_user) for name, some in values.items()}
        return self if all(new[name] is tables[name] for name in new) else replace(self, **new)

    def new_id(self, *seed: object) -> PageId:
        """Make a free id. Two builds that meet one page with the same seed give it the same."""
        hashes = (blake2b(ascii((seed, n)).encode(), digest_size=5).hexdigest() for n in count())
        return next(each for each in hashes if each not in self.pages)

    def page(self, page_id: PageId) -> RecordedPage:
        return self.pages[page_id].value

    @cached_property
    def ids(self) -> Mapping[Owner, PageId]:
        """The page that has each name today."""
        return {f.value.owner: key for key, f in self.pages.items() if not f.value.has_left}

    @cached_property
    def copies_of(self) -> Mapping[tuple[Owner, bool], Mapping[str, PageId]]:
        """By a page's name and whether it has left, its copy in each other language."""
        copies: dict[tuple[Owner, bool], dict[str, PageId]] = defaultdict(dict)
        for page_id, (_, page) in self.pages.items():
            if page.owner.is_copy:
                copies[page.owner.original, page.has_left][page.owner.language] = page_id
        return dict(copies)

    def named(self, owner: Owner) -> RecordedPage | None:
        return value_of(self.pages, self.ids.get(owner, ""))

    def holder(self, url: str) -> PageId:
        return fact.value.page if (fact := self.holders.get(url)) else ""

    def has_left(self, url: str) -> bool:
        """Whether the page that had a URL is no more."""
        page = value_of(self.pages, self.holder(url))
        return page is not None and page.has_left

    def is_outvoted(self, page_id: PageId, url: str) -> bool:
        """Whether a page has lost a URL only to what the user said of another page that had it."""
        holder = value_of(self.holders, url) or FORGOTTEN
        page, other = self.page(page_id), value_of(self.pages, holder.was)
        if other is None or page.has_left or page_id == holder.page:
            return False
        return other.has_left or other.owner != page.owner  # or it is this page, by any id

    @cached_property
    def is_built(self) -> bool:
        """Whether a build has recorded pages here. Imports alone do not count."""
        return any(fact.value.first for fact in self.pages.values())

    @cached_property
    def urls(self) -> frozenset[str]:
        return frozenset(url for url, fact in self.holders.items() if fact.value != FORGOTTEN)

    @cached_property
    def forgotten(self) -> frozenset[str]:
        """The URLs and anchors that the user has dropped for good."""
        anchors = (u for u, fact in self.old_anchors.items() if fact.value is NoTarget.FORGOTTEN)
        return frozenset({*anchors, *(self.holders.keys() - self.urls)})

    @cached_property
    def urls_of(self) -> Mapping[PageId, list[str]]:
        """Each page's URLs, with the first at the start and the latest at the end."""
        grouped = defaultdict(list)
        for url, fact in self.holders.items():
            if fact.value.page in self.pages:
                grouped[fact.value.page].append(url)
        for page_id, some in grouped.items():
            if len(some) > 1:
                page = self.page(page_id)
                some.sort(key=lambda url: (url == page.url, url != page.first, url))
        return dict(grouped)

    def addresses(self, page_id: PageId | None) -> list[str]:
        """Return the URLs at which a page was published and that are still its own."""
        own = self.urls_of.get(page_id or "", ())
        return [url for url in own if not self.holders[url].value.is_alias]

    def url_of(self, link: PageLink) -> str | None:
        own = self.addresses(link.page)
        return urls.join(own[-1], fragment=link.fragment) if own else None

    def listing_of(self, feed: Owner) -> RecordedPage | None:
        """Return the tag, category or author that a feed is of."""
        return self.named(listing) if (listing := feed.listing) else None

    def latest(self, owner: Owner) -> str | None:
        return next(reversed(self.addresses(self.ids.get(owner))), None)

    @cached_property
    def entries(self) -> Mapping[str, Entry]:
        """By URL."""
        found = {}
        for url in sorted(self.urls):
            holder = self.holders[url].value
            page = value_of(self.pages, holder.page)
            target = page.fate if page else holder.target
            if page or target:
                today = self.as_of_today(target) if target else None
                found[url] = Entry(url, holder.page, page, holder.is_alias, today)
        return found

    @cached_property
    def anchors(self) -> list[Anchor]:
        """The ids that have left their pages, the latest decisions first."""

        def target(url: str, fate: AnchorFate) -> Target | None:
            if isinstance(fate, PageLink) and fate.page not in self.urls_of:
                page = value_of(self.pages, fate.page)
                if page is None or (page.has_left and not page.fate):
                    return None  # it went with its last URL, so nobody was asked about it
                own = self.holder(Anchor(url).page_url), Anchor(url).id
                if (page.sent_to, fate.section[1]) == own and not self.heir(fate.section):
                    return None  # its page was sent to the one that took its URL
            return None if isinstance(fate, NoTarget) else self.as_of_today(fate)

        def rank(item: tuple[str, Fact[AnchorFate]]) -> tuple[int, bool, str]:
            """A page's own id comes before that of a page which was merged into it."""
            url, (revision, _) = item
            return -revision.decisions, self.has_left(url.partition("#")[0]), url

        return [
            Anchor(url, target(url, fate))
            for url, (_, fate) in sorted(self.old_anchors.items(), key=rank)
            if fate not in (NoTarget.BACK, NoTarget.FORGOTTEN)
        ]

    @cached_property
    def _anchor_lines(self) -> Mapping[SectionKey, Mapping[str, AnchorFate]]:
        lines: dict[SectionKey, dict[str, AnchorFate]] = defaultdict(dict)
        for url, (_, fate) in sorted(self.old_anchors.items(), key=_latest_decisions_first):
            path, _, fragment = url.partition("#")
            lines[self.holder(path), urls.decode(fragment)][url] = fate
        return lines

    def anchor_lines(self, section: SectionKey) -> Mapping[str, AnchorFate]:
        """Return the lines about an id, under any URL of its page."""
        return self._anchor_lines.get(section, {})

    def heir(self, section: SectionKey) -> StoredTarget | None:
        """Return where a section went. A line from a URL that its page took may lead to itself."""
        for fate in self.anchor_lines(section).values():
            is_itself = isinstance(fate, PageLink) and fate.section == section
            if not (is_itself or isinstance(fate, NoTarget)):
                return fate
        return None

    @cached_property
    def heirs(self) -> frozenset[SectionKey]:
        """The sections that old anchors lead to."""
        fates = (fact.value for fact in self.old_anchors.values())
        return frozenset(each.section for each in fates if isinstance(each, PageLink))

    def is_lost(self, section: SectionKey) -> bool:
        return NoTarget.LOST in self.anchor_lines(section).values() and not self.heir(section)

    @cached_property
    def sites(self) -> SiteAddresses:
        return SiteAddresses(frozenset(fact.value for fact in self.site_lines.values()))

    def with_sites(self, sites: SiteAddresses, *, by_user: bool = False) -> "Record":
        return self.put(site_lines={line[:2]: line for line in sites.lines}, by_user=by_user)

    def as_of_today(self, target: StoredTarget) -> Target:
        """Name a page by its file, or once it has left that, by its last URL or its own fate."""
        if not isinstance(target, PageLink):
            return target
        page = value_of(self.pages, target.page) or RecordedPage(Owner(target.page))
        if page.has_left and (own := self.urls_of.get(target.page)):
            return UrlTarget(f"{own[-1]}#{target.fragment}".removesuffix("#"))
        if page.has_left and page.fate and not isinstance(page.fate, PageLink):
            return page.fate
        if page.has_left and isinstance(page.fate, PageLink) and page.fate.page in self.urls_of:
            return self.as_of_today(
                replace(page.fate, fragment=page.fate.fragment or target.fragment)
            )
        if page.has_left and page.owner.kind is OwnerKind.BUILT:  # the user named it by that URL
            return UrlTarget(urls.join(urls.from_file(page.owner.name), fragment=target.fragment))
        state = "an earlier page in that file" if page.owner in self.ids else "deleted"
        name = f"{page.owner.name} ({state})" if page.has_left else page.owner.name
        return PageTarget(page.owner.named(name), target.fragment)

    def with_links(self, change: Callable[[PageLink], StoredTarget]) -> "Record":
        """Change each link to a page: that of another page, of a URL or of an anchor."""
        return self.put(
            pages={
                key: replace(page, fate=change(page.fate))
                for key, (_, page) in self.pages.items()
                if isinstance(page.fate, PageLink)
            },
            holders={
                url: replace(holder, target=change(holder.target))
                for url, (_, holder) in self.holders.items()
                if isinstance(holder.target, PageLink)
            },
            old_anchors={
                url: change(fate)
                for url, (_, fate) in self.old_anchors.items()
                if isinstance(fate, PageLink)
            },
        )

    def without_urls(self, dropped: Collection[str]) -> "Record":
        kept = {url: fact for url, fact in self.holders.items() if url not in dropped}
        return replace(self, holders=kept).pruned() if len(kept) < len(self.holders) else self

    def with_only(self, kept: Collection[str]) -> "Record":
        """Return what it says of some URLs and their pages."""
        holders = {url: self.holders[url] for url in kept}
        its = Record(self.pages, holders, {}, {}, self.texts, self.places, self.sections)
        return its.pruned()

    def pruned(self) -> "Record":
        """Drop the pages that no URL leads to, with their evidence."""
        targets = [
            *(self.page(page_id).fate for page_id in self.urls_of),
            *(fact.value.target for fact in self.holders.values()),
            *(fact.value for fact in self.old_anchors.values()),
        ]
        kept = {*self.urls_of, *(each.page for each in targets if isinstance(each, PageLink))}
        kept.update(k for k in self.pages.keys() - kept if self.is_outvoted(k, self.page(k).url))
        if kept.issuperset(self.pages) and kept.issuperset(self.texts):
            return self
        return replace(
            self,
            pages={key: fact for key, fact in self.pages.items() if key in kept},
            texts={key: fact for key, fact in self.texts.items() if key in kept},
            places={key: fact for key, fact in self.places.items() if key in kept},
            sections={key: fact for key, fact in self.sections.items() if key[0] in kept},
        )

    def at_revisions_of(self, stored: "Record") -> "Record":
        """Give a fact that ends where it began its stored revision, so that its line stays."""

        def is_same(was: Fact[Any], now: Fact[Any]) -> bool:
            return was.value == now.value and was.revision.decisions >= now.revision.decisions

        def lowered(table: Table[Any, Any], old: Table[Any, Any]) -> Table[Any, Any]:
            return {
                key: was if (was := old.get(key)) and is_same(was, fact) else fact
                for key, fact in table.items()
            }

        return Record(*map(lowered, self.tables().values(), stored.tables().values()))


def _latest_decisions_first(item: tuple[str, Fact[AnchorFate]]) -> tuple[int, str]:
    return -item[1].revision.decisions, item[0]


def join(*records: Record) -> Record:
    """Keep the newest fact for each key. Neither order nor repeats change the result."""
    tables: list[Table[Any, Any]] = list(Record().tables().values())
    for record in records:
        tables = [
            newest(theirs.items(), ours) if ours and theirs else ours or theirs
            for ours, theirs in zip(tables, record.tables().values(), strict=True)
        ]
    return Record(*tables)
