"""Reads a site's sources, lock and settings as any commit had them."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property, lru_cache

from msgspec import Struct

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.matching.state import Text
from urlhygiene.past.past import Lock, UrlRules
from urlhygiene.record import format as lock_format
from urlhygiene.record.anchors import Anchor
from urlhygiene.record.format import Forgotten, Record
from urlhygiene.record.model import Line
from urlhygiene.site.sources import SourceTree
from urlhygiene.support import files, records
from urlhygiene.support.git import Commit, FileChange, Repository
from urlhygiene.support.text import lines_of

_ON_DISK = "disk:"
"""Starts the id of a text that is not in git yet. Its path follows."""
_MOST_TEXTS = 2**8
"""Recent ones. Each living page holds on to its own, and old versions would fill the memory."""
_MOST_BYTES = 2**22


class Layout(Struct, frozen=True):
    """Which files of a repository make a site."""

    folders: Collection[str]
    suffixes: tuple[str, ...]
    lock: str
    version: str | None
    """Whose lines of the lock count. None for those of every version."""
    configs: Collection[str]
    rules: Callable[[Callable[[str], str | None], bool], UrlRules]
    """Given a way to read one commit's files, and whether our plugin can have built it."""
    before_lock: bool = False
    """Whether commits with no lock count as published, at the generator's own URLs."""
    ignored: tuple[str, ...] = ()
    """Folders whose pages have no history, each with its slash."""

    def is_source(self, path: str) -> bool:
        is_ignored = path == self.lock or path.startswith(self.ignored)
        return path.endswith(self.suffixes) and not is_ignored

    def is_asset(self, path: str) -> bool:
        is_ours = path in (self.lock, *self.configs) or path.startswith(self.ignored)
        return not (is_ours or path.endswith(self.suffixes))


class GitReader:
    def __init__(self, repository: Repository, layout: Layout) -> None:
        self.repository, self.layout = repository, layout
        self.paths = list(filter(repository.holds, [*layout.folders, layout.lock, *layout.configs]))
        self.lock, self._parse_line = cache(self._lock), cache(self._read_line)
        self.text = lru_cache(_MOST_TEXTS)(self._text)
        self._rules: dict[object, UrlRules] = {}

    @cached_property
    def committed(self) -> dict[str, str]:
        return self.repository.committed(self.paths)

    @cached_property
    def _staged(self) -> dict[str, str]:
        return self.repository.staged(self.paths)

    def ignored(self, deleted: Collection[str]) -> dict[str, str | None]:
        """The id of each source that left git, and is on disk all the same."""
        tree = SourceTree(self.repository.root)
        found = ((path, tree.find(path)) for path in deleted if path not in self._staged)
        return {path: _ON_DISK + path for path, file in found if file and not file.is_symlink()}

    def uncommitted(self) -> list[dict[str, FileChange]]:
        """What was staged, and then what was changed on disk."""
        staged = self._staged
        on_disk = dict(staged)
        for path in self.repository.unstaged(self.paths):
            if (self.repository.root / path).is_file():
                on_disk[urls.nfc(path)] = _ON_DISK + path
            else:
                on_disk.pop(urls.nfc(path), None)
        return [_difference(self.committed, staged), _difference(staged, on_disk)]

    def commits(self, *revisions: str, start: str = "HEAD") -> Iterator[Commit]:
        """Newest first. They are asked for in growing batches, as most builds need few."""
        size = 16
        while batch := self.repository.log(self.paths, f"-{size}", *revisions, start):
            changes = (each for commit in batch for each in commit.files.items())
            self.repository.expect(i for path, ids in changes if self._is_read(path) for i in ids)
            yield from batch
            if len(batch) < size or not batch[-1].parents:
                return
            start, size = batch[-1].parents[0], size * 4

    def _is_read(self, path: str) -> bool:
        return self.layout.is_source(path) or path in (self.layout.lock, *self.layout.configs)

    def _text(self, text_id: str) -> Text:
        if text_id.startswith(_ON_DISK):
            return Text(
                files.read_if_present(self.repository.root / text_id.removeprefix(_ON_DISK))
            )
        return Text(lines_of(self.repository.content(text_id)))

    def data(self, text_id: str) -> bytes:
        """As much of a file as it takes to compare it."""
        if not text_id.startswith(_ON_DISK):
            return self.repository.content(text_id)[:_MOST_BYTES]
        with (
            suppress(OSError),
            (self.repository.root / text_id.removeprefix(_ON_DISK)).open("rb") as file,
        ):
            return file.read(_MOST_BYTES)
        return b""

    def content_ids(self, ids: Mapping[str, str]) -> dict[str, str]:
        on_disk = {p: i.removeprefix(_ON_DISK) for p, i in ids.items() if i.startswith(_ON_DISK)}
        hashed = self.repository.hashes(on_disk.values())
        return {path: hashed.get(on_disk.get(path, ""), each) for path, each in ids.items()}

    def read(self, commit: str, path: str) -> str | None:
        data = self.repository.file(commit, path)
        return None if data is None else lines_of(data)

    def rules(self, commit: str, tree: Mapping[str, str]) -> UrlRules:
        """`tree` has the ids of the commit's files."""
        is_ours = self.layout.lock in tree or not self.layout.before_lock
        key = (is_ours, *map(tree.get, self.layout.configs))
        if key not in self._rules:
            self._rules[key] = self.layout.rules(lambda path: self.read(commit, path), is_ours)
        return self._rules[key]

    def lock_at(self, commit: str) -> Lock:
        return self._parse(self.read(commit, self.layout.lock) or "")

    def _lock(self, text_id: str | None) -> Lock:
        return self._parse(self._text(text_id).whole if text_id else "")

    def _parse(self, text: str) -> Lock:
        """Bad lines and conflict markers are passed over, as nobody can mend an old commit."""
        number = lock_format.format_of(text)
        lines = (self._parse_line(line, number == 1) for line in text.split("\n") if number)
        found = [record for record in lines if record]
        forgotten = {record.url for record in found if isinstance(record, Forgotten)}
        kept = [r for r in found if isinstance(r, Line) and r.entry.url not in forgotten]
        return Lock(number, kept, forgotten, [each for each in found if isinstance(each, Anchor)])

    def _read_line(self, line: str, is_format_1: bool) -> Record | None:
        with suppress(UserError):
            if words := records.words(line):
                version, record = lock_format.parse_line(words, is_format_1=is_format_1)
                return record if self.layout.version in (None, version) else None
        return None


def _difference(old: Mapping[str, str], new: Mapping[str, str]) -> dict[str, FileChange]:
    paths = sorted({path for path, _ in old.items() ^ new.items()})
    return {path: FileChange(old.get(path), new.get(path)) for path in paths}


def rewind(tree: dict[str, str], changes: Mapping[str, FileChange]) -> None:
    """Undo changes to the ids of a commit's files."""
    for path, (before, _) in changes.items():
        if before:
            tree[path] = before
        else:
            tree.pop(path, None)
