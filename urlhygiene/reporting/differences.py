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
    lines = [_summary(found)]
    for each in found:
        line = f"  {each.fate.name.lower():6}{' -> '.join(filter(None, [each.old, each.new]))}"
        if each.source:
            line += f"  ({each.source})"
        lines.append(printable(line.replace("\n", "\\n")))
    return "\n".join(lines)


def as_markdown(found: Sequence[Change]) -> str:
    def row(each: Change) -> str:
        words = f"{each.subject.name} {each.fate.name}".lower()
        change = f"**{words}**" if each.is_breaking else words
        return f"| {change} | {_code(each.old)} | {_code(each.new)} | {_code(each.source)} |"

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
