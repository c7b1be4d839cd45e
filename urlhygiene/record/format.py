"""The text of `urls.lock`: a URL, its owner and any notes on each line.

No other module spells an owner or a target. Messages and commands borrow the spelling from here.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.record.anchors import Anchor
from urlhygiene.record.model import Entry, History, Line
from urlhygiene.record.site_addresses import SiteAddresses, SiteLine
from urlhygiene.record.target import GONE, Gone, PageTarget, Target, target_at
from urlhygiene.site.model import Page
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.site.sources import clean_name
from urlhygiene.support import records

FORMAT = 2
_NOBODY = "-"
_ADVICE = "# Commit this file. In a merge conflict, keep both sides."
_FLAGS = ("first", "alias", "gone", "lost", "forgotten")
_VALUED = ("first", "to", "post", "dated", "slug", "version")
_KINDS = {
    "file": OwnerKind.FILE,
    "tag": OwnerKind.TAG,
    "category": OwnerKind.CATEGORY,
    "author": OwnerKind.AUTHOR,
    "archive": OwnerKind.ARCHIVE,
    "page": OwnerKind.TEMPLATE,
    "feed": OwnerKind.FEED,
    "built": OwnerKind.BUILT,
    "site": OwnerKind.SITE,
}
_PREFIXES = {kind: f"{word}:" for word, kind in _KINDS.items()}
_KIND = f"(?:{'|'.join(_KINDS)})"
_OWNER = re.compile(rf"(?:(?!{_KIND}:)([\w-]+):)?(?:({_KIND}):)?(.*)", re.DOTALL)
_AMBIGUOUS = re.compile(r"^([\w-]+):|~$")


def spell_owner(owner: Owner) -> str:
    """Such as `docs/a.md`, `tag:python`, `fr:docs/a.md` for a copy, or `docs/a.md~`."""
    language = f"{owner.language}:" if owner.language else ""
    return language + _PREFIXES.get(owner.kind, "") + owner.name + "~" * owner.superseded


def read_owner(spelled: str, *, is_escaped: bool = False) -> Owner:
    match = _OWNER.fullmatch(spelled)
    assert match is not None
    language, kind, rest = match.groups("")
    name = rest.rstrip("~")
    superseded = len(rest) - len(name)
    name = urls.decode(name) if is_escaped else name
    if not urls.is_plain(name) or "./" in name:
        name = clean_name(name)
    return Owner(name, _KINDS.get(kind, OwnerKind.SOURCE), language, superseded)


def name_of(page: Page) -> str:
    """What messages call a page: its source, if it has one."""
    return page.source or spell_owner(page.owner)


def spell_target(target: Target) -> str:
    if isinstance(target, PageTarget):
        return urls.join(owner_word(target.owner), fragment=target.fragment)
    return "gone" if isinstance(target, Gone) else target.url


class Forgotten(NamedTuple):
    url: str


class Dated(NamedTuple):
    url: str
    date: str


class UnusedSlug(NamedTuple):
    url: str
    slug: str


Record = Line | SiteLine | Anchor | Dated | UnusedSlug | Forgotten


def format_of(text: str) -> int | None:
    return records.format_of(text, "history")


def parse(text: str, name: object) -> dict[str, History]:
    """The history of each version of a site. Most sites have one, named `""`."""
    found: dict[str, list[Record]] = defaultdict(list)
    is_format_1 = format_of(text) == 1
    for number, words in records.read(text, name, "history", FORMAT):
        try:
            version, record = parse_line(words, is_format_1=is_format_1)
        except UserError as error:
            raise UserError(
                f"{name}:{number}: {error} Mend the line, or restore it from git."
            ) from None
        found[version].append(record)
    return {version: assemble(some) for version, some in found.items()}


def assemble(found: Collection[Record]) -> History:
    sites = SiteAddresses(frozenset(record for record in found if isinstance(record, SiteLine)))
    anchors = frozenset(record for record in found if isinstance(record, Anchor))
    dates = dict(sorted((record for record in found if isinstance(record, Dated)), reverse=True))
    slugs = dict(sorted(record for record in found if isinstance(record, UnusedSlug)))
    return History(sites=sites, anchors=anchors, dates=dates, unused_slugs=slugs).with_lines(
        (record for record in found if isinstance(record, Line)),
        (record.url for record in found if isinstance(record, Forgotten)),
    )


@lru_cache(maxsize=2**13)  # most lines are read from the disk, and again from git
def parse_line(words: tuple[str, ...], *, is_format_1: bool) -> tuple[str, Record]:
    """The version of the site that a line belongs to, and what it says."""
    if len(words) < 2:
        raise UserError("a line needs a URL, then the page that owns it.")
    owner = None if words[1] == _NOBODY else parse_owner(words[1])
    notes = _parse_notes(words[2:])
    version = urls.decode(notes["version"][0]) if "version" in notes else ""
    if owner and owner.kind is OwnerKind.SITE:
        address, *moved_to = map(_parse_address, (words[0], *notes.get("to", ())[:1]))
        return version, SiteLine(address, owner.name, "first" in notes, *moved_to)
    url = urls.parse(words[0])
    url = url.partition("#")[0] if is_format_1 else url
    target = _parse_target(notes["to"][0]) if "to" in notes else None
    if "forgotten" in notes:
        return version, Forgotten(url)
    if "#" in url:
        return version, Anchor(url, GONE if "gone" in notes else target)
    if "dated" in notes:
        return version, Dated(url, _parse_date(notes["dated"][0]))
    if "slug" in notes:
        return version, UnusedSlug(url, urls.decode(notes["slug"][0]))

    entry = Entry(url, owner, "alias" in notes, GONE if "gone" in notes else target)
    if not owner and not entry.settled:
        raise UserError("a URL with no owner needs the note 'gone', 'to=TARGET' or 'forgotten'.")
    first = (urls.parse(taken) if (taken := notes["first"][0]) else url) if "first" in notes else ""
    return version, Line(entry, first, tuple(map(parse_owner, notes.get("post", ()))))


def _parse_notes(words: Sequence[str]) -> dict[str, list[str]]:
    notes: dict[str, list[str]] = {}
    for word in words:
        note, equals, value = word.partition("=")
        if note not in (_VALUED if equals else _FLAGS) or (equals and not value):
            raise UserError(f"{word[:80]!r} is not a note. A space in a name is written %20.")
        notes.setdefault(note, []).append(value)
    return notes


def parse_owner(word: str) -> Owner:
    spelled = urls.decode(word)
    if spelled.startswith("/") or urls.is_external(spelled):
        raise UserError(f"{word[:80]!r} is no page. To name a URL, write '- to={word[:80]}'.")
    owner = read_owner(word, is_escaped=True)
    # The sources may lie beside or above the config file, so leading ".." is in order.
    urls.check_path(owner.name.lstrip("./"), word)
    return owner


def _parse_date(word: str) -> str:
    if not re.fullmatch(r"\d{4}-\d\d-\d\d", word):
        raise UserError(f"{word[:80]!r} is not a date such as 2025-01-31.")
    return word


def _parse_address(word: str) -> str:
    return str(urls.SiteUrl.parse(urls.parse_external(word)))


def _parse_target(word: str) -> Target:
    if word.lower().startswith(("/", "http://", "https://", "javascript:", "data:")):
        return target_at(urls.SiteUrl().parse_target(word))
    path, _, fragment = urls.split(word)
    return PageTarget(parse_owner(path), urls.respell(fragment))


def dump(versions: Mapping[str, History]) -> str:
    body = (line for version in sorted(versions) for line in lines(versions[version], version))
    return "\n".join([records.header("history", FORMAT), _ADVICE, *body]) + "\n"


def lines(history: History, version: str = "") -> Iterator[str]:
    """Lines in the order of a hash of the owner.

    In alphabetical order, two branches that each add a dated post would both append to the
    same place, and always conflict.
    """

    rows = [
        (spell_owner(owner) if (owner := line.entry.owner) else line.entry.url, spell_line(line))
        for line in history.lines()
    ]
    rows += sorted((each.page_url, _spell_anchor(each)) for each in history.anchors)
    rows += ((url, f"{url}\t{_NOBODY}\tdated={date}") for url, date in history.dates.items())
    slugs = history.unused_slugs.items()
    rows += ((url, f"{url}\t{_NOBODY}\tslug={urls.escape(slug)}") for url, slug in slugs)
    rows += ((line.config, _spell_site(line)) for line in sorted(history.sites.lines))
    rows += ((url, f"{url}\t{_NOBODY}\tforgotten") for url in history.forgotten - history.urls)
    ending = f"\tversion={urls.escape(version)}" if version else ""
    return (text + ending for _, text in sorted(rows, key=lambda row: position(row[0])))


def position(name: str) -> bytes:
    return blake2b(name.encode(errors="surrogateescape"), digest_size=8).digest()


def owner_word(owner: Owner | None) -> str:
    """An owner as one word, with any sign of its name escaped that would read as part of it."""
    if owner is None:
        return _NOBODY
    name = _AMBIGUOUS.sub(
        lambda sign: f"{sign[1] or ''}%{ord(sign[0][-1]):X}", urls.escape(owner.name)
    )
    return spell_owner(owner._replace(name=name))


def _spell_anchor(anchor: Anchor) -> str:
    return "\t".join([anchor.url, _NOBODY, _spell_fate(anchor.target) if anchor.target else "lost"])


def _spell_fate(target: Target) -> str:
    return "gone" if target == GONE else f"to={spell_target(target)}"


def _spell_site(line: SiteLine) -> str:
    notes = ["first"] * line.is_first + [f"to={line.moved_to}"] * bool(line.moved_to)
    return "\t".join([line.url, owner_word(Owner(line.config, OwnerKind.SITE)), *notes])


def spell_line(line: Line) -> str:
    entry, first, posts = line
    words = [entry.url, owner_word(entry.owner)]
    if first:
        words.append("first" if first == entry.url else f"first={first}")
    if entry.alias:
        words.append("alias")
    if entry.target:
        words.append(_spell_fate(entry.target))
    return "\t".join([*words, *(f"post={owner_word(post)}" for post in posts)])
