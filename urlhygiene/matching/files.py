"""Follows downloads and images through the steps of the past, by their content."""

import hashlib
import os
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Container, Mapping
from pathlib import Path, PurePosixPath

from urlhygiene import urls
from urlhygiene.matching.likeness import ALL_BUT_EQUAL, are_typos, changes_subject
from urlhygiene.matching.names import differs_by_digits, in_digits
from urlhygiene.matching.text import Plain
from urlhygiene.site import file_kinds
from urlhygiene.support.text import lines_of

_ALIKE = 2 / 3
"""How much a file must keep of its lines, if it keeps its name."""
_MOST_PAIRS = 400
_BLOCK = 8000
EMPTY_DIGEST = hashlib.sha256().hexdigest()[:16]
_EMPTY = ("e69de29bb2d1d6434b8b29ae775ad8c2e48c5391", "473a0f4c3be8a93681a267e3b1e9a7dcda118543")


_LINK_START = r"""(?:\]\(|\]: +|href=["']?|[` ]<|\.\. _[^:\n]+: )<?(?:[^()<>"'\n]{0,300}[/}|])?"""
"""What stands before a file's name in a link of Markdown, HTML or reST."""


class FileTrail:
    def __init__(
        self,
        read: Callable[[str], bytes],
        content_ids: Callable[[Mapping[str, str]], Mapping[str, str]],
    ) -> None:
        """Files are known by ids, which `content_ids` makes equal where the content is."""
        self._read, self._content_ids = read, content_ids
        self._ids: dict[str, str] = {}
        self._public: set[str] = set()
        self._heirs: dict[str, str] = {}
        self._deleted: dict[str, str] = {}

    def see(self, changes: Mapping[str, str | None], *, is_public: bool) -> None:
        """Take in one step: the new id of each file that changed, or None if it was deleted."""
        gone = {p: self._ids.pop(p) for p, now in changes.items() if not now and p in self._ids}
        added = {path: now for path, now in changes.items() if now and path not in self._ids}
        edited = {p: self._ids[p] for p, now in changes.items() if now and p in self._ids}
        self._ids |= {path: now for path, now in changes.items() if now}
        self._follow_displaced(edited, [*added, *edited])
        self._public.update(added if is_public else ())
        self._leave_behind({path: added[path] for path in added.keys() & self._deleted.keys()})
        for path in added:
            self._heirs.pop(path, None)
            self._deleted.pop(path, None)
        self._deleted |= gone
        if gone or (added and self._deleted):
            self._find_copies([*added, *edited])
            taken = set(self._heirs.values())
            self._find_edited(gone.keys() & self._deleted.keys(), added.keys() - taken)

    def result(
        self, texts: Callable[[], Collection[str]], known: Container[str], origin: str
    ) -> dict[str, str | None]:
        """Return where each file went, or None for a deleted download that a text links to.

        Git has files that were never published, so a name counts only if it is still in use, is
        `known` from a build, or some text has it. A full URL at the site's `origin` is a link too.
        """
        start = rf"(?:{_LINK_START}|{re.escape(origin)}\S*/)" if origin else _LINK_START
        ends: dict[str, str | None] = {}
        for path in sorted(self._public - self._ids.keys()):
            heir, name = self._heirs.get(path, ""), posixpath.basename(path)
            if heir not in self._ids:
                if file_kinds.is_download(name) and _is_named(name, texts(), start):
                    ends[path] = None
            elif name in known or _has_one_name(path, heir) or _is_named(name, texts()):
                ends[path] = heir
        return ends

    def _leave_behind(self, reused: Mapping[str, str]) -> None:
        """Another file under the name of a deleted one gets none of its old paths."""
        ids = self._content_ids(reused) if reused else {}
        for old, heir in list(self._heirs.items()):
            if heir in ids and ids[heir] != self._deleted[heir]:
                self._deleted[old] = self._deleted[self._heirs.pop(old)]

    def _follow_displaced(self, edited: Mapping[str, str], changed: Collection[str]) -> None:
        """Old paths go with the content, if it has left its file to another."""
        if edited.keys().isdisjoint(self._heirs.values()):
            return
        ids = self._content_ids({path: self._ids[path] for path in changed})
        for old, heir in self._heirs.items():
            if copies := [path for path in changed if ids[path] == edited.get(heir)]:
                self._heirs[old] = likeliest(heir, copies) or heir

    def _find_copies(self, new: Collection[str]) -> None:
        """A file that had the same bytes all along is no successor, and may be a private one."""
        holders = defaultdict(list)
        for path, content in self._content_ids({path: self._ids[path] for path in new}).items():
            holders[content].append(path)
        for old, content in list(self._deleted.items()):
            if not content.startswith(_EMPTY) and (heir := likeliest(old, holders[content])):
                self._follow(old, heir)

    def _find_edited(self, gone: Collection[str], added: Collection[str]) -> None:
        """A file that was moved and edited at once."""
        pairs = [(a, b) for a in gone for b in added if _may_be_edit(a, b)]
        pairs = pairs if len(pairs) <= _MOST_PAIRS else [p for p in pairs if _has_one_name(*p)]
        ids = {**{a: self._deleted[a] for a, _ in pairs}, **{b: self._ids[b] for _, b in pairs}}
        pieces = {path: _pieces(self._read(each)) for path, each in ids.items()}
        alike = [
            (a, b)
            for a, b in pairs
            if _is_edit(pieces[a], pieces[b], _has_one_name(a, b)) and not self._is_sibling(a, b)
        ]
        mentions = Counter(path for pair in alike for path in pair)
        for old, new in alike:
            if mentions[old] == mentions[new] == 1:
                self._follow(old, new)

    def _is_sibling(self, old: str, new: str) -> bool:
        """Whether a download has a new subject, as from `linux/setup.sh` to `macos/setup.sh`."""
        if not file_kinds.is_download(posixpath.basename(old)):
            return False
        was, now = (Plain(lines_of(self._read(e))) for e in (self._deleted[old], self._ids[new]))
        return changes_subject(was, now, (old, new), PurePosixPath(new).parent.name)

    def _follow(self, old: str, new: str) -> None:
        self._heirs |= {path: new for path, heir in self._heirs.items() if heir == old} | {old: new}
        del self._deleted[old]


