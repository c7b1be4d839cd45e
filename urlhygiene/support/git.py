"""What we ask git.

Only plumbing commands are run. Unlike `git log` and `git diff`, they ignore a user's preferences.
"""

import os
import posixpath
import re
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from msgspec import Struct

from urlhygiene import urls
from urlhygiene.support.git_branch import DefaultBranch
from urlhygiene.support.git_process import GitError, ObjectReader, run, top_of_work_tree

_MOST_PATHSPECS = 50
_RECENT_COMMITS = 250
_FILE_MODES = ("100644", "100755")


class FileChange(NamedTuple):
    """The ids of a file's content. An added file has no `before`, a deleted one no `after`."""

    before: str | None
    after: str | None


class Commit(NamedTuple):
    id: str
    parents: tuple[str, ...]
    files: dict[str, FileChange]
    """Against its first parent."""
    time: int = 0
    """When it was committed, in seconds since 1970. Zero if that is unknown."""


class Repository(Struct, frozen=True, dict=True):
    """The repository around a folder. Paths are relative to that folder, in NFC."""

    root: Path
    sources: str = "."
    """A folder that may be a link. What git has at its target is then named as if it were here."""
    may_fetch: bool = False
    """Whether a partial clone may ask its remote for old files."""

    @classmethod
    def around(
        cls, folder: Path, sources: str = ".", *, may_fetch: bool = False
    ) -> "Repository | None":
        """Return None outside a repository, or if git is not installed."""
        is_inside = "GIT_DIR" in os.environ or top_of_work_tree(folder)
        return cls(folder, sources, may_fetch) if is_inside and shutil.which("git") else None

    def _run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        return run(self.root, *arguments, stdin=stdin, is_online=self._is_online)

    @cached_property
    def _facts(self) -> list[str]:
        """Ask once, as git is slow to start: shallow, prefix, git folder, packs, HEAD, parents."""
        places = ("--show-prefix", "--git-dir", "--git-path", "objects/pack")
        asked = ("--is-shallow-repository", *places, "--revs-only", "HEAD", "HEAD^@")
        return os.fsdecode(run(self.root, "rev-parse", *asked)).split("\n")

    @property
    def is_shallow(self) -> bool:
        return self._facts[0] == "true"

    @property
    def head(self) -> str:
        """The commit that is checked out. Nothing before the first commit."""
        return self._facts[4]

    @property
    def has_past(self) -> bool:
        """False for a clone of depth 1."""
        return not self.is_shallow or any(self._facts[5:])

    @property
    def git_folder(self) -> Path:
        return self.root / self._facts[2]

    def _fields(self, *arguments: str, stdin: bytes = b"") -> Iterator[str]:
        output = self._run(*arguments, stdin=stdin).decode(errors="surrogateescape")
        return (field.lstrip("\n") for field in output.split("\0") if field)

    def _diffs(self, commits: bytes, options: Sequence[str], paths: Iterable[str]) -> Iterator[str]:
        if not commits:
            return iter(())
        command = ("diff-tree", "--stdin", "-r", "--root", "-z", *options)
        return self._fields(*command, "--", *self._literal(paths), stdin=commits)

    def _list(self, revisions: Sequence[str], paths: Iterable[str] = ()) -> bytes:
        return self._run("rev-list", *revisions, "--", *self._literal(paths)) if self.head else b""

    def _local(self, path: str) -> str:
        """Turn a path from the repository's top into one from our folder."""
        prefix = self._facts[1]
        if path.startswith(prefix):
            return self.named(path.removeprefix(prefix))
        return self.named(urls.relative(f"/{path}", f"/{prefix}"))

    def named(self, path: str) -> str:
        """Spell a path from our folder as the site knows it."""
        if self._target and path.startswith(f"{self._target}/"):
            path = self.sources + path.removeprefix(self._target)
        return urls.nfc(path).replace("\\", "/")

    @cached_property
    def _target(self) -> str:
        """Where `sources` leads, if it is a link within the repository."""
        resolved = (self.root / self.sources).resolve()
        real = Path(os.path.relpath(resolved, self.root.resolve())).as_posix()
        return real if real != self.sources and self.holds(real) else ""

    def _places(self, paths: Iterable[str]) -> list[str]:
        """Add the real place of each path that lies in the linked folder."""
        paths = list(paths)
        linked = (p for p in paths if self._target and f"{p}/".startswith(f"{self.sources}/"))
        return [*paths, *(self._target + path.removeprefix(self.sources) for path in linked)]

    def _literal(self, paths: Iterable[str]) -> list[str]:
        return [f":(literal){path}" for path in self._places(paths)]

    def _ids(self, rows: Iterable[str], column: int) -> dict[str, str]:
        """Read rows of a mode and other words, then a tab and a path. Links are left out."""
        split = (row.partition("\t") for row in rows if row.startswith(_FILE_MODES))
        return {self.named(path): words.split()[column] for words, _, path in split}

    def holds(self, path: str) -> bool:
        """Whether a path lies in this repository, and not beside it or in a submodule."""
        if posixpath.normpath(self._facts[1] + path).startswith(".."):
            return False
        folders = [path, *map(str, PurePosixPath(path).parents)]
        below_root = (each for each in folders if posixpath.basename(each) not in (".", ".."))
        return not any((self.root / folder / ".git").exists() for folder in below_root)

    def commit_named(self, name: str) -> str | None:
        if name.startswith(("-", "^")) or ".." in name or not name:
            return None
        return self._list(["--ignore-missing", "-1", name]).decode().strip() or None

    def last_changed(self, folder: str, paths: Collection[str]) -> dict[str, str]:
        """When files of a folder were last committed. A shallow clone has no true dates.

        Older commits are only asked about the files that the recent ones did not change.
        """
        if not paths or self.is_shallow or not self.holds(folder):
            return {}
        recent = self._list([f"-{_RECENT_COMMITS}", "HEAD"], [folder])
        dates = self._dates(recent, [folder])
        older = [path for path in paths if path not in dates]
        if not older or recent.count(b"\n") < _RECENT_COMMITS:
            return dates
        # git may spell a name that is not ASCII in another normal form.
        is_short = len(older) <= _MOST_PATHSPECS and all(map(str.isascii, older))
        asked = older if is_short and all(map(self.holds, older)) else [folder]
        return self._dates(self._list(["HEAD"], asked), asked) | dates

    def _dates(self, commits: bytes, paths: Collection[str]) -> dict[str, str]:
        dates: dict[str, str] = {}
        date = ""
        for field in self._diffs(commits, ["--format=%x01%cI", "--name-only"], paths):
            if field.startswith("\x01"):
                date = field[1:]
            else:
                dates.setdefault(field, date)
        return {self._local(path): date for path, date in dates.items()}

    def first_committed(self, path: str) -> datetime | None:
        listed = self._list(["--timestamp", "HEAD"], [path]) if self.holds(path) else b""
        return datetime.fromtimestamp(int(listed.split()[-2]), UTC) if listed else None

    def log(self, paths: Collection[str], *revisions: str) -> list[Commit]:
        """The commits that changed some paths, newest first, along first parents."""
        return self._commits(paths, "--first-parent", *revisions)

    def merged_by(self, merge: Commit, paths: Collection[str]) -> list[Commit]:
        """The commits that a merge brought in, oldest first, without any merges among them."""
        main, *sides = merge.parents
        return self._commits(paths, "--no-merges", "--topo-order", "--reverse", *sides, f"^{main}")

    def is_pull(self, merge: Commit) -> bool:
        """Whether a merge took the default branch in and then became it, as after `git pull`."""
        message = self.content(merge.id).decode(errors="replace").partition("\n\n")[2]
        return self.default_branch.is_merged_in(message) and self.default_branch.has(merge.id)

    def between(self, paths: Collection[str], old: str, new: str) -> Commit:
        """All that changed from one commit to a later one, as if that were its child."""
        return self._with_files(paths, [["0", new, old]])[0]

    def _commits(self, paths: Collection[str], *revisions: str) -> list[Commit]:
        listed = self._list(["--format=%ct %H %P", *revisions], paths).decode()
        rows = [line.split() for line in listed.splitlines() if not line.startswith("commit")]
        return self._with_files(paths, rows)

    def _with_files(self, paths: Collection[str], rows: Sequence[Sequence[str]]) -> list[Commit]:
        """Make commits with their changes, from rows of a time, an id and the parents' ids."""
        commits = {row[1]: Commit(row[1], tuple(row[2:]), {}, int(row[0])) for row in rows}
        pairs = "".join(f"{' '.join(row[1:3])}\n" for row in rows).encode()
        fields = self._diffs(pairs, ["--format=%x01%H", "--raw", "--no-abbrev"], paths)
        for field in fields:
            if field.startswith("\x01"):
                commit = commits[field[1:]]
            elif field.startswith(":"):
                old_mode, mode, before, after, _ = field[1:].split()
                path = self._local(next(fields))
                known = commit.files.get(path, FileChange(None, None))  # as it moves behind a link
                commit.files[path] = FileChange(
                    before if old_mode in _FILE_MODES else known.before,
                    after if mode in _FILE_MODES else known.after,
                )
        return list(commits.values())

    def removed_lines(self, path: str, most: int) -> dict[str, list[str]]:
        """The lines that each of the newest commits to a file took out of it."""
        if self._promisor:
            commits = self.log([path], f"-{most}", "HEAD")
            self.expect(each for commit in commits for ids in commit.files.values() for each in ids)
        listed = self._list(["--first-parent", "--parents", f"-{most}", "HEAD"], [path])
        pairs = b"".join(b" ".join(line.split()[:2]) + b"\n" for line in listed.splitlines())
        removed: dict[str, list[str]] = {}
        for field in self._diffs(pairs, ["--format=%x01%H", "--patch", "-U0", "--text"], [path]):
            for line in field.split("\n"):
                if line.startswith("\x01"):
                    lines = removed[line[1:]] = []
                elif line.startswith("-") and not line.startswith("---"):
                    lines.append(line[1:])
        return removed

    def former_places(self, path: str) -> list[str]:
        """Find where a file lay before it was moved to another folder."""
        top, places = "../" * self._facts[1].count("/") or ".", [path]
        for place in places:
            for commit in self.log([place], "HEAD"):
                if commit.parents and not any(before for before, _ in commit.files.values()):
                    changed = self.between([top], commit.parents[0], commit.id).files
                    places += [each for each in _moved_from(place, changed) if each not in places]
        return places[1:]

    def deletions(self, paths: Collection[str], commit: str) -> dict[str, list[Commit]]:
        """The commits up to this one that deleted each of some files, newest first."""
        wanted = paths if len(paths) <= _MOST_PATHSPECS else {p.partition("/")[0] for p in paths}
        wanted = list(filter(self.holds, wanted))
        found: dict[str, list[Commit]] = {}
        for each in self.log(wanted, commit) if wanted and commit else ():
            for path, (before, after) in each.files.items():
                if before and not after and path in paths:
                    found.setdefault(path, []).append(each)
        return found

    def committed(self, paths: Collection[str], commit: str = "HEAD") -> dict[str, str]:
        """The id of each file's content in a commit."""
        if not self.head:
            return {}
        listed = self._fields("ls-tree", "-r", "-z", commit, "--", *self._places(paths))
        return self._ids(listed, column=2)

    def index(self, paths: Collection[str]) -> tuple[dict[str, str], list[str]]:
        """Return the id of each staged file, and the files that have since changed on disk.

        Those are new, edited or deleted, and are named as on disk.
        """
        options = ("-z", "-t", "--stage", "--modified", "--others", "--exclude-standard")
        rows = list(self._fields("ls-files", *options, "--", *self._literal(paths)))
        new = (row[2:] for row in rows if row[0] == "?")
        edited = (row.partition("\t")[2] for row in rows if row[0] == "C")
        return self._ids((row[2:] for row in rows if row[0] != "?"), column=1), [*new, *edited]

    def untracked(self) -> Iterator[str]:
        """The files of the whole repository that are neither staged nor ignored."""
        return self._fields("ls-files", "-z", "--others", "--exclude-standard", "--", ":/")

    def ignored(self, paths: Iterable[str]) -> list[str]:
        """Those of some files that git would not add, unless it adds nothing in our folder."""
        listed = b"".join(os.fsencode(path) + b"\0" for path in (*paths, "any-name"))
        with suppress(GitError):  # as it reports when there are none
            found = list(self._fields("check-ignore", "-z", "--stdin", stdin=listed))
            return [] if "any-name" in found else found
        return []

    def hashes(self, paths: Iterable[str]) -> dict[str, str]:
        """The id that each file on disk would get."""
        files = [path for path in paths if "\n" not in path]
        listed = b"".join(os.fsencode(self.root.absolute() / path) + b"\n" for path in files)
        found = self._run("hash-object", "--stdin-paths", stdin=listed).split() if files else ()
        return dict(zip(files, map(bytes.decode, found), strict=True))

    @cached_property
    def default_branch(self) -> DefaultBranch:
        return DefaultBranch(self.root, self.head)

    @cached_property
    def _objects(self) -> ObjectReader:
        return ObjectReader(self.root, is_online=self._is_online)

    def content(self, object_id: str) -> bytes:
        if (data := self._objects.read(object_id)) is None:
            raise GitError(
                f"git lacks the object {object_id}. Fetch it, or clone the site in full."
            )
        return data

    def file(self, commit: str, path: str) -> bytes | None:
        """Read a file in a commit. None if the commit has no such file."""
        is_askable = self.holds(path) and "\n" not in path
        return self._objects.read(f"{commit}:./{path}") if is_askable else None

    @cached_property
    def _promisor(self) -> str | None:
        """The remote that holds the old files of a partial clone."""
        if not any((self.root / self._facts[3]).glob("*.promisor")):
            return None
        settings = os.fsdecode(run(self.root, "config", "--list"))
        found = re.search(r"^remote\.(.+)\.promisor=true$", settings, re.MULTILINE)
        return found[1] if found else None

    @cached_property
    def _is_online(self) -> bool:
        """Whether this is a partial clone whose remote answers soon. git would wait for long."""
        with suppress(GitError):
            if self.may_fetch and self._promisor:
                run(self.root, "ls-remote", "--", self._promisor, "HEAD", is_online=True)
                return True
        return False

    def expect(self, object_ids: Iterable[str | None]) -> None:
        """Have a partial clone fetch some objects in one request, in place of one for each."""
        if not (self._promisor and self._is_online):
            return
        if wanted := "\n".join(set(filter(None, object_ids))):
            options = ("--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--filter=blob:none")
            with suppress(GitError):  # reading one that is missing will say why
                command = ("-c", "fetch.negotiationAlgorithm=noop", "fetch", *options, "--stdin")
                self._run(*command, "--", self._promisor, stdin=wanted.encode())


def _moved_from(path: str, changes: Mapping[str, FileChange]) -> Iterator[str]:
    """Yield each deleted file of that name, if most of what left its folder is still there."""
    gone = {each: before for each, (before, after) in changes.items() if not after}
    kept = {after for _, after in changes.values()}
    name = posixpath.basename(path)
    for old in (each for each in gone if posixpath.basename(each) == name):
        folder = old.removesuffix(name)
        others = [gone[each] for each in gone if each != old and each.startswith(folder)]
        if 2 * sum(each in kept for each in others) >= len(others):
            yield old
