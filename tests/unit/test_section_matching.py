"""Before, after and expected, for sections. A page is its Markdown, and ids are its headings."""

import pytest
from support.sites import prose

from urlhygiene.matching.sections.model import sections
from urlhygiene.matching.sections.trail import SectionTrail
from urlhygiene.site.outline import passages

A, B, C, D = map(prose, "abcd")
CASES = {
    "renamed": ({"p": f"## x\n{A}"}, {"p": f"## y\n{A}"}, {"p#x": "p#y"}),
    "one line": ({"p": "## x\nRun it twice."}, {"p": "## y\nRun it twice."}, {"p#x": "p#y"}),
    "two words": ({"p": "## x\nDefault: no"}, {"p": "## y\nDefault: no"}, {"p#x": None}),
    "replaced in place": ({"p": f"## x\n{A}"}, {"p": f"## y\n{B}"}, {"p#x": None}),
    "two swapped names": (
        {"p": f"## w\n{A}\n## x\n{B}"},
        {"p": f"## y\n{B}\n## z\n{A}"},
        {"p#w": "p#z", "p#x": "p#y"},
    ),
    "a parent with no text": (
        {"p": f"## x\n### k\n{A}\n### l\n{B}"},
        {"p": f"## y\n### k\n{A}\n### l\n{B}"},
        {"p#x": "p#y"},
    ),
    "moved": (
        {"p": f"## x\n{A}\n## k\n{B}"},
        {"p": f"## k\n{B}", "q": f"## y\n{A}"},
        {"p#x": "q#y"},
    ),
    "now a page": ({"p": f"## x\n{A}\n## k\n{B}"}, {"p": f"## k\n{B}", "q": A}, {"p#x": "q#"}),
    "the same id, other text": ({"p": f"## x\n{A}"}, {"p": "", "q": f"## x\n{B}"}, {"p#x": None}),
    "copied twice": (
        {"p": f"## x\n{A}"},
        {"p": "", "q": f"## y\n{A}", "r": f"## z\n{A}"},
        {"p#x": None},
    ),
    "cut in halves": ({"p": f"## x\n{A} {B}"}, {"p": f"## y\n{A}\n## z\n{B}"}, {"p#x": None}),
    "the next release": (
        {"p": f"## v2144\n{A} 2144"},
        {"p": f"## v2145\n{A} 2145"},
        {"p#v2144": None},
    ),
    "the last of a repeated heading, as the first is cut": (
        {"p": f"## x\n{A}\n## x\n{B}\n## x\n{C}"},
        {"p": f"## x\n{B}\n## x\n{C}"},
        {"p#x_2": "p#x_1"},
    ),
    "moved and grown": (
        {"p": f"## x\n{prose('a', 10)}"},
        {"p": "", "q": f"## x\n{prose('a', 10)} {prose('b', 5)}"},
        {"p#x": "q#x"},
    ),
    "one sentence of a longer section elsewhere": (
        {"p": f"## x\n{prose('a', 10)}"},
        {"p": "", "q": f"## x\n{prose('a', 10)} {B}"},
        {"p#x": None},
    ),
    "a renumbered step": ({"p": f"## 1-run\n{A}"}, {"p": f"## 2-run\n{A}"}, {"p#1-run": "p#2-run"}),
    "generated entries": (
        {"p": f"## k\n{A} k\n## x\n{A} x"},
        {"p": f"## k\n{A} k\n## y\n{A} y"},
        {"p#x": None},
    ),
    "folded": ({"p": f"## k\n{A}\n### x\n{B}"}, {"p": f"## k\n{A}\n{B}"}, {"p#x": "p#k"}),
    "deleted, with a copy that was there": (
        {"p": f"## x\n{A}", "q": f"## k\n{A}"},
        {"p": "", "q": f"## k\n{A} edited"},
        {"p#x": None},
    ),
    "reworded and rewritten": (
        {"p": f"## add-a-logo\n{prose('a', 12)} {B}"},
        {"p": f"## logo\n{prose('a', 12)} {C}"},
        {"p#add-a-logo": "p#logo"},
    ),
    "written at last, as its stub goes to another section": (
        {"p": f"## windows\n{prose('a', 25)}"},
        {"p": f"## windows-11\n{B}\n## android\n{prose('a', 25)}"},
        {"p#windows": None},
    ),
    "a new parent": ({"p": f"## x\n{A}"}, {"p": f"## y\n### z\n{A}"}, {"p#x": "p#z"}),
    "to a repeated heading": (
        {"p": f"## k\n{A}\n## x\n{B}"},
        {"p": f"## k\n{A}\n## k\n{B}"},
        {"p#x": None},
    ),
    "the page's title": ({"p": f"# x\n{C}"}, {"p": f"# y\n{D}"}, {"p#x": "p#y"}),
    "moved but for its last words": (
        {"p": f"## x\n{prose('a', 9)}\n\n{prose('b', 6)}"},
        {"p": "", "q": f"## x\n{prose('a', 9)}"},
        {"p#x": "q#x"},
    ),
    "one sentence in common": (
        {"p": f"## x\n{prose('a', 12)} {prose('b', 3)}"},
        {"p": "", "q": f"## x\n{prose('a', 12)} {prose('c', 3)}"},
        {"p#x": None},
    ),
    "a comment in code": ({"p": f"## k\n```sh\n# x\n```\n{A}"}, {"p": f"## k\n{A}"}, {}),
    "underlined": ({"p": f"x\n---\n{A}"}, {"p": f"## y\n{A}"}, {"p#x": "p#y"}),
}


@pytest.mark.parametrize(("before", "after", "expected"), CASES.values(), ids=CASES)
def test_matching(before, after, expected):
    def outline(text):
        return sections(passages("a.md", text, str))

    edits = {page: (outline(before.get(page, "")), outline(after[page])) for page in after}
    assert {
        f"{old.page}#{old.section.id}": heir and f"{heir.page}#{heir.section.id}"
        for old, heir, *_ in SectionTrail().see(edits)
    } == expected
