"""The history file on disk."""

from pathlib import Path

from urlhygiene.record import format as lock_format
from urlhygiene.record.model import History
from urlhygiene.support import files
from urlhygiene.support.text import unicode_lines_of


class HistoryFile:
    """One version's part of the file. The other versions' lines pass through untouched."""

    def __init__(self, root: Path, name: str, version: str = "") -> None:
        self.name = name
        self._path = root / name
        self._version = version
        self._text = self._read()
        self.versions = lock_format.parse(self._text, name)

    @property
    def history(self) -> History:
        return self.versions.get(self._version, History())

    @property
    def format(self) -> int | None:
        """None if the file is missing or empty."""
        return lock_format.format_of(self._text)

    def other_versions(self) -> History:
        combined = History()
        for version in sorted(self.versions.keys() - {self._version}):
            combined = combined.merged(self.versions[version])
        return combined

    def save(self, history: History) -> bool:
        """Write the history if it says anything new or the format is old. Tell whether it did."""
        if _meaning(history) == _meaning(self.history) and self.format != 1:
            return False
        with files.exclusive(self._path):
            if (text := self._read()) != self._text:  # another build or command got there first
                base = self.history
                self._text, self.versions = text, lock_format.parse(text, self.name)
                history = history.rebased(base, onto=self.history)
            self.versions = {**self.versions, self._version: history}
            self._text = lock_format.dump(self.versions)
            files.replace(self._path.resolve(), self._text.encode(), durable=True)
        return True

    def _read(self) -> str:
        if not self._path.exists():
            return ""
        return unicode_lines_of(files.read_bytes(self._path), self.name)


def _meaning(history: History) -> object:
    """What a history says, whatever the order of its lines."""
    return (
        set(history.entries),
        history.forgotten - history.urls,
        history.sites,
        history.anchors,
        history.dates,
        history.unused_slugs,
        {
            owner: (history.latest(owner), history.firsts.get(owner), history.posts.get(owner, ()))
            for owner in history.by_owner
        },
    )
