"""Changes as data, each with its evidence. `reporting` puts them into words."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from urlhygiene.matching.text import Text
from urlhygiene.site.owner import Owner
from urlhygiene.support.text import letters_of


class Clue(Enum):
    SAME_FILE = auto()
    SAME_TEXT = auto()
    SIMILAR_TEXT = auto()
    HUB = auto()
    """The page was split, and this part or overview has its title."""
    SAME_URL = auto()
    SAME_TITLE = auto()
    SAME_NAME = auto()
    WITH_FOLDER = auto()
    SAME_POSTS = auto()


class Evidence(NamedTuple):
    """Why an old page and a new one are taken for the same."""

    clue: Clue
    share: float = 1.0
    """How much of their text they share, for `Clue.SIMILAR_TEXT`."""


class Renamed(NamedTuple):
    """A page that is now in another file, or a listing that has another name."""

    old: Owner
    new: Owner
    evidence: Evidence

    @property
    def folders(self) -> tuple[str, str]:
        """The two paths without the end that they share. A plain rename shares none."""
        old, new = self.old.name.split("/"), self.new.name.split("/")
        while len(old) > 1 and len(new) > 1 and old[-1] == new[-1]:
            del old[-1], new[-1]
        return "/".join(old), "/".join(new)


class Cause(Enum):
    """Why a page's URL changed."""

    PATTERN = auto()
    FOLDER = auto()
    DATE = auto()
    CATEGORY = auto()
    OWN_SLUG = auto()
    TITLE_SLUG = auto()
    TIDIED = auto()
    NEW_SLUG = auto()
    NEW_TITLE = auto()
    GENERATOR = auto()


class Trace(Enum):
    """What is known of a lost page."""

    NONE = auto()
    SPLIT = auto()
    MERGED = auto()
    UNVERIFIED = auto()
    """It was retitled, or else its file has changed hands. Only its old text could tell."""
    UNLISTED = auto()
    """It has moved to a URL that a redirect would give away."""


class Candidate(NamedTuple):
    owner: Owner
    section: str = ""
    """The heading under which a merged page's text stands."""
    share: float = 0
    """How much of the lost page's text or posts it has."""

    def id_among(self, ids: Iterable[str]) -> str:
        """Return the id of its section, if it has one and the built page has an id for that."""
        found = (each for each in ids if letters_of(each) == letters_of(self.section))
        return min(found, default="") if self.section else ""


class Lost(NamedTuple):
    """What may have become of a page that has no clear heir."""

    trace: Trace = Trace.NONE
    candidates: tuple[Candidate, ...] = ()
    text: Text | None = None
    """Its last, as far as that is known."""


class Fate(Enum):
    """Gravest first."""

    LOST = auto()
    GONE = auto()
    MOVED = auto()
    ADDED = auto()
    RENAMED = auto()
    """The page is in another file, at the same URL."""


class Subject(Enum):
    PAGE = auto()
    FEED = auto()
    FILE = auto()
    ANCHOR = auto()


class Change(NamedTuple):
    """What became of one URL. Builds, `plan` and `diff` all report these."""

    fate: Fate
    subject: Subject
    old: str | None
    new: str | None
    source: str | None = None
    cause: Cause | None = None
    """Why a page has moved. A section or a download has none."""
    renamed: Renamed | None = None

    @property
    def is_breaking(self) -> bool:
        return self.fate is Fate.LOST and self.subject in (Subject.PAGE, Subject.FEED)
