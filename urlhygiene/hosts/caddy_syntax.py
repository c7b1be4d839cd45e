"""Caddy's `map` blocks, chained so that each falls back on the next.

Caddy works a map out only when its placeholder is read, and tries the rows in turn. Comparing
strings is much quicker than running regexes, so a part of the request is cut out once and compared.
"""

import re
from collections.abc import Iterator

NAME = "uh_\0"
"""The start of all our names. The NUL becomes an id for the site."""

_UNQUOTABLE = re.compile(r'[{}"\\`<]')


def is_key(text: str) -> bool:
    """Whether Caddy reads this decoded text back as it is. It expands `{$HOME}` even in quotes."""
    return bool(text) and text.isprintable() and not _UNQUOTABLE.search(text)


class Rows:
    """The rows of one map. Of two with one key the first stays, as Caddy would refuse both."""

    def __init__(self) -> None:
        self.answers: dict[str, str] = {}

    def equal(self, key: str, answer: str) -> None:
        self.answers.setdefault(key, answer)

    def match(self, regex: str, answer: str) -> None:
        self.answers.setdefault(f"~^{regex}", answer)


class Maps:
    def __init__(self) -> None:
        self._parts: dict[tuple[str, str, str], str] = {}
        self._tables: dict[tuple[str, int], Rows] = {}

    def part(self, source: str, regex: str, result: str = "${1}") -> str:
        """Return a placeholder for what a regex captures in `source`. It is empty on no match."""
        name = f"{{{NAME}_part{len(self._parts)}}}"
        return self._parts.setdefault((source, regex, result), name)

    def table(self, source: str, rank: int = 0) -> Rows:
        """Return the table for a source and a rank. Tables are tried in order of first use."""
        return self._tables.setdefault((source, rank), Rows())

    def blocks(self, default: str) -> Iterator[str]:
        """Yield maps that set the placeholder `NAME_0` to the first matching row's answer."""
        for (source, regex, result), name in self._parts.items():
            yield block(source, name, {f"~{regex}": result}, "")
        tables = self._tables or {("", 0): Rows()}
        names = [f"{{{NAME}_{number}}}" for number in range(len(tables))]
        names.append(default)
        for number, ((source, _), rows) in enumerate(tables.items()):
            yield block(source, names[number], rows.answers, names[number + 1])


def block(source: str, name: str, rows: dict[str, str], default: str) -> str:
    lines = "".join(f'\t"{key}" "{value}"\n' for key, value in rows.items())
    return f'map "{source}" {name} {{\n{lines}\tdefault "{default}"\n}}\n'
