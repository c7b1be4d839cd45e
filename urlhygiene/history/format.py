"""The text of `urls.lock`: a URL, its owner and any notes on each line.

No other module spells an owner or a target. Messages and commands borrow the spelling from here.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from hashlib import blake2b

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.history.model import Entry, History
from urlhygiene.history.target import GONE, Gone, PageTarget, Target, target_at
from urlhygiene.site.model import Page
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.site.sources import clean_name
from urlhygiene.support import records

FORMAT = 1
_NOBODY = "-"
_ADVICE = "# Commit this file. In a merge conflict, keep both sides."
_FLAGS = ("first", "alias", "gone")
_VALUED = ("first", "to", "post", "version")
_KINDS = {
    "file": OwnerKind.FILE,
    "tag": OwnerKind.TAG,
    "category": OwnerKind.CATEGORY,
    "author": OwnerKind.AUTHOR,
    "archive": OwnerKind.ARCHIVE,
    "page": OwnerKind.TEMPLATE,
}
_PREFIXES = {kind: f"{word}:" for word, kind in _KINDS.items()}
_KIND = f"(?:{'|'.join(_KINDS)})"
_OWNER = re.compile(rf"(?:(?!{_KIND}:)([\w-]+):)?(?:({_KIND}):)?(.*)", re.DOTALL)


def spell_owner(owner: Owner) -> str:
    """Such as `docs/a.md`, `tag:python`, `fr:docs/a.md` for a copy, or `docs/a.md~`."""
    language = f"{owner.language}:" if owner.language else ""
    return language + _PREFIXES.get(owner.kind, "") + owner.name + "~" * owner.superseded


def read_owner(spelled: str) -> Owner:
    match = _OWNER.fullmatch(spelled)
    assert match is not None
    language, kind, rest = match.groups("")
    name = rest.rstrip("~")
    superseded = len(rest) - len(name)
    if not urls.is_plain(name) or "./" in name:
        name = clean_name(name)
    return Owner(name, _KINDS.get(kind, OwnerKind.SOURCE), language, superseded)


def name_of(page: Page) -> str:
    """What messages call a page: its source, if it has one."""
    return page.source or spell_owner(page.owner)


def spell_target(target: Target) -> str:
    if isinstance(target, PageTarget):
        return urls.join(urls.escape(spell_owner(target.owner)), fragment=target.fragment)
    return "gone" if isinstance(target, Gone) else target.url


@dataclass
class _Draft:
    entries: dict[Entry, None] = field(default_factory=dict)
    firsts: dict[Owner, str] = field(default_factory=dict)
    posts: dict[Owner, tuple[Owner, ...]] = field(default_factory=dict)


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
    owner = None if words[1] == _NOBODY else _parse_owner(words[1])
    notes: dict[str, list[str]] = {}
    for word in words[2:]:
        note, equals, value = word.partition("=")
        if note not in (_VALUED if equals else _FLAGS) or (equals and not value):
            raise UserError(f"{word[:80]!r} is not a note. A space in a name is written %20.")
        notes.setdefault(note, []).append(value)

    target = _parse_target(notes["to"][0]) if "to" in notes else None
    entry = Entry(url, owner, "alias" in notes, GONE if "gone" in notes else target)
    if not owner and not entry.settled:
        raise UserError("a URL with no owner needs the note 'gone' or 'to=TARGET'.")
    draft = drafts[urls.decode(notes["version"][0]) if "version" in notes else ""]
    draft.entries[entry] = None
    if owner and "first" in notes:
        first = notes["first"][0]
        draft.firsts.setdefault(owner, urls.parse(first) if first else url)
    if owner and "post" in notes:
        draft.posts[owner] = tuple(map(_parse_owner, notes["post"]))


def _parse_owner(word: str) -> Owner:
    spelled = urls.decode(word)
    if spelled.startswith("/") or urls.is_external(spelled):
        raise UserError(f"{word[:80]!r} is no page. To name a URL, write '- to={word[:80]}'.")
    owner = read_owner(spelled)
    # The sources may lie beside or above the config file, so leading ".." is in order.
    urls.check_path(owner.name.lstrip("./"), word)
    return owner


def _parse_target(word: str) -> Target:
    if word.lower().startswith(("/", "http://", "https://", "javascript:", "data:")):
        return target_at(urls.SiteUrl().parse_target(word))
    path, _, fragment = urls.split(word)
    return PageTarget(_parse_owner(path), urls.respell(fragment))


def dump(versions: Mapping[str, History]) -> str:
    body = (line for version in sorted(versions) for line in lines(versions[version], version))
    return "\n".join([records.header("history", FORMAT), _ADVICE, *body]) + "\n"


def lines(history: History, version: str = "") -> Iterator[str]:
    """Lines in the order of a hash of the owner.

    In alphabetical order, two branches that each add a dated post would both append to the
    same place, and always conflict.
    """

    def position(entry: Entry) -> bytes:
        name = spell_owner(entry.owner) if entry.owner else entry.url
        return blake2b(name.encode(errors="surrogateescape"), digest_size=8).digest()

    for entry in sorted(history.entries, key=position):
        words = [entry.url, _word(entry.owner), *_notes(entry, history)]
        yield "\t".join([*words, f"version={urls.escape(version)}"] if version else words)


def _word(owner: Owner | None) -> str:
    return urls.escape(spell_owner(owner)) if owner else _NOBODY


def _notes(entry: Entry, history: History) -> Iterator[str]:
    owner = entry.owner
    siblings = history.by_owner[owner] if owner else []
    first = history.firsts.get(owner) if owner else None
    if entry.url == first:
        yield "first"
    elif first and entry is siblings[0] and all(other.url != first for other in siblings):
        yield f"first={first}"  # another page has since taken that URL
    if entry.alias:
        yield "alias"
    if entry.target:
        yield "gone" if entry.target == GONE else f"to={spell_target(entry.target)}"
    if owner and entry is siblings[0]:
        yield from (f"post={_word(post)}" for post in history.posts.get(owner, ()))
