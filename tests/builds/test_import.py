"""`import` takes URLs from lists, sitemaps and other histories."""

import gzip

import pytest
from support.servers import mock_site
from support.sites import URL, prose

SITEMAP = '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{}</urlset>'


@pytest.fixture
def docs(mkdocs):
    mkdocs.page("new.md", "The New Page", "## Part")
    return mkdocs


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("_redirects", "# c\n/a/ /b/\n/b/ /new/#part 301!\n/c/ https://x.example/ 308\n"),
        ("list.csv", f"Old,New\n/a/,/b/\n{URL}/b/,/new/#part\n/c/,https://x.example/\n"),
        (
            "old.yml",
            "theme: !ENV x\nplugins:\n- redirects:\n    redirect_maps:\n      a.md: b.md\n"
            "      b.md: new.md#part\n      c/index.md: https://x.example/\n",
        ),
    ],
)
def test_chains_are_flattened_and_a_second_run_changes_nothing(docs, name, text):
    docs.write(name, text)
    assert "Imported 3 URLs" in docs.cli("import", name)
    before = docs.lock
    assert "Imported 0 URLs; 3 known already" in docs.cli("import", name)
    assert docs.lock == before
    docs.build()
    part = "/new-page/#part"
    docs.assert_answers(
        {"/a/": part, "/b/": part, "/c/": "https://x.example/", "/new/": "/new-page/"}
    )


def test_what_cannot_be_placed_is_listed(docs):
    rules = ["/a /b", "/b /a", "/c /none/", "/new-page/ /", "/v1/* /v2/:splat", "/t / 302", "junk"]
    docs.write("_redirects", "\n".join([*rules, "/dead /404.html 410", "/x.asp id=1 /new/"]))
    result = docs.cli("import", "_redirects", code=1)
    assert "_redirects:1: /a is a loop: /a -> /b -> /a" in result
    assert "_redirects:3: /c leads to /none/, which does not exist" in result
    assert "_redirects:4: /new-page/ already is a live page" in result
    assert "Imported 2 URLs; 0 known already, 7 not placed" in result
    docs.build()
    docs.assert_answers({"/dead": 410, "/x.asp?id=1": "/new-page/"})


@pytest.mark.parametrize("old", ["docs/new", "docs/setup", "asp.net/setup"])
def test_redirect_maps_name_sources_from_the_docs_folder(docs, old):
    docs.page("docs/new.md", body="Another page.") if old != "docs/new" else None
    target, end = ("new.md", "/new-page/") if old == "docs/new" else ("docs/new.md", "/docs/new/")
    docs.write("old.yml", f"redirect_maps:\n  {old}.md: {target}\n")
    docs.cli("import", "old.yml")
    docs.build()
    docs.assert_answers({f"/{old}/": end, "/setup/": 404})


def test_the_parts_of_a_sitemap_index_may_lie_in_folders(docs):
    docs.build()
    docs.page("later.md", "A Later Page")
    part = f"<sitemap><loc>{URL}/manual/en/sitemap.xml</loc></sitemap>"
    docs.write("old/sitemap.xml", f"<sitemapindex>{part}</sitemapindex>")
    docs.write("old/en/sitemap.xml", SITEMAP.format(f"<url><loc>{URL}/later/</loc></url>"))
    docs.cli("import", "old/sitemap.xml")
    assert aliases(docs) == {"/later/": "docs/later.md"}


def test_a_sitemap_can_come_from_a_url_with_an_index(docs):
    docs.build()
    docs.page("later.md", "A Later Page")
    urls = "".join(f"<url><loc>{URL}/{name}/</loc></url>" for name in ("new", "later", "unknown"))
    index = f"<sitemapindex><sitemap><loc>{URL}/part.xml.gz</loc></sitemap></sitemapindex>"
    served = {
        "/sitemap.xml": index.encode(),
        "/part.xml.gz": gzip.compress(SITEMAP.format(urls).encode()),
    }
    with mock_site(lambda path: (200, {}, served[path])) as address:
        result = docs.cli("import", f"{address}/sitemap.xml", code=1)
    assert "/unknown/ has no page" in result
    docs.build()
    docs.assert_answers({"/later/": "/later-page/"})


