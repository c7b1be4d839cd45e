"""The history as data. Old URLs point at pages, not at URLs, so no chain or loop can form."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import count
from typing import NamedTuple

from msgspec import Struct, field

from urlhygiene.record.anchors import Anchor
from urlhygiene.record.site_addresses import SiteAddresses
from urlhygiene.record.target import PageTarget, Target, UrlTarget
from urlhygiene.site import file_kinds
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.support.values import replace

SAMPLE_POSTS = 3


class Entry(Struct, frozen=True, cache_hash=True):
    url: str
    owner: Owner | None = None
    alias: bool = False
    """It comes from front matter, an import or git, not from a build of ours."""
    target: Target | None = None
    """The user's choice, for as long as the owner is absent."""

    @property
    def settled(self) -> bool:
        """Whether the user has said what became of it."""
        return self.target is not None

    @property
    def is_moved_file(self) -> bool:
        """Whether it leads from one copied file to another, and so ends when that one does."""
        is_file = self.owner is not None and self.owner.kind is OwnerKind.FILE
        is_followed = is_file and file_kinds.is_followed(self.url[1:])
        return is_followed and isinstance(self.target, UrlTarget)


class Line(NamedTuple):
    """An entry, with the facts about its owner that are stored beside it."""

    entry: Entry
    first: str = ""
    posts: tuple[Owner, ...] = ()


