"""Runs git. A failure raises, so that it cannot pass for an empty history."""

import os
import re
import subprocess
import weakref
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from urlhygiene.errors import UserError

_TIME_LIMIT = 120
_PATIENCE = 10
"""Seconds that a remote may stay silent."""
_GIT = ("git", "-c", "i18n.logOutputEncoding=UTF-8")


class GitError(UserError):
    """git is there, and so is a repository, but it gave no answer."""


class NotFetchedError(GitError):
    """A partial clone lacks a file, and its remote is out of reach or must not be asked."""


def run(folder: Path, *arguments: str, stdin: bytes = b"", is_online: bool = False) -> bytes:
    """Run git. Unless `is_online`, it reaches no remote, even for a partial clone's files."""
    try:
        result = subprocess.run(
            [*_GIT, *arguments],
            cwd=folder,
            input=stdin,
            capture_output=True,
            timeout=_PATIENCE if arguments[0] == "ls-remote" else _TIME_LIMIT,
            env=_environment(folder, is_online),
            start_new_session=is_online,  # so that ssh has no terminal to ask on
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise GitError(f"git {arguments[0]} failed: {error}.") from None
    if result.returncode:
        raise _failure(arguments[0], result.stderr)
    return result.stdout


class ObjectReader:
    """One `git cat-file` for all the files that a build reads, as starting git costs the most."""

    def __init__(self, folder: Path, *, is_online: bool) -> None:
        self._errors = TemporaryFile()  # noqa: SIM115  (closed with the process)
        process = subprocess.Popen(
            [*_GIT, "cat-file", "--batch"],
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            env=_environment(folder, is_online),
        )
        assert process.stdin
        assert process.stdout
        self._requests, self._answers = process.stdin, process.stdout
        weakref.finalize(self, _stop, process, self._errors)

    def read(self, name: str) -> bytes | None:
        """An object, by id or as `COMMIT:./path`. None if there is no such object."""
        header = b""
        with suppress(OSError):
            self._requests.write(os.fsencode(f"{name}\n"))
            self._requests.flush()
            header = self._answers.readline()
        if not header:
            self._errors.seek(0)
            raise _failure("cat-file", self._errors.read())
        size = header.split()[-1]
        return self._answers.read(int(size) + 1)[:-1] if size.isdigit() else None


def _stop(process: "subprocess.Popen[bytes]", errors: IO[bytes]) -> None:
    # Not by closing its input, which a worker that the generator has forked may hold open.
    with suppress(OSError), errors, process:
        process.kill()


def top_of_work_tree(folder: Path) -> Path | None:
    folders = (folder, *folder.resolve().parents)
    return next((each for each in folders if (each / ".git").exists()), None)


def folders_up(start: Path) -> list[Path]:
    """List a folder, and then those above it within its repository."""
    top = top_of_work_tree(start) or start
    return [each for each in (start, *start.parents) if each.is_relative_to(top)]


def nearest_file(start: Path, *names: str) -> Path | None:
    """Find a file with one of some names, in a folder or above it within its repository."""
    paths = (folder / name for folder in folders_up(start) for name in names)
    return next(filter(Path.is_file, paths), None)


def _environment(folder: Path, is_online: bool) -> dict[str, str]:
    inherited = {key: value for key, value in os.environ.items() if not key.endswith("_PATHSPECS")}
    if "GIT_DIR" in inherited and "GIT_WORK_TREE" not in inherited and top_of_work_tree(folder):
        del inherited["GIT_DIR"]  # a hook sets it, and git would take our folder for the top
    online = {"GIT_HTTP_LOW_SPEED_LIMIT": "1", "GIT_HTTP_LOW_SPEED_TIME": str(_PATIENCE)}
    network = online if is_online else {"GIT_ALLOW_PROTOCOL": "none"}
    return {
        **inherited,
        **network,
        "GIT_TERMINAL_PROMPT": "0",
        "GIT_OPTIONAL_LOCKS": "0",
        "LANGUAGE": "en",
    }


def _failure(command: str, stderr: bytes) -> GitError:
    if re.search(rb"promisor remote|transport '.*' not allowed", stderr):
        return NotFetchedError(
            "this is a partial clone, and its remote did not give the old files."
        )
    said = " ".join(stderr.decode(errors="replace").split())[-400:]
    return GitError(f"git {command} failed: {said}")
