"""How pages and targets are written, in our files and in messages."""

import re
from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b
from operator import itemgetter

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.record.targets import Gone, PageTarget, Target
from urlhygiene.site.model import Page
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.site.sources import clean_name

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
    """Spell a name such as `docs/a.md`, `tag:python`, or `fr:docs/a.md` for a copy."""
    language = f"{owner.language}:" if owner.language else ""
    return language + _PREFIXES.get(owner.kind, "") + owner.name


def read_owner(spelled: str, *, is_escaped: bool = False) -> Owner:
    match = _OWNER.fullmatch(spelled)
    assert match is not None
    language, kind, name = match.groups("")
    name = urls.decode(name) if is_escaped else name
    if not urls.is_plain(name) or "./" in name:
        name = clean_name(name)
    return Owner(name, _KINDS.get(kind, OwnerKind.SOURCE), language)


def owner_word(owner: Owner) -> str:
    """Spell a name as one word, escaping any sign of it that would read as part of its form."""
    name = _AMBIGUOUS.sub(
        lambda sign: f"{sign[1] or ''}%{ord(sign[0][-1]):X}", urls.escape(owner.name)
    )
    return spell_owner(owner._replace(name=name))


@lru_cache(maxsize=2**12)  # both files name each page
def parse_owner(word: str) -> Owner:
    spelled = urls.decode(word)
    if urls.is_url(spelled):
        raise UserError(f"{word[:80]!r} is no page. To name a URL, write '- to={word[:80]}'.")
    owner = read_owner(word, is_escaped=True)
    # The sources may lie beside or above the config file, so leading ".." is in order.
    urls.check_path(owner.name.lstrip("./"), word)
    return owner


def name_of(page: Page) -> str:
    """Return what messages call a page: its source, if it has one."""
    return page.source or shown(page.owner, page.url)


def shown(owner: Owner, url: str = "") -> str:
    """Return what messages call a page, in a form that commands take. `url` is its latest."""
    is_named_by_file = owner.name.endswith((*urls.PAGE_SUFFIXES, ".xml", ".atom", ".rss", ".json"))
    has_no_source = owner.kind in (OwnerKind.TEMPLATE, OwnerKind.FEED)
    if owner.kind is OwnerKind.BUILT or (has_no_source and is_named_by_file):
        return urls.from_file(owner.name)
    return url if url and has_no_source else spell_owner(owner)


def shown_target(target: Target) -> str:
    if isinstance(target, PageTarget):
        return urls.join(shown(target.owner), fragment=urls.decode(target.fragment))
    return urls.decode(spell_target(target))


def spell_target(target: Target) -> str:
    if isinstance(target, PageTarget):
        return urls.join(owner_word(target.owner), fragment=target.fragment)
    return "gone" if isinstance(target, Gone) else target.url


def spread(rows: Iterable[tuple[str, str]], shelves: int) -> list[str]:
    """Order lines by a hash of their keys, with a fixed number of blank lines among them.

    Git calls two changes a conflict if no line stands between them. In alphabetical order, two
    branches that each add a dated post would always collide, and in a short file any two would.
    """
    placed = [(_position(key), line) for key, line in rows]
    placed += ((shelf * 2**64 // shelves, "") for shelf in range(1, shelves))
    return [line for _, line in sorted(placed, key=itemgetter(0))]


def _position(key: str) -> int:
    return int.from_bytes(blake2b(key.encode(errors="surrogateescape"), digest_size=8).digest())