def digests(path: Path) -> tuple[str, str]:
    """Return a file's digest as it is, and without the line ends that git adds on Windows."""
    with path.open("rb") as file:
        exact = portable = hashlib.file_digest(file, "sha256")
        file.seek(0)
        if b"\0" not in (block := file.read(_BLOCK)):  # which is how git tells a text
            portable = hashlib.sha256()
            while block:
                portable.update(block.replace(b"\r", b""))
                block = file.read(_BLOCK)
    return exact.hexdigest()[:16], portable.hexdigest()[:16]


def likeliest(old: str, copies: Collection[str]) -> str | None:
    """Choose among copies of a file. A download with other digits is the next release."""
    is_download = file_kinds.is_download(posixpath.basename(old))

    def is_next(new: str) -> bool:
        names = map(posixpath.basename, (old, new))
        return is_download and (differs_by_digits(old, new) or differs_by_digits(*names))

    def distance(new: str) -> tuple[int, int, str]:
        """Most of the path's end is kept when a folder moves, and else most of its start."""
        both = old.split("/"), new.split("/")
        end = os.path.commonprefix([each[::-1] for each in both])
        return -len(end), -len(os.path.commonprefix(both)), new

    return min((new for new in copies if not is_next(new)), key=distance, default=None)


def _is_named(name: str, texts: Collection[str], start: str = "") -> bool:
    names = {name, urls.encode(urls.escape(name))}
    link = re.compile(rf"{start}(?:{'|'.join(map(re.escape, names))})(?![\w-]|\.\w)")
    return any(link.search(text) for text in texts if any(each in text for each in names))


def _may_be_edit(old: str, new: str) -> bool:
    """A number in place of another, anywhere in its path, marks the next year's or release's."""
    was, now = ({*map(int, re.findall(r"\d{1,18}", in_digits(path)))} for path in (old, new))
    is_next = was - now and now - was and file_kinds.is_download(posixpath.basename(old))
    return _suffix(old) == _suffix(new) and not is_next and bool(likeliest(old, [new]))


def _suffix(path: str) -> str:
    return posixpath.splitext(path)[1].lower()


def _has_one_name(one: str, other: str) -> bool:
    return posixpath.basename(one) == posixpath.basename(other)


def _pieces(data: bytes) -> Counter[int]:
    """Lines, and runs of 64 bytes where there are none."""
    is_pointer = data.startswith(b"version https://git-lfs")  # all of those look alike
    return Counter() if is_pointer else Counter(map(hash, re.findall(rb"[^\r\n]{1,64}", data)))


def _is_edit(old: Counter[int], new: Counter[int], has_name: bool) -> bool:
    likeness = (old & new).total() / (max(old.total(), new.total()) or 1)
    if has_name:
        return likeness >= _ALIKE
    replaced = min((old - new).total(), (new - old).total())
    return likeness >= ALL_BUT_EQUAL and are_typos(replaced, new.total())
