"""Cutting a Markdown source into sections, against a reader that goes line by line."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown import markdown

from urlhygiene.site.outline import markdown_ids, parts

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


@pytest.mark.parametrize("toc", [{}, {"separator": "_"}, {"slugify": lambda text, _: text[::-1]}])
@given(st.lists(st.sampled_from(["A", "word", "1st", "10", "C3PO", "c", "x"]), min_size=1))
def test_a_heading_of_plain_words_gets_the_id_that_markdown_gives_it(toc, some):
    names = ["toc", "extra", "smarty", "pymdownx.smartsymbols", "pymdownx.keys"]
    heading, configs = " ".join(some), {"toc": toc}
    built = markdown(f"## {heading}", extensions=names, extension_configs=configs)
    assert built.startswith(f'<h2 id="{markdown_ids(names, configs)(heading)}">')
