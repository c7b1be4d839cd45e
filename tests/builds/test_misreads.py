"""Files, lists and logs that are easy to misread or to spoil."""

import json
import re
from base64 import b64encode

import pytest
from support.built_sites import Html
from support.plain_host import PlainHost
from support.servers import mock_site
from support.sites import URL, prose

ENCODINGS = {
    "a stray byte": ("utf-8", "utf-8", "café", b"\xe9 \xe2\x82"),
    "iso-8859-1": ("iso-8859-1", "cp1252", "cœur", b"\x81"),
    "shift_jis": ("shift_jis", "cp932", "①表", b""),
    "gb2312": ("gb2312", "gb18030", "镕𠀀", b"\xff"),
}


@pytest.mark.parametrize(("label", "codec", "name", "stray"), ENCODINGS.values(), ids=ENCODINGS)
def test_a_page_is_read_as_a_browser_reads_it_and_keeps_its_bytes(
    tmp_path, label, codec, name, stray
):
    site = Html(tmp_path)
    site.put(name, "Target")
    site.put("old", "Moving")
    start = (
        f'<meta charset="{label}"><p>'.encode() + stray + f'<a href="/{name}/">x</a>'.encode(codec)
    )
    site.write("pages/index.html", start + stray + b'<a href="/old/">y</a>' + stray)
    assert "link-broken" not in site.build()
    site.rename("old", "new")
    site.build()
    page = re.sub(rb"<link rel[^>]*>", b"", (site.output / "index.html").read_bytes())
    assert page == start + stray + b'<a href="/new/">y</a>' + stray


def firebase(*rules):
    return json.dumps({"hosting": {"public": "site", "redirects": list(rules)}}, indent=2)


def wordpress(link, **former):
    fields = "".join(
        f"<wp:postmeta><wp:meta_key>_wp_old_{key}</wp:meta_key>"
        f"<wp:meta_value>{value}</wp:meta_value></wp:postmeta>"
        for key, value in former.items()
    )
    return (
        '<rss xmlns:wp="http://wordpress.org/export/1.2/"><channel><item>'
        f"<link>https://old.example{link}</link><wp:post_name>things</wp:post_name>{fields}"
        "<wp:status>publish</wp:status><wp:post_type>post</wp:post_type></item></channel></rss>"
    )


RULE = {"source": "/old", "destination": "/things/"}
OLD = {"/old": "/things/"}
LISTS = {
    "a query": ("a.csv", "/cars,/things?type=red", {"/cars": "/things/?type=red"}),
    "a query and a fragment": ("a.csv", "/a,/things/?b=1#c", {"/a": "/things/?b=1#c"}),
    "a dot": ("a.csv", "node.js/setup,/things/", {"/node.js/setup": "/things/"}),
    "a dot among paths": ("a.csv", "socket.io/a,things/", {"/socket.io/a": "/things/"}),
    "a former host": ("a.csv", "old.example/old,/things/", OLD),
    "a crawler's": (
        "a.csv",
        f"Address,Status Code,Redirect URL,URL Encoded Address\n{URL}/old,301,/things/,{URL}/old",
        OLD,
    ),
    "one more column": ("a.csv", "Encoded URL,URL,Target\n/old,/old,/things/", OLD),
    "old dates": (
        "a.xml",
        wordpress("/2020/05/things/", date="2019-12-31", slug="stuff"),
        {f"/{day}/{s}/": "/things/" for day in ("2020/05", "2019/12") for s in ("things", "stuff")},
    ),
    "an old day": (
        "a.xml",
        wordpress("/b/2020/05/07/things.html", date="2020-05-01"),
        {f"/b/2020/05/{day}/things.html": "/things/" for day in ("07", "01")},
    ),
    "Firebase": ("firebase.json", firebase(RULE | {"type": 301}), OLD),
    "a list of sites": ("x.json", json.dumps({"hosting": [{"redirects": [RULE]}]}), OLD),
    "a bare list": ("x.json", json.dumps([RULE]), OLD),
    "Mintlify": ("docs.json", json.dumps({"name": "X", "redirects": [RULE]}), OLD),
    "rediraffe with folders": ("redirects.txt", "old/ things/\n", {"/old/": "/things/"}),
    "rediraffe": ("redirects.txt", "# Moved\nold.rst things.rst\n", {"/old/": "/things/"}),
    "a notebook": ("r.txt", "old.ipynb things.md\n", {"/old/": "/things/"}),
    "rediraffe's quotes": ("r.txt", '"a/b.md"  "things.md"\n', {"/a/b/": "/things/"}),
    "GitBook": (".gitbook.yaml", "root: ./\nredirects:\n  old: things.md\n", OLD),
    "GitBook's paths": ("g", "redirects:\n  a/b: ./things.md\n", {"/a/b": "/things/"}),
}
SKIPPED = {
    **{
        code: (
            "a.csv",
            f'source,target,regex,code,type\n"/x/things/",,0,{code},"error"',
            "permanent",
        )
        for code in ("403", "404", "451")
    },
    "too many cells": ("a.csv", "old,new\n/a,/things/,x", "do not fit the headings"),
    "too few cells": ("a.csv", "id,old,new\n1,/things/,/things/\n/a,/x/things/", "do not fit"),
    "another host": ("_redirects", "https://shop.example/a /things/ 301!", "some requests only"),
    "a 302": ("firebase.json", firebase(RULE | {"type": 302}), "firebase.json:5: /old is not"),
    "a glob": ("firebase.json", firebase(RULE | {"source": "/v[12]/a"}), "is a pattern"),
    "a regex": ("firebase.json", firebase({"regex": "/a.*", "destination": "/"}), "is a pattern"),
}


