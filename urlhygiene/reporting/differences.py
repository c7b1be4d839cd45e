"""What `diff` finds, as text, as Markdown for a pull request, and as JSON."""

import json
import re
from collections import Counter
from collections.abc import Callable, Sequence

from urlhygiene.matching.changes import Change, Fate
from urlhygiene.support.wording import printable

_MOST_ROWS = 50
_ENDS_A_CELL_OR_CODE = re.compile(r"[`|\\<>&\n]")


def as_text(found: Sequence[Change]) -> str:
    def line(each: Change) -> str:
        change = " -> ".join(filter(None, [each.old, each.new]))
        return f"  {each.fate.name.lower():6}{change}" + (
            f"  ({each.source})" if each.source else ""
        )

    return "\n".join(
        [_summary(found), *(printable(line(each).replace("\n", "\\n")) for each in found)]
    )


def as_markdown(found: Sequence[Change]) -> str:
    def row(each: Change) -> str:
        words = f"{each.subject.name} {each.fate.name}".lower()
        cells = [
            f"**{words}**" if each.is_breaking else words,
            *map(_code, (each.old, each.new, each.source)),
        ]
        return f"| {' | '.join(cells)} |"

    table = ["", "| Change | Old URL | New URL | Source |", "|---|---|---|---|"]
    table += map(row, found[:_MOST_ROWS])
    if more := len(found[_MOST_ROWS:]):
        table += ["", f"And {more:,} more, which `urlhygiene diff` lists."]
    return "\n".join([f"**{_summary(found)}**", *(table if found else ())])


def as_json(found: Sequence[Change]) -> str:
    rows = [
        {"kind": each.fate.name.lower(), "old": each.old, "new": each.new, "source": each.source}
        for each in found
    ]
    return json.dumps({"changes": rows}, indent=2)


def _summary(found: Sequence[Change]) -> str:
    times = Counter(each.fate for each in found)
    counts = [f"{times[fate]:,} {fate.name.lower()}" for fate in Fate if times[fate]]
    return f"URLs: {', '.join(counts) or 'no changes'}."


def _code(text: str | None) -> str:
    """As code, in which nothing is a link or a mention. Entities keep what backticks cannot."""
    text = printable(text or "")
    if not _ENDS_A_CELL_OR_CODE.search(text):
        return text and f"`{text}`"
    escaped = re.sub(r"[^\w/. -]|_", lambda sign: f"&#{ord(sign[0])};", text)
    return f"<code>{escaped}</code>"


FORMATS: dict[str, Callable[[Sequence[Change]], str]] = {
    "text": as_text,
    "markdown": as_markdown,
    "json": as_json,
}
