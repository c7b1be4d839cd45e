"""Apache's directives: how the user's are read, and how ours are safe and quick to read.

Apache reads `.htaccess` and compiles its regexes anew for every request. So many rules of one
shape become a table: one rule, which looks the hash of a key up in a text of `;hash=target` rows.
The hash is shorter than the key, and no request can add a row to the text with it.
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from hashlib import md5
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.hosts.patterns import runs

LONGEST_LINE = 8000
"""In bytes. From 8 KB, Apache answers every request with 500."""

_LONGEST_ROWS = LONGEST_LINE - 1500
_DIGITS = 10
_VARIABLE = "URLHYGIENE_TO"
_PLAIN = re.compile(r"[A-Za-z0-9/._~:\xa0-\ud7ff\ue000-\U0010ffff-]{0,1000}")
_WORD = re.compile(r""""((?:[^"\\]|\\.)*)"|'([^']*)'|#.*|(\S+)""")


def directives(text: str) -> Iterator[tuple[int, list[str]]]:
    """Yield the first line and the words of each directive outside our own block."""
    parts: list[str] = []
    is_ours = False
    for number, line in enumerate([*text.split("\n"), ""], 1):
        if marker := re.match(r"# (BEGIN|END) urlhygiene\b", line):
            is_ours = marker[1] == "BEGIN"
        line = line.rstrip()
        parts.append(line.removesuffix("\\"))
        if not line.endswith("\\"):
            found = (word for word in _WORD.finditer("".join(parts)) if word.lastindex)
            words = [word[word.lastindex or 0].replace('\\"', '"') for word in found]
            if words and not is_ours:
                yield number - len(parts) + 1, words
            parts = []


def prefix_pattern(path: str) -> str:
    """Return a regex for what a plain `Redirect` takes: a path, and all below it."""
    return rf"^{re.escape(path)}(?:(?<=/)|/|\Z)"


def section(conditions: Iterable[str], *lines: str) -> list[str]:
    """Return an `<If>` section. Of several that hold for a request, the last one answers."""
    return [f'<If "{" && ".join(conditions)}">', *lines, "</If>"]


def matches(variable: str, regex: str) -> str:
    return f"%{{{variable}}} =~ m#{regex}#"


def redirect(target: str | None, query: str = "") -> str:
    """Return a `Redirect`. Apache encodes its path, and adds the query unless it has a `?`."""
    if target is None:
        return "Redirect 410"
    path, own, fragment = urls.split(urls.encode(target))
    text = _as_text(urls.decode(path)) + (_as_text(f"?{own}") if own else query)
    return f'Redirect 301 "{text}{_as_text(urls.join("", "", fragment))}"'


def can_reach(target: str | None) -> bool:
    """Whether a target's path survives being decoded by us and encoded again by Apache."""
    return not re.search("(?i)%(?:2f|3f|23)", urls.split(urls.encode(target or ""))[0])


def _as_text(text: str) -> str:
    """Escape in octal whatever an expression or the file's own syntax would give a meaning.

    A digit right after an escape would be read as a part of it, so that is escaped too.
    """

    def octal(found: re.Match[str]) -> str:
        return "".join(f"\\{byte:03o}" for byte in found[0].encode(errors="surrogateescape"))

    return re.sub(r"""(?:[$"'\\\s\udc80-\udcff]|%(?![0-9A-F]{2}))\d*""", octal, text)


def fits(lines: Iterable[str]) -> bool:
    return all(_size(line) <= LONGEST_LINE for line in lines)


class KeyedRule(NamedTuple):
    key: str
    target: str
    """Decoded. Nothing for 410."""
    spared: Sequence[str] = ()
    """The live paths that the key would take."""

    @property
    def is_plain(self) -> bool:
        return _PLAIN.fullmatch(self.target) is not None and len(self.spared) < 100


def tables(rows: Iterable[KeyedRule], capture: str, whole: str, query: str) -> Iterator[str]:
    """Yield rules as tables. The conditions `capture` and `whole` find the key and the path.

    Apache reads an expression slowly, so that has the hashes alone. The targets are plain values.
    """
    for run in runs(sorted(rows), lambda row: _DIGITS * (1 + len(row.spared)), _LONGEST_ROWS):
        conditions = [capture, _is_among(_hashes(row.key for row in run))]
        if spared := _hashes(path for row in run for path in row.spared):
            conditions.append(f"!({whole} && {_is_among(spared)})")
        if not run[0].target:
            yield from section(conditions, redirect(None))
            continue
        top = os.path.commonprefix([row.target for row in run])
        pairs = (f";{_hashes([row.key])}={row.target[len(top) :]}" for row in run)
        lines = map("".join, runs(pairs, _size, _LONGEST_ROWS))
        texts = {f"{_VARIABLE}{number}": line for number, line in enumerate(lines)}
        found = _look_up(" . ".join(f"reqenv('{name}')" for name in texts), r".*?;\1=([^;]*)")
        yield from section(
            conditions,
            *(f"SetEnvIf Request_URI ^ {name}={text}" for name, text in texts.items()),
            f'SetEnvIfExpr "{capture} && {found}" {_VARIABLE}={top}$2',
            f'Redirect 301 "%{{reqenv:{_VARIABLE}}}{query}"',
        )


def _size(text: str) -> int:
    return len(text.encode())


def _hashes(keys: Iterable[str]) -> str:
    hashes = (md5(each.encode(errors="surrogateescape"), usedforsecurity=False) for each in keys)
    return "".join(each.hexdigest()[:_DIGITS] for each in hashes)


def _is_among(hashes: str) -> str:
    return _look_up(f"'{hashes}'", rf"(?:.{{{_DIGITS}}})*?\1")


def _look_up(rows: str, regex: str) -> str:
    """Return a condition that seeks the captured key's hash, which is group 1 in `regex`."""
    return rf"md5(unescape($1)) . {rows} =~ m#^(.{{{_DIGITS}}}).{{{32 - _DIGITS}}}{regex}#"
