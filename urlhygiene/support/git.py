"""What we ask git. A failure raises, so that it cannot pass for an empty history.

Only plumbing commands are run. Unlike `git log` and `git diff`, they ignore a user's preferences.
"""

import os
import shutil
import subprocess
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.support.text import lines_of

_TIME_LIMIT = 120
_RECENT = 6
_NO_BLOB = frozenset("0")


class GitError(UserError):
    """git is there, and so is a repository, but it gave no answer."""


class Change(NamedTuple):
    """One file in one commit. An added file has no `old_path`, a deleted one no `path`."""

    commit: str
    old_path: str | None
    old_blob: str | None
    path: str | None
    blob: str | None


@dataclass(frozen=True)
class Repository:
    """The repository around a folder. Paths are relative to that folder, in NFC."""

    root: Path

    @classmethod
    def around(cls, folder: Path) -> "Repository | None":
        """None outside a repository, or if git is not installed."""
        folders = (folder, *folder.resolve().parents)
        is_inside = "GIT_DIR" in os.environ or any((each / ".git").exists() for each in folders)
        return cls(folder) if is_inside and shutil.which("git") else None

    def _run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        inherited = {k: v for k, v in os.environ.items() if not k.endswith("_PATHSPECS")}
        try:
            result = subprocess.run(
                ["git", "-c", "i18n.logOutputEncoding=UTF-8", *arguments],
                cwd=self.root,
                input=stdin,
                capture_output=True,
                timeout=_TIME_LIMIT,
                env={**inherited, "GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0"},
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise GitError(f"git {arguments[0]} failed: {error}.") from None
        if result.returncode:
            said = " ".join(result.stderr.decode(errors="replace").split())[-400:]
            raise GitError(f"git {arguments[0]} failed: {said}")
        return result.stdout

    @cached_property
    def _facts(self) -> list[str]:
        asked = ("--is-shallow-repository", "--show-prefix", "--revs-only", "HEAD")
        return os.fsdecode(self._run("rev-parse", *asked)).split("\n")

    @property
    def is_shallow(self) -> bool:
        return self._facts[0] == "true"

    @property
    def head(self) -> str:
        """The commit that is checked out. Nothing before the first commit."""
        return self._facts[2]

    def _log(
        self, revisions: Sequence[str], diff: Sequence[str], paths: Sequence[str]
    ) -> Iterator[str]:
        """The fields of each commit's diff, after a line in the `--format` that `diff` gives."""
        commits = self._run("rev-list", *revisions, "--", *paths) if self.head else b""
        command = ("diff-tree", "--stdin", "-r", "--root", "-z", *diff, "--", *paths)
        output = self._run(*command, stdin=commits).decode(errors="surrogateescape")
        return (field.lstrip("\n") for field in output.split("\0"))

    def last_changed(self, folder: str) -> dict[str, str]:
        """When each file was last committed. A shallow clone would give false dates, so none."""
        if self.is_shallow:
            return {}
        dates: dict[str, str] = {}
        date = ""
        for field in self._log(["HEAD"], ["--format=%x01%cI", "--name-only"], [literal(folder)]):
            if field.startswith("\x01"):
                date = field[1:]
            elif field:
                dates.setdefault(field, date)
        return {_from_folder(path, self._facts[1]): date for path, date in dates.items()}

    def changes(
        self, pathspecs: Sequence[str], *options: str, revisions: Sequence[str] = ("HEAD",)
    ) -> list[Change]:
        """What commits did to files, newest first, with children before their parents."""
        diff = ("--format=%x01%H", "--raw", "--no-abbrev", *options)
        fields, prefix = self._log(["--topo-order", *revisions], diff, pathspecs), self._facts[1]
        changes, commit = [], ""
        for field in fields:
            if field.startswith("\x01"):
                commit = field[1:]
            elif field.startswith(":"):
                _, _, before, after, status = field.split()
                old_path = _from_folder(next(fields), prefix)
                path = _from_folder(next(fields), prefix) if status[0] == "R" else old_path
                old = (None, None) if set(before) == _NO_BLOB else (old_path, before)
                new = (None, None) if set(after) == _NO_BLOB else (path, after)
                changes.append(Change(commit, *old, *new))
        return changes

    def commits(self, *revisions: str) -> set[str]:
        return set(self._run("rev-list", "--ignore-missing", *revisions, "--").decode().split())

    def texts(self, objects: Iterable[str]) -> dict[str, str]:
        """The content of blobs, by id or as `REVISION:./path`. Missing ones are left out."""
        names = [name for name in dict.fromkeys(objects) if "\n" not in name]
        request = os.fsencode("".join(f"{name}\n" for name in names))
        output = self._run("cat-file", "--batch", stdin=request) if names else b""
        texts, at = {}, 0
        for name in names if output else ():
            end = output.index(b"\n", at)
            size = output[at:end].rpartition(b" ")[2]
            at = end + 1
            if size.isdigit():
                texts[name] = lines_of(output[at : at + int(size)])
                at += int(size) + 1
            elif ":" not in name:
                raise GitError(f"git lacks the object {name}. Fetch it, or clone the site in full.")
        return texts

    def recent_versions(self, folder: str, paths: Collection[str]) -> dict[str, list[str]]:
        """The staged text of some files in a folder, then their last few, newest first."""
        objects = {path: [f":./{path}"] for path in paths}
        for change in self.changes([literal(folder)], "--no-renames"):
            found = objects.get(change.path or "", ())
            if change.path and change.blob and 0 < len(found) < _RECENT:
                objects[change.path].append(change.blob)
        texts = self.texts(name for names in objects.values() for name in names)
        return {path: [texts[n] for n in names if n in texts] for path, names in objects.items()}

    def last_versions(self, paths: Sequence[str]) -> dict[str, str]:
        """The last known text of files that are gone from the working tree."""
        found: dict[str, str] = {}
        for revision in ("", "HEAD"):  # after a plain `mv`, and after a staged one
            names = {f"{revision}:./{path}": path for path in paths if path not in found}
            found |= {names[name]: text for name, text in self.texts(names).items()}
        if missing := set(paths) - set(found):
            folders = sorted({literal(path.partition("/")[0]) for path in missing})
            blobs: dict[str, str] = {}
            for change in self.changes(folders, "--no-renames", "--diff-filter=D"):
                if change.old_path in missing and change.old_blob:
                    blobs.setdefault(change.old_path, change.old_blob)
            texts = self.texts(blobs.values())
            found |= {path: texts[blob] for path, blob in blobs.items() if blob in texts}
        return found


def literal(path: str) -> str:
    """The pathspec for just this file or folder."""
    return f":(literal){path}"


def _from_folder(path: str, prefix: str) -> str:
    """Turn a path from the repository's top into one from the folder at `prefix`."""
    inside = path.startswith(prefix)
    return urls.nfc(path[len(prefix) :] if inside else urls.relative(f"/{path}", f"/{prefix}"))
