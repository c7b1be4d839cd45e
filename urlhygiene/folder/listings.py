"""Which listing or feed of a built folder takes the place of one that is gone.

Generators name them differently, as `/tag/x.html` and `/tags/x/`. So each is known by what it
groups, by its name and by its posts.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.folder.kinds import LANGUAGE_FOLDER
from urlhygiene.matching.comparison import SAMPLE_POSTS
from urlhygiene.record.facts import value_of
from urlhygiene.record.model import Record
from urlhygiene.record.targets import PageId, UrlTarget
from urlhygiene.redirects.resolver import Resolver
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Kind, Page
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.slugs import slugify
from urlhygiene.support.text import letters_of
from urlhygiene.support.values import replace

_GROUPS = {"tag": "tags?", "category": "categor(?:y|ies)", "author": "authors?"}
_FORM = re.compile(r"(?:[.-](?:atom|rss))?\.(?:xml|atom|rss|json)$")
_NO_NAME = re.compile(r"(?:(?:^|/)feeds)?(?:^|/)(?:index|feed|atom|rss|all|main)$")
_OF_A_LANGUAGE = re.compile(r"language/|(?:.*/)?all-")
_LISTED = (OwnerKind.TAG, OwnerKind.CATEGORY, OwnerKind.AUTHOR)
_FOLLOWED = (*_LISTED, OwnerKind.ARCHIVE, OwnerKind.TEMPLATE, OwnerKind.FEED)


class _Listing(NamedTuple):
    owner: Owner
    url: str
    group: str
    """Such as "tag". Nothing if it is unknown, or for a feed of the whole site."""
    name: str
    posts: frozenset[PageId]

    @property
    def is_feed(self) -> bool:
        return self.owner.kind is OwnerKind.FEED

    @property
    def is_main_feed(self) -> bool:
        return self.is_feed and not (self.group or self.name)


def with_predecessors(pages: Sequence[Page], record: Record) -> list[Page]:
    """Let listings and feeds stand in for those that are gone. `record` has today's posts."""
    today = {page.owner for page in pages if page.kind in (Kind.LISTING, Kind.FEED)}
    live = {page.url for page in pages}
    redirected = {owner for page in pages for owner in page.stands_in_for}
    gone = [
        _describe(owner, page.url, page.posts)
        for owner, page_id in record.ids.items()
        if owner.kind in _FOLLOWED and owner not in today and owner not in redirected
        if not (page := record.page(page_id)).fate and page.url and page.url not in live
    ]
    if not gone:
        return list(pages)
    # A listing that appeared while its predecessor was left over is as good as new.
    twins = {text.twin for e in gone if (text := value_of(record.texts, record.ids[e.owner]))}
    theirs = (url for each in gone for url in record.urls_of.get(record.ids[each.owner], ()))
    published = record.urls.difference(twins, theirs)
    before = defaultdict(list)
    languages = {each.name for each in gone if _OF_A_LANGUAGE.match(each.owner.name)}
    names = ((owner, page) for page in pages for owner in (page.owner, *page.stands_in_for))
    went = {url: page.url for owner, page in names if (url := record.latest(owner))}
    heirs = _Heirs(list(_of_today(pages, record)), published, went)
    resolver = Resolver(record, Catalog(pages, ()), ())
    for old in sorted(gone, key=lambda each: each.is_feed):
        # The feed of a site's only language is that of the whole site.
        is_whole = languages == {old.name} and old.is_feed
        folder = urls.folder(old.url)
        folder_now = went.get(folder) or resolver.landing(UrlTarget(folder))
        heir = heirs.beside(old, folder_now) or heirs.of(old)
        if heir := heir or (heirs.of(old._replace(name="")) if is_whole else None):
            before[heir.owner].append(old.owner)
            went[old.url] = heir.url
    return [
        replace(page, stands_in_for=(*page.stands_in_for, *before[page.owner]))
        if page.owner in before
        else page
        for page in pages
    ]


def twins_of(
    orphans: Sequence[Page],
    live: Sequence[Page],
    record: Record,
    published: Collection[str],
    of_posts: Mapping[str, str],
) -> dict[str, str]:
    """Return the URL that each orphaned listing would lead to, if no leftover were there."""
    heirs, twins = _Heirs(list(_of_today(live, record)), published, of_posts), {}
    moved = {record.holder(old): record.holder(new) for old, new in of_posts.items() if new}
    for page in orphans:
        if known := record.named(page.owner):
            heir = heirs.of(_describe(page.owner, page.url, [moved.get(k, k) for k in known.posts]))
            twins[page.url] = heir.url if heir else ""
    return twins


