"""nginx's `map` blocks, in a form that needs no tuning and stays fast at any size.

Every key is a regex. String keys ignore case, so `/About/ /about/` would loop, and one long
string key needs a `map_hash_bucket_size` that an include cannot set.
"""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from urlhygiene.errors import UserError
from urlhygiene.hosts.patterns import literal, runs

_LONGEST_TOKEN = 4090
_LONGEST_GUARD = 3500
_MOST_FOR_ONE_MAP = 1000
_PART = 12_500
_MOST_PARTS = 8
"""Each part is a variable, and a hundred of those in one nginx overflow `variables_hash`."""


class MapEntry(NamedTuple):
    """Matches `start`, a literal text, then the regex `rest`."""

    start: str
    rest: str
    value: str


def block(source: str, name: str, default: str, rules: Sequence[tuple[str, str]]) -> str:
    lines = [f"    {_token(key)} {_token(value)};" for key, value in rules]
    return "\n".join([f'map "{source}" ${name} {{', f'    default "{default}";', *lines, "}\n"])


def table(
    source: str, name: str, default: str, rules: Sequence[MapEntry], *, any_case: bool = False
) -> Iterator[str]:
    """Blocks that set `$name` to the value of the first rule that matches.

    nginx tries a map's regexes in turn, which takes 18 ms for 100,000 of them. So a long table
    is cut into parts, behind guards that each match about a hundred rules in one regex. Sorted
    rules share a prefix, on which most guards fail at once. `make bench` measures a miss.
    """
    anchor = "~*^" if any_case else "~^"

    def keyed(some: Sequence[MapEntry]) -> list[tuple[str, str]]:
        return [(anchor + literal(r.start, any_case=any_case) + r.rest, r.value) for r in some]

    if len(rules) <= _MOST_FOR_ONE_MAP:
        yield block(source, name, default, keyed(rules))
        return
    guards = []
    size = max(_PART, -(-len(rules) // _MOST_PARTS))
    for part, at in enumerate(range(0, len(rules), size)):
        some = rules[at : at + size]
        yield block(source, f"{name}{part}", default, keyed(some))
        guards += [(anchor + guard, f"${name}{part}") for guard in _guards(some, any_case)]
    yield block(source, name, default, guards)


def _guards(rules: Sequence[MapEntry], any_case: bool) -> Iterator[str]:
    def size(rule: MapEntry) -> int:
        return len((literal(rule.start, any_case=any_case) + rule.rest).encode()) + 1

    for run in runs(rules, size, _LONGEST_GUARD):
        prefix = os.path.commonprefix([rule.start for rule in run])
        by_rest: dict[str, list[str]] = {}
        for rule in run:
            tail = literal(rule.start[len(prefix) :], any_case=any_case)
            by_rest.setdefault(rule.rest, []).append(tail)
        choices = "|".join(f"(?:{'|'.join(tails)}){rest}" for rest, tails in by_rest.items())
        yield f"{literal(prefix, any_case=any_case)}(?:{choices})"


def _token(text: str) -> str:
    if len(text.encode()) > _LONGEST_TOKEN:
        raise UserError(
            f"the rule for {text[:60]}... is too long for nginx to read. "
            "Shorten that URL, or take nginx out of the hosts setting."
        )
    return f'"{text}"'
