"""What one deploy published, as the next build reads it. `docs/ci.md` describes the format."""

from collections.abc import Mapping
from hashlib import blake2b

import msgspec
from msgspec import Struct, field

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.matching.fingerprint import Fingerprint
from urlhygiene.record import format as lock_format
from urlhygiene.record.format import owner_word, parse_owner, spell_line
from urlhygiene.record.model import Entry, History, Line
from urlhygiene.site.owner import Owner
from urlhygiene.support.text import unicode_lines_of

FILE = "urlhygiene.json"
FORMAT = 1
_COMMENT = "\n# snapshot "


class Snapshot(Struct, frozen=True):
    history: History
    pages: Mapping[Owner, Fingerprint] = field(default_factory=dict)
    """By source. A page that is gone keeps its last one, to be known by if it comes back."""
    outdated: frozenset[str] = frozenset()
    """The `mark` of each line that the deploy found in the history file, and changed."""
    files: Mapping[str, str] = field(default_factory=dict)
    """A digest of each download and image that a page links to, by URL."""
    is_public: bool = False
    """Whether it was read from the live site."""
    is_committed: bool = False
    """Whether it comes with the checkout, which so cannot be behind it."""


def mark(entry: Entry) -> str:
    return blake2b(spell_line(Line(entry)).encode(errors="replace"), digest_size=6).hexdigest()


class _Numbered(msgspec.Struct):
    format: int


class _Stored(_Numbered):
    history: list[str]
    pages: dict[str, Fingerprint] = {}
    outdated: list[str] = []
    files: dict[str, str] = {}


def as_json(snapshot: Snapshot) -> bytes:
    return _encode(snapshot, lock_format.dump({"": snapshot.history}).splitlines()) + b"\n"


def from_json(data: bytes, name: str) -> Snapshot:
    stored = _decode(unicode_lines_of(data, name), name)
    return _snapshot(_history("\n".join(stored.history), name, ""), stored)


def as_lock(snapshot: Snapshot, version: str) -> bytes:
    """A history file with the rest in a comment, for a place where such a file is expected."""
    text = lock_format.dump({version: snapshot.history}).rstrip("\n") + _COMMENT
    return text.encode() + _encode(snapshot, []) + b"\n"


def from_lock(data: bytes, name: str, version: str) -> Snapshot:
    text = unicode_lines_of(data, name)
    history, comment = _history(text, name, version), text.partition(_COMMENT)[2]
    return (
        _snapshot(history, _decode(comment.partition("\n")[0], name))
        if comment
        else Snapshot(history)
    )


def _encode(snapshot: Snapshot, lines: list[str]) -> bytes:
    pages = {owner_word(owner): snapshot.pages[owner] for owner in sorted(snapshot.pages)}
    return msgspec.json.encode(
        _Stored(FORMAT, lines, pages, sorted(snapshot.outdated), dict(snapshot.files))
    )


def _decode(text: str, name: str) -> _Stored:
    try:
        if (number := msgspec.json.decode(text, type=_Numbered).format) > FORMAT:
            raise UserError(
                f"{name}: is in format {number}, from a newer urlhygiene. "
                "Upgrade urlhygiene to read it."
            )
        return msgspec.json.decode(text, type=_Stored)
    except (msgspec.MsgspecError, RecursionError, UnicodeError) as error:
        raise UserError(f"{name}: is not a snapshot ({error}).") from None


def _history(text: str, name: str, version: str) -> History:
    if lock_format.format_of(text) is None:
        raise UserError(f"{name}: holds no history.")
    return lock_format.parse(text, name).get(version, History())


def _snapshot(history: History, stored: _Stored) -> Snapshot:
    pages = {parse_owner(word): fingerprint for word, fingerprint in stored.pages.items()}
    files = {urls.split(urls.parse(url))[0]: each for url, each in stored.files.items()}
    return Snapshot(history, pages, frozenset(stored.outdated), files)
