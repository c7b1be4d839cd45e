"""Inline SVG, MathML, scripts and entities must read as in Lexbor, an HTML5 tree builder."""

import random

import pytest
from selectolax.lexbor import LexborHTMLParser

from urlhygiene.html.scan import SeenBlocks, scan

WANTED = {"a": "href", "img": "src"}


def found(markup, memory=None):
    page = scan(markup.encode(), memory)
    return {reference.href for reference in page.references}, set(page.ids)


def parsed(markup):
    """As sets, since a tree builder copies an `<a>` that is left open."""
    nodes = [(node.tag, node.attributes) for node in LexborHTMLParser(markup).css("*")]
    hrefs = {attributes.get(WANTED.get(name)) for name, attributes in nodes}
    return hrefs - {None}, {attributes.get("id") for _, attributes in nodes} - {None}


ELEMENTS = [
    *["svg", "svg", "SVG", "math", "g", "path", "foreignObject", "desc", "mi", "mtext", "mglyph"],
    *["annotation-xml", "annotation-xml encoding=Text/HTML", "title", "style", "script"],
    *["textarea", "div", "ul"],
]
PIECES = [
    *["<img src=@>", "<a href=@></a>", "<a href=@></a>", "<g id=@></g>", "<br>", "</p>", "text"],
    *["<![CDATA[ > <a href=@></a> ]]>", "<![cdata[ > <a href=@></a> ]]>", "<!-- <a href=@> -->"],
    *["<font></font>", "<font size=1></font>", "<span></span>", "<p>text</p>", "</stray>"],
    *['<svg viewBox="0 0 1 1"><!--! icon --><path d="M0 0"/></svg>', "<ul></ul>"],
]


def fragment(rng, depth=0):
    if depth > 4 or rng.random() < 0.1 * depth:
        return rng.choice(PIECES).replace("@", f"x{rng.randrange(10**6)}")
    tag = rng.choice(ELEMENTS if depth else ["svg", "svg", "math", "div"])
    name = tag.split()[0]
    inside = "".join(fragment(rng, depth + 1) for _ in range(rng.randrange(4)))
    forms = [f"<{tag}>{inside}</{name}>", f"<{tag} />{inside}", f"<{tag} x=y/>{inside}"]
    return rng.choices(forms, [8, 2, 1])[0]


@pytest.mark.parametrize("seed", range(4))
def test_the_scanner_agrees_with_lexbor_and_with_its_memory(seed):
    rng, memory = random.Random(seed), SeenBlocks()
    for _ in range(100):
        pieces = [fragment(rng) for _ in range(3)]
        for _ in range(5):
            markup = "<!doctype html><body>" + "<ul></ul>".join(rng.choices(pieces, k=3))
            assert found(markup) == found(markup, memory) == parsed(markup), markup


@pytest.mark.parametrize(
    ("markup", "hrefs"),
    [
        ("<svg><title/></svg><a href=a>", "a"),
        ("<math><style/><textarea/></math><a href=a>", "a"),
        ("<svg><style><a href=a></a></style></svg><style><a href=no></style>", "a"),
        ("<svg><![CDATA[ > <a href=no> ]]></svg><![CDATA[ > <a href=a> ]]>", "a"),
        ("<svg><foreignObject><style><a href=no></style></foreignObject><title/><a href=a>", "a"),
        ("<svg><desc><p>1<p>2<div></div></desc><script/></svg><a href=a>", "a"),
        ("<svg/><title><a href=no></title><a href=a>", "a"),
        ("<svg><p><title><a href=no></title><a href=a>", "a"),
        ("<div><svg></div><script>'<a href=no>'</script><a href=a>", "a"),
        ("<svg></div><script/><a href=a>", "a"),
        ("<table><td><svg><desc></td></table><![CDATA[ > <a href=a> ]]>", "a"),
        ("<svg><template><a href=a></a></svg><a href=b>", "a b"),
        ("<template><svg><title/></template><a href=a>", "a"),
        ("<head><noscript><svg><title/></svg></noscript></head><a href=a>", "a"),
        ("<script><!-- <script></script> <a href=no> --></script><a href=a>", "a"),
    ],
)
def test_links_in_and_after_foreign_content(markup, hrefs):
    assert found(markup)[0] == parsed(markup)[0] == set(hrefs.split())


def test_a_block_whose_reading_depends_on_its_surroundings_is_not_remembered():
    memory, block = SeenBlocks(), "<ul></ul><svg></div><style><a href=a></style></svg><ul></ul>."
    assert found(f"<body>{block}", memory)[0] == {"a"}
    assert found(f"<body><div>{block}", memory)[0] == set()


def test_a_block_with_a_sound_drawing_is_remembered():
    memory, block = SeenBlocks(), "<ul><svg><title>Up</title><use href=#up /></svg></ul>"
    scan(f"{block}.".encode(), memory)
    assert block in memory


@pytest.mark.parametrize(
    ("markup", "title"),
    [
        ("<svg><title>Icon</title></svg>", ""),
        ("<title>Page</title><noscript><svg><title>Icon</title></svg></noscript>", "Page"),
        ("<svg><title>Icon</title></svg><title>Page</title>", "Page"),
        ("<template><title>No</title></template><title>Page</title><title>No</title>", "Page"),
    ],
)
def test_the_title_is_the_first_one_in_html(markup, title):
    assert scan(markup.encode()).title == title


def test_a_drawing_has_no_base_and_no_canonical():
    page = scan(b"<svg><base href=/x/ /><link rel=canonical href=/y/ /></svg>")
    assert (page.base, page.canonicals) == (None, [])


@pytest.mark.parametrize("part", ["<svg>", "<svg><g></x>", "<math></math>", "<div><svg></div>"])
def test_no_amount_of_foreign_content_cuts_a_page_short(part):
    assert found(part * 10_000 + "<a href=last>")[0] == {"last"}


def test_scripts_end_where_lexbor_ends_them():
    rng = random.Random(0)
    parts = ["<script>", "</script>", "</SCRIPT ", "<scripts>", "<!--", "-->", "-", ">", "<!", "@"]
    for _ in range(3000):
        chosen = rng.choices(parts, k=8)
        text = "".join(part.replace("@", f"<img src={n}>") for n, part in enumerate(chosen))
        assert found(f"<script>{text}") == parsed(f"<script>{text}"), text


def test_entities_decode_as_in_lexbor():
    rng = random.Random(0)
    parts = ["&", "&", "&#", "&#x", ";", "=", "_", "amp", "copy", "not", "it", "sect", "ion", "é"]
    parts += ["notin", "AMP", "0", "1", "39", "150", "D800", "FFFF", "9" * 5000]
    for _ in range(3000):
        markup = f'<a href="x{"".join(rng.choices(parts, k=5))}">'
        assert found(markup) == parsed(markup), markup[:80]


@pytest.mark.parametrize("href", ["?a&section;", "?a&copy=1", "?a&notit;"])
def test_the_start_of_a_longer_word_is_no_entity(href):
    assert found(f'<a href="{href}">')[0] == {href}
