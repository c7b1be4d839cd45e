"""A built folder as `apply` reads and writes it, so that a second run finds what the first did."""

from functools import cached_property
from pathlib import Path

from urlhygiene import urls
from urlhygiene.build import other_sites
from urlhygiene.build.private_files import private_files
from urlhygiene.html.our_markup import without_ours
from urlhygiene.output.folder import OutputFolder
from urlhygiene.settings.config import Config
from urlhygiene.support.files import read_if_present


class Output(OutputFolder):
    def __init__(self, path: Path, config: Config, *, is_dry: bool) -> None:
        super().__init__(path)
        self._is_dry = is_dry
        self._private = {
            file
            for file in private_files(config.settings)
            if self.has(file) and _first_line(path / file) == _first_line(config.root / file)
        }
        others = other_sites.in_output(self, self._files)
        self.of_other_sites = {file for file in self._files if file.startswith(others)}
        """These files are followed like the rest, but never changed."""
        self.marked: set[str] = set()
        """The pages that have our markup, which is left out as they are read."""

    def walk(self) -> list[str]:
        """As it was before this run."""
        return self._files

    def remove_private_files(self) -> None:
        """Jekyll copies every file of a project. Ours name hidden pages, and every source."""
        for file in filter(self.holds, self._private):
            self.remove(file)

    @cached_property
    def _files(self) -> list[str]:
        return [file for file in super().walk() if file not in self._private]

    def read(self, file: str) -> bytes:
        data = super().read(file)
        plain = without_ours(data) if file.endswith(urls.PAGE_SUFFIXES) else data
        if len(plain) < len(data):
            self.marked.add(file)
        return plain

    def write(self, file: str, data: bytes, *, in_place: bool = False) -> None:
        """Never in place: a run that was killed is repeated without building the site again."""
        if self._may_change(file) and not (file in self.marked and super().read(file) == data):
            super().write(file, data)

    def remove(self, file: str) -> None:
        if self._may_change(file):
            super().remove(file)

    def _may_change(self, file: str) -> bool:
        return not self._is_dry and file not in self.of_other_sites


def _first_line(path: Path) -> str:
    """It tells a copy from a sample of that name, though the original may have changed since."""
    return read_if_present(path).partition("\n")[0]
