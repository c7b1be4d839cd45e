"""What we ask git. Outside a repository, or without git, every answer is empty."""

import os
import subprocess
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.support import files

_TIME_LIMIT = 120
_RECENT = 6
_NO_BLOB = frozenset("0")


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

    def _run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        try:
            result = subprocess.run(
                ["git", "-c", "log.showSignature=false", "-c", "log.follow=false", *arguments],
                cwd=self.root,
                input=stdin,
                capture_output=True,
                timeout=_TIME_LIMIT,
                env={**os.environ, "GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0"},
                check=True,
            )
        except (OSError, subprocess.SubprocessError):
            return b""
        return result.stdout

    def _fields(self, *arguments: str) -> Iterator[str]:
        output = self._run(*arguments).decode(errors="surrogateescape")
        return (field.lstrip("\n") for field in output.split("\0"))

    def _place(self) -> tuple[bool, str] | None:
        """Whether the clone is shallow, and our folder's path in it."""
        answer = self._run("rev-parse", "--is-shallow-repository", "--show-prefix")
        shallow, _, prefix = os.fsdecode(answer).partition("\n")
        return (shallow == "true", prefix.rstrip("\n")) if answer else None

    def exists(self) -> bool:
        return self._place() is not None

    def is_shallow(self) -> bool:
        place = self._place()
        return place is not None and place[0]

    def last_changed(self, folder: str) -> dict[str, str]:
        """When each file was last committed. A shallow clone would give false dates, so none."""
        place = self._place()
        if place is None or place[0]:
            return {}
        dates: dict[str, str] = {}
        date = ""
        for field in self._fields(
            "log", "-z", "--format=%x01%cI", "--name-only", "--no-renames", "--", folder
        ):
            if field.startswith("\x01"):
                date = field[1:]
            elif field:
                dates.setdefault(field, date)
        return {_from_folder(path, place[1]): date for path, date in dates.items()}

    def changes(self, pathspecs: Sequence[str], *options: str) -> list[Change]:
        """What commits did to files, newest first, with children before their parents."""
        place = self._place()
        if place is None:
            return []
        log = ("log", "-z", "--format=%x01%H", "--raw", "--no-abbrev", "--topo-order")
        fields = self._fields(*log, *options, "--", *pathspecs)
        changes, commit = [], ""
        for field in fields:
            if field.startswith("\x01"):
                commit = field[1:]
            elif field.startswith(":"):
                _, _, before, after, status = field.split()
                old_path = _from_folder(next(fields), place[1])
                path = _from_folder(next(fields), place[1]) if status[0] == "R" else old_path
                old = (None, None) if set(before) == _NO_BLOB else (old_path, before)
                new = (None, None) if set(after) == _NO_BLOB else (path, after)
                changes.append(Change(commit, *old, *new))
        return changes

    def commits(self, *revisions: str) -> set[str]:
        return set(self._run("rev-list", *revisions, "--").decode().split())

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
                texts[name] = files.decode_text(output[at : at + int(size)], name, "cp1252")
                at += int(size) + 1
        return texts

    def recent_versions(self, folder: str, paths: Collection[str]) -> dict[str, list[str]]:
        """The staged text of some files in a folder, then their last few, newest first."""
        objects = {path: [f":./{path}"] for path in paths}
        for change in self.changes([f":(literal){folder}"], "--no-renames"):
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
            folders = sorted({f":(literal){path.partition('/')[0]}" for path in missing})
            blobs: dict[str, str] = {}
            for change in self.changes(folders, "--no-renames", "--diff-filter=D"):
                if change.old_path in missing and change.old_blob:
                    blobs.setdefault(change.old_path, change.old_blob)
            texts = self.texts(blobs.values())
            found |= {path: texts[blob] for path, blob in blobs.items() if blob in texts}
        return found


def _from_folder(path: str, prefix: str) -> str:
    """Turn a path from the repository's top into one from the folder at `prefix`."""
    inside = path.startswith(prefix)
    return urls.nfc(path[len(prefix) :] if inside else urls.relative(f"/{path}", f"/{prefix}"))
