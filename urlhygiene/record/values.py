"""What each kind of fact in the record says."""

from msgspec import Struct

from urlhygiene.html.passages import Mark
from urlhygiene.matching.fingerprint import Fingerprint
from urlhygiene.record.targets import PageId, PageLink, StoredTarget
from urlhygiene.site.owner import Owner, OwnerKind


class RecordedPage(Struct, frozen=True):
    """A page, a listing, a feed or a copied file."""

    owner: Owner
    """Its name today, or the last that it had."""
    url: str = ""
    """Where it was last published. Nothing if no build has seen it."""
    first: str = ""
    """Its first URL, which feed ids and comment threads depend on."""
    has_left: bool = False
    """Whether its file is gone or holds another page."""
    fate: StoredTarget | None = None
    """Where its URLs lead until it is published again."""
    posts: tuple[PageId, ...] = ()
    """A few posts of a listing, to show where the listing went if it is renamed."""
    first_date: str = ""
    """The date in a post's feed id, if the post's own has changed since."""
    unused_slug: str = ""
    """The slug that its front matter had when it was kept at the generator's URL."""
    inherited: tuple[str, ...] = ()
    """The URLs that it had when it was last followed to another file, if it had several."""
    feed_ids: tuple[str, ...] = ()
    """Those that `apply` has seen in feeds."""

    @property
    def sent_to(self) -> PageId:
        """The page that its URLs lead to, if they lead to one."""
        return self.fate.page if isinstance(self.fate, PageLink) else ""

    @property
    def is_old_file(self) -> bool:
        """Whether it is a download or an image, which is recorded only once it has left its URL."""
        return self.owner.kind is OwnerKind.FILE and not self.first


class Holder(Struct, frozen=True):
    """Whose a URL is: a page's, or nobody's with a target of its own."""

    page: PageId = ""
    is_alias: bool = False
    """Whether it comes from front matter, an import or `recover`, and not from a build."""
    target: StoredTarget | None = None
    was: PageId = ""
    """The page that had the URL when the user sent it on."""


FORGOTTEN = Holder()


class LastText(Struct, frozen=True):
    """What a page said when a build last saw it change."""

    owner: Owner
    fingerprint: Fingerprint
    outline: str = ""
    """A hash of the built content and the ids that its sections were last taken from."""
    is_of_html: bool = False
    """Whether it was read from the built page, and not from a source."""
    is_orphan: bool = False
    """Whether neither the sitemap nor a link led to it."""
    twin: str = ""
    """For an orphan, the URL of a new page with its text. It may be a leftover of that page."""


class LastSection(Struct, frozen=True):
    position: float
    """A new section takes a number between its neighbours', so that their lines stay."""
    level: int
    is_parent: bool
    fingerprint: Fingerprint
    lost_among: int = 0
    """For one that is lost, how many pages the record had then. It waits for only a few more."""
    mark: Mark = Mark.HEADING
    is_linked: bool = False
    """For an id that is numbered by its place, whether the site had a link to it."""


class LastFile(Struct, frozen=True):
    digest: str
    is_linked: bool = True
    """Whether a page has ever linked to it."""
    has_copies: bool = False
    """Whether another file had the same bytes."""


class LocalMark(Struct, frozen=True):
    """A laptop built a URL or a section before it was committed, so it may never be published."""

    token: str
    """By which a deploy can say that it has published it, and give nothing away."""
    has_left: bool = False
    """Whether it is known to have gone before any commit had it."""
    is_lifted: bool = False
    """Whether a laptop's build for the public has had it, and so may have been deployed."""
    next_url: str = ""
    """Where its page went then."""
    until: str = ""
    """The day before which no commit publishes it, as its source is held back."""
    held: str = ""
    """A hash of that source's name and front matter. A change to those may have released it."""
    taken_from: PageId = ""
    """The page whose old URL it was, and which gets it back if it is never published."""


class LastPlace(Struct, frozen=True):
    """What a page's URL was made from. The page keeps the URL until that changes."""

    url: str
    basis: str
    """A hash of its title, its slug, its pattern and our settings."""
    date: str = ""
    """The day that its feed id would hold."""