def test_another_history_brings_its_moved_files_and_no_anchor_of_a_missing_page(docs):
    docs.build()
    committed = docs.lock
    for name, heading in (("a.pdf", "One"), ("b.pdf", "Two")):
        docs.source("a.pdf").unlink(missing_ok=True)
        docs.write(f"docs/{name}", "text")
        docs.page("files.md", body=f"[It]({name})")
        docs.page("gone.md", body=f"## {heading}\n\n{prose('gone')}")
        docs.build()
    assert "/gone/#one" in docs.lock
    docs.write("other.lock", docs.lock)
    docs.write("urls.lock", committed)
    for path in (docs.source("gone.md"), docs.root / "urls.snapshot"):
        path.unlink()
    docs.rename("b.pdf", "c.pdf")
    assert "/a.pdf leads to a file that is not here" in docs.cli("import", "other.lock", code=1)
    docs.rename("c.pdf", "b.pdf")
    docs.cli("import", "other.lock", code=1)
    assert "/gone/" not in docs.lock
    docs.build()
    docs.assert_answers({"/a.pdf": "/b.pdf"})


def test_another_history_is_merged(docs):
    docs.build()
    committed = docs.lock
    docs.page("new.md", "Middle Title")
    docs.build()
    docs.write("other.lock", docs.lock)
    docs.write("urls.lock", committed)
    docs.page("new.md", "Last Title")
    assert "Imported 1 URL;" in docs.cli("import", "other.lock")
    assert "Imported 0 URLs" in docs.cli("import", "other.lock")
    docs.build()
    docs.assert_answers({"/middle-title/": "/last-title/"})


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("s.xml", '<!DOCTYPE a [<!ENTITY e SYSTEM "urls.lock">]><urlset>&e;</urlset>', "entities"),
        ("s.xml", "<urlset><url>", "is not valid XML"),
        ("a.csv", "/a/,/b/,/new/\n", "a.csv:1: cannot tell the old and the new URLs"),
        ("a.csv", "", "holds no URLs"),
    ],
)
def test_a_file_that_cannot_be_understood_is_refused(docs, name, text, message):
    docs.write(name, text)
    assert message in docs.cli("import", name, code=2)
    assert not (docs.root / "urls.lock").exists()


def test_urls_without_a_scheme_or_outside_the_site(docs):
    docs.configure(url=f"{URL}/docs/")
    docs.write("a.csv", f"site.example/docs/a,/new/\n{URL}/blog/b,/new/\n")
    assert f"a.csv:2: {URL}/blog/b lies outside {URL}/docs/" in docs.cli("import", "a.csv", code=1)
    assert "\n/a\tdocs/new.md" in docs.lock


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("/b-%C3%A2%C2%80%C2%93-c,/new/", "holds a control character"),
        ("/b/,javascript:alert(1)", "'javascript:alert(1)' is not a usable URL"),
        ("/b/,//evil.example/", "'//evil.example/' is not a usable URL"),
        ("/../b/,/new/", "'..' segment"),
        ("/b\x01/,/new/", "holds a control character"),
        ('"/b/,/new/', "is not a URL"),
        ("/b/,#part", "names no page"),
        ("/b/#!/install,/new/", "is a script's route"),
        ("/b/?a=1#install,/new/", "both a query and a #fragment"),
        ("/a/,/", "/a/ goes to /new/ in an earlier row"),
        ("/new-page//,/", "already is a live page"),
        ("/New-Page/,/", "differs only by case from the new page /new-page/"),
        ("/?a=1,/?a=1&b=2", "would be redirected again"),
        pytest.param(f"/b{'.b' * 1400},/new/", "is too long for nginx", id="long"),
        pytest.param(f"{'/b' * 1400},/new/", "folders deep", id="deep"),
    ],
)
def test_a_bad_row_stops_no_other(docs, row, message):
    docs.write("a.csv", f"/a/,/new/\n{row}\n/c/,/a/\n")
    listed, summary = docs.cli("import", "a.csv", code=1).stdout.splitlines()
    assert listed.startswith("a.csv:2: ")
    assert message in listed
    assert summary.startswith("Imported 2 URLs; 0 known already, 1 not placed.")
    assert aliases(docs) == {"/a/": "docs/new.md", "/c/": "docs/new.md"}


def test_a_rule_that_a_temporary_one_hides_is_not_imported(docs):
    docs.write("_redirects", "/a/ / 302\n/a/ /new/ 301\n/b/ /new/ 301\n/b/ / 302\n")
    assert "_redirects:2: /a/ has another kind of rule" in docs.cli("import", "_redirects", code=1)
    assert aliases(docs) == {"/b/": "docs/new.md"}


def aliases(site):
    lines = (line.split("\t") for line in site.lock.splitlines())
    return {words[0]: words[1] for words in lines if "alias" in words}


def test_anchors_do_not_take_the_url_of_their_page(docs):
    docs.write("a.csv", "/old/#install,/\n/old/#usage,gone\n/old/,/new/\n")
    assert "Imported 3 URLs; 0 known already, 0 not placed" in docs.cli("import", "a.csv")
    assert aliases(docs) == {"/old/": "docs/new.md"}


