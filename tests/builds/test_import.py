"""`import` takes URLs from lists, sitemaps and other histories."""

import gzip

import pytest
from support.servers import mock_site
from support.sites import URL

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
        ("a.csv", "/a/,/new/\n/b/,javascript:alert(1)\n", "a.csv:2: 'javascript:alert(1)' is not"),
        ("a.csv", "/a/,//evil.example/\n", "a.csv:1: '//evil.example/' is not"),
        ("a.csv", "/../a/,/new/\n", "'..' segment"),
        ("a.csv", "", "holds no URLs"),
    ],
)
def test_a_bad_list_is_refused_whole(docs, name, text, message):
    docs.write(name, text)
    assert message in docs.cli("import", name, code=2)
    assert not (docs.root / "urls.lock").exists()


def test_urls_without_a_scheme_or_outside_the_site(docs):
    docs.configure(url=f"{URL}/docs/")
    docs.write("a.csv", f"site.example/docs/a,/new/\n{URL}/blog/b,/new/\n")
    assert f"a.csv:2: {URL}/blog/b lies outside {URL}/docs/" in docs.cli("import", "a.csv", code=1)
    assert "\n/a\tdocs/new.md" in docs.lock