def redirects_of(site):
    found = json.loads(site.cli("history", "--format", "json").stdout)["redirects"]
    return {each["old"]: each["new"] for each in found}


@pytest.fixture
def things(mkdocs):
    mkdocs.page("things.md")
    return mkdocs


@pytest.mark.parametrize(("name", "text", "expected"), LISTS.values(), ids=LISTS)
def test_a_list_is_read_as_it_was_meant(things, name, text, expected):
    things.write(name, text)
    things.cli("import", name)
    assert redirects_of(things) == expected


@pytest.mark.parametrize(("name", "text", "why"), SKIPPED.values(), ids=SKIPPED)
def test_a_row_is_skipped_with_its_reason(things, name, text, why):
    things.write(name, text)
    assert why in things.cli("import", name, code=1)
    assert redirects_of(things) == {}


@pytest.mark.parametrize("old", ["/things/index.html", "/things/"])
def test_a_folder_can_lead_to_the_flat_page_of_its_name(things, old):
    things.configure(use_directory_urls=False)
    things.write("a.csv", f"{old},/things")
    things.cli("import", "a.csv")
    assert redirects_of(things) == {"/things/": "/things.html"}


@pytest.mark.parametrize(
    "fragment", ["%0A::error::x", "%0D%20::stop-commands::x", "%23%23[error]x"]
)
def test_a_link_gives_no_order_to_a_ci_log(things, fragment):
    things.page("a.md", body=f'<a href="/things/#{fragment}">x</a>')
    for result in (things.build(), things.cli("check")):
        assert "link-anchor" in result
        assert not re.search(r"(?m)^\s*::|##\[", result.text)


@pytest.mark.parametrize("printing", ["os.system('echo hello')", "os.write(1, b'hello')"])
def test_sarif_is_valid_whatever_a_hook_prints(mkdocs, printing):
    mkdocs.configure(hooks=["hook.py"])
    mkdocs.write("hook.py", f"import os\ndef on_config(config):\n    {printing}\n")
    mkdocs.page("a.md", body='<a href="/{static}/x">x</a>')
    [run] = json.loads(mkdocs.cli("check", "--format", "sarif", code=1).stdout)["runs"]
    assert "/{{static}}/x" in run["results"][0]["message"]["text"]


def test_each_line_for_github_has_its_place(mkdocs):
    mkdocs.page("a.md", body="\n".join(f'<a href="/none-{n}">x</a>' for n in range(12)))
    lines = mkdocs.cli("check", "--format", "github", code=1).stdout.splitlines()
    assert [line.split("::")[2].split()[0] for line in lines] == [
        f"docs/a.md:{n}:" for n in range(1, 13)
    ]


@pytest.mark.parametrize(("typed", "meant"), [("s3cret", "s3cret"), ("s3%2Fc@ret", "s3/c@ret")])
def test_verify_signs_in_and_never_prints_the_password(things, typed, meant):
    things.configure({"hosts": ["html"]})
    things.build()
    login = f"Basic {b64encode(f'user:{meant}'.encode()).decode()}"
    with mock_site(PlainHost(things.output).answer, authorization=login) as address:
        assert "answered 401" in things.cli("verify", address, code=1)
        result = things.cli("verify", address.replace("//", f"//user:{typed}@"))
    failed = things.cli("verify", f"ftp://user:{typed}@127.0.0.1", code=2)
    assert "none wrong" in result
    assert "s3" not in result.text + failed.text


