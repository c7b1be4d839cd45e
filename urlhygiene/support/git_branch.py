"""A repository's default branch, whose commits are taken to have been deployed."""

import os
import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from urlhygiene.support.git_process import GitError, run

USUAL_DEFAULTS = ("main", "master", "trunk")
_MERGE = re.compile(r"Merge (?:branch '|remote-tracking branch '(?:refs/remotes/)?origin/)(\S+)'")


class DefaultBranch(Struct, frozen=True, dict=True):
    root: Path
    head: str

    def has(self, commit: str) -> bool:
        """Whether one of the first-parent commits of `HEAD` is on the default branch too."""
        return self._line is None or commit in self._line

    def fork_point(self) -> str | None:
        """Return where `HEAD` left the default branch. None if this clone cannot tell."""
        with suppress(GitError):
            if self._tips:
                return self._ask("merge-base", "HEAD", *self._tips)
        return None

    def is_merged_in(self, message: str) -> bool:
        """Whether git's message for a merge names this branch as the one that was merged."""
        found = _MERGE.match(message)
        return found is not None and found[1] == self._name

    def _ask(self, *arguments: str) -> str:
        return os.fsdecode(run(self.root, *arguments)).strip()

    @cached_property
    def _refs(self) -> list[list[str]]:
        columns = "--format=%(objectname) %(refname) %(symref)"
        listed = self._ask("for-each-ref", columns, "refs/heads", "refs/remotes")
        return [line.split() for line in listed.splitlines()]

    @cached_property
    def _name(self) -> str | None:
        announced = [row for row in self._refs if row[2:]]  # such as origin/HEAD
        announced.sort(key=lambda row: "/origin/" not in row[1])
        names = (*(_branch(row[2]) for row in announced), *USUAL_DEFAULTS)
        return next(filter({_branch(row[1]) for row in self._refs}.__contains__, names), None)

    @cached_property
    def _tips(self) -> set[str]:
        """Its last commits, here and on each remote."""
        return {row[0] for row in self._refs if _branch(row[1]) == self._name}

    @cached_property
    def _line(self) -> set[str] | None:
        """Its first-parent commits. None if `HEAD` has to stand for it."""
        if not self._tips or self.head in self._tips:
            return None
        return set(self._ask("rev-list", "--first-parent", *self._tips, "--").split())


def _branch(ref: str) -> str:
    """Return `main`, for `refs/heads/main` and for `refs/remotes/origin/main`."""
    return ref.split("/", 2 if ref.startswith("refs/heads/") else 3)[-1]
