"""What every kind of list is read into."""

import re
from typing import NamedTuple

PATTERN = "is a pattern; keep it on the host, or write a tree in the redirects setting"
NOT_PERMANENT = "is not a plain permanent redirect; keep it on the host"
PERMANENT_CODES = (301, 308, 410)

_OLD_PATTERN = re.compile(
    r"""
    ^[~^] | \$$ | \* | \.\+ | \(\? | /\?$ | [)\]][+?]   # anchors, wildcards and repeats
    | \\[dws][+{)] | \\[./?] | \[\^ | \(.*\|.*\)        # classes, escapes and choices
    | [/=]:[a-z] | \{[^{}/]+\} | \[\w[\w-]*\]           # placeholders
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NEW_PATTERN = re.compile(
    r"\$\{?(\d|(request_)?uri|(is_)?args|query_string|host|scheme)|/\*$|/:\w+(/|$)|\{\w+\}"
)


class Row(NamedTuple):
    line: int | None
    old: str
    new: str = ""
    """Nothing, if the list only says that `old` was published."""
    fault: str = ""
    """Why it cannot go into a history."""
    file: str = ""
    """Where it stands, if that is not the file that the user named."""


class RedirectList(NamedTuple):
    rows: list[Row]
    from_host_root: bool = False
    """Its paths include the site's sub-path."""


def is_pattern(old: str, new: str = "") -> bool:
    """Whether a rule is written with a regular expression, a wildcard or a placeholder."""
    return bool(_OLD_PATTERN.search(old) or _NEW_PATTERN.search(new))
