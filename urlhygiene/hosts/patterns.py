"""Regexes for URLs, and `Location` values, as the web servers' configurations share them.

No result holds white space, a quote, a brace, `$` or `;` of the user's, so none can end a word of
a configuration file or be expanded in one.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import TypeVar

from urlhygiene import urls

T = TypeVar("T")
END = r"\z"
SLASH_END = r"/?\z"
FOLDER_END = r"(?:/|/index\.html)?\z"
ANYTHING_BELOW = r"(?:/|\z)"
NOT_IN_A_TAIL = r"\x00-\x20\x7f?\x23\x5c"
"""For a character class: what may not go from the path of a raw request into `Location`."""

_UNUSUAL = re.compile(r"[^A-Za-z0-9/_-]")


def literal(text: str, *, any_case: bool = False) -> str:
    """A regex for the bytes of decoded text."""
    if urls.is_plain(text):
        return text.replace(".", r"\.")
    return _UNUSUAL.sub(lambda char: _character(char[0], any_case), text)


@cache
def _character(char: str, any_case: bool) -> str:
    if char.isalnum() or char in "/_-,=:@~!&":
        # A regex on bytes ignores the case of ASCII letters only.
        cases = sorted({char, char.lower(), char.upper()}) if any_case and char > "\x7f" else [char]
        return f"(?:{'|'.join(cases)})" if cases[1:] else char
    if char in ".+*()[]":
        return f"\\{char}"
    return "".join(f"\\x{byte:02x}" for byte in char.encode(errors="surrogateescape"))


def raw_path(path: str) -> str:
    """A regex for a decoded path in a raw request, where it may come percent-encoded."""
    return "".join(c if c == "/" else _raw(c, "" if c in " ?#%" else literal(c)) for c in path)


def raw_word(word: str) -> str:
    """Like `raw_path`, for the name or the value of a parameter."""
    bare = {" ": r"\+", "&": "", "#": "", "+": ""}
    return "".join(_raw(char, bare.get(char, literal(char))) for char in word)


def raw_parameter(name: str, value: str) -> str:
    """A regex for `name=value` in a raw query. With no value, the `=` may be missing."""
    return f"{raw_word(name)}={raw_word(value) or '?'}"


def _raw(char: str, bare: str) -> str:
    if urls.is_plain(char) and char not in "/~":
        return bare
    encoded = "".join(f"%{byte:02x}" for byte in char.encode(errors="surrogateescape"))
    return f"(?:(?i:{encoded})|{bare})" if bare else f"(?i:{encoded})"


def spelled(paths: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Yield a decoded start and a regex end for each path, and one for `/old` with `/old/`."""
    left = list(map(urls.decode, paths))
    stem = left[0].removesuffix("/")
    family = {stem or "/", f"{stem}/", f"{stem}/{urls.INDEX}"}
    if family.issubset(left):
        yield stem, FOLDER_END
        left = [path for path in left if path not in family]
    elif {stem, f"{stem}/"}.issubset(left):
        yield stem, SLASH_END
        left = [path for path in left if path not in (stem, f"{stem}/")]
    yield from ((path, END) for path in left)


def location(target: str, addition: str = "") -> str:
    """The encoded target. Unless it has a query of its own, `addition` precedes its fragment."""
    start, mark, fragment = urls.encode(target).partition("#")
    return start + ("" if "?" in start else addition) + mark + fragment


def runs(items: Iterable[T], size: Callable[[T], int], limit: int) -> list[list[T]]:
    """Group items in their order, so that each group fits on a line of a configuration file."""
    groups: list[list[T]] = [[]]
    length = 0
    for item in items:
        length += (own := size(item))
        if groups[-1] and length > limit:
            groups.append([])
            length = own
        groups[-1].append(item)
    return groups
