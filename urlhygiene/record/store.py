"""`urls.lock` and `urls.snapshot` on disk."""

from pathlib import Path, PurePosixPath

from urlhygiene.record import copies, lock_format, snapshot_format
from urlhygiene.record.copies import Copy
from urlhygiene.record.model import Record, join
from urlhygiene.record.versions import joined
from urlhygiene.support import files
from urlhygiene.support.text import unicode_lines_of


def snapshot_name(lock_name: str) -> str:
    """Name the snapshot beside a lock. Two locks in one folder each get their own."""
    lock = PurePosixPath(lock_name)
    name = lock.with_suffix(".snapshot") if lock.suffix == ".lock" else f"{lock}.snapshot"
    return str(name)


class RecordFiles:
    """One version's part of the two files. The other versions' facts pass through."""

    def __init__(self, root: Path, name: str, version: str = "") -> None:
        self.name, self.snapshot_name = name, snapshot_name(name)
        self._root, self.version = root, version
        self._texts = ("", "")
        self.versions: dict[str, Copy] = {}
        self._load(self._read())

    @property
    def names(self) -> str:
        return f"{self.name} and {self.snapshot_name}"

    @property
    def copy(self) -> Copy:
        return self.versions.get(self.version) or Copy(format=self.versions[""].format)

    @property
    def record(self) -> Record:
        return self.copy.record

    @property
    def of_all_versions(self) -> Record:
        """All that the lock says. The user's word on one version passes to those after it."""
        return joined(self.versions, self.versions) if self.version else self.record

    @property
    def has_newer_snapshot(self) -> bool:
        """Whether a later release wrote the snapshot, which is then left alone."""
        return snapshot_format.format_of(self._texts[1]) > snapshot_format.FORMAT

    def save(self, record: Record) -> list[str]:
        """Write each file for which the record says something new, and return their names."""
        if not self._outdated(record):
            return []
        with files.exclusive(self._root / self.name):
            if (texts := self._read()) != self._texts:  # another build or command got there first
                self._load(texts)
                record = join(self.copy.numbered, record).pruned()
            outdated = self._outdated(record)
            versions = {name: copy.record for name, copy in self.versions.items()}
            versions[self.version] = record
            files.sweep((self._root / self.name).resolve().parent)
            # If it stops in between, an old snapshot only makes the next build compare again.
            for name, form in (self.name, lock_format), (self.snapshot_name, snapshot_format):
                if name in outdated:
                    path = (self._root / name).resolve()
                    files.replace(path, form.dump(versions).encode(), durable=True)
            self._texts = self._read()
            self.versions = {name: Copy.of(each) for name, each in versions.items()}
        return outdated

    def _outdated(self, record: Record) -> list[str]:
        stored = self.copy.numbered
        has_old_lines = any(not e.is_numbered for c in self.versions.values() for e in c.lines)
        names = []
        if has_old_lines or record.decisions != stored.decisions:
            names.append(self.name)
        # A mark that is no longer needed does no harm, and goes with the next change.
        has_news = record.evidence != stored.evidence or record.local.items() - stored.local.items()
        if has_news and not self.has_newer_snapshot:
            names.append(self.snapshot_name)
        return names

    def _read(self) -> tuple[str, str]:
        path = self._root / self.name
        lock = unicode_lines_of(files.read_bytes(path), self.name) if path.exists() else ""
        snapshot = files.read_if_present(self._root / self.snapshot_name)
        return lock, snapshot or self._first_snapshot()

    def _first_snapshot(self) -> str:
        """Read the snapshot of format 1, which had one name whatever the lock's."""
        text = files.read_if_present((self._root / self.name).with_name(snapshot_format.FILE))
        return text if snapshot_format.format_of(text) == 1 else ""

    def _load(self, texts: tuple[str, str]) -> None:
        lock, snapshot = self._texts = texts
        lines = lock_format.read(lock, self.name)
        self.versions = copies.by_version(lines, lock_format.format_of(lock), snapshot)