@pytest.mark.parametrize(
    "text",
    [
        "URL,Last crawled\n/new-page/?utm_source=x,2024-01-02\n/new/?ref=a,2024-01-03\n",
        "Old,New\n/new-page/?utm_source=x,/new-page/\n/?a=1,/?a=1\n",
    ],
)
def test_a_query_on_a_known_url_is_known(docs, text):
    docs.build()
    before = docs.lock
    docs.write("a.csv", text)
    assert "Imported 0 URLs; 2 known already, 0 not placed" in docs.cli("import", "a.csv")
    assert docs.lock == before


def test_the_redirects_setting_is_not_overruled(docs):
    docs.configure({"redirects": {"/set/": "/", "/same/": "new.md"}})
    docs.write("a.csv", "/set/,/new/\n/same/,/new/\n/a/,/set/\n")
    result = docs.cli("import", "a.csv", code=1)
    assert "a.csv:1: /set/ goes elsewhere in the redirects setting" in result
    assert aliases(docs) == {"/same/": "docs/new.md", "/a/": "docs/index.md"}


def test_a_bad_part_of_a_sitemap_index_stops_no_other(docs):
    docs.build()
    docs.page("later.md", "A Later Page")

    def index(*names):
        parts = "".join(f"\n<sitemap><loc>{URL}/{name}.xml</loc></sitemap>" for name in names)
        return f"<sitemapindex>{parts}</sitemapindex>"

    docs.write("index.xml", index("missing", "cut", "inner"))
    docs.write("cut.xml", "<urlset><url>")
    docs.write("inner.xml", index("index", "good"))
    docs.write("good.xml", SITEMAP.format(f"<url><loc>{URL}/later/</loc></url><url><loc/></url>"))
    result = docs.cli("import", "index.xml", code=1)
    assert f"index.xml:2: {URL}/missing.xml was left out: missing.xml: cannot be read" in result
    assert f"index.xml:3: {URL}/cut.xml was left out: cut.xml: is not valid XML" in result
    assert "good.xml:1: has no old URL" in result
    assert aliases(docs) == {"/later/": "docs/later.md"}


def other_lock(site, *lines):
    return "\n".join([site.lock.splitlines()[0], *lines, ""])


def test_lines_of_another_history_that_would_fail_the_build_are_listed(docs):
    docs.build()
    lines = ["/lost/ docs/lost.md first", "/a/ - to=/b/", "/b/ - to=/a/", "/c/ - to=docs/none.md"]
    lines += ["/new-page/ - gone", "/../x docs/new.md", "/good/ docs/new.md alias"]
    docs.write("other.lock", other_lock(docs, *lines))
    result = docs.cli("import", "other.lock", code=1)
    assert "other.lock: /lost/ belongs to docs/lost.md, which is not here" in result
    assert "other.lock: the redirect from /a/ is a loop" in result
    assert "other.lock: the redirect from /c/ leads to docs/none.md, which is no page" in result
    assert "other.lock: /new-page/ already is a live page" in result
    assert "other.lock:7: '/../x' has a '.' or '..' segment" in result
    assert "Imported 1 URL; 0 known already, 6 not placed" in result
    docs.build()
    docs.assert_answers({"/good/": "/new-page/", "/lost/": 404})


def test_another_history_may_know_a_live_page_by_an_older_name(docs):
    lines = ["# urlhygiene history, format 1", "/was/ docs/x.md first", "/new-page/ docs/x.md"]
    docs.write("other.lock", "\n".join(lines))
    docs.cli("import", "other.lock")
    docs.build()
    docs.assert_answers({"/was/": "/new-page/"})


def test_a_lost_url_of_the_published_copy_can_be_retired(docs):
    docs.build()
    copy = other_lock(docs, "/lost/ docs/lost.md first").encode()
    with mock_site(lambda _: (200, {}, copy)) as address:
        result = docs.cli("import", f"{address}/.well-known/urlhygiene.lock", code=1)
    assert "/lost/ was added, but its page docs/lost.md is not here" in result
    docs.cli("retire", "/lost/")
    docs.build()
    docs.assert_answers({"/lost/": 410})


def test_a_long_chain_is_flattened(docs):
    rows = [f"/p{n}/,/p{n + 1}/" for n in range(2000)]
    docs.write("a.csv", "\n".join([*rows, "/p2000/,/new/"]))
    docs.cli("import", "a.csv")
    assert aliases(docs) == {f"/p{n}/": "docs/new.md" for n in range(2001)}