def _of_today(pages: Collection[Page], record: Record) -> Iterator[_Listing]:
    """A feed has only the latest posts of the listing in its folder, so it gets all of them."""
    beside = {page.url: page.members for page in pages if page.kind is Kind.LISTING}
    for page in (page for page in pages if page.kind in (Kind.LISTING, Kind.FEED)):
        more = beside.get(urls.folder(page.url), ()) if page.kind is Kind.FEED else ()
        posts = [record.ids[post] for post in (*page.members, *more) if post in record.ids]
        yield _describe(page.owner, page.url, posts)


def _describe(owner: Owner, url: str, posts: Collection[PageId]) -> _Listing:
    """A plugin's name for it says more than its URL does."""
    if owner.kind in _LISTED:
        parts = [owner.kind.value, owner.name]
    elif owner.kind is not OwnerKind.FEED:
        parts = urls.segments(url)
    elif urls.from_file(owner.name) == url:
        parts = _NO_NAME.sub("", _FORM.sub("", owner.name)).split("/")
    else:
        parts = _NO_NAME.sub("", owner.name.rpartition("/")[0]).split("/")
    groups = (group for part in parts for group, s in _GROUPS.items() if re.fullmatch(s, part))
    group, name = next(groups, ""), "".join(parts[-1:])
    if group and not any(re.fullmatch(_GROUPS[group], each) for each in parts[:-1]):
        name = ""  # as for the list of all tags
    spelled = letters_of(slugify(name, fillers=(), max_length=200)) or name
    return _Listing(owner, url, group, spelled, frozenset(posts))


class _Heirs:
    def __init__(
        self, today: Sequence[_Listing], published: Collection[str], went: Mapping[str, str]
    ) -> None:
        """`went` has today's URL for the last one of each page."""
        self._published = published
        self._language_moves = {
            (_language(old), _language(new)) for old, new in went.items() if new
        }
        self._named: Mapping[tuple[bool, str], list[_Listing]] = defaultdict(list)
        self._holding: Mapping[PageId, list[_Listing]] = defaultdict(list)
        self._feeds_in: Mapping[str, list[_Listing]] = defaultdict(list)
        self._everything = frozenset[PageId]().union(*(each.posts for each in today))
        for each in today:
            self._feeds_in[urls.folder(each.url)].extend([each] if each.is_feed else [])
            self._named[each.is_feed, each.name].append(each)
            for post in each.posts if each.url not in published else ():
                self._holding[post].append(each)

    def beside(self, old: _Listing, page: str | None) -> _Listing | None:
        """A feed goes along with the page of its folder, if that has moved."""
        is_moved = old.is_feed and page and page != urls.folder(old.url)
        feeds = self._feeds_in[page] if page and is_moved else ()
        alike = (e for e in feeds if e.url.endswith(old.url.rpartition("/")[2]))
        # The feed of all tags has their names, and no posts.
        return _sole(old, [e for e in alike if e.name or not e.group or not old.name])

    def of(self, old: _Listing) -> _Listing | None:
        named = [each for each in self._named[old.is_feed, old.name] if self._may_be(old, each)]
        alike = [each for each in named if each.group == old.group]
        same = [e for e in named if urls.ignoring_html(e.url) == urls.ignoring_html(old.url)]
        return _sole(old, same or alike or named or self._with_its_posts(old))

    def _may_be(self, old: _Listing, new: _Listing) -> bool:
        """For one of the same name. A feed may also give way to another form of itself."""
        is_alike = old.group == new.group
        if new.url in self._published and not (old.is_feed and is_alike):
            return False
        if not (old.name and old.posts):
            was, now = _language(old.url), _language(new.url)
            has_its_language = was == now or (was, now) in self._language_moves
            return is_alike and has_its_language and (old.is_feed or bool(old.group or old.name))
        return not old.posts.isdisjoint(new.posts)

    def _with_its_posts(self, old: _Listing) -> list[_Listing]:
        """Find it under a new name. A short sample is all the posts that it had.

        One that has every post of the site has any sample too.
        """
        return [
            each
            for each in self._holding[min(old.posts, default="")]
            if (each.is_feed, each.group) == (old.is_feed, old.group) and old.posts <= each.posts
            if old.is_main_feed
            or old.posts == each.posts
            or (len(old.posts) == SAMPLE_POSTS and each.posts != self._everything)
        ]


def _language(url: str) -> str:
    """Return the folder that a URL is in, if that is named like a language."""
    found = LANGUAGE_FOLDER.match(url)
    return found[0] if found else ""


def _sole(old: _Listing, some: Sequence[_Listing]) -> _Listing | None:
    """Of several forms of one feed, choose the nearest."""

    def distance(new: _Listing) -> list[object]:
        forms = ((form in old.url) != (form in new.url) for form in (".json", "atom"))
        return [*forms, len(new.url), new.url]

    is_one = len({_NO_NAME.sub("", _FORM.sub("", each.url)) for each in some}) == 1
    return min(some, key=distance) if is_one else None
