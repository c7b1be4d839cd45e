"""Character references in attributes, which browsers decode less eagerly than those in text."""

import html
import re
from collections.abc import Sequence
from html.entities import html5

# A name counts only if it is whole, so `&section;` and `?a=1&copy=2` hold no entity.
_ENTITY = re.compile(
    r"&#(?:(?P<decimal>[0-9]+)|[xX](?P<hex>[0-9a-fA-F]+));?|&(?P<name>[A-Za-z0-9]++(?:;|(?!=)))"
)


def unescape(raw: str) -> str:
    return _ENTITY.sub(_meaning, raw) if "&" in raw else raw


def offsets(raw: str) -> Sequence[int]:
    """Where each character of the unescaped text is written, and last where the text ends."""
    if "&" not in raw:
        return range(len(raw) + 1)
    found: list[int] = []
    at = 0
    for entity in _ENTITY.finditer(raw):
        if (meaning := _meaning(entity)) != entity[0]:
            found += [*range(at, entity.start()), *[entity.start()] * len(meaning)]
            at = entity.end()
    return [*found, *range(at, len(raw) + 1)]


def _meaning(entity: re.Match[str]) -> str:
    if entity["name"]:
        return html5.get(entity["name"], entity[0])
    # Eight digits are already past the end of Unicode, and `int` refuses thousands.
    digits = (entity["decimal"] or entity["hex"]).lstrip("0")[:8] or "0"
    number = int(digits, 10 if entity["decimal"] else 16)
    return html.unescape(f"&#{number};") or chr(number)  # the library drops control characters