class History(Struct, frozen=True, dict=True):
    entries: tuple[Entry, ...] = ()
    """An owner's last entry is where it was last published. A merge can repeat a URL."""
    firsts: Mapping[Owner, str] = field(default_factory=dict)
    """Each owner's first URL, which feed ids and comment threads depend on."""
    posts: Mapping[Owner, tuple[Owner, ...]] = field(default_factory=dict)
    """A few posts of each listing, to show where it went if it is renamed."""
    forgotten: frozenset[str] = frozenset()
    """URLs that the user has dropped for good, which no older record may bring back."""
    sites: SiteAddresses = field(default_factory=SiteAddresses)
    anchors: frozenset[Anchor] = frozenset()
    dates: Mapping[str, str] = field(default_factory=dict)
    """By a post's first URL, the date in its feed id, where the post's own has changed since."""
    unused_slugs: Mapping[str, str] = field(default_factory=dict)
    """By URL, a slug that a page had in its front matter when it was kept there."""

    @classmethod
    def of(cls, lines: Iterable[Line]) -> "History":
        return cls().with_lines(lines)

    def with_lines(self, lines: Iterable[Line], forgotten: Iterable[str] = ()) -> "History":
        """With these in place of its own."""
        dropped = frozenset(forgotten)
        entries: dict[Entry, None] = {}
        firsts: dict[Owner, str] = {}
        posts: dict[Owner, tuple[Owner, ...]] = {}
        for entry, first, sample in lines:
            if entry.url not in dropped:
                entries[entry] = None
            if entry.owner and first and first not in dropped:
                firsts.setdefault(entry.owner, first)
            if entry.owner and sample:
                posts[entry.owner] = sample
        return replace(
            self,
            entries=tuple(entries),
            firsts=firsts,
            posts=posts,
            forgotten=dropped,
            anchors=frozenset(each for each in self.anchors if each.url not in dropped),
        )

    def lines(self) -> Iterator[Line]:
        """The reverse of `of`. A first URL that another page has taken goes on the top line."""
        for entry in self.entries:
            if entry.owner is None:
                yield Line(entry)
                continue
            siblings, first = self.by_owner[entry.owner], self.firsts.get(entry.owner, "")
            is_top = entry is siblings[0]
            has_first = entry.url == first or (is_top and all(e.url != first for e in siblings))
            posts = self.posts.get(entry.owner, ()) if is_top else ()
            yield Line(entry, first if has_first else "", posts)

    @cached_property
    def urls(self) -> frozenset[str]:
        return frozenset(entry.url for entry in self.entries)

    @property
    def built(self) -> bool:
        """Whether a build has recorded pages here. Imports alone do not count."""
        return bool(self.firsts)

    @cached_property
    def by_owner(self) -> Mapping[Owner, list[Entry]]:
        grouped = defaultdict(list)
        for entry in self.entries:
            if entry.owner:
                grouped[entry.owner].append(entry)
        return dict(grouped)

    @cached_property
    def twins(self) -> Mapping[Owner, list[Owner]]:
        """For an owner, the others that a merge has left with a line for the same first URL.

        That is one page, under its names from before and after a rename.
        """
        sharing = defaultdict(list)
        for entry in self.entries:
            if entry.owner and self.firsts.get(entry.owner) == entry.url:
                sharing[entry.url].append(entry.owner)
        groups = (owners for owners in sharing.values() if len(owners) > 1)
        return {owner: [o for o in group if o != owner] for group in groups for owner in group}

    def addresses(self, owner: Owner) -> list[str]:
        """The URLs at which a page has been, oldest first."""
        return [entry.url for entry in self.by_owner.get(owner, ()) if not entry.alias]

    def latest(self, owner: Owner) -> str | None:
        return self._latest.get(owner)

    @cached_property
    def _latest(self) -> Mapping[Owner, str]:
        return {entry.owner: entry.url for entry in self.entries if entry.owner and not entry.alias}

    def fate(self, entry: Entry) -> Entry:
        """The entry that settles this one. A URL from another branch shares its page's fate."""
        return entry if entry.settled else self._last_settled.get(entry.owner, entry)

    @cached_property
    def _last_settled(self) -> Mapping[Owner | None, Entry]:
        return {entry.owner: entry for entry in self.entries if entry.owner and entry.settled}

    def with_entries(self, entries: Iterable[Entry]) -> "History":
        return replace(self, entries=tuple(entries))

    def with_anchors(self, anchors: Iterable[Anchor]) -> "History":
        """With these in place of any others for their URLs."""
        new = frozenset(anchors)
        replaced = {each.url for each in new}
        kept = {each for each in self.anchors if each.url not in replaced}
        return replace(self, anchors=new | kept, forgotten=self.forgotten - replaced)

    def renamed(self, owners: Mapping[Owner, Owner]) -> "History":
        """The history after pages went to new files."""
        if not owners:
            return self

        def rename(entry: Entry) -> Entry:
            target = entry.target
            if isinstance(target, PageTarget) and target.owner in owners:
                target = replace(target, owner=owners[target.owner])
            owner = entry.owner and owners.get(entry.owner, entry.owner)
            return replace(entry, owner=owner, target=target)

        # Where the new owner has entries already, they are the later ones.
        ordered = sorted(self.entries, key=lambda entry: entry.owner not in owners)
        older_last = sorted(self.firsts.items(), key=lambda item: item[0] in owners)
        return replace(
            self,
            entries=tuple(dict.fromkeys(map(rename, ordered))),
            firsts={owners.get(owner, owner): url for owner, url in older_last},
            posts={
                owners.get(owner, owner): tuple(owners.get(post, post) for post in posts)
                for owner, posts in self.posts.items()
            },
        )

    def superseded(self, owner: Owner) -> Owner:
        """A free name for a page whose file now holds another."""
        names = (owner._replace(superseded=number) for number in count(1))
        return next(name for name in names if name not in self.by_owner)

    def merged(self, other: "History") -> "History":
        """Both histories. This one wins a conflict.

        A URL that the two give to different pages keeps both entries, ours first: that is
        how the next build learns that one file was renamed to the other.
        """
        pairs = {(entry.url, entry.owner) for entry in self.entries}
        settled = {entry.url for entry in self.entries if entry.settled} | self.forgotten
        anchored = {each.url for each in self.anchors if each.target} | self.forgotten
        more = [
            entry
            for entry in other.entries
            if (entry.url, entry.owner) not in pairs and entry.url not in settled
        ]
        return History(
            (*self.entries, *more),
            {**other.firsts, **self.firsts},
            {**other.posts, **self.posts},
            self.forgotten | (other.forgotten - self.urls),
            self.sites | other.sites,
            self.anchors | {each for each in other.anchors if each.url not in anchored},
            {**other.dates, **self.dates},
            {**other.unused_slugs, **self.unused_slugs},
        )

    def rebased(self, base: "History", onto: "History") -> "History":
        """Our changes to a history, together with those that another process has made to it."""
        dropped = set(base.entries) - (set(self.entries) & set(onto.entries))
        theirs, ours = (
            each.with_entries(entry for entry in each.entries if entry not in dropped)
            for each in (onto, self)
        )
        revived = base.forgotten & self.urls
        return replace(theirs, forgotten=theirs.forgotten - revived).merged(ours)

    def only(self, keeps: Callable[[Entry], bool]) -> "History":
        """Some of the entries, and no fact about an owner that is left with none."""
        entries = tuple(filter(keeps, self.entries))
        owners = {entry.owner for entry in entries}
        return replace(
            self,
            entries=entries,
            firsts={owner: url for owner, url in self.firsts.items() if owner in owners},
            posts={owner: posts for owner, posts in self.posts.items() if owner in owners},
        )

    def deciding(self, present: Container[Owner]) -> dict[str, Entry]:
        """One entry for each URL: an existing page's, else a settled one, else the first."""

        def weight(entry: Entry) -> tuple[bool, bool]:
            return entry.owner in present, entry.settled

        chosen: dict[str, Entry] = {}
        for entry in self.entries:
            rival = chosen.get(entry.url)
            if rival is None or weight(entry) > weight(rival):
                chosen[entry.url] = entry
        return chosen
