"""`urls.snapshot`: a line for each page that `apply` last saw, and each file that one linked to.

It holds evidence, never a decision. So a line that cannot be read, or that no longer agrees with
the history, is passed over. `docs/any-site.md` describes the format.
"""

import binascii
import struct
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.matching.fingerprint import Fingerprint
from urlhygiene.record.format import owner_word, parse_owner, position
from urlhygiene.record.model import History
from urlhygiene.site.owner import Owner
from urlhygiene.support import files, records

FILE = "urls.snapshot"
FORMAT = 1
_ADVICE = "# Commit this file. In a merge conflict, keep both sides or either."
_HEAD = struct.Struct(">8sHB?")
"""A digest, a size, and for a section its level and whether it is a parent. The sample follows."""
_MOST_PHRASES = 2**16 - 1


class Seen(NamedTuple):
    url: str
    owner: Owner
    first: str
    """With the URL, it tells which page of the history this is."""
    fingerprint: Fingerprint
    is_orphan: bool = False
    """Whether neither the sitemap nor a link led to it."""
    twin: str = ""
    """For an orphan, the URL of a new page with its text. It may be a leftover of that page."""


class SnapshotFile:
    def __init__(self, path: Path) -> None:
        self._path, self._text = path, files.read_if_present(path)
        self.pages: list[Seen] = []
        self.files: dict[str, str] = {}
        """A digest of each, by URL."""
        self.is_newer = (records.format_of(self._text, "snapshot") or 0) > FORMAT
        for line in () if self.is_newer else self._text.split("\n"):
            with suppress(UserError, ValueError, KeyError, struct.error):
                self._read(line)

    def _read(self, line: str) -> None:
        url, name, *notes = records.words(line)
        url = urls.parse(url)
        if name.startswith("digest="):
            self.files[url] = name.removeprefix("digest=")
            return
        pairs = [note.rpartition("=")[::2] for note in notes]
        values = dict(pairs)
        parts = tuple((urls.decode(k[1:]), *_unpack(v)) for k, v in pairs if k.startswith("#"))
        _, whole, _ = _unpack(values["text"])
        title = urls.decode(values.get("title", ""))
        fingerprint = Fingerprint(whole.digest, whole.size, whole.sample, title, sections=parts)
        first, twin = (urls.decode(values.get(key, "")) for key in ("first", "twin"))
        seen = Seen(url, parse_owner(name), first or url, fingerprint, "orphan" in notes, twin)
        self.pages.append(seen)

    def by_owner(self, history: History) -> dict[Owner, Seen]:
        """Each line that is about a page as the history last has it, by today's owner."""
        owners = {(history.latest(o), history.firsts.get(o)): o for o in history.by_owner}
        found = ((owners.get((each.url, each.first)), each) for each in self.pages)
        return {owner: each for owner, each in found if owner}

    def save(self, pages: Iterable[Seen], digests: Mapping[str, str]) -> bool:
        """Tells whether the file changed."""
        rows = [(each.url, "\t".join(_words(each))) for each in pages]
        rows += ((url, f"{url}\tdigest={digest}") for url, digest in digests.items())
        lines = [line for _, line in sorted(rows, key=lambda row: (position(row[0]), row[1]))]
        text = "\n".join([records.header("snapshot", FORMAT), _ADVICE, *lines, ""])
        if text == self._text or self.is_newer:
            return False
        files.replace(self._path.resolve(), text.encode(), durable=True)
        return True


def _words(seen: Seen) -> Iterator[str]:
    yield from (seen.url, owner_word(seen.owner))
    first = seen.first if seen.first != seen.url else ""
    texts = {"first": first, "twin": seen.twin, "title": seen.fingerprint.title}
    yield from (f"{key}={_escaped(text)}" for key, text in texts.items() if text)
    yield from ["orphan"] * seen.is_orphan
    yield f"text={_pack(seen.fingerprint)}"
    for name, level, each, is_parent in seen.fingerprint.sections:
        yield f"#{_escaped(name)}={_pack(each, level, is_parent)}"


def _escaped(text: str) -> str:
    return urls.escape(text).replace("=", "%3D")


def _pack(each: Fingerprint, level: int = 0, is_parent: bool = False) -> str:
    head = _HEAD.pack(bytes.fromhex(each.digest), min(each.size, _MOST_PHRASES), level, is_parent)
    return binascii.b2a_base64(head + each.sample, newline=False).decode().rstrip("=")


def _unpack(word: str) -> tuple[int, Fingerprint, bool]:
    data = binascii.a2b_base64(f"{word}==")
    digest, size, level, is_parent = _HEAD.unpack_from(data)
    return level, Fingerprint(digest.hex(), size, data[_HEAD.size :]), is_parent
