"""The `Texts` of a site whose generator tells us its sources."""

from collections.abc import Collection, Iterable, Sequence
from functools import cache, cached_property

from urlhygiene.matching.fingerprint import Fingerprint, digest
from urlhygiene.matching.sections import Section
from urlhygiene.matching.state import Text
from urlhygiene.past.past import UrlRules
from urlhygiene.past.snapshot import Snapshot
from urlhygiene.site.model import Page, Site
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.site.sources import SourceTree, clean_name, source_name
from urlhygiene.support.files import Folder, read_if_present


class SourceTexts:
    def __init__(
        self,
        site: Site,
        suffixes: tuple[str, ...],
        rules: UrlRules,
        recorded: Iterable[Owner],
        snapshots: Sequence[Snapshot],
        *,
        with_sections: bool,
    ) -> None:
        self._site, self._suffixes, self._rules = site, suffixes, rules
        self._recorded, self._snapshots, self._with_sections = recorded, snapshots, with_sections
        self._tree, self._read = SourceTree(site.root), cache(self._from_disk)

    def owners(self, pages: Iterable[Page]) -> Collection[Owner]:
        root, content = self._site.root, self._site.content
        output = f"{source_name(self._site.output, root)}/"
        names = {clean_name(f"{content}/{file}") for file in Folder(root / content).walk()}
        names.update(page.source for page in pages)
        names.update(owner.source for owner in self._recorded)
        sources = (n for n in names if n.endswith(self._suffixes) and not n.startswith(output))
        return [Owner(name) for name in sorted(sources) if self._read(name)]

    def text(self, owner: Owner) -> Text | None:
        return self._read(owner.name) if owner.kind is OwnerKind.SOURCE else None

    def of_page(self, page: Page) -> Text | None:
        return Text(read_if_present(page.path)) if page.path else None

    def urls(self, owner: Owner) -> Sequence[str]:
        return self._rules.urls(owner.name, text) if (text := self.text(owner)) else ()

    def sections(self, owner: Owner) -> Sequence[Section]:
        return self._rules.sections(owner.name, text) if (text := self.text(owner)) else ()

    def ids(self, page: Page) -> Collection[str]:
        text = self.of_page(page)
        return {each.id for each in self._rules.sections(page.source, text)} if text else ()

    def still_fits(self, owner: Owner, fingerprint: Fingerprint) -> bool:
        text = self.text(owner)
        return text is not None and digest(text) == fingerprint.digest

    def fingerprint(self, owner: Owner) -> Fingerprint | None:
        if (text := self.text(owner)) is None:
            return None
        last = self._by_digest.get(digest(text))
        if last and bool(last.sections) == self._with_sections:
            return last
        return Fingerprint.of(text, self.sections(owner) if self._with_sections else ())

    @cached_property
    def _by_digest(self) -> dict[str, Fingerprint]:
        return {each.digest: each for old in self._snapshots for each in old.pages.values()}

    def _from_disk(self, source: str) -> Text | None:
        path = self._tree.find(source)
        return Text(read_if_present(path)) if path and path.is_file() else None
