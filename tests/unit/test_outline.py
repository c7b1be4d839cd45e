"""Cutting a Markdown source into sections, against a reader that goes line by line."""

import re

from hypothesis import given
from hypothesis import strategies as st

from urlhygiene.site.outline import parts

LINES = ["", "", "text", " text", "# A", "### B", "===", "---", "```", "````", " ```sh", "~~~"]
LINES += ["```a`", "<!--", "a -->", "<!-- b -->"]


def plain_headings(lines):
    at = 0
    while at < len(lines):
        line, rest = lines[at], lines[at + 1 :]
        if rest and (fence := re.fullmatch(r" *(```+|~~~+)[^`]*", line)):
            ends = (n for n, each in enumerate(rest, 1) if each.lstrip().startswith(fence[1]))
            at += next(ends, len(lines))
        elif line.startswith("<!--"):
            at += next((n for n, each in enumerate(lines[at:]) if "-->" in each), len(lines))
        elif line.startswith("#"):
            yield line.lstrip("# "), line.count("#")
        elif line[:1].strip() and not lines[at - 1] and rest[:1] in (["==="], ["---"]):
            yield line, 1 if rest[0] == "===" else 2
            at += 1
        at += 1


@given(st.lists(st.sampled_from(LINES), max_size=12))
def test_headings_are_those_outside_code_and_comments(lines):
    lines = ["Lead.", "", *lines]
    lead, *found = parts("a.md", "\n".join(lines))
    assert lead.body.startswith("Lead.\n")
    assert [(each.heading, each.level) for each in found] == list(plain_headings(lines))
