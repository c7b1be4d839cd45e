"""What every kind of list is read into."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.errors import UserError

FORMATS = (
    "a mkdocs.yml with redirect_maps, a _redirects file, a netlify.toml, a vercel.json, a "
    "firebase.json, a .gitbook.yaml, a redirects.txt, an nginx map, an .htaccess, a WordPress "
    "export, a sitemap, a CSV of old and new URLs, or a urls.lock"
)
GONE = "gone"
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


class UnknownFormatError(UserError):
    def __init__(self, name: str) -> None:
        super().__init__(f"{name}: is in an unknown format. It should be {FORMATS}.")


class Fault(StrEnum):
    """The reasons to keep a row out that several formats share."""

    CONDITIONAL = "holds for some requests only; keep it on the host"
    PATTERN = "is a pattern; keep it on the host, or write a tree in the redirects setting"
    NOT_PERMANENT = "is not a plain permanent redirect; keep it on the host"
    OVERRULED = "has another kind of rule in an earlier row, which comes first; keep one of the two"
    NO_OLD_URL = "has no old URL; add one, or remove the row"
    NOT_A_URL = "is not a URL; write a path such as /old/page/"


class Span(Enum):
    """Which URLs a row is for."""

    URL = auto()
    PREFIX = auto()
    """The URL, and any below it too, as with Apache's `Redirect`."""
    TREE = auto()
    """All below a folder. The row is spelled as the `redirects` setting has it: `/v1/*`."""


class Row(NamedTuple):
    line: int | None
    old: str
    new: str = ""
    """Nothing, if the list only says that `old` was published."""
    fault: str = ""
    """Why it cannot go into a history."""
    file: str = ""
    """Where it stands, if that is not the file that the user named."""
    span: Span = Span.URL
    is_target_old: bool = False
    """`new` is the old URL of another row, and its host may be a former one."""
    slug: str = ""
    """The slug of its page, where the list names that apart from the URL."""
    has_namesake: bool = False
    """Another page of the old site had the same slug, so a match by slug proves nothing."""

    def explained(self, why: str) -> str:
        return f"{self.old[:200]} {why}.".lstrip()


class RedirectList(NamedTuple):
    rows: list[Row]
    from_host_root: bool = False
    """Its paths include the site's sub-path."""
    is_netlifys: bool = False
    """A rule that names a host then holds there alone. In other lists, that is a former host."""
    is_of_sources: bool = False
    """Its paths are those of sources, from the content folder, whatever they start with."""


def with_overruled_marked(rows: Iterable[Row]) -> Iterator[Row]:
    """Fault each row that follows a temporary one for its URL. A host obeys the first."""
    temporary = set()
    for row in rows:
        if row.fault == Fault.NOT_PERMANENT:
            temporary.add(row.old)
        is_overruled = row.new and not row.fault and row.old in temporary
        yield row._replace(fault=Fault.OVERRULED) if is_overruled else row


def is_pattern(old: str, new: str = "") -> bool:
    """Whether a rule is written with a regular expression, a wildcard or a placeholder."""
    return bool(_OLD_PATTERN.search(old) or _NEW_PATTERN.search(new))


def unescaped(regex: str) -> str:
    """Return the text that a regex of literal characters matches."""
    return re.sub(r"\\(.)", r"\1", regex)


def tree_row(line: int | None, written: str, folder: str, new: str, tail: str) -> Row:
    """The row for a rule that matches all below a folder, if one of our trees means the same.

    `tail` is a regex for the way that its target names the rest of the path.
    """
    kept = re.fullmatch(rf"(.*/){tail}", new)
    target = kept[1] if kept else new
    if not urls.is_url(folder) or is_pattern(folder, target) or re.search(rf"{tail}|\$", target):
        return Row(line, written, fault=Fault.PATTERN)
    return Row(line, f"{folder}*", f"{target}*" if kept else target, span=Span.TREE)


def lines_at(text: str, offsets: Iterable[int]) -> Iterator[int]:
    """The line of each offset. They must be in order."""
    line, last = 1, 0
    for offset in offsets:
        line += text.count("\n", last, offset)
        last = offset
        yield line
