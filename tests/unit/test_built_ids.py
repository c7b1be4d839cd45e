"""Which ids of built pages count, and where they lead when they go."""

import pytest
from support.sites import prose

from urlhygiene.html.main_text import before_entries
from urlhygiene.html.passages import passages
from urlhygiene.matching.sections.model import sections
from urlhygiene.matching.sections.numbering import shifted
from urlhygiene.matching.sections.trail import SectionTrail
from urlhygiene.site import outline

A, B, C, D = map(prose, "abcd")
IDS = {
    "a heading": ('<h2 id="more">More</h2>', ["more"]),
    "in capitals": ("<H2 ID=x>X</H2>", ["x"]),
    "on its section": ('<section id="x"><span id="y"></span><h2>X</h2>', ["y label", "x"]),
    "on a link in it": ('<h2><a name="x"></a>X</h2>', ["x"]),
    "in Chinese": ('<h2 id="_2">安装</h2>', ["_2"]),
    "a method's name": ('<h2 id="__init__">X</h2>', ["__init__"]),
    "mkdocstrings": ('<a id="p.q"></a><h2 id="p" class="doc-heading">', ["p.q object", "p object"]),
    "a long signature": (f'<dt id="p.f">{"<em>x</em>" * 2000}</dt><dd>D</dd>', ["p.f object"]),
    "pdoc": ('<section id="f"><input id="x"><div class="attr function">def f', ["f object"]),
    "a label in the text": ('<p>One <a id="x" href=""></a> two <span id="y">z</span>', ["x label"]),
    "footnotes": ('<sup id="fnref:1"><a id="fnref2:a"></a><a id="id3" href="#id4">1</a>', []),
    "lines of code": ('<a id="__codelineno-0-1"></a><span id="line-2"></span>', []),
    "Sphinx's own": ('<section id="id1"><h2>X</h2><span id="index-3"></span>', []),
    "a theme's": ('<nav><h2 id="x">X</h2></nav><h2 id="__comments">C</h2>', []),
    "an entry": ('<h2 id="x">X</h2><h2><a href="/b/">B</a></h2><h3 id="y">Y</h3>', ["x"]),
    "a post's own link": ('<h2><a href="https://h.example/a/">A</a></h2><h3 id="y">', ["y"]),
    "an author's link": ('<h2 id="x"><a href="/b/">B</a></h2><h3 id="y">Y</h3>', ["x", "y"]),
    "the same in a post": (
        '<main><article><h1>T</h1><h2 id="x"><a href="/b/">B</a></h2><h3 id="y">Y</h3>',
        ["x", "y"],
    ),
    "and below a linked title": (
        '<main><article><h2><a href="/a/">T</a></h2><h2 id="x"><a href="/b/">B</a></h2>',
        ["x"],
    ),
    "an entry with an id": (
        '<main><article><h3>May</h3><h2 id="x"><a href="/b/">B</a></h2><h3 id="y">',
        [],
    ),
    "a sidebar's": ('<aside><h2><a href="/docs/">Site</a></h2></aside><h2 id="x">X</h2>', ["x"]),
    "a link to IPv6": ('<h2 id="x"><a href="http://[::1]:8000/">B</a></h2>', ["x"]),
    "a link to no host": ('<h2 id="x"><a href="https://[your-domain]/">B</a></h2>', ["x"]),
}


def cut(markup):
    return sections(passages(before_entries(markup, "/a/")))


@pytest.mark.parametrize(("markup", "expected"), IDS.values(), ids=IDS)
def test_which_ids_count(markup, expected):
    assert [f"{e.id} {e.mark.value}".strip() for e in cut(markup) if e.id] == expected


def test_a_source_and_its_page_give_the_same_words():
    source = (
        "## X\n\n1. See [this](a/b.md){.c} &amp; ![logo](l.png)\n\n```py\nrun()\n```\n<!-- no -->"
    )
    built = '<h2 id="x">X</h2><ol><li>See <a href="/b">this</a> &amp; <img alt="logo"><pre>run()'
    [section] = sections(outline.passages("a.md", source, str.lower), outline.as_seen)
    assert [section.text] == [each.text for each in cut(built)]


@pytest.mark.parametrize("name", ["headerlink", "sl-anchor-link"])
def test_the_label_of_a_link_to_a_heading_is_no_text(name):
    link = f'<a class="{name}" href="#x"><span>Section titled “X”</span></a>'
    assert [e.body for e in passages(f'<h2 id="x">X</h2>{link}<p>Words') if e.id] == ["Words"]


def api(parent, **members):
    return "".join(f'<dt id="{parent}.{name}"></dt>{text}' for name, text in members.items())


def each_of(old, new, *names):
    return {f"{old}.{name}": new and f"{new}.{name}" for name in names}


OBJECTS = {
    "a renamed class with no docstrings": (
        api("p.Old", get="", put=""),
        api("p.New", get="", put=""),
        each_of("p.Old", "p.New", "get", "put"),
    ),
    "a renamed module, with one text rewritten": (
        api("p.old", f=A, g=B, h=C),
        api("p.new", f=A, g=B, h=D),
        each_of("p.old", "p.new", *"fgh"),
    ),
    "another class with the same methods": (
        api("p", Kafka=C) + api("p.Kafka", get="Get.", put="Put."),
        api("p", Redis=D) + api("p.Redis", get="Get.", put="Put."),
        {"p.Kafka": None} | each_of("p.Kafka", None, "get", "put"),
    ),
    "the same names for other things": (
        api("p.Old", get=A, put=B),
        api("p.New", get=C, put=D),
        each_of("p.Old", None, "get", "put"),
    ),
    "the next version": (
        api("p.v1", get="", put=""),
        api("p.v2", get="", put=""),
        each_of("p.v1", None, "get", "put"),
    ),
    "two classes that fit": (
        api("p.Old", get="", put=""),
        api("p.One", get="", put="") + api("p.Two", get="", put=""),
        each_of("p.Old", None, "get", "put"),
    ),
    "a renamed method": (api("p", get=A), api("p", fetch=A), {"p.get": "p.fetch"}),
    "another method in its place": (api("p", close=""), api("p", open=""), {"p.close": None}),
    "made private": (api("p", run="Go."), api("p", _run="Stop."), {"p.run": None}),
}


@pytest.mark.parametrize(("before", "after", "expected"), OBJECTS.values(), ids=OBJECTS)
def test_objects(before, after, expected):
    departures = SectionTrail().see({"page": (cut(before), cut(after))})
    assert {old.section.id: heir and heir.section.id for old, heir, *_ in departures} == expected


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ([A, B], [A, C, B], {"_2": "_3"}),
        ([A, B], [C, A, f"{B} edited"], {"_1": "_2", "_2": "_3"}),
        ([A, B, C], [A, C], {"_2": None}),
        ([A, B], [A, B, C], {}),
        ([A, B], [A, C], {}),
        (["Same.", "Same."], ["Same.", "Same.", "Same."], {}),
    ],
)
def test_shifts(before, after, expected):
    def page(texts):
        return cut("".join(f'<h2 id="_{n}">H</h2>{text}' for n, text in enumerate(texts, 1)))

    found = shifted(page(before), page(after))
    assert {name: heir and heir.id for name, heir in found.items()} == expected
