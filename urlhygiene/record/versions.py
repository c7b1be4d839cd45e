"""The order of a site's versions, and which of their records a new version starts from."""

import re
from collections.abc import Collection, Mapping

from urlhygiene.record.copies import Copy
from urlhygiene.record.model import Record

_RELEASE = re.compile(r"(\d+(?:\.\d+)*)[-_.]?(dev|pre|a(?:lpha)?|b(?:eta)?|rc)?(?![a-z])", re.I)
_STAGES = ("d", "p", "a", "b", "r", "")
"""By their first letters, from `dev` to the final release."""


def rank(version: str) -> tuple[list[int], int, list[int]]:
    """Sort `2.0rc1` before `2.0`, and a name such as `dev` before any that has a number."""
    found = _RELEASE.search(version)
    release, stage = found.groups("") if found else (version, "")
    return _numbers(release), _STAGES.index(stage[:1].lower()), _numbers(version)


def _numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,9}", text)]


def is_numbered(version: str) -> bool:
    return bool(_numbers(version))


def is_before(version: str, other: str) -> bool:
    """Whether their numbers show that one version is older than another."""
    return is_numbered(version) and rank(version) < rank(other)


def forerunners(versions: Mapping[str, Record], new: str) -> set[str]:
    """Name the versions that a new version continues, and the version itself.

    Of those with numbers that is the nearest before it, since a patch of an older release knows
    nothing of later moves. Such a patch continues neither the later releases nor `dev`.
    """
    built = [name for name, record in versions.items() if is_numbered(name) and record.is_built]
    later = [name for name in built if is_before(new, name)]
    nearest = max({*built} - {*later, new}, key=rank, default="")
    return {"", new, nearest, *(() if later else versions.keys() - built)}


def joined(versions: Mapping[str, Copy], names: Collection[str]) -> Record:
    record = Record()
    for name in sorted(versions.keys() & names, key=rank):
        record = versions[name].joined_to(record, earlier=Copy())
    return record
