"""Finds the last deploy's record, in the first of some places that has one."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct, field

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.html.passages import plain_lines
from urlhygiene.html.scan import scan
from urlhygiene.html.values import title_parts
from urlhygiene.matching.text import Text, phrases, words
from urlhygiene.past.deploys.store import Answer, NoAnswerError, Store
from urlhygiene.record.copies import Copy
from urlhygiene.record.model import Record
from urlhygiene.record.public import bundle, masking
from urlhygiene.record.public.bundle import DeployNotes
from urlhygiene.record.public.screening import screened
from urlhygiene.site.outline import as_seen
from urlhygiene.site.sources import SourceTree
from urlhygiene.support.values import replace
from urlhygiene.support.wording import listed

PATH = f"/{bundle.FILE}"


class Place(NamedTuple):
    store: Store
    path: str = PATH
    version: str = ""
    """Whose lines to take from a plain lock, which the first release published."""
    is_former: bool = False
    """Whether the site may have left it, so that only a record or an outage there means much."""


class Deployed(Struct, frozen=True, dict=True):
    """What earlier deploys have left."""

    answer: Answer
    cause: str = ""
    """Why no record was read."""
    public: Sequence[Copy] = ()
    cached: Copy | None = None
    notes: DeployNotes = DeployNotes()
    versions: Mapping[str, Copy] = field(default_factory=dict)
    """The records of the site's other versions."""
    aliases: Mapping[str, str] = field(default_factory=dict)
    """The version that each alias, such as `latest`, stands for."""
    taken: Mapping[str, str] = field(default_factory=dict)
    """Those of them that mike was told to give to this version."""
    notices: Sequence[str] = ()
    place: Place | None = None
    """Where the record was found."""

    @property
    def copies(self) -> list[Copy]:
        return [*filter(None, [self.cached]), *self.public]

    @cached_property
    def told(self) -> Record:
        """What the live site says in public."""
        record = Record()
        for copy in self.public:
            record = copy.joined_to(record)
        return record

    def shows(self, url: str, text: Text | None) -> bool:
        """Ask whether the site has a source's title or most of its text, at an unrecorded URL."""
        if not (text and (html := self._page(url))):
            return False
        page = scan(html)
        has_title = bool(text.title) and words(text.title) in map(words, title_parts(page.title))
        own = phrases(as_seen(text.body))
        return has_title or 2 * len(own & phrases(" ".join(plain_lines(page.text)))) > len(own)

    def lacks(self, url: str) -> bool:
        """Ask whether the site plainly has no page at a URL."""
        return self._page(url) == b""

    def _page(self, url: str) -> bytes | None:
        place = self.place
        return place.store.page(place.path.removesuffix(PATH) + url) if place else None

    def unmasked(self, known: Record, tree: SourceTree, folder: str) -> "Deployed":
        def named(copy: Copy) -> Copy:
            return masking.unmasked(copy, known, tree, folder)

        versions = {name: named(copy) for name, copy in self.versions.items()}
        return replace(self, public=list(map(named, self.public)), versions=versions)


def read(places: Sequence[Place], lock: Record) -> Deployed:
    """`lock` has the user's decisions, which no record from elsewhere may add to."""
    worst = None
    for place in places:
        found = _read(place, lock)
        if found.public:
            # While its own address hides the record, the next deploy will not find this one's.
            if worst and place.is_former and worst.answer is not Answer.NO_RECORD:
                return replace(found, answer=worst.answer, cause=worst.cause)
            return found
        counts = not place.is_former or found.answer is Answer.OUTAGE
        if worst is None or (counts and found.answer > worst.answer):
            worst = found
    assert worst is not None
    return worst


def _read(place: Place, lock: Record) -> Deployed:
    name = place.store.name(place.path)
    try:
        bundles = [bundle.parse(data, name, place.version) for data in place.store.read(place.path)]
        copies = [screened(each.copy, name, lock) for each in bundles]
    except NoAnswerError as error:
        return Deployed(error.answer, str(error))
    except UserError as error:
        cause = str(error).removesuffix(" Mend the line, or restore it from git.")
        return Deployed(Answer.OUTAGE, f"its record was refused. {cause}")
    if not bundles:
        return Deployed(Answer.NO_RECORD, f"there is no {name}.")
    notices = [
        f"{name} sends {listed(refused)} to another site, which was refused: only the lock can."
        for _, refused in copies
        if refused
    ]
    public = [copy for copy, _ in copies]
    return Deployed(Answer.READ, "", public, None, bundles[-1].notes, notices=notices, place=place)


def path_of(version: str) -> str:
    return f"/{urls.escape(version)}{PATH}" if version else PATH


def read_versions(store: Store, names: Iterable[str], lock: Record) -> dict[str, Copy]:
    found = {name: _read(Place(store, path_of(name)), lock) for name in names}
    return {name: Copy.of(each.told) for name, each in found.items() if each.public}
