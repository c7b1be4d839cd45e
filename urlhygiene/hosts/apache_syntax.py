"""mod_rewrite's rules, in a form that is safe and quick to read.

Apache reads `.htaccess` and compiles its regexes anew for every request. So many rules of one
shape become a table: one rule, whose condition looks a key up in a text of `;key=value` rows.
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.hosts.patterns import literal

LONGEST_LINE = 8000
"""In bytes. From 8 KB, Apache answers every request with 500."""
KEY_CHARACTER = "[^;=]"
"""What a rule may capture as a key. With these left out, no request can add a row."""
FOUND = "%2"
"""The value of the row that a look-up found."""

_LOOK_UP = r"^([^;]*+).*?;\1=([^;]*)"
_LONGEST_ROWS = LONGEST_LINE - 100
_KEY = re.compile(r"[A-Za-z0-9/._~\xa0-\ud7ff\ue000-\U0010ffff-]+")


class RewriteRule(NamedTuple):
    pattern: str
    substitution: str
    flags: str
    conditions: tuple[str, ...] = ()

    @property
    def lines(self) -> list[str]:
        conditions = (f"RewriteCond {condition}" for condition in self.conditions)
        return [*conditions, f"RewriteRule {self.pattern} {self.substitution} [{self.flags}]"]

    @property
    def fits(self) -> bool:
        return all(len(line.encode()) <= LONGEST_LINE for line in self.lines)


def text(encoded: str) -> str:
    """An encoded URL, where Apache would take `%2` or `$1` for a captured group."""
    return encoded.replace("%", r"\%").replace("$", r"\$")


def is_row(key: str, value: str) -> bool:
    """Whether a table can hold this decoded key, and this value from `text`."""
    is_short = len(f";{key}={value}".encode(errors="replace")) <= _LONGEST_ROWS // 4
    is_plain = urls.is_plain(value.replace(r"\%", "").replace(":", ""))
    return is_short and is_plain and _KEY.fullmatch(key) is not None


def tables(rows: Iterable[tuple[str, str]], key: str) -> Iterator[tuple[str, str]]:
    """For each line of rows: a look-ahead that its keys pass, and the condition that finds `key`.

    Sorted keys start alike, so that most lines are passed over without a search.
    """
    runs: list[list[tuple[str, str]]] = [[]]
    length = 0
    for row in sorted(rows):
        size = len("=".join(row).encode()) + 1
        if length + size > _LONGEST_ROWS:
            runs.append([])
            length = 0
        runs[-1].append(row)
        length += size
    for run in runs:
        listed = "".join(f";{name}={value}" for name, value in run)
        yield _guard([name for name, _ in run]), f"{key}{listed} {_LOOK_UP}"


def _guard(keys: Sequence[str]) -> str:
    prefix = os.path.commonprefix(keys)
    following = sorted({literal(key[len(prefix) :][:1]) for key in keys})
    guard = f"(?={literal(prefix)}(?:{'|'.join(following)}))"
    return guard if len(guard.encode()) <= LONGEST_LINE // 4 else ""
