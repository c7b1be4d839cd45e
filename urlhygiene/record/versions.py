"""The order of a site's versions, and which of their records a new version starts from."""

import re
from collections.abc import Collection, Mapping, Set

from urlhygiene.record.copies import Copy
from urlhygiene.record.model import Entry, Record
from urlhygiene.site.owner import Owner

_RELEASE = re.compile(r"v?(\d+(?:\.\d+)*)[-_.]?(dev|a(?:lpha)?|b(?:eta)?|rc)?(?![a-z])(.*)", re.I)
_STAGES = ("d", "a", "b", "r", "")
"""By their first letters, from `dev` to the final release."""


def rank(version: str) -> tuple[list[int], int, list[int]]:
    """Sort `2.0.0rc1` before `2.0`, and a name such as `dev` or `pr-12` before any release."""
    if not (found := _RELEASE.match(version)):
        return [], -1, []
    release, stage, rest = found.groups("")
    release = re.sub(r"(?:\.0)+$", "", release)
    return _numbers(release), _STAGES.index(stage[:1].lower()), _numbers(rest)


def _numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,9}", text)]


def is_release(version: str) -> bool:
    return _RELEASE.match(version) is not None


def is_before(version: str, other: str) -> bool:
    """Whether their numbers show that one release is older than another."""
    return is_release(version) and rank(version) < rank(other)


def forerunners(names: Collection[str], new: str, replaced: Collection[str]) -> set[str]:
    """Name the versions that a new one continues. It takes an alias from those `replaced`.

    That is all of them, but a patch of an older release continues neither the later ones nor `dev`.
    """
    later = {name for name in names if is_before(new, name)}
    is_patch = later and later.isdisjoint(replaced)
    return {"", new, *replaced, *({*filter(is_release, names)} - later if is_patch else names)}


def joined(versions: Mapping[str, Copy], names: Collection[str]) -> Record:
    record = Record()
    for name in sorted(versions.keys() & names, key=rank):
        record = versions[name].joined_to(record, earlier=Copy())
    return record


def corrections(record: Record, other: Record, here: Set[Owner], *, is_current: bool) -> Record:
    """Let another version say where each URL leads whose page is not `here`.

    Unless it `is_current`, only the user's word on that very page counts.
    """

    def leads_on(entry: Entry) -> bool:
        if not is_current:
            return bool(entry.target) and entry.page_id == record.holder(entry.url)
        is_free = entry.owner and record.ids.get(entry.owner) in (None, entry.page_id)
        return bool(entry.target or (is_free and entry.owner in here))

    entries = (each for each in record.entries.values() if each.page and each.page.owner.has_text)
    lost = {each.url for each in entries if not (each.target or each.owner in here)}
    known = other.with_only([u for u in lost & other.entries.keys() if leads_on(other.entries[u])])
    live = {key for owner, key in record.ids.items() if owner in here}
    record = record.put(
        holders={url: holder for url, (_, holder) in known.holders.items()},
        pages={key: page for key, (_, page) in known.pages.items() if key not in live},
        texts={key: text for key, (_, text) in known.texts.items() if key not in live},
    )
    return record.with_only(known.urls)


def without_takeovers(version: Copy, lock: Record) -> Copy:
    """Leave out the URLs that a later version has taken from pages which a lock still has there."""
    theirs, own = version.record, {key: lock.page(key).url for key in lock.ids.values()}
    taken = [url for key, url in own.items() if key in theirs.pages and theirs.holder(url) != key]
    return Copy.of(theirs.without_urls(taken)) if taken else version
