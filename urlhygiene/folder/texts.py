"""The `Contents` of a built folder. Few pages change between runs, and only those are kept."""

import re
from collections.abc import Collection, Sequence
from functools import cached_property, partial

from urlhygiene.html.main_text import main_content
from urlhygiene.html.passages import Passage, passages
from urlhygiene.html.scan import Scan, scan
from urlhygiene.matching.fingerprint import OF_BUILT_PAGES, Fingerprint, digest
from urlhygiene.matching.sections.model import Section
from urlhygiene.matching.text import Text
from urlhygiene.past.state import State, Version
from urlhygiene.placing.slug_rules import SlugRules
from urlhygiene.record.model import Record
from urlhygiene.site.model import Page
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.site.sources import SourceTree
from urlhygiene.support.files import Folder

_PUBLISHED = re.compile(
    r"""(?:published_time|datePublished)["']?(?: content=|: ?)["']?(\d{4}-\d\d-\d\d)"""
)
"""A post's date, as Open Graph and schema.org give it."""


class PageText(Text, frozen=True, dict=True):
    """A built page as a `Text`, for a site whose sources we do not read."""

    parts: tuple[Passage, ...]
    fallback_title: str
    day: str

    @classmethod
    def of(cls, found: Scan) -> "PageText":
        """The title in the head counts if the content has no top heading."""
        parts = tuple(each for each in passages(main_content(found.text)) if not each.is_inline)
        whole = "\n".join(f"{part.id}\t{part.heading}\t{part.body}" for part in parts)
        day = _PUBLISHED.search(found.text)
        # Stripped, or each digest would strip a copy.
        return cls(whole.strip(), parts, found.title, day[1] if day else "")

    @cached_property
    def body(self) -> str:
        return "\n".join(line for part in self.parts for line in (part.heading, part.body))

    @property
    def pieces(self) -> Collection[str]:
        """Cut so that no text is hashed twice, for the page and for its section."""
        return {piece for part in self.parts for piece in (part.heading, part.body)} - {""}

    @property
    def prose(self) -> Sequence[str]:
        return [part.body for part in self.parts]

    @property
    def above_title(self) -> str:
        return self.parts[0].body if self.parts[1:] and self.parts[1].level == 1 else ""

    @cached_property
    def title(self) -> str:
        return next((part.heading for part in self.parts if part.level == 1), self.fallback_title)

    @property
    def date(self) -> str:
        return self.day

    @property
    def shows_date(self) -> bool:
        return self.day[:4] in self.body


class BuiltRules:
    """The generator has chosen every URL, and there is no source to read headings from."""

    slugs = SlugRules()
    sampling = OF_BUILT_PAGES

    def page(self, path: str, text: Text) -> Page | None:
        return None

    def sections(self, path: str, text: Text) -> Sequence[Section]:
        return ()


RULES = BuiltRules()


class BuiltTexts:
    def __init__(self, output: Folder, tree: SourceTree, before: Record) -> None:
        self._output, self._tree = output, tree
        self._known = {e.fingerprint.digest: e.fingerprint for _, e in before.texts.values()}
        self._digests: dict[str, str] = {}
        self._texts: dict[str, PageText] = {}
        self._versions: dict[Owner, Version] = {}
        self.titles: dict[str, str] = {}
        """By output file, for each page that has been added."""

    def add(self, file: str, found: Scan) -> None:
        text = PageText.of(found)
        self._digests[file], self.titles[file] = digest(text), text.title
        if self._digests[file] not in self._known:
            self._texts[file] = text

    def fingerprint(self, file: str) -> Fingerprint:
        return self._known.get(self._digests[file]) or Fingerprint.of(
            self._text(file), OF_BUILT_PAGES
        )

    def version(self, page: Page) -> Version:
        if page.file not in self._digests:
            return Version(page.owner, lambda: None, RULES, page)
        return Version(
            page.owner, partial(self._text, page.file), RULES, page, self._digests[page.file]
        )

    def state(self, pages: Collection[Page]) -> State:
        self._versions |= {p.owner: self.version(p) for p in pages if p.owner not in self._versions}
        return State(dict(self._versions), list(OwnerKind), is_gone=self._is_gone)

    def _is_gone(self, owner: Owner) -> bool:
        """Listings and feeds have been looked for already."""
        return owner.kind not in (OwnerKind.TEMPLATE, OwnerKind.FEED) and self._tree.lacks(owner)

    def ids(self, page: Page) -> Collection[str]:
        return ()

    def _text(self, file: str) -> PageText:
        if file not in self._texts:
            self._texts[file] = PageText.of(scan(self._output.read(file)))
        return self._texts[file]
