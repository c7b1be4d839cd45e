"""A built folder as `apply` reads and writes it, so that a second run finds what the first did."""

from collections.abc import Callable, Set
from functools import cached_property
from hashlib import blake2b
from pathlib import Path

from urlhygiene import urls
from urlhygiene.html.our_markup import without_ours
from urlhygiene.record.public.bundle import token
from urlhygiene.support.files import Folder, read_if_present

_COPIES = ".urlhygiene-copies"
"""Our copies look just like the site's own files. So this has a line for each, with hashes of its
name, of its content and of its original's name. It may outlast the files."""


class Output(Folder):
    def __init__(self, path: Path, *, is_dry: bool) -> None:
        super().__init__(path)
        self._is_dry = is_dry
        self._to_copy: dict[str, str] = {}
        self.marked: set[str] = set()
        """The pages that have our markup, which is left out as they are read."""

    def walk(self) -> list[str]:
        """As it was before this run, and without our copies."""
        return [file for file in self._everything if file not in self._copies and file != _COPIES]

    @cached_property
    def _everything(self) -> list[str]:
        return super().walk()

    @cached_property
    def _listed(self) -> dict[str, str]:
        """The line of each file that still has the name and the content of a copy."""
        lines = [line.split() for line in read_if_present(self.path / _COPIES).splitlines()]
        named = {token(file): file for file in self._everything} if lines else {}
        return {
            named[name]: f"{name} {digest} {original}\n"
            for name, digest, original in (line for line in lines if len(line) == 3)
            if name in named and digest == self._digest(named[name])
        }

    @cached_property
    def _copies(self) -> dict[str, str]:
        names = set(map(token, self._everything)) if self._listed else ()
        return {file: line for file, line in self._listed.items() if line.split()[2] in names}

    def unused_copies(self, linked: Callable[[], Set[str]]) -> Set[str]:
        """Claim the copies whose original is gone. One with a link is that original, moved back."""
        doubted = self._listed.keys() - self._copies.keys()
        unused = doubted - linked() if doubted else doubted
        self._copies.update({file: self._listed[file] for file in unused})
        return unused

    def has(self, file: str) -> bool:
        return file not in self._copies and super().has(file)

    def _digest(self, file: str) -> str:
        return blake2b(self.read(file), digest_size=8).hexdigest()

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

    def copy(self, original: str, file: str) -> None:
        self._to_copy[file] = original

    def make_copies(self) -> None:
        """Each is listed before it is written."""
        lines = {f"{token(f)} {self._digest(o)} {token(o)}\n" for f, o in self._to_copy.items()}
        if lines:
            self.update(_COPIES, "".join(sorted(lines.union(self._copies.values()))).encode())
        for file in self._copies.keys() - self._to_copy.keys():
            self.remove(file)
        for file, original in self._to_copy.items():
            self.update(file, self.read(original))
