"""A built folder as `apply` reads and writes it, so that a second run finds what the first did."""

from functools import cached_property
from pathlib import Path

from urlhygiene import urls
from urlhygiene.html.our_markup import without_ours
from urlhygiene.output.folder import OutputFolder


class Output(OutputFolder):
    def __init__(self, path: Path, *, is_dry: bool) -> None:
        super().__init__(path)
        self._is_dry = is_dry
        self.marked: set[str] = set()
        """The pages that have our markup, which is left out as they are read."""

    def walk(self) -> list[str]:
        """As it was before this run."""
        return self._files

    @cached_property
    def _files(self) -> list[str]:
        return super().walk()

    def read(self, file: str) -> bytes:
        data = super().read(file)
        plain = without_ours(data) if file.endswith(urls.PAGE_SUFFIXES) else data
        if len(plain) < len(data):
            self.marked.add(file)
        return plain

    def write(self, file: str, data: bytes) -> None:
        if not (self._is_dry or (file in self.marked and super().read(file) == data)):
            super().write(file, data)

    def remove(self, file: str) -> None:
        if not self._is_dry:
            super().remove(file)
