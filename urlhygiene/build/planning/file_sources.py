"""Turns what git shows of downloads and images, by their sources' paths, into moves of URLs."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from msgspec import Struct

from urlhygiene import urls
from urlhygiene.build.inventory import Inventory
from urlhygiene.record.facts import value_of
from urlhygiene.record.model import Record
from urlhygiene.site.owner import Owner, OwnerKind

Move = tuple[str, str | None]
"""An old URL, and the new one. None for a download that was deleted."""


class FileSources(Struct, frozen=True, dict=True):
    content: str
    inventory: Inventory

    def moves(self, went: Mapping[str, str | None], record: Record) -> Iterator[Move]:
        """A site may copy a source into the folder of each language."""
        outputs = defaultdict(list)
        for file, source in self.inventory.assets.items() if went else ():
            outputs[source].append(file)
        # A plugin may make pages of other files than Markdown, such as notebooks.
        owners = (page.owner for _, page in record.pages.values() if page.owner.has_text)
        of_pages = tuple({posixpath.splitext(each.source)[1] for each in owners} - {""})
        for source, heir in went.items():
            old = posixpath.relpath(source, self.content)
            if source.endswith(of_pages) or self._was_elsewhere(source, old, record):
                continue
            if heir is None:
                if not self._was_unlinked(urls.from_file(old), record):
                    yield urls.from_file(old), None
                continue
            new = posixpath.relpath(heir, self.content)
            for file in (file for file in outputs[heir] if f"/{file}".endswith(f"/{new}")):
                yield urls.from_file(file.removesuffix(new) + old), urls.from_file(file)

    def _was_elsewhere(self, source: str, file: str, record: Record) -> bool:
        """Whether a file was published at another path than its source's, as beside its post."""
        if (page := record.named(Owner(source, OwnerKind.FILE))) and not page.is_old_file:
            return True
        url = urls.from_file(file)
        if url in record.files or self._is_served_as_it_lies(posixpath.dirname(file)):
            return False
        return bool(namesakes(url, [*record.files, *record.holders]))

    def _was_unlinked(self, url: str, record: Record) -> bool:
        """Git tells a link only by the name that it ends in, which another file may have."""
        last, live = value_of(record.files, url), map(urls.from_file, self.inventory.assets)
        return bool(last and not last.is_linked and namesakes(url, live))

    def _is_served_as_it_lies(self, folder: str) -> bool:
        """Whether a folder of the sources is one of the site too, as a blog's `posts` is not."""
        while folder not in self._outputs_of and "/" in folder:
            folder = posixpath.dirname(folder)
        files = self._outputs_of.get(folder)
        return not (folder and files) or any(f"/{folder}/" in f"/{file}" for file in files)

    @cached_property
    def _outputs_of(self) -> Mapping[str, list[str]]:
        """By each folder in the content folder, the files that are made of its sources."""
        pages = ((page.file, page.source) for page in self.inventory.pages)
        found = defaultdict(list)
        for file, source in (*self.inventory.assets.items(), *pages):
            found[posixpath.dirname(source.removeprefix(f"{self.content}/"))].append(file)
        return dict(found)


def namesakes(url: str, others: Iterable[str]) -> list[str]:
    return [each for each in others if posixpath.basename(each) == posixpath.basename(url)]
