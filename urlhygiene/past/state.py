"""A site at one moment. A commit, a generator's sources and a built folder all give this type."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from typing import Protocol

from msgspec import Struct

from urlhygiene.matching.fingerprint import Fingerprint, Sampling, digest
from urlhygiene.matching.sections.model import Section
from urlhygiene.matching.text import Text
from urlhygiene.placing.slug_rules import SlugRules
from urlhygiene.record.values import RecordedPage
from urlhygiene.site.front_matter import head_of
from urlhygiene.site.model import Page
from urlhygiene.site.owner import WITH_TEXT, Owner, OwnerKind


class Rules(Protocol):
    """How texts become pages. Settings that give the same URLs are the same object."""

    @property
    def slugs(self) -> SlugRules: ...

    @property
    def sampling(self) -> Sampling: ...

    def page(self, path: str, text: Text) -> Page | None:
        """Return the page that the generator makes of a source, if it makes one."""

    def sections(self, path: str, text: Text) -> Sequence[Section]:
        """Return those that a source shows by itself."""


class Version(Struct, eq=False, dict=True):
    """One page at one moment. Whatever costs time is worked out when it is asked for."""

    owner: Owner
    read: Callable[[], Text | None]
    rules: Rules
    given: Page | None = None
    """The page, if the generator has described it already."""
    known_digest: str = ""
    ended: int = 0
    """When it was replaced, if that is known."""
    tells_its_url: Callable[[], bool] = lambda: True
    """False for an old source that a hook would have moved."""

    @cached_property
    def text(self) -> Text | None:
        return self.read() if self.owner.has_text else None

    @cached_property
    def digest(self) -> str:
        return self.known_digest or (digest(self.text) if self.text else "")

    @property
    def title(self) -> str:
        return self.text.title if self.text else ""

    @property
    def head(self) -> str:
        """Enough of its source to tell its URL."""
        return head_of(self.owner.name, self.text.whole) if self.text else ""

    @cached_property
    def fingerprint(self) -> Fingerprint | None:
        return Fingerprint.of(self.text, self.rules.sampling) if self.text else None

    @cached_property
    def _described(self) -> Page | None:
        return self.given or (self.rules.page(self.owner.name, self.text) if self.text else None)

    @property
    def is_held_back(self) -> bool:
        """Whether it is a draft, or a scheduled post that was replaced before its date."""
        page = self._described
        is_early = page and page.due and 0 < self.ended < page.due.timestamp()
        return bool(page and (is_early or not page.tracked))

    @cached_property
    def page(self) -> Page | None:
        """None if it is held back, and for a file that makes no page."""
        return None if self.is_held_back else self._described

    def urls(self, known: RecordedPage | None = None) -> list[str]:
        """Return the URLs that it could take, best first. `known` is the page last in its file."""
        if self.page and self.rules.slugs.keeps(self.page, known):
            return [self.page.url]
        options = self.rules.slugs.options(self.page) if self.page else ()
        return [*(each.url for each in options), *(each.native.url for each in options[:1])]

    def sections(self) -> Sequence[Section]:
        """Return those that it publishes. A draft has none, and nor has a page with a password."""
        if not (self.text and self.page) or self.page.meta.has_password:
            return ()
        return self.rules.sections(self.owner.name, self.text)

    def has_text_of(self, other: "Version") -> bool:
        if self.known_digest or other.known_digest:
            return self.digest == other.digest
        return self.text == other.text

    def fits(self, fingerprint: Fingerprint) -> bool:
        """Whether it is the text that a fingerprint was taken of, give or take small edits."""
        if self.digest == fingerprint.digest:
            return True
        return self.fingerprint is not None and fingerprint.still_describes(self.fingerprint)


class State(Struct, frozen=True):
    versions: Mapping[Owner, Version]
    kinds: Collection[OwnerKind] = WITH_TEXT
    """The kinds of page that it tells of."""
    unknown: Collection[Owner] = ()
    """Pages of those kinds that it cannot tell of, as a commit cannot of a generated one."""
    is_gone: Callable[[Owner], bool] | None = None
    """Whether a page that it lacks has been deleted. None if it may just not have it yet."""
    changed: Collection[Owner] | None = None
    """All that differs from the state before. None if anything may."""
    is_published: bool = False
    is_plain: bool = False
    """Whether each file is known to hold the same page as in the state before."""
    other_files: Collection[str] = ()
    """Those that it adds or changes besides. A plugin may make pages of some, as of notebooks."""


class Contents(Protocol):
    """What today's pages say: in their sources, or in a built folder."""

    def state(self, pages: Collection[Page]) -> State:
        """Return today's state, given the pages that the generator has described so far."""

    def ids(self, page: Page) -> Collection[str]:
        """Return the ids that a page has, for a command that renders nothing."""