@pytest.mark.parametrize("plugins", ["plugins:\n  - search\n", ""])
def test_init_on_a_config_with_old_mac_line_ends(mkdocs, plugins):
    config = f"site_name: S\n{plugins}site_url: {URL}\n".replace("\n", "\r")
    mkdocs.write("mkdocs.yml", config.encode())
    mkdocs.cli("init", "--yes")
    assert b"\n" not in (mkdocs.root / "mkdocs.yml").read_bytes()
    assert "urlhygiene: 1 page" in mkdocs.build()


@pytest.mark.parametrize("words", ["# urlhygiene", "format 3"])
def test_a_no_break_space_in_the_locks_header(mkdocs, words):
    mkdocs.page("a.md", "Some Title")
    mkdocs.build()
    mkdocs.write("urls.lock", mkdocs.lock.replace(words, words.replace(" ", "\xa0"), 1).encode())
    assert "1 redirect, no findings" in mkdocs.build()


@pytest.mark.parametrize(
    ("rules", "listed"),
    [
        ("User-agent: Googlebot\nDisallow: /b/\n\nUser-agent: *\nDisallow: /", ["/", "/a/"]),
        ("User-agent: *\nDisallow: /", ["/", "/a/", "/b/"]),
        ("User-agent: *\nDisallow: /b/\n\nUser-agent: Bot\nDisallow: /x/", ["/", "/a/"]),
    ],
)
def test_the_sitemap_has_what_any_admitted_crawler_may_see(mkdocs, rules, listed):
    mkdocs.write("docs/robots.txt", rules)
    for name in ("a.md", "b.md"):
        mkdocs.page(name)
    mkdocs.build_strictly()
    assert list(mkdocs.sitemap()) == listed
    assert mkdocs.findings("site") == []


@pytest.mark.parametrize(("name", "alias"), [("a.md", "/old/"), ("x/a.md", "/y/old.html")])
def test_an_alias_redirects_in_a_pages_untranslated_copy_too(mkdocs, name, alias):
    languages = [{"locale": "en", "name": "E", "default": True}, {"locale": "de", "name": "D"}]
    mkdocs.configure(plugins=[{"i18n": {"languages": languages}}])
    mkdocs.page(name, aliases=[alias])
    mkdocs.build()
    url = f"/{name.removesuffix('.md')}/"
    mkdocs.assert_answers({alias: url, f"/de{alias}": f"/de{url}"})


@pytest.mark.parametrize(
    "code",
    [
        "<style>p {{ background: url({}bg.png) }}</style>",
        '<script>fetch("{}chart.json?v=1")</script>',
    ],
)
def test_a_file_that_inline_code_names_follows_its_page(mkdocs, code):
    for name in ("bg.png", "chart.json"):
        mkdocs.write(f"docs/a/{name}", name)
    other = '<script>let name = "other.json"</script>'
    mkdocs.page("a.md", "Some Title", f"{code.format('')}\n\n{other}")
    assert "no findings" in mkdocs.build_strictly()
    assert code.format("../a/") in mkdocs.html("/some-title/")
    assert other in mkdocs.html("/some-title/")


@pytest.mark.parametrize("is_there_first", [True, False])
def test_a_hand_made_page_at_an_old_url_is_kept(pelican, is_there_first):
    pelican.page("a.md", "First Title", prose("a"))
    pelican.build()
    pelican.page("a.md", "Second Title", prose("a"))
    if not is_there_first:
        pelican.build()
    pelican.write("output/first-title/index.html", "<h1>We have moved on</h1>")
    assert "/first-title/: a file or a link of yours is in the way" in pelican.build()
    assert pelican.html("/first-title/") == "<h1>We have moved on</h1>"


@pytest.mark.parametrize("settings", [{}, {"published": False}])
def test_the_users_own_urlhygiene_json_is_kept(mkdocs, settings):
    mkdocs.configure(settings)
    mkdocs.write("docs/urlhygiene.json", '{"mine": 1}')
    mkdocs.build()
    assert mkdocs.read("site/urlhygiene.json") == '{"mine": 1}'


@pytest.mark.parametrize("title", ["Some Title", None])
def test_a_source_with_a_backslash_in_its_name(mkdocs, title):
    mkdocs.configure({"rules": {"url-structure": "off"}})
    mkdocs.page("a\\b.md", title, prose("a"))
    if not title:
        mkdocs.publish()
        mkdocs.rename("a\\b.md", "some-title.md")
    mkdocs.build()
    mkdocs.assert_answers({"/a%5Cb/": "/some-title/"})


def test_read_the_docs_serves_robots_txt_at_the_top(mkdocs):
    mkdocs.configure({"robots": True}, url=f"{URL}/en/latest/")
    assert "move it up" in mkdocs.build()
    assert "move it up" not in mkdocs.build(env={"READTHEDOCS": "True", "CI": "false"})
