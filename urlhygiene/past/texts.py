"""What today's pages say, whether that is read from their sources or from their HTML."""

from collections.abc import Collection, Iterable, Sequence
from typing import Protocol

from urlhygiene.matching.fingerprint import Fingerprint
from urlhygiene.matching.sections import Section
from urlhygiene.matching.state import Text
from urlhygiene.site.model import Page
from urlhygiene.site.owner import Owner


class Texts(Protocol):
    def owners(self, pages: Iterable[Page]) -> Collection[Owner]:
        """All that have a text today. `pages` are those that the generator has told of so far."""

    def text(self, owner: Owner) -> Text | None: ...

    def of_page(self, page: Page) -> Text | None: ...

    def urls(self, owner: Owner) -> Sequence[str]:
        """Those that a page could take, best first."""

    def sections(self, owner: Owner) -> Sequence[Section]: ...

    def ids(self, page: Page) -> Collection[str]:
        """A page's, as far as they can be told with no build."""

    def still_fits(self, owner: Owner, fingerprint: Fingerprint) -> bool:
        """Whether a page is as it was, so that there is nothing to compare."""

    def fingerprint(self, owner: Owner) -> Fingerprint | None: ...
