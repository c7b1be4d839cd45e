"""Our scanner must find just what lxml's plain parse finds, and edit nothing else."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from urlhygiene.html import edit
from urlhygiene.html.scan import SeenBlocks, scan
from urlhygiene.html.values import file_spans, title_parts
from urlhygiene.support.text import decode

WANTED = {"a": "href", "img": "src", "script": "src", "iframe": "src", "link": "href"}


class Collector:
    def __init__(self):
        self.hrefs, self.ids = [], []

    def start(self, tag, attributes):
        if WANTED.get(tag) in attributes:
            self.hrefs.append(attributes[WANTED[tag]])
        names = [attributes.get("id"), attributes.get("name") if tag == "a" else None]
        self.ids += filter(None, names)

    def close(self):
        return self.hrefs, self.ids


def found(markup):
    page = scan(markup.encode())
    return [reference.href for reference in page.references], page.ids


def with_canonical(data):
    page = scan(data)
    edits = edit.set_canonical(page.canonicals, page.head_end, "https://e.example/")
    return edit.apply(data, decode(data), edits)


values = st.text("ab/>< =é\n", max_size=5) | st.sampled_from(["?a=1&amp;b=2", "?a&copy=2", "&#39;"])
attributes = st.builds(
    lambda space, name, equals, quote, value: f"{space}{name}{equals}{quote}{value}{quote}",
    st.sampled_from([" ", "\n", " / ", "  "]),
    st.sampled_from(["href", "HREF", "src", "id", "name", "class", "data-href", "x:id"]),
    st.sampled_from(["=", " = ", "=\n"]),
    st.sampled_from(['"', "'", ""]),
    values,
)
tags = st.builds(
    lambda name, pairs: f"<{name}{''.join(pairs)} >",
    st.sampled_from(["a", "A", "img", "div", "wbr", "script", "textarea", "style", "link", "/a"]),
    st.lists(attributes, max_size=3),
)
noise = st.sampled_from(
    [
        *["</script>", "</textarea >", "</STYLE>", "</div>", "<!-- <a href=no> -->", "<!-->"],
        *["a < b", "it's", '"', "&lt;a href=no&gt;", "<?php x ?>", "<3", "<br/>", "</ >"],
    ]
)


@settings(max_examples=600)
@given(st.lists(tags | noise, max_size=12))
def test_the_scanner_agrees_with_lxml(parts):
    markup = "<html><head></head><body>" + "".join(parts)
    parser = etree.HTMLParser(target=Collector(), encoding="utf-8")
    assert found(markup) == etree.fromstring(markup.encode(), parser)


blocks = st.lists(
    tags | noise | st.sampled_from(["</ul>", "</ul>", "<!--", "-->", "<template>", "</template>"]),
    max_size=6,
).map("".join)


@settings(max_examples=300)
@given(st.lists(blocks, min_size=1, max_size=4), st.data())
def test_remembered_blocks_give_just_what_a_plain_parse_finds(pieces, data):
    memory = SeenBlocks()
    for _ in range(4):
        chosen = data.draw(st.lists(st.sampled_from(pieces), max_size=5))
        markup = ("<body>" + "</ul>".join(chosen)).encode()
        page = scan(markup, memory)
        assert page == scan(markup, Forgetful())
        if b"template>" not in markup:
            parser = etree.HTMLParser(target=Collector(), encoding="utf-8")
            hrefs = [reference.href for reference in page.references]
            assert (hrefs, page.ids) == etree.fromstring(markup, parser)


@pytest.mark.parametrize("seed", range(4))
def test_remembered_blocks_give_the_heading_and_offsets_of_a_plain_scan(seed):
    rng, memory = random.Random(seed), SeenBlocks()
    parts = ["<h1>", "</h1>", "<h1>One</h1>", "<h1 id=b>Two</h1>", "<h1></h1>", "word", "<!--"]
    parts += ["-->", "</ul>", "</article>", "</article>", "<a href=a>", "<script>", "</script>"]
    pieces = ["".join(rng.choices(parts, k=3)) for _ in range(12)]
    for _ in range(2000):
        markup = "".join(["<body>", *rng.choices(pieces, k=4)]).encode()
        assert scan(markup, memory) == scan(markup, Forgetful()), markup


class Forgetful(SeenBlocks):
    def add(self, text, block):
        pass


@given(st.binary() | st.text("<>a hre=f\"'!-/").map(str.encode))
def test_any_bytes_survive_a_scan(data):
    assert edit.apply(data, decode(data), []) == data
    assert with_canonical(data) != data


@pytest.mark.parametrize(
    "markup",
    [
        "<wbr>" * 3000,
        "<div>" * 100_000,
        "<p>" + "x" * 20_000_000,
        f'<img alt="{"x" * 12_000_000}">',
        "\n" * 70_000,
        "<template><a href=inert></template>",
    ],
    ids=["void tags", "deep", "20 MB of text", "huge attribute", "many lines", "template"],
)
def test_no_page_is_cut_short(markup):
    assert found(f"<body>{markup}<a href=last>") == (["last"], [])


@pytest.mark.parametrize(
    "opening", ["<a ", "<a b='", "<!--", "<script>", "<p class=a ", "</UL>", "<!--</ul>-->"]
)
def test_an_unfinished_construct_repeated_does_not_hang(opening):
    assert found("<a href=first>" + opening * 100_000) == (["first"], [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252", "shift_jis", "koi8-r"])
def test_other_encodings_are_read_and_kept(encoding):
    word = {"shift_jis": "東京", "koi8-r": "мир"}.get(encoding, "café")
    markup = f'<title>{word}</title><meta charset="{encoding}"><a href="{word}">'
    page = scan(markup.encode(encoding))
    assert [reference.href for reference in page.references] == [word]
    edited = with_canonical(markup.encode(encoding)).decode(encoding)
    assert edited == markup.replace("<a ", '<link rel="canonical" href="https://e.example/"><a ')


@pytest.mark.parametrize(
    "start",
    [
        b"\xef\xbb\xbf<title>caf\xc3\xa9</title>",
        b"<title>caf\xc3\xa9 \xff \x81</title>",
        b'<meta charset="cp932"><title>\x87\x90 \x81\xe0</title>',
        b'<meta charset="no-such"><title>\xe9</title>',
    ],
    ids=["BOM", "stray bytes", "two spellings of one sign", "unknown charset"],
)
def test_an_edit_changes_no_other_byte(start):
    tag, end = b'<link rel="canonical" href="https://e.example/">', b"<p>" + start[-12:] + b"\r\n"
    assert with_canonical(start + end) == start + tag + end


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "@"),
        ("<head><title>a</title></head>b", "<head><title>a</title>@</head>b"),
        ("<!doctype html><title>a</title><main>b", "<!doctype html><title>a</title>@<main>b"),
        ("<head><noscript><img></noscript><body>", "<head><noscript><img></noscript>@<body>"),
        ("<head><link href=/x rel=canonical><link rel=canonical></head>", "<head>@</head>"),
        ('<head></head><link rel="canonical" href="/x">', "<head>@</head>"),
        ("<head><!-- </head> --></head>", "<head><!-- </head> -->@</head>"),
        ("<link href=https://e.example/ rel=canonical>",) * 2,
    ],
)
def test_a_page_gets_one_canonical_in_its_head(before, after):
    result = with_canonical(before.encode()).decode()
    assert result == after.replace("@", '<link rel="canonical" href="https://e.example/">')


def test_inline_styles_and_lazy_images_are_references():
    markup = """<p>x</p><div style="background:url('a.png')"><img data-src="b.png" style="x:y">"""
    assert found(markup)[0] == ["a.png", "b.png"]


def test_each_candidate_of_a_srcset_is_a_reference():
    markup = '<img srcset="a.png, b,c.png 2x,d.png 640w , data:x,y 3x">'
    assert found(markup)[0] == ["a.png", "b,c.png", "d.png", "data:x,y"]


def test_a_srcset_is_split_at_ascii_spaces_only():
    assert found(f'<img srcset="a\xa0b.png 2x,{" " * 100_000}">')[0] == ["a\xa0b.png"]


@pytest.mark.parametrize(
    ("content", "noindex"),
    [
        ("index, max-image-preview:none", False),
        ("max-image-preview : none", False),
        ("x-noindex, noimageindex", False),
        ("max-image-preview:none,NOINDEX", True),
        ("nofollow noindex", True),
        (" None ", True),
    ],
)
def test_only_a_whole_directive_means_noindex(content, noindex):
    assert scan(f'<meta name="robots" content="{content}">'.encode()).noindex is noindex


def test_both_files_of_a_choice_in_a_script_are_found():
    code = 'src = dark ? "dark.png": "light.png"'
    assert [code[slice(*each)] for each in file_spans("script", code)] == ["dark.png", "light.png"]


def test_a_title_with_a_dash_of_its_own_is_told_from_the_sites_name():
    assert "Tool — notes" in title_parts("Tool — notes | My blog")
    assert "Tool — notes" in title_parts("My blog | Tool — notes")
