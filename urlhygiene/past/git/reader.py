"""Reads a site's sources, lock and settings as any commit had them."""

import posixpath
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property, lru_cache, partial

from msgspec import Struct

from urlhygiene.matching.text import Text
from urlhygiene.past.git.generator import ReadFile
from urlhygiene.past.git.url_rules import SourceRules
from urlhygiene.record import copies, lock_format, snapshot_format, versions
from urlhygiene.record.copies import Copy
from urlhygiene.record.model import Record, join
from urlhygiene.record.store import snapshot_name
from urlhygiene.support import files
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
    version: str
    """Whose lines of the lock count."""
    configs: Collection[str]
    folder_config: str
    rules: Callable[[str, ReadFile, Sequence[str], bool], SourceRules]
    """Given a commit's root, files and folders' configs, and whether we can have built it."""
    former_roots: Mapping[str, str] = {}
    """For each earlier place of a config, the folder that the site's root was then."""
    before_lock: bool = False
    """Whether commits with no lock count as published, at the generator's own URLs."""
    ignored: tuple[str, ...] = ()
    """Folders whose pages have no history, each with its slash."""
    is_deployed: bool = False
    """Whether the branch is deployed, and no record says what it has published so far."""
    forerunners: Collection[str] = ()
    """For a new version, all the versions whose lines count."""

    @property
    def snapshot(self) -> str:
        return snapshot_name(self.lock)

    @property
    def own_files(self) -> list[str]:
        former_locks = map(self.lock_in, self.former_roots.values())
        return [self.lock, self.snapshot, *self.roots, *former_locks]

    @property
    def roots(self) -> dict[str, str]:
        """The site's root by each config, today's first."""
        return {**dict.fromkeys(self.configs, "."), **self.former_roots}

    def lock_in(self, root: str) -> str:
        return posixpath.normpath(posixpath.join(root, self.lock))

    def is_source(self, path: str) -> bool:
        is_ignored = path == self.lock or path.startswith(self.ignored)
        return path.endswith(self.suffixes) and not is_ignored

    def is_asset(self, path: str) -> bool:
        is_ours = path in (self.lock, self.snapshot, *self.configs) or path.startswith(self.ignored)
        return not (is_ours or path.endswith(self.suffixes))


class GitReader:
    def __init__(self, repository: Repository, layout: Layout) -> None:
        self.repository, self.layout = repository, layout
        self.paths = list(filter(repository.holds, [*layout.folders, *layout.own_files]))
        self.lock = cache(self._lock)
        self.text = lru_cache(_MOST_TEXTS)(self._text)
        self._rules: dict[object, SourceRules] = {}

    @cached_property
    def committed(self) -> dict[str, str]:
        return self.repository.committed(self.paths)

    @cached_property
    def uncommitted(self) -> list[dict[str, FileChange]]:
        """What was staged, and then what was changed on disk."""
        staged, unstaged = self.repository.index(self.paths)
        on_disk = dict(staged)
        for path in unstaged:
            if (self.repository.root / path).is_file():
                on_disk[self.repository.named(path)] = _ON_DISK + path
            else:
                on_disk.pop(self.repository.named(path), None)
        return [_difference(self.committed, staged), _difference(staged, on_disk)]

    @cached_property
    def on_disk(self) -> dict[str, str]:
        changes = {path: after for each in self.uncommitted for path, (_, after) in each.items()}
        return {path: each for path, each in {**self.committed, **changes}.items() if each}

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
        return self.layout.is_source(path) or path in self.layout.own_files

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

    def rules(self, commit: str, tree: Mapping[str, str]) -> SourceRules:
        """`tree` has the ids of the commit's files."""
        layout, name = self.layout, self.layout.folder_config
        root = next((root for config, root in layout.roots.items() if config in tree), ".")
        is_ours = layout.lock_in(root) in tree or not layout.before_lock
        of_folders = sorted(path for path in tree if path.endswith(f"/{name}")) if name else []
        key = (is_ours, *of_folders, *map(tree.get, [*layout.roots, *of_folders]))
        if key not in self._rules:
            self._rules[key] = layout.rules(root, partial(self.read, commit), of_folders, is_ours)
        return self._rules[key]

    def lock_at(self, commit: str) -> Copy:
        return self._parse(self.read(commit, self.layout.lock) or "")

    def _lock(self, text_id: str | None) -> Copy:
        return self._parse(self._text(text_id).whole if text_id else "")

    def _parse(self, text: str) -> Copy:
        """Pass over bad lines and conflict markers, as nobody can mend an old commit."""
        number = lock_format.format_of(text)
        if number is None or number > lock_format.FORMAT:
            return Copy()
        found = copies.by_version(lock_format.readable_lines(text), number)
        if self.layout.forerunners:
            return Copy.of(versions.joined(found, self.layout.forerunners))
        return found.get(self.layout.version) or Copy(format=number)

    def evidence(self, change: FileChange) -> Record:
        """Read the lines that a version of the snapshot added to the one before it."""
        old, new = (self._text(each).whole if each else "" for each in change)
        if snapshot_format.format_of(new) != snapshot_format.FORMAT:
            return Record()
        found = snapshot_format.parse(set(new.split("\n")).difference(old.split("\n")))
        names = self.layout.forerunners or [self.layout.version]
        return join(*(each for name, each in found.items() if name in names))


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
