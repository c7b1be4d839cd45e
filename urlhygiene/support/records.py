"""The line format that `urls.lock` and `urls.baseline` share: a header, then words."""

import re
from collections.abc import Iterator

from urlhygiene.errors import UserError

_CONFLICT = re.compile(r"(<{7}|={7}|>{7}|\|{7})(\s|$)")


def header(kind: str, version: int) -> str:
    return f"# urlhygiene {kind}, format {version}"


def format_of(text: str, kind: str) -> int | None:
    """The newest format that a header names. A merge may have kept the headers of both sides."""
    lines = (line for line in text.split("\n") if "urlhygiene" in line)
    return max(map(int, _header(kind).findall("\n".join(lines))), default=None)


def _header(kind: str) -> re.Pattern[str]:
    """Match a header with any kind of space, as a pasted text may have no-break spaces."""
    words = rf"# urlhygiene {kind}, format (\d{{1,9}})\b".replace(" ", r"[^\S\n]+")
    return re.compile(rf"^(?:\ufeff|[^\S\n])*{words}", re.MULTILINE)


def words(line: str) -> tuple[str, ...]:
    """Split a line into words. A blank line or a comment has none."""
    line = line.strip("\ufeff \t\xa0")
    return () if line.startswith("#") else tuple(filter(None, line.replace("\t", " ").split(" ")))


def read(text: str, name: object, kind: str, version: int) -> Iterator[tuple[int, tuple[str, ...]]]:
    """The number and the words of each line. A merge may have moved or repeated the header."""
    lines = list(enumerate((line.strip("\ufeff \t") for line in text.split("\n")), 1))
    pattern, has_header = _header(kind), False
    for number, line in lines:
        if _CONFLICT.match(line):
            raise UserError(
                f"{name}:{number}: has a merge conflict marker. "
                "Delete the marker lines and keep both sides; that is always safe."
            )
        if found := pattern.match(line):
            has_header = True
            if int(found[1]) > version:
                raise UserError(
                    f"{name}:{number}: is in format {found[1]}, from a newer urlhygiene. "
                    "Upgrade urlhygiene to read it."
                )
    for number, line in lines:
        if found_words := words(line):
            if not has_header:
                raise UserError(
                    f"{name}:{number}: the header is missing. If this is a urlhygiene {kind}, "
                    f"make its first line '{header(kind, version)}'."
                )
            yield number, found_words
