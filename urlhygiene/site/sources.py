"""Source files: how they are named, whether they exist, and what they say."""

import os
import posixpath
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from urlhygiene import urls
from urlhygiene.site.owner import Owner
from urlhygiene.support.files import Folder


@lru_cache(maxsize=2**12)
def source_name(path: str | Path, root: Path) -> str:
    """A file's name in the history and in messages."""
    try:
        return clean_name(os.path.relpath(path, root))
    except ValueError:  # on another drive
        return clean_name(str(path))


def clean_name(typed: str) -> str:
    """One spelling for `guide\\old.md`, `./guide/old.md` and decomposed accents."""
    return posixpath.normpath(urls.nfc(typed).replace("\\", "/"))


class SourceTree:
    """Finds files by exact name, so that a change of case is a rename on any disk."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._folders: dict[str, dict[str, Path]] = {}

    def lacks(self, owner: Owner) -> bool:
        """Whether the owner has no file here. A listing never has one."""
        return not owner.source or self.find(owner.name) is None

    def find(self, name: str) -> Path | None:
        parent, base = posixpath.split(name)
        if base in ("", ".", ".."):
            return self._root / name
        return self.names_in(parent).get(base)

    def names_in(self, folder: str) -> Mapping[str, Path]:
        if folder not in self._folders:
            path = self.find(folder)
            children = path.iterdir() if path and path.is_dir() else ()
            self._folders[folder] = {urls.nfc(child.name): child for child in children}
        return self._folders[folder]

    def names_below(self, folder: str) -> list[str]:
        return [clean_name(f"{folder}/{file}") for file in Folder(self._root / folder).walk()]
