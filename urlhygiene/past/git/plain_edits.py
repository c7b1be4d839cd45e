"""Keeps a long run of commits that only edit text from slowing every build.

Such a run is played as one step. Its commits have to be read once, to know that they are plain.
Where it starts and ends is then noted in the repository's git folder. Commits never change, so a
note cannot go stale, and losing it only costs time.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from importlib.metadata import version

import msgspec

from urlhygiene.errors import UserError
from urlhygiene.matching.sections.trail import RECENT_STEPS
from urlhygiene.matching.text import Text
from urlhygiene.past.git.reader import GitReader
from urlhygiene.site import file_kinds, outline
from urlhygiene.site.front_matter import head_of
from urlhygiene.support import files
from urlhygiene.support.git import Commit

_NOTES = "urlhygiene-plain-edits.json"
_MOST_NOTES = 100
_END_OF_A_NAME = re.compile(r"[^\s./]\.\w+")


class PlainRun(Commit):
    """A run as one commit, with the id of its newest."""


def folded(reader: GitReader) -> Iterator[Commit]:
    """The reader's commits, newest first, with a `PlainRun` for the older part of each long run.

    The newer part stays as it is, so that what lies before the run is no more recent than it was.
    """
    repository, runs = reader.repository, _Runs(reader)
    commits, in_a_row = reader.commits(), 0
    while commit := next(commits, None):
        # Where a shallow clone's past ends can change, so it gets no notes.
        if in_a_row >= RECENT_STEPS and not repository.is_shallow and _is_plain(reader, commit):
            base = runs.base_of(commit.id)
            yield PlainRun(*repository.between(reader.paths, base, commit.id))
            commits, in_a_row = reader.commits(start=base), 0
        else:
            yield commit
            in_a_row = in_a_row + 1 if _is_plain(reader, commit) else 0


class _Runs:
    def __init__(self, reader: GitReader) -> None:
        self._reader, self._file = reader, reader.repository.git_folder / _NOTES

    @cached_property
    def _scope(self) -> str:
        """All else that decides whether a commit is plain."""
        layout = self._reader.layout
        return repr((version("urlhygiene"), self._reader.paths, layout.suffixes, layout.ignored))

    @cached_property
    def _bases(self) -> dict[str, str]:
        with suppress(OSError, msgspec.DecodeError):
            scope, bases = msgspec.json.decode(
                self._file.read_bytes(), type=tuple[str, dict[str, str]]
            )
            return bases if scope == self._scope else {}
        return {}

    def base_of(self, newest: str) -> str:
        """The commit before the run that ends in this one."""
        if newest not in self._bases:
            self._bases[newest] = self._find_base(newest)
            notes = dict([*self._bases.items()][-_MOST_NOTES:])
            with suppress(UserError):  # the folder may be read-only
                files.replace(self._file, msgspec.json.encode((self._scope, notes)))
        return self._bases[newest]

    def _find_base(self, newest: str) -> str:
        base = newest
        for commit in self._reader.commits(start=newest):
            if commit.id in self._bases:
                return self._bases[commit.id]
            if not _is_plain(self._reader, commit):
                break
            base = commit.parents[0]
        return base


def _is_plain(reader: GitReader, commit: Commit) -> bool:
    """Whether each file stays the page that it was, with its URL, sections and downloads."""
    heads = set()
    for path, (before, after) in commit.files.items():
        if not (before and after and reader.layout.is_source(path)):
            return False
        old, new = reader.text(before), reader.text(after)
        head = head_of(path, new.whole)
        # Pages with one head could swap their text, and nothing else would show it.
        if head in heads or head != head_of(path, old.whole) or old.is_rewritten_as(new):
            return False
        heads.add(head)
        names = _END_OF_A_NAME.findall("\n".join([*old.lines_not_in(new), *new.lines_not_in(old)]))
        if any(file_kinds.is_download(n) and not reader.layout.is_source(n) for n in names):
            return False
        if _shape(path, old) != _shape(path, new):
            return False
    return len(commit.parents) == 1


def _shape(path: str, text: Text) -> list[tuple[str, int, bool]]:
    parts = outline.parts(path, text.whole)
    return [(heading, level, bool(body.strip())) for heading, level, body in parts]
