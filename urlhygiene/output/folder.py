"""The output folder, with the copies of moved files that we keep in it."""

from collections.abc import Collection, Iterable
from functools import cached_property
from hashlib import blake2b
from pathlib import Path

from urlhygiene.record.public.bundle import token
from urlhygiene.support.files import Folder, read_if_present

_COPIES = ".urlhygiene-copies"
"""Our copies look just like the site's own files. So this has a line for each, with hashes of its
name, of its content and of its original's name. It may outlast the files."""


class OutputFolder(Folder):
    """Its lists of files leave out the copies of earlier builds."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._to_copy: dict[str, str] = {}

    def walk(self) -> list[str]:
        return [file for file in super().walk() if not self.is_ours(file)]

    def dates(self) -> dict[str, int]:
        return {file: date for file, date in super().dates().items() if not self.is_ours(file)}

    def is_ours(self, file: str) -> bool:
        return file in self._copies or file == _COPIES

    def copy(self, original: str, file: str) -> None:
        """Ask for a copy, which `make_copies` writes."""
        self._to_copy[file] = original

    def make_copies(self, live: Collection[str]) -> None:
        """Write the copies that were asked for, and remove the others unless they are `live`."""
        old = self._copies
        new = {f: f"{token(f)} {self._digest(o)} {token(o)}" for f, o in self._to_copy.items()}
        if new == old and (new or not self.has(_COPIES)):
            return
        self._list([*old.values(), *new.values()])  # first, in case the build is cut short
        for file in old.keys() - new.keys() - {*live}:
            self.remove(file)
        for file, original in self._to_copy.items():
            self.update(file, self.read(original))
        self._list(new.values())

    def _list(self, lines: Iterable[str]) -> None:
        if text := "".join(f"{line}\n" for line in sorted(lines)):
            self.write(_COPIES, text.encode())
        else:
            self.remove(_COPIES)

    @cached_property
    def _copies(self) -> dict[str, str]:
        """Each one's line."""
        rows = [line.split() for line in read_if_present(self.path / _COPIES).splitlines()]
        named = {token(file): file for file in super().walk()} if rows else {}
        return {
            named[name]: f"{name} {digest} {original}"
            for name, digest, original in (row for row in rows if len(row) == 3)
            if name in named and digest == self._digest(named[name])
            # Where the original has moved back, the generator has written the same bytes since.
            if original in named or self._touched(named[name]) <= self._touched(_COPIES)
        }

    def _digest(self, file: str) -> str:
        return blake2b(self.read(file), digest_size=8).hexdigest()

    def _touched(self, file: str) -> int:
        status = (self.path / file).stat()
        return max(status.st_mtime_ns, status.st_ctime_ns)
