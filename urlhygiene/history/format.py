"""The text of `urls.lock`: a URL, its owner and any notes on each line."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from hashlib import blake2b

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.history.model import Entry, History, page_target, target_owner
from urlhygiene.site.sources import clean_name
from urlhygiene.support import records

FORMAT = 1
_NOBODY = "-"
_ADVICE = "# Commit this file. In a merge conflict, keep both sides."
_FLAGS = ("first", "alias", "gone")
_VALUED = ("first", "to", "post", "version")


@dataclass
class _Draft:
    entries: dict[Entry, None] = field(default_factory=dict)
    firsts: dict[str, str] = field(default_factory=dict)
    posts: dict[str, tuple[str, ...]] = field(default_factory=dict)


def parse(text: str, name: object) -> dict[str, History]:
    """The history of each version of a site. Most sites have one, named `""`."""
    drafts: dict[str, _Draft] = defaultdict(_Draft)
    for number, words in records.read(text, name, "history", FORMAT):
        try:
            _parse_line(words, drafts)
        except UserError as error:
            raise UserError(
                f"{name}:{number}: {error} Mend the line, or restore it from git."
            ) from None
    return {
        version: History(tuple(draft.entries), draft.firsts, draft.posts)
        for version, draft in drafts.items()
    }


def _parse_line(words: list[str], drafts: Mapping[str, _Draft]) -> None:
    if len(words) < 2:
        raise UserError("a line needs a URL, then the page that owns it.")
    url = urls.parse(words[0]).partition("#")[0]
    owner = "" if words[1] == _NOBODY else _parse_owner(words[1])
    notes: dict[str, list[str]] = {}
    for word in words[2:]:
        note, equals, value = word.partition("=")
        if note not in (_VALUED if equals else _FLAGS) or (equals and not value):
            raise UserError(f"{word[:80]!r} is not a note. A space in a name is written %20.")
        notes.setdefault(note, []).append(value)

    target = _parse_target(notes["to"][0]) if "to" in notes else ""
    entry = Entry(url, owner, alias="alias" in notes, gone="gone" in notes, target=target)
    if not owner and not entry.settled:
        raise UserError("a URL with no owner needs the note 'gone' or 'to=TARGET'.")
    draft = drafts[urls.decode(notes["version"][0]) if "version" in notes else ""]
    draft.entries[entry] = None
    if "first" in notes:
        first = notes["first"][0]
        draft.firsts.setdefault(owner, urls.parse(first) if first else url)
    if "post" in notes:
        draft.posts[owner] = tuple(map(_parse_owner, notes["post"]))


def _parse_owner(word: str) -> str:
    owner = urls.decode(word)
    # The sources may lie beside or above the config file, so leading ".." is in order.
    qualified, _, rest = owner.replace("\\", "/").rpartition(":../")
    urls.check_path((rest if qualified else owner).lstrip("./\\"), word)
    if owner.startswith("/") or urls.is_external(owner):
        raise UserError(f"{word[:80]!r} is no page. To name a URL, write '- to={word[:80]}'.")
    return owner if urls.is_plain(owner) and "./" not in owner else clean_name(owner)


def _parse_target(word: str) -> str:
    if target_owner(word) is None:
        return urls.SiteUrl().parse_target(word)
    if word.lower().startswith(("javascript:", "data:")):
        return urls.parse_external(word)
    path, _, fragment = urls.split(word)
    return page_target(_parse_owner(path), urls.respell(fragment))


def dump(versions: Mapping[str, History]) -> str:
    body = (line for version in sorted(versions) for line in lines(versions[version], version))
    return "\n".join([records.header("history", FORMAT), _ADVICE, *body]) + "\n"


def lines(history: History, version: str = "") -> Iterator[str]:
    """Lines in the order of a hash of the owner.

    In alphabetical order, two branches that each add a dated post would both append to the
    same place, and always conflict.
    """

    def position(entry: Entry) -> bytes:
        name = (entry.owner or entry.url).encode(errors="surrogateescape")
        return blake2b(name, digest_size=8).digest()

    for entry in sorted(history.entries, key=position):
        words = [entry.url, urls.escape(entry.owner) or _NOBODY, *_notes(entry, history)]
        yield "\t".join([*words, f"version={urls.escape(version)}"] if version else words)


def _notes(entry: Entry, history: History) -> Iterator[str]:
    siblings = history.by_owner.get(entry.owner, [])
    first = history.firsts.get(entry.owner) if siblings else None
    if entry.url == first:
        yield "first"
    elif first and entry is siblings[0] and all(other.url != first for other in siblings):
        yield f"first={first}"  # another page has since taken that URL
    if entry.alias:
        yield "alias"
    if entry.gone:
        yield "gone"
    if entry.target:
        yield f"to={entry.target}"
    if siblings and entry is siblings[0]:
        yield from (f"post={urls.escape(post)}" for post in history.posts.get(entry.owner, ()))
