"""A user's file that is about to be edited, with every other byte kept."""

import re
from pathlib import Path
from typing import NamedTuple

from urlhygiene.errors import UserError
from urlhygiene.html.edit import Edit, apply
from urlhygiene.support import files
from urlhygiene.support.text import decode_source


class CannotEditError(UserError):
    def __init__(self, path: Path, why: str, lines: str) -> None:
        shown = "".join(f"\n    {line}" for line in lines.splitlines())
        super().__init__(
            f"{path.name} cannot be edited safely, as {why}. Add this yourself, and run "
            f"`urlhygiene init` again:{shown}"
        )


class FileEdit(NamedTuple):
    path: Path
    data: bytes
    added: str
    """The new text, to be shown. Empty for a file that is copied."""

    def write(self) -> None:
        files.replace(self.path.resolve(), self.data, durable=True)


class TextFile:
    def __init__(self, path: Path) -> None:
        self.path, self._data = path, files.read_bytes(path) if path.exists() else b""
        self._decoded = decode_source(self._data)
        self.text = re.sub("\r(?!\n)", "\n", self._decoded.text)

    def insert(self, at: int, added: str, until: int | None = None) -> FileEdit:
        """Add text with the file's own line endings, in place of any up to `until`."""
        line_end = re.search("\r\n?|\n", self._decoded.text)
        text = added.replace("\n", line_end[0]) if line_end else added
        data = apply(self._data, self._decoded, [Edit(at, until or at, text)])
        return FileEdit(self.path, data, added.strip("\n"))

    def append(self, lines: str, *, after_a_blank: bool = False) -> FileEdit:
        start = "\n" if self.text and not self.text.endswith("\n") else ""
        if self.text and after_a_blank:
            start += "\n"
        return self.insert(len(self.text), f"{start}{lines}\n")
